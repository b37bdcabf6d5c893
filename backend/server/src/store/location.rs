//! Where shares are kept: a folder, or a bucket that several servers use.

use std::path::PathBuf;
use std::time::Duration;
use std::{env, fmt, fs};

use anyhow::{Context, Result, bail, ensure};
use object_store::aws::{AmazonS3, AmazonS3Builder};
use object_store::local::LocalFileSystem;
use object_store::path::Path;
use object_store::{ClientOptions, ObjectStore, RetryConfig};

const ACCESS_KEY: &str = "MLIRPLAY_S3_ACCESS_KEY_ID";
const SECRET_KEY: &str = "MLIRPLAY_S3_SECRET_ACCESS_KEY";
const SESSION_TOKEN: &str = "MLIRPLAY_S3_SESSION_TOKEN";
/// Somebody waits for the link, so an unreachable store must fail soon.
const S3_PATIENCE: Duration = Duration::from_secs(10);

#[derive(clap::Args)]
#[command(next_help_heading = "Store")]
pub struct StoreFlags {
    /// Where shared snippets are kept [default: $XDG_DATA_HOME/mlirplay/snippets]
    #[arg(long, env = "MLIRPLAY_STORE", value_name = "DIR|s3://BUCKET/PREFIX")]
    store: Option<String>,
    /// The address of an S3 service other than Amazon's
    ///
    /// The keys come from MLIRPLAY_S3_ACCESS_KEY_ID and MLIRPLAY_S3_SECRET_ACCESS_KEY, and nowhere else.
    #[arg(long, env = "MLIRPLAY_S3_ENDPOINT", value_name = "URL")]
    s3_endpoint: Option<reqwest::Url>,
    /// The bucket's region
    #[arg(long, env = "MLIRPLAY_S3_REGION", value_name = "NAME", default_value = "us-east-1")]
    s3_region: String,
}

pub enum Location {
    Folder(PathBuf),
    Bucket { url: String, client: AmazonS3, prefix: Path },
}

impl StoreFlags {
    /// Touches neither disk nor network.
    pub fn location(&self) -> Result<Location> {
        let Some(store) = &self.store else { return default_folder().map(Location::Folder) };
        match store.split_once("://") {
            None => Ok(Location::Folder(std::path::absolute(store).context("--store names no folder")?)),
            Some(("s3", path)) => {
                let (bucket, prefix) = path.split_once('/').unwrap_or((path, ""));
                ensure!(!bucket.is_empty(), "--store {store} names no bucket");
                Ok(Location::Bucket {
                    url: store.clone(),
                    client: self.s3(bucket)?,
                    prefix: Path::parse(prefix)?,
                })
            }
            Some(_) => bail!("--store takes a folder or s3://BUCKET/PREFIX, not {store}"),
        }
    }

    /// Always sets the keys: a client without any would ask the cloud's metadata service for the machine's.
    fn s3(&self, bucket: &str) -> Result<AmazonS3> {
        let setting = |name| env::var(name).ok().filter(|value| !value.is_empty());
        let (Some(access_key), Some(secret_key)) = (setting(ACCESS_KEY), setting(SECRET_KEY)) else {
            bail!("an S3 store needs its keys in {ACCESS_KEY} and {SECRET_KEY}");
        };
        let plain_http = self.s3_endpoint.as_ref().is_some_and(|endpoint| endpoint.scheme() == "http");
        let mut builder = AmazonS3Builder::new()
            .with_bucket_name(bucket)
            .with_region(&self.s3_region)
            .with_access_key_id(access_key)
            .with_secret_access_key(secret_key)
            .with_client_options(ClientOptions::new().with_timeout(S3_PATIENCE).with_allow_http(plain_http))
            .with_retry(RetryConfig { max_retries: 3, retry_timeout: S3_PATIENCE, ..RetryConfig::default() });
        if let Some(endpoint) = &self.s3_endpoint {
            builder = builder.with_endpoint(endpoint.as_str().trim_end_matches('/'));
        }
        if let Some(token) = setting(SESSION_TOKEN) {
            builder = builder.with_token(token);
        }
        Ok(builder.build()?)
    }
}

fn default_folder() -> Result<PathBuf> {
    let data_home = env::var_os("XDG_DATA_HOME").map(PathBuf::from).filter(|folder| folder.is_absolute());
    let data_home = data_home.or_else(|| Some(env::home_dir()?.join(".local/share")));
    Ok(data_home
        .context("this user has no home folder; name a store with --store")?
        .join("mlirplay/snippets"))
}

impl Location {
    /// The objects, and the prefix of the shares among them. A folder is made when the first share is.
    pub(super) fn open(&self) -> Result<(Box<dyn ObjectStore>, Path)> {
        match self {
            Self::Folder(folder) => {
                // An object's path has no `..`, so resolve as much of the folder as exists.
                let existing =
                    folder.ancestors().find(|it| it.exists()).context("no part of the folder exists")?;
                let folder = fs::canonicalize(existing)?.join(folder.strip_prefix(existing)?);
                Ok((Box::new(LocalFileSystem::new().with_fsync(true)), Path::from_absolute_path(folder)?))
            }
            Self::Bucket { client, prefix, .. } => Ok((Box::new(client.clone()), prefix.clone())),
        }
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Folder(folder) => folder.display().fmt(f),
            Self::Bucket { url, .. } => f.write_str(url),
        }
    }
}
