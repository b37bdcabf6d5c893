//! A checked run: the code that stock tools would give, held against a second opinion.
//!
//! The `interpreter` gives that opinion while the compiler works. If the two differ, `blame` finds the pass. If the
//! interpreter cannot finish, a second compilation with `checks` runs first. Either way, the result, the time and the
//! views are those of the plain code.

mod blame;
mod checks;

use std::sync::Arc;

use mlirplay_api::event::{EventBody, Status};
use mlirplay_api::pipeline::pass_name;
use mlirplay_api::verification::{NOT_COMPARED, Verification, Verified};
use mlirplay_protocol::compile::CompileJob;
use mlirplay_protocol::frame::FrameError;
use mlirplay_protocol::interpret::{Interpretation, InterpretedCall, ProgramFault};
use mlirplay_values::expected::{Agreement, Expected};
use mlirplay_values::signature::Signature;

use super::code::{self, Loaded};
use super::job::Job;
use super::stop::Stop;
use super::upload::Upload;
use super::{call, interpreter, show};
use checks::Fallback;
pub use checks::run_with_checks;

enum Opinion {
    Interpreted(Box<InterpretedCall>),
    Checks(Box<Fallback>),
    /// It depends on how the compiled code is called.
    Pending,
}

pub async fn run(job: &mut Job, key: CompileJob) -> Result<(), Stop> {
    let mut beside = job.helper();
    // A pipeline of the user's may change the entry's types, so the interpreter waits for them.
    let waits = job.variant.options.own_pipeline().is_some();
    let early = async { if waits { Ok(Opinion::Pending) } else { ask(&mut beside, &key, None).await } };
    let both = tokio::try_join!(biased; early, code::load(job, key.clone()));
    job.absorb(beside);
    let (mut opinion, plain) = both?;

    let (upload, signature) = (show::announce(job, &plain.artifact).await?, &plain.artifact.entry.signature);
    let is_of_another_call = |call: &InterpretedCall| {
        (&call.signature.function, call.signature.abi.index_bytes)
            != (&signature.function, signature.abi.index_bytes)
    };
    if matches!(&opinion, Opinion::Pending)
        || matches!(&opinion, Opinion::Interpreted(call) if is_of_another_call(call))
    {
        opinion = ask(job, &key, Some(signature)).await?;
    }
    match opinion {
        Opinion::Interpreted(call) => match call.ending {
            Ok(expected) => compare(job, key, plain, &upload, expected.into(), call.after_pass).await,
            Err(fault) => Err(report_fault(job, fault)),
        },
        Opinion::Checks(fallback) => fallback.run(job, plain, &upload).await,
        Opinion::Pending => Err(Stop::Internal),
    }
}

async fn ask(job: &mut Job, key: &CompileJob, compiled: Option<&Signature>) -> Result<Opinion, Stop> {
    Ok(match interpreter::reference(job, key, compiled).await? {
        Interpretation::Ran(call) => Opinion::Interpreted(call),
        Interpretation::NeedsSignature => Opinion::Pending,
        Interpretation::Traced(_) | Interpretation::Reduced(_) => return Err(FrameError::Malformed.into()),
        Interpretation::GaveUp { reason, is_over_budget } => {
            Opinion::Checks(Fallback::compile(job, key, reason, is_over_budget).await?.into())
        }
    })
}

/// The compiled code is not run: whatever it gave would mean nothing.
fn report_fault(job: &mut Job, ProgramFault { diagnostics, mut stdout }: ProgramFault) -> Stop {
    stdout.truncate(stdout.floor_char_boundary(job.shared.limits.output_bytes as usize));
    if !stdout.is_empty() {
        job.emit(EventBody::Stdout { text: stdout });
    }
    Stop::Explained(Status::Crashed, diagnostics)
}

async fn compare(
    job: &mut Job,
    key: CompileJob,
    plain: Loaded,
    upload: &Upload,
    expected: Arc<Expected>,
    after_pass: Option<String>,
) -> Result<(), Stop> {
    let artifact = plain.artifact.clone();
    let suspect = blame::Suspect { key, artifact: artifact.clone(), upload, expected: expected.clone() };
    let finished = match call::make(job, plain, upload, None).await {
        Ok(finished) => finished,
        Err(stop) if expected.decided_by_rounding.is_some() => return Err(stop),
        Err(stop) => return Err(suspect.explain_failure(job, stop).await),
    };
    let agreement = match blame::agreement(job, expected, &finished).await? {
        Agreement::Differs(difference) => {
            suspect.judge(job, &finished, difference).await.map(Agreement::Rounding)
        }
        agreement => Ok(agreement),
    };
    show::finish(job, &artifact, upload, finished).await?;

    let start = after_pass.as_deref().map(pass_name).map(|pass| {
        format!("The interpreter does not know all of the source's ops, and starts after the pass {pass}.")
    });
    let (detail, rounding) = match agreement? {
        Agreement::Rounding(difference) => (Some(format!("Rounding could explain why {difference}.")), true),
        Agreement::Unpredictable(_) => (Some(NOT_COMPARED.to_owned()), false),
        _ => (None, false),
    };
    let verified = if after_pass.is_some() { Verified::Lowered } else { Verified::Source };
    let remark = start.into_iter().chain(detail).reduce(|first, second| format!("{first} {second}"));
    job.verification = Verification { remark, rounding, ..Verification::new(verified) };
    Ok(())
}
