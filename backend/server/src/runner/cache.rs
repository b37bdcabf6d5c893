//! Compiled code, kept for a run that changes only the arguments.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use bytes::Bytes;
use lru::LruCache;
use mlirplay_api::convention::Convention;
use mlirplay_protocol::compile::{CompileJob, CompileNote};
use mlirplay_protocol::compiling::CompiledEntry;
use mlirplay_protocol::kernel::Kernel;

use super::stats::Stats;

/// All that a compiler made, received before it was given any arguments to run it with.
pub struct Artifact {
    pub code: Bytes,
    pub entry: CompiledEntry,
    /// Its warnings, and the views that the worker made.
    pub notes: Vec<CompileNote>,
    pub convention: Option<Convention>,
    pub kernel: Option<Kernel>,
    /// What passes printed.
    pub printed: String,
    /// About how much memory it holds.
    pub bytes: u64,
}

pub struct Cache {
    capacity: u64,
    state: Mutex<State>,
}

struct State {
    /// The key is the whole job and no digest of it, so two jobs can never share an entry.
    artifacts: LruCache<CompileJob, Arc<Artifact>>,
    bytes: u64,
    hits: u64,
    misses: u64,
}

impl Cache {
    pub fn new(capacity: u64) -> Self {
        Self {
            capacity,
            state: Mutex::new(State { artifacts: LruCache::unbounded(), bytes: 0, hits: 0, misses: 0 }),
        }
    }

    pub fn get(&self, job: &CompileJob) -> Option<Arc<Artifact>> {
        let mut state = self.state();
        let found = state.artifacts.get(job).cloned();
        *(if found.is_some() { &mut state.hits } else { &mut state.misses }) += 1;
        found
    }

    pub fn insert(&self, job: CompileJob, artifact: Arc<Artifact>) {
        let added = weight(&job, &artifact);
        // One huge program must not push out everybody else's.
        if added > self.capacity / 2 {
            return;
        }
        let mut state = self.state();
        state.bytes += added;
        let mut removed = state.artifacts.push(job, artifact);
        loop {
            state.bytes -= removed.map_or(0, |(job, artifact)| weight(&job, &artifact));
            if state.bytes <= self.capacity {
                return;
            }
            removed = state.artifacts.pop_lru();
        }
    }

    pub fn count(&self, stats: &mut Stats) {
        let state = self.state();
        (stats.cache_hits, stats.cache_misses, stats.cache_bytes) = (state.hits, state.misses, state.bytes);
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn weight(job: &CompileJob, artifact: &Artifact) -> u64 {
    let caller = job.caller.as_ref().map(|it| &it.caller.source);
    let texts = [Some(&job.source), job.entry.as_ref(), job.options.pipeline.as_ref(), caller];
    artifact.bytes + texts.into_iter().flatten().map(|text| text.len() as u64).sum::<u64>()
}
