//! Keeps shares. One that was acknowledged is durable, never changes, and is served only if it is intact.

mod id;
mod location;
mod lookup;
mod quota;
mod record;
#[cfg(test)]
mod tests;

use std::error::Error;
use std::{io, iter};

use bytesize::ByteSize;
use futures_util::TryStreamExt;
use mlirplay_model::snippet::Share;
use object_store::path::Path;
use object_store::{ObjectStore, ObjectStoreExt, PutMode};

pub use id::Id;
pub use location::{Location, StoreFlags};
use quota::Quota;
pub use record::Record;

pub struct Store {
    objects: Box<dyn ObjectStore>,
    prefix: Path,
    quota: Option<Quota>,
}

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

impl Store {
    pub fn open(location: &Location, cap: Option<u64>) -> anyhow::Result<Self> {
        let (objects, prefix) = location.open()?;
        Ok(Self { objects, prefix, quota: cap.map(Quota::new) })
    }

    pub async fn get(&self, id: &Id) -> Result<Option<Share>, StoreError> {
        let Some(object) = self.find(&self.path(id)).await? else { return Ok(None) };
        record::decode(id, &object.bytes().await?).map(Some)
    }

    /// Returns once the share is durable. If the request is there already, its first recording stays.
    pub async fn put(&self, record: Record) -> Result<Id, StoreError> {
        let path = self.path(&record.id);
        let create = async {
            match self.objects.put_opts(&path, record.payload.clone(), PutMode::Create.into()).await {
                Ok(_) => Ok(None),
                Err(conflict @ object_store::Error::AlreadyExists { .. }) => Ok(Some(conflict)),
                Err(error) => Err(error.into()),
            }
        };
        let created = match &self.quota {
            Some(quota) => quota.spend(record.payload.content_length() as u64, self.size(), create).await,
            None => create.await,
        };
        let refusal = match created {
            Ok(None) => return Ok(record.id),
            // S3 also reports a conflict with a write that is still under way, and may yet fail.
            Ok(Some(conflict)) => conflict.into(),
            Err(full @ StoreError::Full(_)) => full,
            Err(error) => return Err(error),
        };
        match self.get(&record.id).await {
            Ok(Some(stored)) if stored.request == record.request => {}
            Ok(Some(_)) => return Err(StoreError::Collision),
            Ok(None) => return Err(refusal),
            // Past the cap too: the share had its room when its link was given out.
            Err(StoreError::Damaged) => drop(self.objects.put(&path, record.payload).await?),
            Err(error) => return Err(error),
        }
        Ok(record.id)
    }

    /// Whether there was such a share.
    pub async fn delete(&self, id: &Id) -> Result<bool, StoreError> {
        // S3 reports success for deleting what is not there.
        let exists = self.find(&self.path(id)).await?.is_some();
        if exists {
            self.objects.delete(&self.path(id)).await?;
        }
        Ok(exists)
    }

    /// The bytes of all shares.
    pub async fn size(&self) -> Result<u64, StoreError> {
        let objects = self.objects.list(Some(&self.prefix));
        Ok(objects.try_fold(0, async |bytes, object| Ok(bytes + object.size)).await?)
    }

    /// Writes, reads and removes an object, to learn early that sharing would fail.
    pub async fn probe(&self) -> Result<(), StoreError> {
        let path = self.prefix.clone().join(format!("probe-{}", std::process::id()));
        // Conditional, as a share's is: a store may take plain writes and not those, or only later.
        match self.objects.put_opts(&path, "probe".into(), PutMode::Create.into()).await {
            Ok(_) | Err(object_store::Error::AlreadyExists { .. }) => {}
            Err(error) => return Err(error.into()),
        }
        let read = self.objects.get(&path).await;
        self.objects.delete(&path).await?;
        Ok(read.map(drop)?)
    }

    fn path(&self, id: &Id) -> Path {
        self.prefix.clone().join(format!("{id}.share"))
    }
}
