//! Gives the interpreter a program: the source if it knows every op there, and else the first `stage` in which it does.
//!
//! `replay` gives it each later stage too. For `values`, the source gets `probes` first. `reduce` asks it about smaller
//! and smaller programs.

mod origins;
mod probes;
mod reduce;
mod replay;
mod stage;
mod values;

use mlirplay_protocol::compile::CompileNote;
use mlirplay_protocol::interpret::{InterpretJob, Interpretation, Purpose};
use mlirplay_values::limits::Limits;

use crate::compiler::Compiler;
use stage::NotRun;

impl Compiler {
    /// `send` gets the progress of a replay or a reduction.
    pub fn interpret(
        &self,
        job: &InterpretJob,
        limits: &Limits,
        send: &dyn Fn(CompileNote),
    ) -> Interpretation {
        let interpreted = stage::open(self, job, limits, |interpreter, module| match &job.purpose {
            Purpose::Trace(order) => Ok(Interpretation::Traced(interpreter.trace(&module, order)?.into())),
            Purpose::Reduce(order) => {
                Ok(Interpretation::Reduced(reduce::next_case(self, interpreter, &module, order, send).into()))
            }
            purpose => {
                let call = interpreter.reference(&module)?;
                if *purpose == Purpose::Replay {
                    interpreter.replay(&call, send);
                }
                Ok(Interpretation::Ran(call.into()))
            }
        });
        match interpreted {
            Some(Ok(interpretation)) => interpretation,
            Some(Err(NotRun::OtherTypes | NotRun::BadArguments)) if job.compiled.is_none() => {
                Interpretation::NeedsSignature
            }
            Some(Err(not_run)) => Interpretation::GaveUp {
                reason: not_run.reason(job),
                is_over_budget: matches!(not_run, NotRun::Budget) && !job.thorough,
            },
            None => Interpretation::NeedsSignature,
        }
    }
}
