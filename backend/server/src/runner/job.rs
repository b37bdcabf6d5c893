//! One request on one target: compile it or find it compiled, then call it.

use std::panic::AssertUnwindSafe;
use std::sync::{Arc, Weak};
use std::time::Duration;

use futures_util::FutureExt;
use mlirplay_model::compile::{CompileJob, CompileNote};
use mlirplay_model::event::{Event, EventBody, Status, Timings};
use mlirplay_model::request::RunRequest;
use mlirplay_model::target::Target;
use mlirplay_model::trace::{Progress, Trace};
use mlirplay_model::worker::{Order, Role};
use tokio::sync::mpsc::UnboundedSender;
use tokio::time::{sleep, timeout};

use super::cache::Artifact;
use super::stop::Stop;
use super::worker::Worker;
use super::{Shared, call, compile};
use crate::admission::Ticket;

const ATTEMPTS: u32 = 3;
/// Long enough for the server to notice that the workers' parent has died.
const RETRY_PAUSE: Duration = Duration::from_millis(100);

pub struct Job {
    pub shared: Arc<Shared>,
    pub request: Arc<RunRequest>,
    pub target: Target,
    pub timings: Timings,
    /// The request's slot in the queue; none on the command line.
    pub slot: Weak<Ticket>,
    events: UnboundedSender<Event>,
    has_spoken: bool,
    /// The lowering that is under way, if its stages are wanted.
    trace: Trace,
    /// Workers that run no user code, and are killed after the job so as not to slow it.
    idle: Vec<Worker>,
}

impl Job {
    pub fn new(
        shared: Arc<Shared>,
        request: Arc<RunRequest>,
        target: Target,
        slot: Weak<Ticket>,
        events: UnboundedSender<Event>,
    ) -> Self {
        Self {
            shared,
            request,
            target,
            timings: Timings::default(),
            slot,
            events,
            has_spoken: false,
            trace: Trace::default(),
            idle: Vec::new(),
        }
    }

    pub async fn run(mut self) {
        let _busy = self.shared.pool.begin_job();
        // Even a panic must end in `done`.
        let ended = AssertUnwindSafe(self.persist()).catch_unwind().await.unwrap_or(Err(Stop::Internal));
        let (status, diagnostic) = match ended {
            Ok(()) => (Status::Ok, None),
            Err(stop) => stop.verdict(),
        };
        // A step that crashed the compiler or reached a limit has left the lowering unfinished.
        if status != Status::InternalError {
            self.follow_lowering(Progress::Ended);
        }
        if let Some(diagnostic) = diagnostic {
            if status == Status::InternalError {
                tracing::error!(
                    on = self.target.name(),
                    cause = diagnostic.message,
                    "the server failed a run"
                );
            }
            self.emit(EventBody::Diagnostic(diagnostic));
        }
        self.emit(EventBody::Done { status, timings: self.timings });
        self.idle.into_iter().for_each(|worker| self.shared.pool.retire(worker));
    }

    pub fn emit(&mut self, body: EventBody) {
        self.has_spoken = true;
        // A reader that has gone is about to cancel the job.
        self.events.send(Event { target: self.target, body }).ok();
    }

    pub fn emit_note(&mut self, note: &CompileNote) {
        self.emit(match note.clone() {
            CompileNote::Activity(_) | CompileNote::Kernel(_) => return,
            CompileNote::Diagnostic(diagnostic) => EventBody::Diagnostic(diagnostic),
            CompileNote::Lowering(progress) => return self.follow_lowering(progress),
            CompileNote::LlvmIr(ir) => EventBody::LlvmIr(ir),
            CompileNote::Assembly(listing) => EventBody::Assembly(listing),
            CompileNote::Convention(convention) => EventBody::Convention(convention),
        });
    }

    fn follow_lowering(&mut self, progress: Progress) {
        self.trace.add(progress).into_iter().for_each(|event| self.emit(event));
    }

    /// Starts again after losing a worker, as long as the client cannot tell.
    async fn persist(&mut self) -> Result<(), Stop> {
        for _ in 1..ATTEMPTS {
            match self.attempt().await {
                Err(Stop::Lost(_)) if !self.has_spoken => sleep(RETRY_PAUSE).await,
                ended => return ended,
            }
        }
        self.attempt().await
    }

    async fn attempt(&mut self) -> Result<(), Stop> {
        self.trace = Trace::default();
        let (artifact, mut worker) = self.load().await?;
        call::make(self, &artifact, &mut worker).await?;
        self.idle.push(worker);
        Ok(())
    }

    /// Returns the code, and a worker that is loading it.
    async fn load(&mut self) -> Result<(Arc<Artifact>, Worker), Stop> {
        let shared = self.shared.clone();
        let job = CompileJob::new(&self.request, self.target);
        let (compiler_role, runner_role) =
            (Role::Compiler(self.target), Role::runner(self.target, self.request.vlen));
        if let Some(artifact) = shared.cache.get(&job) {
            let runner = self.hand_over(&artifact, shared.pool.take(runner_role).await?).await?;
            self.timings = Timings { cached: true, ..Timings::default() };
            artifact.notes.iter().for_each(|note| self.emit_note(note));
            compile::emit_printed(self, &artifact.printed);
            return Ok((artifact, runner));
        }

        let mut compiler = shared.pool.take(compiler_role).await?;
        // An emulator without a spare starts while the compiler works. A spare is taken only if there is code.
        let must_start = runner_role != compiler_role && !shared.pool.has_spare(runner_role);
        let started = if must_start { Some(shared.pool.take(runner_role).await?) } else { None };
        let artifact = Arc::new(compile::compile(self, &job, &mut compiler).await?);
        shared.cache.insert(job, artifact.clone());
        self.timings = Timings { run_ns: 0, calls: 0, cached: false, ..artifact.entry.timings };
        if runner_role == compiler_role {
            return Ok((artifact, compiler));
        }
        self.idle.push(compiler);
        let emulator = match started {
            Some(emulator) => emulator,
            None => shared.pool.take(runner_role).await?,
        };
        let emulator = self.hand_over(&artifact, emulator).await?;
        Ok((artifact, emulator))
    }

    async fn hand_over(&self, artifact: &Artifact, mut runner: Worker) -> Result<Worker, Stop> {
        let sent =
            timeout(self.shared.limits.compile_time, runner.send(&Order::Code(&artifact.code).encode()))
                .await;
        sent.map_err(|_| Stop::Lost("the worker does not respond".to_owned()))?;
        Ok(runner)
    }
}
