//! Has a worker interpret the program: for the reference, for its values, or stage by stage.

use bytesize::MIB;
use mlirplay_api::event::{EventBody, Status};
use mlirplay_protocol::compile::{CompileJob, CompileNote};
use mlirplay_protocol::compiling::CompileReport;
use mlirplay_protocol::frame::FrameError;
use mlirplay_protocol::interpret::{InterpretJob, Interpretation, Purpose};
use mlirplay_protocol::order::Order;
use mlirplay_protocol::process::WorkerRole;
use mlirplay_protocol::replay::Replay;
use mlirplay_values::expected::Expected;
use mlirplay_values::limits::Limits;
use mlirplay_values::signature::Signature;

use super::compile::Compilation;
use super::job::Job;
use super::stop::Stop;

/// Files with more than this are not even sent. The first is past the interpreter's budget, and the second its memory.
const FILE_BYTES: u64 = 8 * MIB;
const THOROUGH_FILE_BYTES: u64 = 64 * MIB;

/// Also emits the reference, if there is one.
pub async fn reference(
    job: &mut Job,
    key: &CompileJob,
    compiled: Option<&Signature>,
) -> Result<Interpretation, Stop> {
    let interpretation = ask(job, order(job, key, compiled, Purpose::Reference), drop).await?;
    if let Interpretation::Ran(call) = &interpretation
        && let Ok(expected) = &call.ending
    {
        job.emit(EventBody::Reference(expected.into()));
    }
    Ok(interpretation)
}

/// The reference with the radii that it would have if every op on floats had `fastmath` flags.
pub async fn lenient_reference(job: &mut Job, key: &CompileJob, compiled: &Signature) -> Option<Expected> {
    match interpret(job, order(job, key, Some(compiled), Purpose::LenientReference), drop).await {
        Ok(Interpretation::Ran(call)) => call.ending.ok(),
        _ => None,
    }
}

/// What the replay had found when it ended, or reached a limit.
pub async fn replay(job: &mut Job, key: &CompileJob, compiled: &Signature) -> Replay {
    let mut latest = Replay::default();
    let keep = |note| {
        if let CompileNote::Replay(replay) = note {
            latest = replay;
        }
    };
    interpret(job, order(job, key, Some(compiled), Purpose::Replay), keep).await.ok();
    latest
}

pub fn order(job: &Job, key: &CompileJob, compiled: Option<&Signature>, purpose: Purpose) -> InterpretJob {
    InterpretJob {
        compile: CompileJob { views: Vec::new(), ..key.clone() },
        args: job.request.args.clone(),
        files: job.request.files.clone(),
        vlen: job.variant.options.vlen,
        thorough: job.variant.options.thorough,
        compiled: compiled.cloned(),
        purpose,
    }
}

/// Fails only if the server does. A limit or a crash makes the interpreter give up.
pub async fn ask(
    job: &mut Job,
    order: InterpretJob,
    on_note: impl FnMut(CompileNote),
) -> Result<Interpretation, Stop> {
    let gave_up = |reason: &str| Interpretation::GaveUp { reason: reason.to_owned(), is_over_budget: false };
    let bytes = order.files.bytes();
    if bytes > if order.thorough { THOROUGH_FILE_BYTES } else { FILE_BYTES } {
        let reason = "would need more steps than its budget has, for the arguments alone".to_owned();
        return Ok(Interpretation::GaveUp { reason, is_over_budget: bytes <= THOROUGH_FILE_BYTES });
    }
    match interpret(job, order, on_note).await {
        Err(Stop::Ended(Status::Timeout, _)) => Ok(gave_up("reached the time limit")),
        Err(Stop::Ended(Status::OutOfMemory, _)) => Ok(gave_up("reached the memory limit")),
        Err(Stop::Protocol(FrameError::TooLarge)) => Ok(gave_up("has more to say than can be sent")),
        // A source that crashes the parser or a pass does so in the compiler too, which reports it.
        Err(stop @ Stop::Ended(..)) => {
            tracing::debug!(%stop, "the interpreter failed");
            Ok(gave_up("failed on this program"))
        }
        other => other,
    }
}

async fn interpret(
    job: &mut Job,
    order: InterpretJob,
    on_note: impl FnMut(CompileNote),
) -> Result<Interpretation, Stop> {
    let limits = job.shared.limits;
    let limits = if order.thorough { Limits { compile_time: limits.run_time, ..limits } } else { limits };
    let mut worker = job.shared.pool.take(WorkerRole::Interpreter).await?;
    match Compilation::new(&mut worker, job.shared.clone(), limits)
        .follow(&Order::Interpret(order.into()), on_note)
        .await?
    {
        CompileReport::Interpreted(interpretation) => {
            // One that gave up may hold much memory, and a long run follows it.
            job.idle.extend(matches!(interpretation, Interpretation::Ran(_)).then_some(worker));
            Ok(interpretation)
        }
        _ => Err(FrameError::Malformed.into()),
    }
}
