//! A run of the user's own caller.
//!
//! The interpreter cannot run C, so a checked run is one of code with checks. Those would change the views, which
//! therefore come from a second job that lowers the source alone.

use std::sync::Arc;

use mlirplay_api::diagnostic::Diagnostic;
use mlirplay_api::event::{EventBody, Status};
use mlirplay_api::request::RunRequest;
use mlirplay_api::verification::{Verification, Verified};
use mlirplay_protocol::compile::CompileJob;
use mlirplay_protocol::progress::Progress;

use super::code::{self, Loaded};
use super::job::Job;
use super::stop::Stop;
use super::upload::Upload;
use super::{call, verify};

const CHECKED: &str = "The interpreter does not run a caller. Its declarations were held against the source, and its \
                       descriptors, reads and frees were watched. The time is with those checks.";

/// Makes the job's call that of a `main`, which takes no arguments, and cannot run twice in one process.
pub fn call_main(job: &mut Job) {
    job.request = Arc::new(RunRequest { args: Some(Vec::new()), ..(*job.request).clone() });
    job.variant.options.repeat = 1;
}

pub async fn run(job: &mut Job, key: CompileJob) -> Result<(), Stop> {
    call_main(job);
    let (mut viewer, mut events) = job.held_helper();
    let show = async {
        if !key.views.is_empty() {
            // If this fails, so does the code that runs, and that says why.
            code::compile_only(&mut viewer, key.clone()).await.ok();
            viewer.follow_lowering(Progress::Ended);
        }
    };
    let (loaded, ()) = tokio::join!(load(job, CompileJob { views: Vec::new(), ..key.clone() }), show);
    while let Ok(event) = events.try_recv() {
        if !matches!(event.body, EventBody::Diagnostic(_) | EventBody::Stderr { .. }) {
            job.emit(event.body);
        }
    }

    let (loaded, verified) = loaded?;
    let artifact = loaded.artifact.clone();
    let finished = if job.variant.options.checked {
        verify::run_with_checks(job, loaded).await
    } else {
        job.verification = Verification::new(verified);
        let upload = Upload::prepare(job, artifact.clone()).await?;
        call::make(job, loaded, &upload, None).await
    };
    if job.wants_memory() {
        job.emit(EventBody::Calls {
            calls: mlirplay_callers::recorded_calls(&job.recorded, &artifact.entry.bound),
        });
    }
    let finished = finished?;
    (job.timings.run_ns, job.timings.calls) = (finished.summary.median_ns, 1);
    job.timings.link_ns = job.timings.link_ns.saturating_add(finished.load_ns);
    job.emit(EventBody::Result { results: Vec::new(), arguments: Vec::new() });
    let remark = (verified == Verified::Checks).then(|| CHECKED.to_owned());
    job.verification = Verification { remark, ..Verification::new(verified) };
    Ok(())
}

/// Also says what a run of that code establishes.
async fn load(job: &mut Job, plain: CompileJob) -> Result<(Loaded, Verified), Stop> {
    if !job.variant.options.checked {
        return Ok((code::load(job, plain).await?, Verified::None));
    }
    let (mut attempt, mut events) = job.held_helper();
    let checked = code::load(&mut attempt, CompileJob { with_checks: true, ..plain.clone() }).await;
    let said: Vec<_> = std::iter::from_fn(|| events.try_recv().ok()).map(|event| event.body).collect();
    let blames_caller =
        said.iter().any(|body| matches!(body, EventBody::Diagnostic(it) if it.is_in_caller()));
    job.idle.append(&mut attempt.idle);
    // Only the source can have failed for its checks, and its own error is the one without them.
    if !blames_caller && matches!(checked, Err(Stop::Refused { .. } | Stop::Ended(Status::CompileError, _))) {
        let loaded = code::load(job, plain).await?;
        let warning = "only the caller is checked in this run: the source's checks could not be compiled";
        job.emit(EventBody::Diagnostic(Diagnostic::warning(warning)));
        return Ok((loaded, Verified::None));
    }
    said.into_iter().for_each(|body| job.emit(body));
    job.timings = attempt.timings;
    Ok((checked?, Verified::Checks))
}
