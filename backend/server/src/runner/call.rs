//! Sends a call to the worker that holds the code, and follows it to its results.

use std::process::ExitStatus;
use std::sync::Arc;
use std::time::Duration;

use mlirplay_api::diagnostic::{Diagnostic, Position};
use mlirplay_api::event::{EventBody, Status};
use mlirplay_protocol::frame::{FrameError, FrameKind};
use mlirplay_protocol::running::{Fault, MAX_SUSPECTS, RunReport, Summary};
use mlirplay_values::limits::Limits;
use mlirplay_values::marshal::{ReplyError, Returned};
use tokio::time::{sleep_until, timeout};

use super::cache::Artifact;
use super::code::Loaded;
use super::faults;
use super::job::Job;
use super::output::Output;
use super::stop::Stop;
use super::upload::Upload;
use super::worker::{Heard, Worker};

/// How long a program that is out of time gets to write out its last line.
const PARTING_TIME: Duration = Duration::from_millis(500);
/// What the records of a caller's calls may take in all. The rest is not shown.
const RECORDED_BYTES: usize = 1 << 18;
/// The runtime sends fewer, so any more are the program's own doing.
const MOST_WARNINGS: usize = 16;

enum Milestone {
    Loaded(u64),
    /// The worker will not load the code.
    NotLoaded(Stop),
    Exited(Option<ExitStatus>),
    /// `None` if a caller has ended with `exit(0)`, and so has sent no reply.
    Finished(Option<Summary>),
}

struct RunningCall<'a> {
    job: &'a mut Job,
    worker: &'a mut Worker,
    output: Output,
    reply: Vec<u8>,
    reply_limit: u64,
    load_ns: u64,
    artifact: Arc<Artifact>,
    /// Where the user's own caller was when the run ended.
    position: Option<Position>,
    recorded_bytes: usize,
    warnings: usize,
}

/// A call that has returned.
pub struct Finished {
    pub returned: Returned,
    pub summary: Summary,
    pub stdout: String,
    pub load_ns: u64,
}

/// Emits the output as it comes, and nothing else. `fill` is for code with checks.
pub async fn make(
    job: &mut Job,
    loaded: Loaded,
    upload: &Upload,
    fill: Option<u8>,
) -> Result<Finished, Stop> {
    let (output, reply_limit) = (Output::new(job.shared.limits.output_bytes), upload.plan.reply_limit());
    let mut worker = loaded.runner;
    let mut running = RunningCall {
        job,
        worker: &mut worker,
        output,
        reply: Vec::new(),
        reply_limit,
        load_ns: 0,
        artifact: loaded.artifact,
        position: None,
        recorded_bytes: 0,
        warnings: 0,
    };
    let summary = running.follow(upload, fill).await.map_err(|stop| stop.at_callers(running.position))?;
    let RunningCall { reply, output, load_ns, .. } = running;
    let damaged = |error: ReplyError| Stop::Ended(Status::Crashed, Diagnostic::error(error.to_string()));
    let returned = summary.as_ref().map(|summary| upload.plan.decode(reply, &summary.observed.blocks));
    let (returned, summary) =
        (returned.transpose().map_err(damaged)?.unwrap_or_default(), summary.unwrap_or_default());
    job.idle.push(worker);
    Ok(Finished { returned, summary, stdout: output.printed, load_ns })
}

impl RunningCall<'_> {
    async fn follow(&mut self, upload: &Upload, fill: Option<u8>) -> Result<Option<Summary>, Stop> {
        let ended = self.call(upload, fill).await;
        let drained = self.drain();
        self.output.finish(self.job);
        drained.and(ended)
    }

    async fn call(&mut self, upload: &Upload, fill: Option<u8>) -> Result<Option<Summary>, Stop> {
        let Limits { compile_time, run_time, .. } = self.job.shared.limits;
        // Starting an emulator and loading the code are not the program's time.
        let loaded = timeout(compile_time, self.listen()).await;
        match loaded.map_err(|_| Stop::compile_timeout("loading the code", compile_time))?? {
            Milestone::Loaded(ns) => self.load_ns = ns,
            Milestone::NotLoaded(stop) => return Err(stop),
            Milestone::Exited(status) => return Err(Stop::loader_exit(status, &self.job.shared.limits)),
            Milestone::Finished(_) => return Err(FrameError::Malformed.into()),
        }
        upload.send(self.job, self.worker, fill).await?;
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
            RunReport::Finished(summary) => return Ok(Some(Milestone::Finished(Some(summary)))),
            RunReport::Fault(Fault::Exit, 0) if self.job.request.caller.is_some() => {
                return Ok(Some(Milestone::Finished(None)));
            }
            RunReport::Position(position) => {
                self.position = position.filter(|_| self.job.request.caller.is_some())
            }
            RunReport::Misuse(found) => {
                let said = mlirplay_callers::explain_misuse(found, self.position, &self.artifact.entry.bound);
                self.warnings += 1;
                if !found.kind.is_warning() || self.warnings > MOST_WARNINGS {
                    return Err(Stop::Explained(Status::Crashed, said));
                }
                said.into_iter().for_each(|warning| self.job.emit(EventBody::Diagnostic(warning)));
            }
            RunReport::Recorded(recorded) => {
                self.recorded_bytes += payload.len();
                self.job.recorded.extend((self.recorded_bytes <= RECORDED_BYTES).then_some(recorded));
            }
            RunReport::Suspect(position) if self.job.suspects.len() < MAX_SUSPECTS => {
                self.job.suspects.push(position)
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
            RunReport::Reply(_) | RunReport::Suspect(_) => return Err(FrameError::TooLarge.into()),
        }
        Ok(None)
    }

    fn drain(&mut self) -> Result<(), Stop> {
        self.worker.drain().try_for_each(|(stream, bytes)| self.output.push(stream, &bytes, self.job))
    }
}
