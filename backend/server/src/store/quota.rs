//! Keeps the store within its cap.

use std::time::{Duration, Instant};

use tokio::sync::Mutex;

use super::error::StoreError;

/// Other servers add shares and operators delete them, so a count is good only for a while.
const COUNT_LASTS: Duration = Duration::from_secs(60);
/// Before a refusal the count is renewed sooner, but a full store must not be listed without pause.
const PAUSE_PER_COUNTING_TIME: u32 = 10;

pub struct Quota {
    cap: u64,
    count: Mutex<Option<Count>>,
}

struct Count {
    bytes: u64,
    made: Instant,
    took: Duration,
}

impl Quota {
    pub fn new(cap: u64) -> Self {
        Self { cap, count: Mutex::new(None) }
    }

    /// Awaits `write` if `bytes` more fit, and `measure` only if the last count will not do. Writes go one at
    /// a time, so that no count misses one.
    pub async fn spend<T>(
        &self,
        bytes: u64,
        measure: impl Future<Output = Result<u64, StoreError>>,
        write: impl Future<Output = Result<T, StoreError>>,
    ) -> Result<T, StoreError> {
        let mut last = self.count.lock().await;
        let fits = |count: &Count| count.bytes + bytes <= self.cap;
        let lasts =
            |count: &Count| if fits(count) { COUNT_LASTS } else { count.took * PAUSE_PER_COUNTING_TIME };
        let count = match last.take().filter(|count| count.made.elapsed() < lasts(count)) {
            Some(count) => last.insert(count),
            None => {
                let started = Instant::now();
                let bytes = measure.await?;
                last.insert(Count { bytes, made: Instant::now(), took: started.elapsed() })
            }
        };
        if !fits(count) {
            return Err(StoreError::Full(self.cap));
        }
        count.bytes += bytes;
        write.await
    }
}
