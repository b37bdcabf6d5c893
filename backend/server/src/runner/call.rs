//! Sends a call to the worker that holds the code, and follows it to its results.

use std::process::ExitStatus;
use std::sync::Arc;
use std::time::Duration;

use mlirplay_api::diagnostic::Diagnostic;
use mlirplay_api::event::{Call, EventBody, Status};
use mlirplay_api::view::View;
use mlirplay_protocol::frame::{FrameError, FrameKind};
use mlirplay_protocol::running::{MAX_WARNINGS, Observed, RunReport, Summary};
use mlirplay_values::limits::Limits;
use mlirplay_values::marshal::{ReplyError, Returned};
use mlirplay_values::signature::Signature;
use tokio::time::{sleep_until, timeout};

use super::cache::Artifact;
use super::job::Job;
use super::output::Output;
use super::stop::Stop;
use super::upload::Upload;
use super::worker::{Heard, Worker};
use super::{faults, views};

/// How long a program that is out of time gets to write out its last line.
const PARTING_TIME: Duration = Duration::from_millis(500);

enum Milestone {
    Loaded(u64),
    /// The worker will not load the code.
    NotLoaded(Stop),
    Exited(Option<ExitStatus>),
    Finished(Summary),
}

struct RunningCall<'a> {
    job: &'a mut Job,
    worker: &'a mut Worker,
    output: Output,
    reply: Vec<u8>,
    reply_limit: u64,
    warnings: usize,
}

pub async fn make(job: &mut Job, artifact: &Arc<Artifact>, worker: &mut Worker) -> Result<(), Stop> {
    let (limits, signature) = (job.shared.limits, &artifact.entry.signature);
    let (upload, plan) = Upload::prepare(job, artifact.clone()).await?;
    let (made_up_args, pipeline) = (upload.made_up_args.clone(), artifact.entry.pipeline.clone());
    job.emit(EventBody::Call(Call { signature: signature.clone(), made_up_args, pipeline }));

    let shows_memory = job.wants(View::Memory) || job.wants(View::Convention);
    let image_for_views = (shows_memory || artifact.kernel.is_some()).then(|| upload.image.clone());
    let output = Output::new(limits.output_bytes);
    let reply_limit = plan.reply_limit();
    let mut running = RunningCall { job, worker, output, reply: Vec::new(), reply_limit, warnings: 0 };
    let summary = running.follow(upload).await?;
    let reply = running.reply;
    (job.timings.run_ns, job.timings.calls) = (summary.median_ns, summary.calls);

    let damaged = |error: ReplyError| Stop::Ended(Status::Crashed, Diagnostic::error(error.to_string()));
    let mut returned = plan.decode(reply).map_err(damaged)?;
    returned.mark_changed(&summary.observed.blocks);
    for warning in dead_stack_warnings(signature, &returned, &summary.observed) {
        job.emit(EventBody::Diagnostic(warning));
    }
    let mut shown = Vec::new();
    if let Some(image) = image_for_views {
        let memory =
            views::memory(job, artifact.clone(), image.clone(), returned.clone(), summary.observed).await?;
        shown.extend(shows_memory.then(|| EventBody::Memory(memory.clone())));
        shown.extend(views::callers(job, artifact.clone(), image, memory.into()).await?);
    }
    job.emit(EventBody::Result { results: returned.results, arguments: returned.arguments });
    shown.into_iter().for_each(|view| job.emit(view));
    Ok(())
}

fn dead_stack_warnings(signature: &Signature, returned: &Returned, observed: &Observed) -> Vec<Diagnostic> {
    let results = signature.function.results.iter().zip(&returned.memory.results);
    let dead =
        results.filter(|(_, buffer)| buffer.as_ref().is_some_and(|it| observed.is_in_stack(it.aligned)));
    let warn = |name| {
        Diagnostic::warning(format!(
            "{name} lies in the stack of a function that has returned, so its values mean nothing"
        ))
    };
    dead.map(|(slot, _)| warn(&slot.name)).collect()
}

