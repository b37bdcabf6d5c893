//! Lets one thread stop long work on another.

use std::sync::atomic::{AtomicBool, Ordering};

/// A flag that loops over elements poll, since a few characters of an argument can ask for millions of them.
#[derive(Debug, Default)]
pub struct Cancellation(AtomicBool);

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the work was cancelled")]
pub struct Cancelled;

impl Cancellation {
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    pub fn check(&self) -> Result<(), Cancelled> {
        if self.0.load(Ordering::Relaxed) { Err(Cancelled) } else { Ok(()) }
    }
}
