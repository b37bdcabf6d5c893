//! What the server counts, for Prometheus.

use std::time::Duration;

use mlirplay_api::event::{Status, Timings};
use mlirplay_targets::Target;
use prometheus_client::encoding::text::{encode, encode_registry};
use prometheus_client::metrics::counter::{ConstCounter, Counter};
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::ConstGauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::{Metric, Registry};

use crate::admission::Queue;
use crate::runner::Stats;

const PREFIX: &str = "mlirplay";
pub const CONTENT_TYPE: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

/// No label's value comes from a client, so the number of series is bounded.
type Labels<const N: usize> = [(&'static str, String); N];

pub struct Metrics {
    registry: Registry,
    requests: Family<Labels<2>, Counter>,
    runs: Family<Labels<2>, Counter>,
    cancellations: Counter,
    phases: Family<Labels<2>, Histogram>,
    queue_wait: Histogram,
}

/// From half a millisecond to 16 seconds.
fn seconds() -> Histogram {
    Histogram::new(exponential_buckets(0.0005, 2.0, 16))
}

fn add<M: Metric + Clone>(registry: &mut Registry, name: &str, help: &str, metric: M) -> M {
    registry.register(name, help, metric.clone());
    metric
}

impl Default for Metrics {
    fn default() -> Self {
        let mut registry = Registry::with_prefix(PREFIX);
        let to = &mut registry;
        Self {
            requests: add(to, "requests", "HTTP requests, by route and status", Family::default()),
            runs: add(to, "runs", "Runs that ended, by target and status", Family::default()),
            cancellations: add(to, "cancellations", "Requests whose client left mid-run", Counter::default()),
            phases: add(
                to,
                "phase_seconds",
                "Time in each phase of a run",
                Family::new_with_constructor(seconds),
            ),
            queue_wait: add(to, "queue_wait_seconds", "Time that requests waited for a slot", seconds()),
            registry,
        }
    }
}

impl Metrics {
    pub fn count_request(&self, route: &str, status: u16) {
        self.requests.get_or_create(&[("route", route.to_owned()), ("status", status.to_string())]).inc();
    }

    pub fn count_run(&self, target: Target, status: Status, timings: &Timings) {
        let labels = |name, value: &str| [("target", target.to_string()), (name, value.to_owned())];
        self.runs.get_or_create(&labels("status", status.name())).inc();
        for (phase, time) in timings.phases() {
            self.phases.get_or_create(&labels("phase", phase)).observe(time.as_secs_f64());
        }
    }

    pub fn count_cancellation(&self) {
        self.cancellations.inc();
    }

    pub fn count_wait(&self, time: Duration) {
        self.queue_wait.observe(time.as_secs_f64());
    }

    /// Adds what the queue and the runner count for themselves.
    pub fn text(&self, queue: &Queue, stats: &Stats) -> String {
        let mut now = Registry::with_prefix(PREFIX);
        for (name, help, value) in [
            ("running", "Requests that hold a slot", queue.running() as u64),
            ("waiting", "Requests in the queue", queue.waiting() as u64),
            ("spare_workers", "Workers that wait for a job", stats.spares),
            ("busy_workers", "Workers that have a job", stats.busy),
            ("cache_bytes", "Size of the cache of compiled code", stats.cache_bytes),
        ] {
            now.register(name, help, ConstGauge::new(value as i64));
        }
        for (name, help, value) in [
            ("workers_started", "Workers started", stats.workers_started),
            ("parent_restarts", "Times that the workers' parent was started again", stats.parent_restarts),
            ("cache_hits", "Runs that reused compiled code", stats.cache_hits),
            ("cache_misses", "Runs that had to compile", stats.cache_misses),
        ] {
            now.register(name, help, ConstCounter::new(value));
        }
        let mut text = String::new();
        let written = encode_registry(&mut text, &self.registry).and_then(|()| encode(&mut text, &now));
        written.expect("a string takes any text");
        text
    }
}
