//! Emits what a call is and what it came to.

use std::sync::Arc;

use mlirplay_api::diagnostic::Diagnostic;
use mlirplay_api::event::{Call, EventBody};
use mlirplay_values::arguments::Argument;
use mlirplay_values::signature::Signature;

use super::cache::Artifact;
use super::call::Finished;
use super::job::Job;
use super::stop::Stop;
use super::upload::Upload;
use super::views;

/// Reads the arguments, and says which call is about to be made.
pub async fn announce(job: &mut Job, artifact: &Arc<Artifact>) -> Result<Upload, Stop> {
    let upload = Upload::prepare(job, artifact.clone()).await?;
    let (signature, pipeline) = (artifact.entry.signature.clone(), artifact.entry.pipeline.clone());
    job.emit(EventBody::Call(Call { signature, made_up_args: upload.made_up_args.clone(), pipeline }));
    Ok(upload)
}

/// The result, its time, and the views of the call.
pub async fn finish(
    job: &mut Job,
    artifact: &Arc<Artifact>,
    upload: &Upload,
    finished: Finished,
) -> Result<(), Stop> {
    for warning in dead_stack_results(&artifact.entry.signature, &finished) {
        job.emit(EventBody::Diagnostic(Diagnostic::warning(warning)));
    }
    let Finished { returned, summary, load_ns, .. } = finished;
    (job.timings.run_ns, job.timings.calls) = (summary.median_ns, summary.calls);
    let shapes: Vec<_> = upload.image.arguments().iter().map(Argument::shape).collect();
    let totals = [true, false].map(|of_floats| artifact.entry.operations.total(of_floats, &shapes));
    if let [Some(floats), Some(integers)] = totals {
        (job.timings.float_ops, job.timings.integer_ops) = (floats, integers);
    }
    job.timings.link_ns = job.timings.link_ns.saturating_add(load_ns);

    let (shows_memory, mut shown) = (job.wants_memory(), Vec::new());
    if shows_memory || artifact.kernel.is_some() {
        let image = upload.image.clone();
        let memory =
            views::memory(job, artifact.clone(), image.clone(), returned.clone(), summary.observed).await?;
        shown.extend(shows_memory.then(|| EventBody::Memory(memory.clone())));
        shown.extend(views::callers(job, artifact.clone(), image, memory.into()).await?);
    }
    job.emit(EventBody::Result { results: returned.results, arguments: returned.arguments });
    shown.into_iter().for_each(|view| job.emit(view));
    Ok(())
}

/// A message for each result that points into the stack of the call.
pub fn dead_stack_results(signature: &Signature, finished: &Finished) -> Vec<String> {
    let results = signature.function.results.iter().zip(&finished.returned.memory.results);
    let dead = results.filter(|(_, buffer)| {
        buffer.as_ref().is_some_and(|it| finished.summary.observed.is_in_stack(it.aligned))
    });
    dead.map(|(slot, _)| {
        format!("{} lies in the stack of a function that has returned, so its values mean nothing", slot.name)
    })
    .collect()
}
