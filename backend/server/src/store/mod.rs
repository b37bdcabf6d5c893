//! Keeps shares. One that was acknowledged is durable, never changes, and is served only if it is intact.
//!
//! A share is one object in a folder or an S3 bucket, named by the hash of its request. It is written only if that name
//! is free, so any number of servers can use one store without locks.

mod error;
mod id;
mod location;
mod lookup;
mod quota;
mod record;
#[cfg(test)]
mod tests;

pub use error::StoreError;

use futures_util::TryStreamExt;
use mlirplay_api::snippet::Share;
use object_store::path::Path;
use object_store::{ObjectStore, ObjectStoreExt, PutMode};

use quota::Quota;

pub use id::Id;
pub use location::{Location, StoreFlags};
pub use record::Record;

pub struct Store {
    objects: Box<dyn ObjectStore>,
    prefix: Path,
    quota: Option<Quota>,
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
