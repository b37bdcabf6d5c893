//! `mlirplay share` and `mlirplay delete`.

use anyhow::{Result, ensure};
use mlirplay_model::limits::Limits;
use reqwest::Url;

use super::link::{Link, is_link, server_url};
use super::request::RequestFlags;
use super::{Verdict, misuse, print};
use crate::store::{Store, StoreFlags};

#[derive(clap::Args)]
pub struct ShareFlags {
    #[command(flatten)]
    request: RequestFlags,
    /// The server that is to keep it
    #[arg(long, env = "MLIRPLAY_SERVER", value_name = "URL", value_parser = server_url)]
    #[arg(default_value = "http://127.0.0.1:8080")]
    server: Url,
}

#[derive(clap::Args)]
pub struct DeleteFlags {
    /// The snippet's id, or its link
    id: String,
    #[command(flatten)]
    store: StoreFlags,
}

pub async fn share(flags: ShareFlags) -> Result<Verdict> {
    let (_, request) = flags.request.load(&Limits::default()).await?;
    print(Link::create(flags.server, &request).await?.url())
}

/// Acts on the store itself. Servers have no route that deletes, and keep no copy.
pub async fn delete(flags: DeleteFlags) -> Result<Verdict> {
    let id =
        if is_link(&flags.id) { Link::parse(&flags.id)?.id } else { flags.id.parse().map_err(misuse)? };
    let location = flags.store.location().map_err(misuse)?;
    ensure!(Store::open(&location, None)?.delete(&id).await?, "{location} holds no snippet {id}");
    print(format!("deleted {id}"))
}
