//! Gives the interpreter a program: the source if it knows every op there, and else the first stage in which it does.
//!
//! After a miscompilation, `replay` gives it each later stage too.

mod replay;
mod stage;

use std::cell::RefCell;
use std::ops::ControlFlow;

use mlirplay_interpreter::Unknown;
use mlirplay_protocol::interpret::{InterpretJob, Interpretation, Purpose};
use mlirplay_protocol::replay::Replay;
use mlirplay_values::limits::Limits;
use mlirplay_values::signature::Function;

use crate::compiler::Compiler;
use crate::entry::functions;
use crate::input::{Program, Reader};
use crate::passes::prepare::apply_pdl_patterns;
use crate::passes::workarounds::safeguards;
use crate::passes::{Lowering, Stage};
use crate::plan;
use crate::report::Report;
use replay::Replayer;
use stage::{Interpreter, NotRun};

impl Compiler {
    /// `send` gets what a replay has found, after each stage.
    pub fn interpret(&self, job: &InterpretJob, limits: &Limits, send: &dyn Fn(Replay)) -> Interpretation {
        // The compiler, in its own worker, says what is wrong with a source.
        let report = Report::new(&self.mlir, &job.compile.source, &drop);
        // As it is written, a sum is no modulo, whatever the stock parser makes of it.
        self.mlir.set_safeguards(true, job.compile.target);
        let Some(Program { module, functions: all }) = self.read(job, &report) else {
            return Interpretation::NeedsSignature;
        };

        let Ok(written) = functions::choose(&all, job.compile.entry.as_deref()) else {
            return Interpretation::NeedsSignature;
        };
        if job.compiled.is_none()
            && module.root().descendants().iter().any(|op| op.attribute("dlti.dl_spec").is_some())
        {
            return Interpretation::NeedsSignature;
        }

        let interpreter = Interpreter { job, limits, report: &report, written: &written };
        // The user's own patterns may give the program another meaning on purpose.
        let mut first = match apply_pdl_patterns::patterns(module.root()) {
            Some(_) => Err(NotRun::OtherTypes),
            None => interpreter.run(&module, &written.name, None),
        };
        if let Err(not_run) = &first
            && not_run.may_pass_with_lowering()
        {
            self.visit_stages(job, &report, &written, |stage| {
                let Some(pass) = stage.pass else { return ControlFlow::Continue(()) };
                let outcome = interpreter.run(stage.module, stage.entry, Some(pass));
                let goes_on = outcome.as_ref().is_err_and(NotRun::may_pass_with_lowering);
                // What the user wrote is the better reason than what a pass has made of it.
                if !matches!(
                    (&first, &outcome),
                    (Err(NotRun::Unknown(_)), Err(NotRun::Unknown(_) | NotRun::OtherTypes))
                ) {
                    first = outcome;
                }
                if goes_on { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            });
        }
        match first {
            Ok(call) => {
                if let (Purpose::Replay, Ok(expected)) = (job.purpose, &call.ending) {
                    let mut replayer = Replayer::new(&interpreter, expected, call.after_pass.as_deref());
                    self.visit_stages(job, &report, &written, |stage| replayer.visit(stage, send));
                }
                Interpretation::Ran(call.into())
            }
            Err(not_run) => give_up(not_run, job),
        }
    }

    fn read(&self, job: &InterpretJob, report: &Report) -> Option<Program> {
        Reader::new(report, &self.environment)
            .read(job.compile.entry.as_deref(), job.compile.options.section)
            .ok()
    }

    /// Lowers the source as the compiler does, and shows `visit` the parsed module and each stage, until it has enough.
    fn visit_stages(
        &self,
        job: &InterpretJob,
        report: &Report,
        written: &Function,
        visit: impl FnMut(Stage) -> ControlFlow<()>,
    ) {
        let disabled_workaround = self.environment.disabled_workaround.as_deref();
        self.mlir
            .set_safeguards(safeguards::cover_parser(&job.compile, disabled_workaround), job.compile.target);
        let Some(Program { module, .. }) = self.read(job, report) else { return };
        let visit = RefCell::new(visit);
        let observer = |stage: Stage| visit.borrow_mut()(stage);
        let mut lowering =
            Lowering::new(module, Some(written.clone()), &job.compile, report, &self.environment);
        lowering.observer = Some(&observer);
        // A failure ends the visit as well as the observer can, and is the compiler's to report.
        _ = lowering.show_stage(None).and_then(|()| plan::lower(lowering));
    }
}

fn give_up(not_run: NotRun, job: &InterpretJob) -> Interpretation {
    let (reason, is_over_budget) = match not_run {
        NotRun::OtherTypes | NotRun::BadArguments if job.compiled.is_none() => {
            return Interpretation::NeedsSignature;
        }
        NotRun::OtherTypes | NotRun::BadArguments => {
            ("knows no stage with the types of the compiled entry".to_owned(), false)
        }
        NotRun::Unknown(Unknown { what, location }) if location.line > 0 => {
            (format!("does not know {what}, on line {}", location.line), false)
        }
        NotRun::Unknown(Unknown { what, .. }) => (format!("does not know {what}"), false),
        NotRun::Unsupported(reason) => (reason, false),
        NotRun::Budget if job.thorough => {
            ("would need more steps than any run has time for".to_owned(), false)
        }
        NotRun::Budget => ("would need more steps than its budget has".to_owned(), true),
    };
    Interpretation::GaveUp { reason, is_over_budget }
}
