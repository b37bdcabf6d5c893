//! Runs a program that the interpreter could not finish: first with checks compiled into it, and then plain.

use mlirplay_api::diagnostic::{Diagnostic, Position};
use mlirplay_api::event::{EventBody, Status};
use mlirplay_api::verification::{Verification, Verified};
use mlirplay_protocol::compile::CompileJob;
use mlirplay_values::compare::{Tolerance, same_output, same_value};
use mlirplay_values::marshal::Returned;
use mlirplay_values::types::{BufferKind, Type};

use crate::runner::call::{self, Finished};
use crate::runner::code::{self, Loaded};
use crate::runner::job::Job;
use crate::runner::show;
use crate::runner::stop::Stop;
use crate::runner::upload::Upload;

/// The bytes that fill new memory. As any type they are rare in real data, and differ in sign and in their lowest bit.
const FILLS: [u8; 2] = [0x7f, 0xee];
const MAX_NOTES: usize = 4;

pub struct Fallback {
    /// The code with checks, or why there is none.
    checked: Result<Loaded, Stop>,
    /// Why the interpreter gave up.
    reason: String,
    is_over_budget: bool,
}

impl Fallback {
    pub async fn compile(
        job: &mut Job,
        key: &CompileJob,
        reason: String,
        is_over_budget: bool,
    ) -> Result<Self, Stop> {
        let mut silent = job.silent_helper();
        let checked =
            code::load(&mut silent, CompileJob { with_checks: true, views: Vec::new(), ..key.clone() }).await;
        job.idle.append(&mut silent.idle);
        match checked {
            Err(stop) if stop.is_the_servers() => Err(stop),
            checked => Ok(Self { checked, reason, is_over_budget }),
        }
    }

    pub async fn run(self, job: &mut Job, plain: Loaded, upload: &Upload) -> Result<(), Stop> {
        let (artifact, mut remark) = (plain.artifact.clone(), format!("The interpreter {}.", self.reason));
        if artifact.entry.signature.function.arguments.iter().any(|slot| slot.ty == Type::Pointer) {
            remark += " A pointer has no bounds, so no access through one is checked.";
        }
        let (finished, verified) = match self.checked {
            Ok(checked) if checked.artifact.code == artifact.code => {
                (call::make(job, plain, upload, None).await?, Verified::Checks)
            }
            Ok(checked) => {
                let first = run_with_checks(job, checked).await?;
                // The output has been shown as it came.
                let finished = call::make(&mut job.silent_helper(), plain, upload, None).await?;
                if same_values(&first.returned, &finished.returned).any(|is_same| !is_same) {
                    remark += " Without the checks the values differ, as they do if they depend on an address, a clock, \
                               the rounding of an optimised loop, or undefined behaviour that no check covers.";
                }
                (finished, Verified::Checks)
            }
            Err(stop) => {
                let warning =
                    Diagnostic::warning("this run is not checked: its checks could not be compiled");
                job.emit(EventBody::Diagnostic(warning.with_help(stop.to_string())));
                (call::make(job, plain, upload, None).await?, Verified::None)
            }
        };
        if let Some(message) =
            show::dead_stack_results(&artifact.entry.signature, &finished).into_iter().next()
        {
            return Err(Stop::Ended(Status::Crashed, Diagnostic::error(message)));
        }
        show::finish(job, &artifact, upload, finished).await?;
        job.verification = Verification {
            remark: Some(remark),
            over_budget: self.is_over_budget,
            ..Verification::new(verified)
        };
        Ok(())
    }
}

/// A load that finds the fill is only a suspect. It is a fault if the other fill is found there too, and changes the outcome.
pub async fn run_with_checks(job: &mut Job, checked: Loaded) -> Result<Finished, Stop> {
    let (artifact, mut once) = (checked.artifact.clone(), job.helper());
    once.variant.options.repeat = 1;
    let upload = Upload::prepare(&once, artifact.clone()).await?;
    let first = call::make(&mut once, checked, &upload, Some(FILLS[0])).await;
    let (suspects, mut again) = (std::mem::take(&mut once.suspects), once.silent_helper());
    job.absorb(once);
    if suspects.is_empty() || !matches!(first, Ok(_) | Err(Stop::Ended(Status::Crashed, _))) {
        return first;
    }
    let loaded = code::load_again(&again, artifact.clone()).await?;
    let second = call::make(&mut again, loaded, &upload, Some(FILLS[1])).await;
    let confirmed: Vec<Position> = suspects.into_iter().filter(|at| again.suspects.contains(at)).collect();
    let has_effect = match (&first, second) {
        (_, Err(stop)) if stop.is_the_servers() => return Err(stop),
        (Ok(a), Ok(b)) if sameness(a, &b).all(|is_same| is_same) => false,
        (Ok(a), Ok(b)) => {
            // What changes even with the same fill comes from a clock or an address.
            let loaded = code::load_again(&again, artifact).await?;
            let control = call::make(&mut again, loaded, &upload, Some(FILLS[0])).await?;
            sameness(a, &control).zip(sameness(a, &b)).any(|(is_steady, is_same)| is_steady && !is_same)
        }
        (Ok(_), Err(_)) | (Err(_), Ok(_)) => true,
        (Err(_), Err(_)) => false,
    };
    let mut notes = confirmed
        .iter()
        .take(1 + MAX_NOTES)
        .map(|&at| Diagnostic::note("this reads such an element too").at(at));
    match (first, confirmed.first()) {
        (_, Some(&at)) if has_effect => {
            let error =
                Diagnostic::error("uninitialised read: this reads an element that was never written").at(at);
            let help = "The outcome changes with what new memory happens to hold. Write to it first, for example with `linalg.fill`.";
            Err(Stop::Explained(
                Status::Crashed,
                [error.with_help(help.to_owned())].into_iter().chain(notes.by_ref().skip(1)).collect(),
            ))
        }
        (Err(Stop::Ended(status, error)), Some(&at)) => Err(Stop::Explained(
            status,
            vec![error, Diagnostic::note("before that, this read an uninitialised element").at(at)],
        )),
        (first, _) => first,
    }
}

/// For each value, and then for each line of the output, whether two runs gave the same.
fn sameness<'a>(a: &'a Finished, b: &'a Finished) -> impl Iterator<Item = bool> + 'a {
    let padded = |run: &'a Finished| run.stdout.lines().chain(std::iter::repeat(""));
    let lines = padded(a).zip(padded(b)).take(a.stdout.lines().count() + 1);
    same_values(&a.returned, &b.returned).chain(lines.map(|(a, b)| same_output(a, b, Tolerance::EXACT)))
}

/// What bufferization leaves in a tensor argument is not the program's to see.
fn same_values<'a>(a: &'a Returned, b: &'a Returned) -> impl Iterator<Item = bool> + 'a {
    let memrefs =
        a.arguments.iter().zip(&b.arguments).filter(|(it, _)| it.ty.buffer == Some(BufferKind::Memref));
    a.results.iter().zip(&b.results).chain(memrefs).map(|(a, b)| same_value(a, b))
}
