//! The views that the server itself makes, from what a worker has reported.

use std::sync::Arc;

use mlirplay_api::convention::{Convention, Memory};
use mlirplay_api::diagnostic::Diagnostic;
use mlirplay_api::event::EventBody;
use mlirplay_callers::{FinishedCall, Invocation};
use mlirplay_protocol::compile::Routes;
use mlirplay_protocol::running::Observed;
use mlirplay_values::cancellation::Cancellation;
use mlirplay_values::marshal::{Image, Returned};
use tokio::time::timeout;

use super::cache::Artifact;
use super::job::Job;
use super::stop::Stop;

pub async fn convention(job: &Job, routes: Routes) -> Result<Convention, Stop> {
    make(job, |_| mlirplay_callers::convention(routes)).await
}

pub async fn memory(
    job: &Job,
    artifact: Arc<Artifact>,
    image: Arc<Image>,
    returned: Returned,
    observed: Observed,
) -> Result<Memory, Stop> {
    let draw = move |cancellation: &Cancellation| {
        let (signature, arguments) = (&artifact.entry.signature, image.arguments());
        mlirplay_callers::memory(&FinishedCall {
            signature,
            arguments,
            returned: &returned,
            observed: &observed,
            cancellation,
        })
    };
    make(job, draw).await
}

/// The `caller` events, or a note that says why there are none. Nothing if callers were not asked for.
pub async fn callers(
    job: &Job,
    artifact: Arc<Artifact>,
    image: Arc<Image>,
    memory: Arc<Memory>,
) -> Result<Vec<EventBody>, Stop> {
    if artifact.kernel.is_none() {
        return Ok(Vec::new());
    }
    let options = job.variant.options.clone();
    let write = move |cancellation: &Cancellation| {
        let (signature, arguments) = (&artifact.entry.signature, image.arguments());
        let kernel = artifact.kernel.as_ref().expect("it was there above");
        mlirplay_callers::write(&Invocation {
            signature,
            kernel,
            options: &options,
            arguments,
            memory: &memory,
            cancellation,
        })
    };
    Ok(match make(job, write).await? {
        Ok(callers) => callers.into_iter().map(EventBody::Caller).collect(),
        Err(reason) => {
            vec![EventBody::Diagnostic(Diagnostic::note(format!("no callers were written: {reason}")))]
        }
    })
}

async fn make<T: Send + 'static>(
    job: &Job,
    work: impl FnOnce(&Cancellation) -> T + Send + 'static,
) -> Result<T, Stop> {
    let limit = job.shared.limits.compile_time;
    let made = job.compute(|cancellation| {
        let view = work(cancellation);
        // A view that was interrupted lacks parts.
        cancellation.check().map(|()| view)
    });
    timeout(limit, made).await.map_err(|_| Stop::server_timeout("making the views", limit))?
}
