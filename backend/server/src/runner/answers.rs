//! Keeps the latest answers of a worker that many jobs ask the same, mostly at once.

use std::hash::Hash;
use std::num::NonZero;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use bytesize::MIB;
use lru::LruCache;
use tokio::sync::OnceCell;

use super::stop::Stop;

const KEPT_ANSWERS: NonZero<usize> = NonZero::new(64).unwrap();
const KEPT_BYTES: usize = 64 * MIB as usize;

type Kept<Q, A> = LruCache<Arc<Q>, Arc<OnceCell<Arc<A>>>>;

/// The key is the whole question, so one user cannot change the answer for another.
pub struct Answers<Q, A> {
    kept: Mutex<Kept<Q, A>>,
    bytes: fn(&Q, Option<&A>) -> usize,
}

impl<Q: Hash + Eq, A> Answers<Q, A> {
    pub fn new(bytes: fn(&Q, Option<&A>) -> usize) -> Self {
        Self { kept: Mutex::new(LruCache::new(KEPT_ANSWERS)), bytes }
    }

    /// `answer` runs only if nobody has the answer, or is finding it.
    pub async fn get(
        &self,
        question: Arc<Q>,
        answer: impl Future<Output = Result<A, Stop>>,
    ) -> Result<Arc<A>, Stop> {
        let cell = self.kept().get_or_insert(question, Arc::default).clone();
        self.trim();
        let found = cell.get_or_try_init(async || answer.await.map(Arc::new)).await.cloned();
        self.trim();
        found
    }

    fn trim(&self) {
        let mut kept = self.kept();
        let bytes = |kept: &Kept<Q, A>| -> usize {
            kept.iter().map(|(question, answer)| (self.bytes)(question, answer.get().map(Arc::as_ref))).sum()
        };
        while bytes(&kept) > KEPT_BYTES {
            kept.pop_lru();
        }
    }

    fn kept(&self) -> MutexGuard<'_, Kept<Q, A>> {
        self.kept.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
