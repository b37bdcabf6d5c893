//! Bounds the work that requests and replies take outside a slot of the queue.

use std::sync::Arc;

use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::task::{JoinError, spawn_blocking};

/// A number of threads, given out in the order in which they were asked for.
#[derive(Clone)]
pub struct Threads(Arc<Semaphore>);

pub struct Thread(OwnedSemaphorePermit);

impl Threads {
    pub fn new(count: usize) -> Self {
        Self(Arc::new(Semaphore::new(count.min(Semaphore::MAX_PERMITS))))
    }

    pub async fn reserve(&self) -> Thread {
        Thread(self.0.clone().acquire_owned().await.expect("the semaphore is never closed"))
    }
}

impl Thread {
    /// Nothing interrupts `work`, so it must be short. It fails if `work` panics.
    pub async fn run<T: Send + 'static>(
        self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, JoinError> {
        let Self(permit) = self;
        spawn_blocking(move || {
            let _permit = permit;
            work()
        })
        .await
    }
}
