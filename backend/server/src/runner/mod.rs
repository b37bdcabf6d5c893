//! Runs requests in confined workers, and turns what they report into events.
//!
//! Nothing that a worker says is trusted: sizes, deadlines and exit statuses are judged here, and so is the
//! wording of whatever goes wrong in a run.

mod cache;
mod call;
mod compile;
mod compute;
mod faults;
mod job;
mod output;
mod parent;
mod pool;
mod stop;
mod upload;
mod worker;

use std::pin::Pin;
use std::sync::{Arc, Weak};
use std::task::{Context, Poll};

use anyhow::{Result, anyhow};
use futures_util::Stream;
use mlirplay_model::event::Event;
use mlirplay_model::limits::Limits;
use mlirplay_model::request::{Inspection, RunRequest};
use tokio::sync::mpsc;
use tokio::task::JoinSet;

use self::cache::Cache;
use self::job::Job;
use self::parent::Parent;
use self::pool::Pool;
use crate::admission::Ticket;

#[derive(Clone, Copy, Debug)]
pub struct Options {
    pub limits: Limits,
    /// How many warm workers wait for each target.
    pub spares: usize,
    pub cache_bytes: u64,
    /// Whether a slower start is worth quicker runs.
    pub long_lived: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self { limits: Limits::default(), spares: 2, cache_bytes: 64 << 20, long_lived: true }
    }
}

impl Options {
    /// For a command that runs a request or two, and exits.
    pub fn brief(limits: Limits) -> Self {
        Self { limits, spares: 0, cache_bytes: 0, long_lived: false }
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Stats {
    pub spares: u64,
    /// Jobs in progress: one for each target of a run, and one for each inspection.
    pub busy: u64,
    pub workers_started: u64,
    pub parent_restarts: u64,
    pub cache_hits: u64,
    pub cache_misses: u64,
    pub cache_bytes: u64,
}

#[derive(Clone)]
pub struct Runner(Arc<Shared>);

struct Shared {
    limits: Limits,
    pool: Arc<Pool>,
    cache: Cache,
}

impl Runner {
    /// Fails with the reason if workers cannot be started and confined.
    pub async fn start(options: Options) -> Result<Self> {
        let pool = Pool::start(Parent::start(options.limits, options.long_lived).await?, options.spares);
        let shared = Shared { limits: options.limits, pool, cache: Cache::new(options.cache_bytes) };
        // Every worker confines itself before it reads, so one that answers shows that they can.
        if let Err(stop) = compile::inspect(&shared, "").await {
            shared.pool.shut_down().await;
            return Err(anyhow!("cannot run programs safely here: {stop}"));
        }
        Ok(Self(Arc::new(shared)))
    }

    /// Runs a validated request on all its targets at once.
    pub fn run(&self, request: RunRequest) -> Run {
        self.run_in(Weak::new(), request)
    }

    /// As [`Self::run`], for a request that holds a slot of a queue.
    pub fn run_in(&self, slot: Weak<Ticket>, request: RunRequest) -> Run {
        // Unbounded, so that a slow reader holds no worker. The limits bound what one job can send.
        let (sender, events) = mpsc::unbounded_channel();
        let request = Arc::new(request);
        let job =
            |&target| Job::new(self.0.clone(), request.clone(), target, slot.clone(), sender.clone()).run();
        Run { events, _jobs: request.targets.iter().map(job).collect() }
    }

    pub async fn inspect(&self, source: String) -> Inspection {
        compile::inspect(&self.0, &source).await.unwrap_or_else(|stop| Inspection {
            diagnostics: stop.verdict().1.into_iter().collect(),
            ..Inspection::default()
        })
    }

    /// Such as `MLIR 22.1.8`.
    pub fn toolchain(&self) -> &str {
        self.0.pool.parent().toolchain()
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
pub struct Run {
    events: mpsc::UnboundedReceiver<Event>,
    _jobs: JoinSet<()>,
}

impl Stream for Run {
    type Item = Event;

    fn poll_next(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<Option<Event>> {
        self.events.poll_recv(context)
    }
}
