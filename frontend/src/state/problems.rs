//! The diagnostics that apply to what the editor holds now.

use mlirplay_api::diagnostic::{Diagnostic, FixedField};
use mlirplay_targets::Target;

use super::fields::State;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    pub diagnostic: Diagnostic,
    /// Empty if it is not particular to some targets.
    pub targets: Vec<Target>,
}

impl State {
    /// Each once, however many targets report it. A fix is kept only while the text that it edits is unchanged.
    pub fn problems(&self) -> Vec<Problem> {
        let mut problems: Vec<Problem> = Vec::new();
        for diagnostic in &self.inspection.diagnostics {
            let fix = diagnostic.fix.clone().filter(|_| self.is_inspected());
            problems
                .push(Problem { diagnostic: Diagnostic { fix, ..diagnostic.clone() }, targets: Vec::new() });
        }
        let run = self.shown();
        if run.request.source != self.request.source {
            return problems;
        }
        let inspected = problems.len();
        let same_pipeline = run.request.options.pipeline == self.request.options.pipeline;
        let same_caller = self.caller_is_current();
        for target in &run.variants {
            for diagnostic in target.diagnostics.iter().filter(|it| same_caller || !it.is_in_caller()) {
                let says_the_same = |other: &Problem| {
                    let other = &other.diagnostic;
                    (other.file, other.line, other.column, &other.message)
                        == (diagnostic.file, diagnostic.line, diagnostic.column, &diagnostic.message)
                };
                match problems.iter().position(says_the_same) {
                    Some(at) if at < inspected || problems[at].targets.contains(&target.target) => {}
                    Some(at) => problems[at].targets.push(target.target),
                    None => {
                        let fix = diagnostic.fix.clone().filter(|fix| match fix.field {
                            FixedField::Source => true,
                            FixedField::Pipeline => same_pipeline,
                            FixedField::Caller => same_caller,
                        });
                        let diagnostic = Diagnostic { fix, ..diagnostic.clone() };
                        problems.push(Problem { diagnostic, targets: vec![target.target] });
                    }
                }
            }
        }
        for problem in problems.iter_mut().filter(|problem| problem.targets.len() == run.variants.len()) {
            problem.targets.clear();
        }
        problems
    }
}
