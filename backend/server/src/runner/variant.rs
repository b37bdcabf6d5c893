//! Takes one variant from its start to its `done`: compiles it or finds it compiled, and then calls it.

use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::time::Duration;

use futures_util::FutureExt;
use mlirplay_api::convention::Memory;
use mlirplay_api::event::{Event, EventBody, Status};
use mlirplay_api::request::RunRequest;
use mlirplay_api::snippet::Outcome;
use mlirplay_api::variant::Phase;
use mlirplay_api::verification::{Verification, Verified};
use mlirplay_api::view::View;
use mlirplay_protocol::compile::CompileJob;
use mlirplay_protocol::interpret::TraceOrder;
use mlirplay_protocol::progress::Progress;
use tokio::time::sleep;

use super::job::Job;
use super::stop::Stop;
use super::trace::Trace;
use super::upload::Upload;
use super::{call, caller, code, debugging, show, verify, views};

const ATTEMPTS: u32 = 3;
/// Long enough for the server to notice that the workers' parent has died.
const RETRY_PAUSE: Duration = Duration::from_millis(100);

/// `earlier_memory` is what an earlier call did, for the callers of a variant that makes no call.
pub async fn run(mut job: Job, earlier_memory: Option<Memory>) {
    let _busy = job.shared.pool.begin_job();
    // Even a panic must end in `done`.
    let work = async {
        let ended = retry(&mut job, earlier_memory.map(Arc::new)).await;
        if ended.as_ref().is_err_and(Stop::is_the_servers) {
            ended
        } else {
            interpret_views(&mut job).await.and(ended)
        }
    };
    let ended = AssertUnwindSafe(work).catch_unwind().await;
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

/// These are wanted most when the run has failed.
async fn interpret_views(job: &mut Job) -> Result<(), Stop> {
    if job.wants(View::Values) {
        let order = TraceOrder { pause: None, elements: job.shared.limits.elements, whole_line: None };
        let values = debugging::values(job, order).await?;
        job.emit(EventBody::Values(values.into()));
    }
    if job.wants(View::StageResults) {
        let results = debugging::stage_results(job).await?;
        job.emit(EventBody::StageResults(results.into()));
    }
    Ok(())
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
        return if key.caller.is_some() {
            caller::run(job, key).await
        } else if job.variant.options.checked {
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

/// Runs the first target of another request to its end, in the slot of `job`.
pub async fn events_of(job: &Job, request: RunRequest) -> Vec<Event> {
    let (other, mut receiver) = job.for_request(request);
    run(other, None).await;
    std::iter::from_fn(|| receiver.try_recv().ok()).collect()
}

pub async fn outcome_of(job: &Job, request: RunRequest) -> Outcome {
    Outcome::of(0, &events_of(job, request).await).expect("a variant ends in `done`")
}
