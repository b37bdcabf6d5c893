//! Runs requests in confined workers, and turns what they report into events.
//!
//! Each variant of a run is a job of its own. It gets its `code` from the `cache`, or has a worker from the `pool`
//! `compile` it, makes the `call`, and adds the `views` that the server itself draws. Unless it is unchecked, `verify`
//! holds that call against a second opinion, from the `interpreter`. `debugging`, `reduce` and `comparison` answer the
//! questions that come after a run, each with several such jobs in one slot. A job with the user's own `caller` has
//! `clang` translate that, and runs its `main`.
//!
//! Nothing that a worker says is trusted: sizes, deadlines and exit statuses are judged here, and so is the
//! wording of whatever goes wrong in a run.

mod answers;
mod cache;
mod call;
mod caller;
mod clang;
mod code;
mod command;
mod comparison;
mod compile;
mod compute;
mod converter;
mod debugging;
mod faults;
mod interpreter;
mod job;
mod output;
mod parent;
mod pool;
mod reduce;
mod settings;
mod shared;
mod show;
mod stats;
mod stop;
mod trace;
mod upload;
mod variant;
mod verify;
mod views;
mod worker;

pub use reduce::NotReduced;
pub use settings::RunnerSettings;
pub use stats::Stats;
pub use stop::Stop;

use std::pin::Pin;
use std::sync::{Arc, Weak};
use std::task::{Context, Poll};

use anyhow::{Result, anyhow};
use futures_util::Stream;
use mlirplay_api::comparison::{CompareRequest, Comparison};
use mlirplay_api::convention::Memory;
use mlirplay_api::debugging::{Reduction, StageResults, ValuesRequest};
use mlirplay_api::diagnostic::Severity;
use mlirplay_api::event::Event;
use mlirplay_api::request::{Disassembly, InspectRequest, Inspection, RunRequest};
use mlirplay_api::variant::Phase;
use mlirplay_protocol::interpret::TraceOrder;
use mlirplay_protocol::process::Greeting;
use mlirplay_values::trace::ValueTrace;
use tokio::sync::mpsc;
use tokio::task::JoinSet;

use self::cache::Cache;
use self::clang::Clang;
use self::converter::Converter;
use self::job::Job;
use self::parent::Parent;
use self::pool::Pool;
use self::shared::Shared;
use crate::admission::Ticket;

/// What the values of one step may have together, so that stepping stays quick.
const PREVIEW_ELEMENTS: u64 = 1 << 14;

#[derive(Clone)]
pub struct Runner(Arc<Shared>);

impl Runner {
    /// Fails with the reason if workers cannot be started and confined.
    pub async fn start(settings: RunnerSettings) -> Result<Self> {
        let worker = parent::find_executable()?;
        let found = converter::find(&worker, parent::cache_folder().as_deref());
        let pool = Pool::start(Parent::start(worker, found.clone().ok(), &settings).await?, settings.spares);
        let shared = Arc::new(Shared {
            limits: settings.limits,
            pool,
            cache: Cache::new(settings.cache_bytes),
            converter: Converter::new(found.err()),
            clang: Clang::new(),
        });
        // Every worker confines itself before it reads, so one that answers shows that they can.
        if let Err(stop) = compile::inspect(&shared, &InspectRequest::new("")).await {
            shared.pool.shut_down().await;
            return Err(anyhow!("cannot run programs safely here: {stop}"));
        }
        Ok(Self(shared))
    }

    /// Runs all the variants of a validated request at once.
    pub fn run(&self, request: RunRequest) -> Events {
        self.start_jobs(Weak::new(), request, Phase::Call, Vec::new())
    }

    /// As [`Self::run`], for a request that holds a slot of a queue, and perhaps stops before the call. `memory` is as
    /// in a `ViewsRequest`.
    pub fn start_jobs(
        &self,
        slot: Weak<Ticket>,
        request: RunRequest,
        last_phase: Phase,
        memory: Vec<Option<Memory>>,
    ) -> Events {
        // Unbounded, so that a slow reader holds no worker. The limits bound what one job can send.
        let (sender, events) = mpsc::unbounded_channel();
        let (request, mut memory) = (Arc::new(request), memory.into_iter());
        let start = |(number, variant)| {
            let job =
                Job::new(self.0.clone(), request.clone(), number, variant, slot.clone(), sender.clone());
            variant::run(job, memory.next().flatten())
        };
        Events { events, _jobs: request.variants(last_phase).into_iter().enumerate().map(start).collect() }
    }

    pub async fn values(&self, slot: Weak<Ticket>, asked: ValuesRequest) -> Result<ValueTrace, Stop> {
        let ValuesRequest { request, at: pause, whole_line } = asked;
        let _busy = self.0.pool.begin_job();
        debugging::values(
            &self.job(slot, request),
            TraceOrder { pause, elements: PREVIEW_ELEMENTS, whole_line },
        )
        .await
    }

    pub async fn stage_results(&self, slot: Weak<Ticket>, request: RunRequest) -> Result<StageResults, Stop> {
        let _busy = self.0.pool.begin_job();
        debugging::stage_results(&self.job(slot, request)).await
    }

    pub async fn reduce(&self, slot: Weak<Ticket>, request: RunRequest) -> Result<Reduction, NotReduced> {
        reduce::reduce(&self.job(slot, request)).await
    }

    pub async fn compare(&self, slot: Weak<Ticket>, request: CompareRequest) -> Result<Comparison, Stop> {
        let _busy = self.0.pool.begin_job();
        comparison::compare(&self.job(slot, request.a.clone()), request).await
    }

    /// For the first target of a validated request. Its events go nowhere.
    fn job(&self, slot: Weak<Ticket>, request: RunRequest) -> Job {
        Job::alone(self.0.clone(), request, slot).0
    }

    pub async fn inspect(&self, request: &InspectRequest) -> Inspection {
        compile::inspect(&self.0, request)
            .await
            .unwrap_or_else(|stop| Inspection { diagnostics: stop.verdict().1, ..Inspection::default() })
    }

    /// The error says why the bytecode cannot be read.
    pub async fn disassemble(&self, bytecode: &[u8]) -> Result<Disassembly, String> {
        compile::disassemble(&self.0, bytecode).await.map_err(|stop| {
            let error = stop.verdict().1.into_iter().find(|it| it.severity == Severity::Error);
            error
                .map(|it| [it.message].into_iter().chain(it.help).collect::<Vec<_>>().join(". "))
                .unwrap_or_default()
        })
    }

    /// How to get the converter, if it is not installed.
    pub fn converter_advice(&self) -> Option<&str> {
        self.0.converter.absence.as_deref()
    }

    /// What the workers have said about themselves.
    pub fn greeting(&self) -> &Greeting {
        self.0.pool.parent().greeting()
    }

    pub fn is_ready(&self) -> bool {
        self.0.pool.parent().is_running()
    }

    pub fn stats(&self) -> Stats {
        let mut stats = Stats::default();
        self.0.pool.count(&mut stats);
        self.0.cache.count(&mut stats);
        stats
    }

    /// Kills every worker, and returns once they and their parent are gone.
    pub async fn shut_down(&self) {
        self.0.pool.shut_down().await;
    }
}

/// The events of a run. Dropping it kills the run's workers, and cancels the server's work on it.
pub struct Events {
    events: mpsc::UnboundedReceiver<Event>,
    _jobs: JoinSet<()>,
}

impl Stream for Events {
    type Item = Event;

    fn poll_next(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<Option<Event>> {
        self.events.poll_recv(context)
    }
}
