//! Takes one variant from its start to its `done`: compiles it or finds it compiled, and then calls it.

use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::time::Duration;

use futures_util::FutureExt;
use mlirplay_api::convention::Memory;
use mlirplay_api::event::{EventBody, Status};
use mlirplay_api::variant::Phase;
use mlirplay_api::verification::{Verification, Verified};
use mlirplay_protocol::compile::CompileJob;
use mlirplay_protocol::progress::Progress;
use tokio::time::sleep;

use super::job::Job;
use super::stop::Stop;
use super::trace::Trace;
use super::upload::Upload;
use super::{call, code, show, verify, views};

const ATTEMPTS: u32 = 3;
/// Long enough for the server to notice that the workers' parent has died.
const RETRY_PAUSE: Duration = Duration::from_millis(100);

/// `earlier_memory` is what an earlier call did, for the callers of a variant that makes no call.
pub async fn run(mut job: Job, earlier_memory: Option<Memory>) {
    let _busy = job.shared.pool.begin_job();
    // Even a panic must end in `done`.
    let ended = AssertUnwindSafe(retry(&mut job, earlier_memory.map(Arc::new))).catch_unwind().await;
    let (status, diagnostics) = match ended.unwrap_or(Err(Stop::Internal)) {
        Ok(()) => (Status::Ok, Vec::new()),
        Err(stop) => stop.verdict(),
    };
    // A step that crashed the compiler or reached a limit has left the lowering unfinished.
    if status != Status::InternalError {
        job.follow_lowering(Progress::Ended);
    }
    for diagnostic in diagnostics {
        if status == Status::InternalError {
            tracing::error!(
                on = job.variant.target.name(),
                cause = diagnostic.message,
                "the server failed a run"
            );
        }
        job.emit(EventBody::Diagnostic(diagnostic));
    }
    job.emit(EventBody::Done { status, timings: job.timings, verification: job.verification.clone() });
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
    if job.variant.last_phase == Phase::Call {
        return if job.variant.options.checked {
            verify::run(job, key).await
        } else {
            run_unchecked(job, key).await
        };
    }
    let artifact = code::compile_only(job, key).await?;
    if let Some(memory) = earlier_memory.filter(|_| artifact.kernel.is_some()) {
        let upload = Upload::prepare(job, artifact.clone()).await?;
        views::callers(job, artifact, upload.image, memory)
            .await?
            .into_iter()
            .for_each(|event| job.emit(event));
    }
    Ok(())
}

async fn run_unchecked(job: &mut Job, key: CompileJob) -> Result<(), Stop> {
    job.verification = Verification::new(Verified::None);
    let loaded = code::load(job, key).await?;
    let artifact = loaded.artifact.clone();
    let upload = show::announce(job, &artifact).await?;
    let finished = call::make(job, loaded, &upload, None).await?;
    show::finish(job, &artifact, &upload, finished).await
}
