//! Sends a call to the worker that holds the code, and follows it to its results.

use std::process::ExitStatus;
use std::sync::Arc;
use std::time::Duration;

use mlirplay_model::arguments;
use mlirplay_model::compile::CompileNote;
use mlirplay_model::convention;
use mlirplay_model::diagnostic::Diagnostic;
use mlirplay_model::event::{Call, EventBody, Status};
use mlirplay_model::limits::Limits;
use mlirplay_model::marshal::{Image, Outcome, ReplyError};
use mlirplay_model::signature::Signature;
use mlirplay_model::worker::{FrameError, Observed, RunReport, Summary};
use tokio::time::{sleep_until, timeout};

use super::cache::Artifact;
use super::faults;
use super::job::Job;
use super::output::Output;
use super::stop::Stop;
use super::upload::Upload;
use super::worker::{Heard, Worker};

const MAX_WARNINGS: usize = 50;
/// How long a program that is out of time gets to write out its last line.
const PARTING_TIME: Duration = Duration::from_millis(500);

enum Milestone {
    Loaded(u64),
    /// The worker will not load the code.
    NotLoaded(Stop),
    Exited(Option<ExitStatus>),
    Finished(Summary),
}

struct Session<'a> {
    job: &'a mut Job,
    worker: &'a mut Worker,
    output: Output,
    reply: Vec<u8>,
    reply_limit: u64,
    warnings: usize,
}

pub async fn make(job: &mut Job, artifact: &Arc<Artifact>, worker: &mut Worker) -> Result<(), Stop> {
    let (limits, signature) = (job.shared.limits, &artifact.entry.signature);
    let made_up_args = job.request.args.is_none().then(|| arguments::made_up(&signature.function));
    let (upload, plan) = Upload::prepare(job, artifact.clone(), made_up_args.clone()).await?;
    let pipeline = artifact.entry.pipeline.clone();
    job.emit(EventBody::Call(Call { signature: signature.clone(), made_up_args, pipeline }));

    let image_for_views = convention::observes(&job.request.views).then(|| upload.image.clone());
    let output = Output::new(limits.output_bytes);
    let reply_limit = plan.reply_limit();
    let mut session = Session { job, worker, output, reply: Vec::new(), reply_limit, warnings: 0 };
    let summary = session.follow(upload).await?;
    let reply = session.reply;
    (job.timings.run_ns, job.timings.calls) = (summary.median_ns, summary.calls);

    let damaged = |error: ReplyError| Stop::Ended(Status::Crashed, Diagnostic::error(error.to_string()));
    let mut outcome = plan.decode(reply).map_err(damaged)?;
    outcome.mark_changed(&summary.observed.blocks);
    for warning in dead_stack_warnings(signature, &outcome, &summary.observed) {
        job.emit(EventBody::Diagnostic(warning));
    }
    let views = match image_for_views {
        Some(image) => views(job, artifact.clone(), image, outcome.clone(), summary.observed).await?,
        None => Vec::new(),
    };
    job.emit(EventBody::Result { results: outcome.results, arguments: outcome.arguments });
    views.into_iter().for_each(|view| job.emit(view));
    Ok(())
}

/// The events that show the call's memory and its callers.
async fn views(
    job: &Job,
    artifact: Arc<Artifact>,
    image: Arc<Image>,
    outcome: Outcome,
    observed: Observed,
) -> Result<Vec<EventBody>, Stop> {
    let (request, limit) = (job.request.clone(), job.shared.limits.compile_time);
    let views = job.compute(move |cancellation| {
        let kernel = artifact.notes.iter().find_map(|note| match note {
            CompileNote::Kernel(kernel) => Some(kernel),
            _ => None,
        });
        convention::events(&convention::Run {
            request: &request,
            signature: &artifact.entry.signature,
            arguments: image.arguments(),
            kernel,
            outcome: &outcome,
            observed: &observed,
            cancellation,
        })
    });
    timeout(limit, views).await.map_err(|_| Stop::server_timeout("making the views", limit))?
}

fn dead_stack_warnings(signature: &Signature, outcome: &Outcome, observed: &Observed) -> Vec<Diagnostic> {
    let results = signature.function.results.iter().zip(&outcome.memory.results);
    let dead =
        results.filter(|(_, buffer)| buffer.as_ref().is_some_and(|it| observed.is_in_stack(it.aligned)));
    let warn = |name| {
        Diagnostic::warning(format!(
            "{name} lies in the stack of a function that has returned, so its values mean nothing"
        ))
    };
    dead.map(|(slot, _)| warn(&slot.name)).collect()
}

impl Session<'_> {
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
                Err(Stop::run_timeout(self.job.target, run_time))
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

    fn accept(&mut self, kind: u8, payload: &[u8]) -> Result<Option<Milestone>, Stop> {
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
