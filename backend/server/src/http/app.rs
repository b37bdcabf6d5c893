//! What the handlers share.

use std::sync::Arc;
use std::time::Instant;

use mlirplay_values::limits::Limits;

use super::guard::Guard;
use super::page::Page;
use super::refusal::Refused;
use super::threads::Threads;
use super::uploads::Uploads;
use crate::admission::{Client, Queue, RateLimit, Ticket};
use crate::metrics::Metrics;
use crate::runner::Runner;
use crate::store::Store;

pub struct App {
    pub runner: Runner,
    pub limits: Limits,
    pub store: Store,
    pub page: Page,
    pub guard: Guard,
    pub uploads: Uploads,
    /// For the requests that bring arrays, which may be far larger than any other.
    pub files: Uploads,
    pub runs: Arc<Queue>,
    /// Apart from `runs`, so that typing never waits for somebody's endless loop.
    pub inspections: Arc<Queue>,
    /// These format large values as they are read, which may be after their run has given up its slot.
    pub formatters: Threads,
    /// These turn shares into snippet files. Apart from `formatters`, since they wait for the store.
    pub exporters: Threads,
    /// These read files of arrays. Each may inflate one to `--max-arguments` before that is reserved.
    pub unpackers: Threads,
    pub run_rate: RateLimit,
    pub share_rate: RateLimit,
    pub metrics: Metrics,
}

impl App {
    pub(super) fn charge_run(&self, client: &Client) -> Result<(), Refused> {
        self.run_rate
            .charge(client, Instant::now())
            .map_err(|wait| Refused::too_fast("runs", "--run-rate", wait))
    }

    /// The slot is the request's until the last clone of this is dropped.
    pub(super) async fn wait_for_run(&self, client: &Client) -> Result<Arc<Ticket>, Refused> {
        let joined = Instant::now();
        let mut ticket = self.runs.join(client).ok_or_else(Refused::queue_full)?;
        ticket.turn().await;
        self.metrics.count_wait(joined.elapsed());
        Ok(ticket.into())
    }
}

pub(super) type AppState = axum::extract::State<Arc<App>>;

pub(super) const HEALTH_ROUTE: &str = "/healthz";
