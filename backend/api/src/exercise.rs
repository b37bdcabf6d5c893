//! The part of a lesson's exercise that calls the answer, and that the answer must not change.

/// The line that starts it. It runs to the end of the source.
pub const CHECKER: &str = "// The rest checks your answer. Leave it as it is.";

/// Whether `answer` still ends in the checker of `given`. Indentation and blank lines do not count.
pub fn keeps_checker(given: &str, answer: &str) -> bool {
    checker(given) == checker(answer)
}

fn checker(source: &str) -> String {
    let mut kept = String::new();
    for line in source.split('\n').map(str::trim) {
        if !line.is_empty() && (line == CHECKER || !kept.is_empty()) {
            kept.push_str(line);
            kept.push('\n');
        }
    }
    kept
}
