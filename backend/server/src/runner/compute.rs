//! Runs the server's own part of a job, such as building arguments, on another thread.

use std::sync::Arc;

use mlirplay_values::cancellation::{Cancellation, Cancelled};
use tokio::task::spawn_blocking;

use super::job::Job;
use super::stop::Stop;

struct CancelOnDrop(Arc<Cancellation>);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

impl Job {
    /// Dropping the future cancels the work, so it ends with a deadline, the client or the server. The request
    /// keeps its slot until the thread has stopped, so `--jobs` bounds these threads as it does workers.
    pub async fn compute<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Cancellation) -> Result<T, Cancelled> + Send + 'static,
    ) -> Result<T, Stop> {
        let guard = CancelOnDrop(Arc::default());
        let (cancellation, slot) = (guard.0.clone(), self.slot.upgrade());
        let done = spawn_blocking(move || {
            let _slot = slot;
            work(&cancellation)
        });
        done.await?.map_err(|Cancelled| Stop::Internal)
    }
}
