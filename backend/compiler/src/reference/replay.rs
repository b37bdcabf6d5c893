//! Finds the stage at which a lowering stops giving the reference's answer.

use std::ops::ControlFlow;

use mlirplay_protocol::replay::{Culprit, Replay};
use mlirplay_values::expected::{Agreement, Bounded, Expected};

use super::stage::{Interpreter, NotRun};
use crate::passes::Stage;

/// What stands for the pass when the module is wrong as soon as it has been parsed.
const PARSER: &str = "parser";

pub struct Replayer<'a> {
    interpreter: &'a Interpreter<'a>,
    expected: &'a Expected,
    /// The reference comes from a stage that has not been seen again yet.
    awaits_reference: bool,
    /// Whether the stage before this one is known to agree.
    follows_agreement: bool,
    found: Replay,
}

impl<'a> Replayer<'a> {
    /// `expected` comes from the stage `after_pass`, or from the source.
    pub fn new(interpreter: &'a Interpreter, expected: &'a Expected, after_pass: Option<&str>) -> Self {
        let awaits_reference = after_pass.is_some();
        Self {
            interpreter,
            expected,
            awaits_reference,
            follows_agreement: !awaits_reference,
            found: Replay::default(),
        }
    }

    /// A stage that is wrong and is put right by a later one did not cause the result, so all of them are run.
    pub fn visit(&mut self, stage: Stage, send: &dyn Fn(Replay)) -> ControlFlow<()> {
        let fault = match self.interpreter.replay(stage.module, stage.entry).map(|call| call.ending) {
            Ok(Ok(got)) if self.agrees_with(&got) => {
                self.found = Replay { agreeing_items: stage.items, culprit: None };
                (self.awaits_reference, self.follows_agreement) = (false, true);
                send(self.found.clone());
                return ControlFlow::Continue(());
            }
            Ok(ending) => ending.err().and_then(|fault| fault.diagnostics.into_iter().next()),
            Err(not_run) => {
                self.follows_agreement = false;
                let is_final = matches!(not_run, NotRun::Unknown(_)) && !not_run.may_pass_with_lowering();
                return if is_final && !self.awaits_reference {
                    ControlFlow::Break(())
                } else {
                    ControlFlow::Continue(())
                };
            }
        };
        if std::mem::take(&mut self.follows_agreement) {
            self.found.culprit = Some(Culprit { pass: stage.pass.unwrap_or(PARSER).to_owned(), fault });
            send(self.found.clone());
        }
        ControlFlow::Continue(())
    }

    fn agrees_with(&self, got: &Expected) -> bool {
        let values = |list: &[Bounded]| list.iter().map(|it| it.value.clone()).collect::<Vec<_>>();
        let agreement = self.expected.compare(&values(&got.results), &values(&got.arguments), &got.printed());
        let may_go_another_way = self.expected.decided_by_rounding.is_some()
            && got.close_decisions != self.expected.close_decisions;
        may_go_another_way || !matches!(agreement, Agreement::Differs(_))
    }
}