impl RunningCall<'_> {
    async fn follow(&mut self, upload: Upload) -> Result<Summary, Stop> {
        let ended = self.call(upload).await;
        let drained = self.drain();
        self.output.finish(self.job);
        drained.and(ended)
    }

    async fn call(&mut self, upload: Upload) -> Result<Summary, Stop> {
        let Limits { compile_time, run_time, .. } = self.job.shared.limits;
        // Starting an emulator and loading the code are not the program's time.
        let loaded = timeout(compile_time, self.listen()).await;
        match loaded.map_err(|_| Stop::compile_timeout("loading the code", compile_time))?? {
            Milestone::Loaded(ns) => self.job.timings.link_ns = self.job.timings.link_ns.saturating_add(ns),
            Milestone::NotLoaded(stop) => return Err(stop),
            Milestone::Exited(status) => return Err(Stop::loader_exit(status, &self.job.shared.limits)),
            Milestone::Finished(_) => return Err(FrameError::Malformed.into()),
        }
        upload.send(self.job, self.worker).await?;
        match timeout(run_time, self.listen()).await {
            Ok(Ok(Milestone::Finished(summary))) => Ok(summary),
            Ok(Ok(Milestone::Exited(status))) => Err(Stop::program_exit(status)),
            // The program holds the channel by now, and must not pass for the server.
            Ok(Ok(Milestone::Loaded(_) | Milestone::NotLoaded(_))) => Err(FrameError::Malformed.into()),
            Ok(Err(stop)) => Err(stop),
            Err(_) => {
                self.worker.ask_to_stop().await;
                timeout(PARTING_TIME, self.listen()).await.ok();
                Err(Stop::run_timeout(self.job.variant.target, run_time))
            }
        }
    }

    async fn listen(&mut self) -> Result<Milestone, Stop> {
        loop {
            let due = self.output.due();
            let heard = tokio::select! {
                heard = self.worker.listen(RunReport::MAX_BYTES) => heard?,
                Some(()) = async { sleep_until(due?).await; Some(()) } => {
                    self.output.flush(self.job);
                    continue;
                }
            };
            match heard {
                Heard::Output(stream, bytes) => self.output.push(stream, &bytes, self.job)?,
                Heard::Exit(status) => return Ok(Milestone::Exited(status)),
                Heard::Frame { kind, payload } => {
                    if let Some(milestone) = self.accept(kind, &payload)? {
                        return Ok(milestone);
                    }
                }
            }
        }
    }

    fn accept(&mut self, kind: FrameKind, payload: &[u8]) -> Result<Option<Milestone>, Stop> {
        match RunReport::decode(kind, payload)? {
            RunReport::Loaded { load_ns } => return Ok(Some(Milestone::Loaded(load_ns))),
            RunReport::Unavailable(reason) => {
                return Ok(Some(Milestone::NotLoaded(Stop::Unavailable(reason))));
            }
            RunReport::Unloadable(reason) => {
                return Ok(Some(Milestone::NotLoaded(Stop::unloadable(&reason))));
            }
            RunReport::Finished(summary) => return Ok(Some(Milestone::Finished(summary))),
            RunReport::Warning(message) if self.warnings < MAX_WARNINGS => {
                self.warnings += 1;
                self.drain()?;
                self.output.flush(self.job);
                self.job.emit(EventBody::Diagnostic(Diagnostic::warning(message.text).at(message.position)));
            }
            RunReport::Failure(message) => {
                return Err(Stop::Ended(
                    Status::Crashed,
                    Diagnostic::error(message.text).at(message.position),
                ));
            }
            RunReport::Fault(fault, detail) => return Err(faults::explain(fault, detail, self.job)),
            RunReport::Reply(bytes) if (self.reply.len() + bytes.len()) as u64 <= self.reply_limit => {
                self.reply.extend_from_slice(bytes);
            }
            RunReport::Reply(_) | RunReport::Warning(_) => return Err(FrameError::TooLarge.into()),
        }
        Ok(None)
    }

    fn drain(&mut self) -> Result<(), Stop> {
        self.worker.drain().try_for_each(|(stream, bytes)| self.output.push(stream, &bytes, self.job))
    }
}
