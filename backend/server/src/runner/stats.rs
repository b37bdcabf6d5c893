//! What the runner counts, for the metrics.

#[derive(Clone, Copy, Debug, Default)]
pub struct Stats {
    pub spares: u64,
    /// Jobs in progress: one for each variant of a run, and one for each inspection.
    pub busy: u64,
    pub workers_started: u64,
    pub parent_restarts: u64,
    pub cache_hits: u64,
    pub cache_misses: u64,
    pub cache_bytes: u64,
}
