//! Takes one variant from its start to its `done`: compiles it or finds it compiled, and then calls it.

use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::time::Duration;

use futures_util::FutureExt;
use mlirplay_api::convention::Memory;
use mlirplay_api::event::{EventBody, Status, Timings};
use mlirplay_api::variant::Phase;
use mlirplay_protocol::compile::CompileJob;
use mlirplay_protocol::order::Order;
use mlirplay_protocol::process::WorkerRole;
use mlirplay_protocol::progress::Progress;
use tokio::time::{sleep, timeout};

use super::cache::Artifact;
use super::job::Job;
use super::stop::Stop;
use super::trace::Trace;
use super::upload::Upload;
use super::worker::Worker;
use super::{call, compile, views};

const ATTEMPTS: u32 = 3;
/// Long enough for the server to notice that the workers' parent has died.
const RETRY_PAUSE: Duration = Duration::from_millis(100);

/// `earlier_memory` is what an earlier call did, for the callers of a variant that makes no call.
pub async fn run(mut job: Job, earlier_memory: Option<Memory>) {
    let _busy = job.shared.pool.begin_job();
    // Even a panic must end in `done`.
    let ended = AssertUnwindSafe(retry(&mut job, earlier_memory.map(Arc::new))).catch_unwind().await;
    let (status, diagnostic) = match ended.unwrap_or(Err(Stop::Internal)) {
        Ok(()) => (Status::Ok, None),
        Err(stop) => stop.verdict(),
    };
    // A step that crashed the compiler or reached a limit has left the lowering unfinished.
    if status != Status::InternalError {
        job.follow_lowering(Progress::Ended);
    }
    if let Some(diagnostic) = diagnostic {
        if status == Status::InternalError {
            tracing::error!(
                on = job.variant.target.name(),
                cause = diagnostic.message,
                "the server failed a run"
            );
        }
        job.emit(EventBody::Diagnostic(diagnostic));
    }
    job.emit(EventBody::Done { status, timings: job.timings });
    job.idle.into_iter().for_each(|worker| job.shared.pool.retire(worker));
}

/// Starts again after losing a worker, as long as the client cannot tell.
async fn retry(job: &mut Job, earlier_memory: Option<Arc<Memory>>) -> Result<(), Stop> {
    for _ in 1..ATTEMPTS {
        match attempt(job, earlier_memory.clone()).await {
            Err(Stop::Lost(_)) if !job.has_emitted => sleep(RETRY_PAUSE).await,
            ended => return ended,
        }
    }
    attempt(job, earlier_memory).await
}

async fn attempt(job: &mut Job, earlier_memory: Option<Arc<Memory>>) -> Result<(), Stop> {
    job.trace = Trace::default();
    let key = CompileJob::new(&job.request, &job.variant);
    let cached = job.shared.cache.get(&key);
    if job.variant.last_phase == Phase::Call {
        let (artifact, mut runner) = load(job, key, cached).await?;
        call::make(job, &artifact, &mut runner).await?;
        job.idle.push(runner);
        return Ok(());
    }
    let artifact = match cached {
        Some(artifact) => replay(job, artifact),
        // Dropping the worker kills it, before it has been sent a call.
        None => compile_anew(job, key).await?.0,
    };
    if let Some(memory) = earlier_memory.filter(|_| artifact.kernel.is_some()) {
        let (upload, _) = Upload::prepare(job, artifact.clone()).await?;
        views::callers(job, artifact, upload.image, memory)
            .await?
            .into_iter()
            .for_each(|event| job.emit(event));
    }
    Ok(())
}

/// Returns the code, and a worker that is loading it.
async fn load(
    job: &mut Job,
    key: CompileJob,
    cached: Option<Arc<Artifact>>,
) -> Result<(Arc<Artifact>, Worker), Stop> {
    let pool = job.shared.pool.clone();
    let role = WorkerRole::runner(job.variant.target, job.variant.options.vlen);
    if let Some(artifact) = cached {
        let runner = hand_over(job, &artifact, pool.take(role).await?).await?;
        return Ok((replay(job, artifact), runner));
    }
    if !matches!(role, WorkerRole::Emulator { .. }) {
        return compile_anew(job, key).await;
    }
    // An emulator without a spare starts while the compiler works. A spare is taken only if there is code.
    let started = if pool.has_spare(role) { None } else { Some(pool.take(role).await?) };
    let (artifact, compiler) = compile_anew(job, key).await?;
    job.idle.push(compiler);
    let emulator = match started {
        Some(emulator) => emulator,
        None => pool.take(role).await?,
    };
    let emulator = hand_over(job, &artifact, emulator).await?;
    Ok((artifact, emulator))
}

/// Also returns the worker that has compiled the code.
async fn compile_anew(job: &mut Job, key: CompileJob) -> Result<(Arc<Artifact>, Worker), Stop> {
    let mut compiler = job.shared.pool.take(WorkerRole::Compiler(job.variant.target)).await?;
    let artifact = Arc::new(compile::compile(job, &key, &mut compiler).await?);
    job.shared.cache.insert(key, artifact.clone());
    job.timings = Timings { run_ns: 0, calls: 0, cached: false, ..artifact.entry.timings };
    Ok((artifact, compiler))
}

/// Emits what the compilation of cached code emitted.
fn replay(job: &mut Job, artifact: Arc<Artifact>) -> Arc<Artifact> {
    job.timings = Timings { cached: true, ..Timings::default() };
    artifact.notes.iter().for_each(|note| job.emit_note(note));
    compile::emit_printed(job, &artifact.printed);
    artifact.convention.iter().for_each(|convention| job.emit(EventBody::Convention(convention.clone())));
    artifact
}

async fn hand_over(job: &Job, artifact: &Artifact, mut runner: Worker) -> Result<Worker, Stop> {
    let sent =
        timeout(job.shared.limits.compile_time, runner.send(&Order::Code(&artifact.code).encode())).await;
    sent.map_err(|_| Stop::Lost("the worker does not respond".to_owned()))?;
    Ok(runner)
}
