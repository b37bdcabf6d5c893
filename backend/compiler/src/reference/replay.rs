//! Runs each stage of a lowering, and finds the one at which it stops giving the reference's answer.

use std::ops::ControlFlow;

use mlirplay_api::debugging::{StageAgreement, StageResult};
use mlirplay_api::verification::{NOT_COMPARED, Reference};
use mlirplay_api::view::View;
use mlirplay_protocol::compile::CompileNote;
use mlirplay_protocol::interpret::InterpretedCall;
use mlirplay_protocol::replay::{Culprit, Replay};
use mlirplay_values::expected::{Agreement, Expected};

use super::stage::{Interpreter, NotRun};
use crate::passes::Stage;

/// What stands for the pass when the module is wrong as soon as it has been parsed.
const PARSER: &str = "parser";

struct Replayer<'a> {
    interpreter: &'a Interpreter<'a>,
    send: &'a dyn Fn(CompileNote),
    expected: &'a Expected,
    /// The reference comes from a stage that has not been seen again yet.
    awaits_reference: bool,
    /// Whether the stage before this one is known to agree.
    follows_agreement: bool,
    found: Replay,
    /// The values that were last sent.
    shown: Option<Reference>,
}

impl Interpreter<'_> {
    /// `send` gets what has been found, after each stage, so that it survives a pass that aborts.
    pub fn replay(&self, reference: &InterpretedCall, send: &dyn Fn(CompileNote)) -> Replay {
        let (Ok(expected), Some(module)) = (&reference.ending, self.read_for_lowering()) else {
            return Replay::default();
        };
        let awaits_reference = reference.after_pass.is_some();
        let mut replayer = Replayer {
            interpreter: self,
            send,
            expected,
            awaits_reference,
            follows_agreement: !awaits_reference,
            found: Replay::default(),
            shown: None,
        };
        self.visit_stages(module, |stage| replayer.visit(&stage));
        replayer.found
    }
}

impl Replayer<'_> {
    /// A stage that is wrong and is put right by a later one did not cause the result, so all of them are run.
    fn visit(&mut self, stage: &Stage) -> ControlFlow<()> {
        let ending = match self.interpreter.run_stage(stage.module, stage.entry) {
            Ok(call) => call.ending,
            Err(not_run) => {
                self.follows_agreement = false;
                let detail = format!("the interpreter {}", not_run.reason(self.interpreter.job));
                self.show(stage, StageAgreement::NotRun, Some(detail), None);
                let is_final = matches!(not_run, NotRun::Unknown(_)) && !not_run.may_pass_with_lowering();
                return if is_final && !self.awaits_reference {
                    ControlFlow::Break(())
                } else {
                    ControlFlow::Continue(())
                };
            }
        };
        let fault = ending.as_ref().err().and_then(|fault| fault.diagnostics.first().cloned());
        let got = ending.as_ref().ok().map(|got| (Reference::from(got), got.close_decisions));
        let (agreement, detail) = match &got {
            Some((got, close_decisions)) => self.compare(got, *close_decisions),
            None => (StageAgreement::Fault, fault.as_ref().map(|it| it.message.clone())),
        };
        if !agreement.is_wrong() {
            self.found = Replay { agreeing_items: stage.items, culprit: None };
            (self.awaits_reference, self.follows_agreement) = (false, true);
        } else if std::mem::take(&mut self.follows_agreement) {
            let pass = stage.pass.unwrap_or(PARSER).to_owned();
            let schedule_op = self.interpreter.report.position(stage.schedule_op);
            self.found.culprit = Some(Culprit { pass, stage: stage.number, schedule_op, fault });
        }
        (self.send)(CompileNote::Replay(self.found.clone()));
        self.show(
            stage,
            agreement,
            detail,
            got.map(|(got, _)| got).filter(|_| agreement != StageAgreement::Same),
        );
        ControlFlow::Continue(())
    }

    fn show(
        &mut self,
        stage: &Stage,
        agreement: StageAgreement,
        detail: Option<String>,
        got: Option<Reference>,
    ) {
        if !self.interpreter.job.compile.wants(View::Stages) {
            return;
        }
        let is_new = std::mem::replace(&mut self.shown, got.clone()) != got;
        let source = &self.interpreter.report.source;
        let pass =
            stage.schedule_op.map_or(stage.pass.unwrap_or(PARSER), |at| source.op_name_at(at)).to_owned();
        let result =
            StageResult { stage: stage.number, pass, agreement, detail, got: got.filter(|_| is_new) };
        (self.send)(CompileNote::StageResult(result.into()));
    }

    fn compare(&self, got: &Reference, close_decisions: u64) -> (StageAgreement, Option<String>) {
        let may_go_another_way =
            self.expected.decided_by_rounding.is_some() && close_decisions != self.expected.close_decisions;
        match self.expected.compare(&got.results, &got.arguments, &got.stdout) {
            // Two interpreted runs make up the same addresses and times, so those are equal without proving anything.
            Agreement::Exact | Agreement::Unpredictable(_) => (
                StageAgreement::Same,
                self.expected.has_unpredictable_values().then(|| NOT_COMPARED.to_owned()),
            ),
            Agreement::Differs(difference) if !may_go_another_way => {
                (StageAgreement::Differs, Some(difference))
            }
            Agreement::Rounding(difference) | Agreement::Differs(difference) => {
                (StageAgreement::Rounding, Some(difference))
            }
        }
    }
}
