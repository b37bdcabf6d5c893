//! Tells an object that is absent from a store that fails, which S3's statuses alone do not.

use object_store::path::Path;
use object_store::{Error, GetResult, ObjectStoreExt};

use super::Store;
use super::error::StoreError;

/// An empty object, written only to a bucket that may not be listed.
const READ_CHECK: &str = "read-check";

impl Store {
    /// `None` only if the store works, and has no such object.
    pub(super) async fn find(&self, path: &Path) -> Result<Option<GetResult>, StoreError> {
        // Never HEAD, whose reply has no body to tell a missing bucket by.
        match self.objects.get(path).await {
            Ok(object) => Ok(Some(object)),
            Err(error @ Error::NotFound { .. }) if !is_missing_bucket(&error) => Ok(None),
            Err(Error::PermissionDenied { .. }) if self.denies_only_what_is_absent().await => Ok(None),
            Err(error) => Err(error.into()),
        }
    }

    /// Without `s3:ListBucket`, S3 answers 403 for a missing key, just as it does for wrong keys or a missing
    /// `s3:GetObject`. Reading an object that is known to exist tells these apart.
    async fn denies_only_what_is_absent(&self) -> bool {
        let path = self.prefix.clone().join(READ_CHECK);
        match self.objects.get(&path).await {
            Ok(_) => true,
            Err(Error::PermissionDenied { .. }) => {
                self.objects.put(&path, "".into()).await.is_ok() && self.objects.get(&path).await.is_ok()
            }
            // After a 404 the bucket is known to admit what it lacks, so its 403 was meant.
            Err(_) => false,
        }
    }
}

/// `object_store` gives every 404 one variant, and exposes the reply's body only in its message.
fn is_missing_bucket(error: &Error) -> bool {
    error.to_string().contains("<Code>NoSuchBucket</Code>")
}
