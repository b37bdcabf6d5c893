//! Bounds the memory that the bodies of all requests take together.

use std::sync::Arc;

use bytesize::KIB;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

const LARGEST_REQUESTS_HELD: usize = 32;
const LARGEST_FILES_HELD: usize = 4;

/// A request up to this size needs no reservation, so large ones cannot crowd it out.
const SMALL_BYTES: u64 = 256 * KIB;

/// The memory for all the requests that are arriving, waiting or running. A permit stands for one KiB.
pub struct Uploads(Arc<Semaphore>);

/// A request's part of [`Uploads`], to be kept as long as the request is.
pub struct Reservation(OwnedSemaphorePermit);

impl Uploads {
    pub fn new(request_bytes: u64) -> Self {
        Self(Arc::new(Semaphore::new(request_bytes.div_ceil(KIB) as usize * LARGEST_REQUESTS_HELD)))
    }

    pub fn for_files(bytes: u64) -> Self {
        Self(Arc::new(Semaphore::new(bytes.div_ceil(KIB) as usize * LARGEST_FILES_HELD)))
    }

    /// An empty one, which grows as the body arrives.
    pub(super) fn reserve(&self) -> Reservation {
        Reservation(self.0.clone().try_acquire_many_owned(0).expect("the semaphore is never closed"))
    }
}

impl Reservation {
    /// False if other requests hold too much for a body of this size.
    pub(super) fn grow_to(&mut self, bytes: u64) -> bool {
        let missing = (bytes.saturating_sub(SMALL_BYTES) / KIB).saturating_sub(self.0.num_permits() as u64);
        let more = self.0.semaphore().clone().try_acquire_many_owned(missing as u32);
        more.map(|more| self.0.merge(more)).is_ok()
    }
}
