//! Links to shares, and the calls that make and open them.

use std::net::IpAddr;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use bytesize::MIB;
use mlirplay_api::reply::{Refusal, ShareLink};
use mlirplay_api::request::RunRequest;
use mlirplay_api::snippet::Share;
use reqwest::{Client, Method, Url};
use serde::de::DeserializeOwned;

use super::verdict::misuse;
use crate::store::Id;

const CONNECT_TIME: Duration = Duration::from_secs(10);
/// A share waits in the server's queue, and is then run.
const REPLY_TIME: Duration = Duration::from_secs(300);
const REPLY_BYTES: usize = 256 * MIB as usize;

pub struct Link {
    server: Url,
    pub id: Id,
}

pub fn is_link(text: &str) -> bool {
    text.split_once("://").is_some_and(|(scheme, _)| ["http", "https"].contains(&&*scheme.to_lowercase()))
}

pub fn server_url(text: &str) -> Result<Url, &'static str> {
    Url::parse(text).ok().filter(|_| is_link(text)).ok_or("expected an address such as http://127.0.0.1:8080")
}

impl Link {
    /// Takes the address of the page, the embed, the file or the JSON.
    pub fn parse(text: &str) -> Result<Self> {
        let no_link = || misuse(format!("{text} is no link to a snippet, such as https://HOST/s/ID"));
        let server = server_url(text).map_err(|_| no_link())?;
        let path = server.path().trim_end_matches('/').trim_end_matches(".mlir");
        let id =
            ["/s/", "/embed/", "/api/v1/snippets/"].into_iter().find_map(|route| path.strip_prefix(route));
        let id = id.ok_or_else(no_link)?.parse().map_err(misuse)?;
        Ok(Self { server, id })
    }

    pub async fn create(server: Url, request: &RunRequest) -> Result<Self> {
        let ShareLink { id } = call(server.join("/api/v1/snippets")?, Some(request)).await?;
        Ok(Self { server, id: id.parse()? })
    }

    pub async fn open(&self) -> Result<Share> {
        let share: Share = call(self.server.join(&format!("/api/v1/snippets/{}", self.id))?, None).await?;
        share.request.validate()?;
        Ok(share)
    }

    pub fn url(&self) -> String {
        format!("{}/s/{}", self.server.origin().ascii_serialization(), self.id)
    }
}

async fn call<T: DeserializeOwned>(url: Url, body: Option<&RunRequest>) -> Result<T> {
    let server = url.origin().ascii_serialization();
    let mut client = Client::builder().connect_timeout(CONNECT_TIME).timeout(REPLY_TIME);
    if url.host_str().is_some_and(is_this_machine) {
        client = client.no_proxy();
    }
    let request = match body {
        Some(body) => client.build()?.request(Method::POST, url).json(body),
        None => client.build()?.request(Method::GET, url),
    };
    let mut response = match request.send().await {
        Ok(response) => response,
        Err(error) => bail!("cannot reach {server}: {}", anyhow::Error::from(error).root_cause()),
    };
    let mut reply = Vec::new();
    while let Some(chunk) =
        response.chunk().await.with_context(|| format!("the reply of {server} broke off"))?
    {
        reply.extend_from_slice(&chunk);
        anyhow::ensure!(reply.len() <= REPLY_BYTES, "the reply of {server} is too large to be a snippet");
    }
    let status = response.status();
    if status.is_success() {
        return serde_json::from_slice(&reply).with_context(|| format!("cannot read the reply of {server}"));
    }
    match serde_json::from_slice(&reply) {
        Ok(Refusal { message }) => bail!("{server} says: {message}"),
        Err(_) => bail!("{server} answered {status}; is it an mlirplay server?"),
    }
}

fn is_this_machine(host: &str) -> bool {
    host == "localhost"
        || host.trim_matches(['[', ']']).parse().is_ok_and(|address: IpAddr| address.is_loopback())
}
