//! The parts of a lesson's exercise that an answer must not change.

use crate::request::RunRequest;

/// The line that starts the part which calls the answer. That runs to the end of the caller, or without one of the source.
pub const CHECKER: &str = "// The rest checks your answer. Leave it as it is.";

/// Why a run of an answer proves nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ForbiddenChange {
    Checker,
    /// The source of an exercise whose answer belongs in the caller.
    Kernel,
    AddedCaller,
    RemovedCaller,
}

/// Indentation and blank lines do not count.
pub fn forbidden_change(given: &RunRequest, answer: &RunRequest) -> Option<ForbiddenChange> {
    let (given, answer) = match (&given.caller, &answer.caller) {
        (None, None) => (&given.source, &answer.source),
        (None, Some(_)) => return Some(ForbiddenChange::AddedCaller),
        (Some(_), None) => return Some(ForbiddenChange::RemovedCaller),
        _ if !lines(&given.source).eq(lines(&answer.source)) => return Some(ForbiddenChange::Kernel),
        (Some(given), Some(answer)) => (&given.source, &answer.source),
    };
    let checker = |text| lines(text).skip_while(|line| *line != CHECKER);
    (!checker(given).eq(checker(answer))).then_some(ForbiddenChange::Checker)
}

fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.split('\n').map(str::trim).filter(|line| !line.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::caller::{CallerLanguage, CallerSource};

    fn with_caller(kernel: &str, caller: &str) -> RunRequest {
        let caller = Some(CallerSource { language: CallerLanguage::C, source: caller.to_owned() });
        RunRequest { caller, ..RunRequest::new(kernel) }
    }

    #[test]
    fn an_answer_may_indent_the_checker_but_not_change_or_drop_it() {
        for request in [|text: &str| RunRequest::new(text), |text: &str| with_caller("kernel", text)] {
            let given = request(&format!("start\n{CHECKER}\n\ncall\n  check\n"));
            let change = |answer: &str| forbidden_change(&given, &request(answer));
            assert_eq!(change(&format!("answer\r\n  {CHECKER}\r\ncall\r\ncheck\r\n\r\n")), None);
            for rest in ["call\n", "call\n// check\n", "call\ncheck\nmore\n", "more\ncall\ncheck\n"] {
                assert_eq!(
                    change(&format!("answer\n{CHECKER}\n{rest}")),
                    Some(ForbiddenChange::Checker),
                    "{rest}"
                );
            }
            assert_eq!(change("call\ncheck\n"), Some(ForbiddenChange::Checker));
        }
    }

    #[test]
    fn an_answer_stays_in_the_text_that_the_exercise_is_about() {
        let (in_c, in_mlir) = (with_caller("kernel", CHECKER), RunRequest::new("kernel"));
        assert_eq!(forbidden_change(&in_c, &with_caller("  kernel\n\n", CHECKER)), None);
        assert_eq!(forbidden_change(&in_c, &with_caller("other", CHECKER)), Some(ForbiddenChange::Kernel));
        assert_eq!(forbidden_change(&in_c, &in_mlir), Some(ForbiddenChange::RemovedCaller));
        assert_eq!(forbidden_change(&in_mlir, &in_c), Some(ForbiddenChange::AddedCaller));
    }
}
