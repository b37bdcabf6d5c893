//! Keeps warm workers waiting, and replaces them when that slows no run.

use std::collections::{HashMap, VecDeque};
use std::io;
use std::num::NonZero;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::Duration;

use mlirplay_api::options::Options;
use mlirplay_protocol::order::Order;
use mlirplay_protocol::process::WorkerRole;
use mlirplay_targets::Target;
use tokio::sync::Notify;
use tokio::time::sleep;

use super::parent::Parent;
use super::stats::Stats;
use super::worker::Worker;

/// Killing and forking take a core for milliseconds, so they wait until the last event has reached its client.
const SETTLING_TIME: Duration = Duration::from_millis(4);

/// The roles that have spares: those of a run at the default vector length. The others are forked on demand.
fn warm_roles() -> Vec<WorkerRole> {
    let of_target =
        |target| [WorkerRole::Compiler(target), WorkerRole::runner(target, Options::default().vlen)];
    let mut roles = Target::ALL.map(of_target).concat();
    roles.dedup();
    roles.insert(1, WorkerRole::Interpreter);
    roles.push(WorkerRole::Clang);
    roles
}

pub struct Pool {
    parent: Parent,
    wanted: usize,
    spares: Mutex<HashMap<WorkerRole, VecDeque<Worker>>>,
    busy: AtomicU64,
    started: AtomicU64,
    job_ended: Arc<Notify>,
}

/// Counts a job as in progress.
pub struct Busy(Arc<Pool>);

impl Drop for Busy {
    fn drop(&mut self) {
        self.0.busy.fetch_sub(1, Relaxed);
        self.0.job_ended.notify_one();
    }
}

impl Pool {
    pub fn start(parent: Parent, wanted: usize) -> Arc<Self> {
        let (spares, busy, started, job_ended) = Default::default();
        let pool = Arc::new(Self { parent, wanted, spares, busy, started, job_ended });
        tokio::spawn(maintain(Arc::downgrade(&pool)));
        pool
    }

    pub fn parent(&self) -> &Parent {
        &self.parent
    }

    pub fn begin_job(self: &Arc<Self>) -> Busy {
        self.busy.fetch_add(1, Relaxed);
        Busy(self.clone())
    }

    pub fn has_spare(&self, role: WorkerRole) -> bool {
        self.spares().get(&role).is_some_and(|spares| !spares.is_empty())
    }

    /// The spare that has waited longest, which is the warmest, or else a new worker.
    pub async fn take(&self, role: WorkerRole) -> io::Result<Worker> {
        let spare = std::iter::from_fn(|| self.spares().get_mut(&role)?.pop_front()).find(Worker::is_alive);
        match spare {
            Some(spare) => Ok(spare),
            None => self.fork(role).await,
        }
    }

    /// Kills a worker that has done its job, and runs no more user code.
    pub fn retire(&self, worker: Worker) {
        tokio::spawn(async move {
            sleep(SETTLING_TIME).await;
            drop(worker);
        });
    }

    pub fn count(&self, stats: &mut Stats) {
        stats.spares = self.spares().values().flatten().filter(|spare| spare.is_alive()).count() as u64;
        stats.busy = self.busy.load(Relaxed);
        stats.workers_started = self.started.load(Relaxed);
        stats.parent_restarts = self.parent.restarts();
    }

    pub async fn shut_down(&self) {
        self.parent.shut_down().await;
        self.spares().clear();
    }

    fn spares(&self) -> MutexGuard<'_, HashMap<WorkerRole, VecDeque<Worker>>> {
        self.spares.lock().unwrap_or_else(PoisonError::into_inner)
    }

    async fn fork(&self, role: WorkerRole) -> io::Result<Worker> {
        let worker = self.parent.fork(role).await?;
        self.started.fetch_add(1, Relaxed);
        Ok(worker)
    }

    async fn refill(&self) -> io::Result<()> {
        self.spares().values_mut().for_each(|spares| spares.retain(Worker::is_alive));
        for level in 0..self.wanted {
            for role in warm_roles() {
                if self.spares().entry(role).or_default().len() <= level {
                    let mut spare = self.fork(role).await?;
                    spare.send(&Order::WarmUp.encode()).await;
                    self.spares().entry(role).or_default().push_back(spare);
                }
            }
        }
        Ok(())
    }
}

/// Refills the pool after each job and each restart. While every core has a job, it does not: a warm-up would
/// take more time from those jobs than it saves the next.
async fn maintain(pool: Weak<Pool>) -> Option<()> {
    let cores = std::thread::available_parallelism().map_or(1, NonZero::get) as u64;
    let (job_ended, mut parent) = pool.upgrade().map(|pool| (pool.job_ended.clone(), pool.parent.watch()))?;
    loop {
        tokio::select! {
            () = job_ended.notified() => {}
            changed = parent.changed() => changed.ok()?,
        }
        sleep(SETTLING_TIME).await;
        let pool = pool.upgrade()?;
        if pool.parent.is_running()
            && pool.busy.load(Relaxed) < cores
            && let Err(error) = pool.refill().await
        {
            tracing::warn!(%error, "cannot start a spare worker");
        }
    }
}
