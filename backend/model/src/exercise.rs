//! The part of a lesson's exercise that calls the answer, and that the answer must not change.

/// The line that starts it. It runs to the end of the source.
pub const CHECKER: &str = "// The rest checks your answer. Leave it as it is.";

/// Whether `answer` still ends in the checker of `given`. Indentation and blank lines do not count.
pub fn keeps_checker(given: &str, answer: &str) -> bool {
    let mut answered = answer.lines().rev().map(str::trim).filter(|line| !line.is_empty());
    for line in given.lines().rev().map(str::trim).filter(|line| !line.is_empty()) {
        if answered.next() != Some(line) {
            return false;
        } else if line == CHECKER {
            break;
        }
    }
    true
}
