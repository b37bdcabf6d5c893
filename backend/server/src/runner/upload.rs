//! Builds a call's arguments and streams them to its worker, within a deadline of their own.

use std::sync::Arc;
use std::time::Duration;

use bytesize::MIB;
use mlirplay_api::event::Status;
use mlirplay_protocol::running::CallOptions;
use mlirplay_values::arguments;
use mlirplay_values::marshal::{self, Image, Plan};
use tokio::time::{Instant, timeout};

use super::cache::Artifact;
use super::job::Job;
use super::stop::Stop;
use super::worker::Worker;

/// The most of an image that the server holds at once.
const CHUNK_BYTES: u64 = MIB;

pub struct Upload {
    pub image: Arc<Image>,
    pub plan: Plan,
    pub made_up_args: Option<Vec<String>>,
    /// What parsing has left of the deadline.
    time_left: Duration,
}

impl Upload {
    /// Parses the request's arguments, or makes some up.
    pub async fn prepare(job: &Job, artifact: Arc<Artifact>) -> Result<Self, Stop> {
        let (request, limits, started) = (job.request.clone(), job.shared.limits, Instant::now());
        let made_up_args =
            request.args.is_none().then(|| arguments::made_up(artifact.entry.signature.shown()));
        let made_up = made_up_args.clone();
        let prepared = job.compute(move |cancellation| {
            let args = request.args.as_deref().or(made_up.as_deref()).unwrap_or_default();
            Ok(marshal::prepare(&artifact.entry.signature, (args, &request.files), &limits, cancellation))
        });
        let prepared = timeout(limits.compile_time, prepared).await.map_err(|_| too_slow(job))??;
        let (image, plan) = prepared.map_err(|error| Stop::Ended(Status::InvalidArguments, error.into()))?;
        let time_left = limits.compile_time.saturating_sub(started.elapsed());
        Ok(Self { image: Arc::new(image), plan, made_up_args, time_left })
    }

    /// The worker makes the call once it has the last byte. If it has ended, listening to it tells how.
    pub async fn send(&self, job: &Job, worker: &mut Worker, fill: Option<u8>) -> Result<(), Stop> {
        let limits = job.shared.limits;
        let options = CallOptions {
            repeat: job.variant.options.repeat,
            budget_ns: (limits.run_time / 2).as_nanos() as u64,
            budget_bytes: limits.memory_bytes / 4,
            fill,
        };
        let size = self.image.size();
        let sent = async {
            worker.send(&options.encode()).await;
            for start in (0..size).step_by(CHUNK_BYTES as usize) {
                let (image, range) = (self.image.clone(), start..size.min(start + CHUNK_BYTES));
                let chunk = job.compute(move |cancellation| image.read(range, cancellation)).await?;
                if !worker.send_bytes(&chunk).await {
                    break;
                }
            }
            Ok(())
        };
        timeout(self.time_left, sent).await.map_err(|_| too_slow(job))?
    }
}

fn too_slow(job: &Job) -> Stop {
    Stop::server_timeout("building the arguments", job.shared.limits.compile_time)
}
