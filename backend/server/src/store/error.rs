//! Why the store could not do what it was asked.

use std::error::Error;
use std::{io, iter};

use bytesize::ByteSize;

/// Worded for a visitor. Paths and addresses are only in the `source`.
#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    #[error("the stored snippet is damaged; sharing the same request again restores it")]
    Damaged,
    #[error("the snippet was stored by a later release of mlirplay than this server runs")]
    Newer,
    #[error("another snippet has the same id; change a comment and share again")]
    Collision,
    #[error("the store has reached its cap of {} (--max-store)", ByteSize(*.0))]
    Full(u64),
    #[error("the store's disk is full")]
    DiskFull(#[source] object_store::Error),
    #[error("the snippet store is not available")]
    Unavailable(#[source] object_store::Error),
}

impl From<object_store::Error> for StoreError {
    fn from(error: object_store::Error) -> Self {
        let causes = iter::successors(Some(&error as &(dyn Error + 'static)), |&cause| cause.source());
        let mut kinds = causes.filter_map(|cause| cause.downcast_ref().map(io::Error::kind));
        let no_room =
            kinds.any(|kind| matches!(kind, io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded));
        if no_room { Self::DiskFull(error) } else { Self::Unavailable(error) }
    }
}
