//! Reads the body of a request within the limit on its size.

use std::error::Error;
use std::sync::Arc;
use std::time::Duration;

use axum::body::HttpBody;
use axum::extract::{FromRequest, Request};
use axum::http::{StatusCode, header};
use bytesize::ByteSize;
use futures_util::StreamExt;
use serde::de::DeserializeOwned;
use tokio::time::timeout;

use super::app::App;
use super::refusal::Refused;
use super::uploads::{Reservation, Uploads};

const DISCARD_TIME: Duration = Duration::from_secs(5);

/// Takes any `Content-Type`: it is the check of `Origin` that keeps other sites' forms out.
pub struct JsonBody<T>(pub T, pub Reservation);

impl<T: DeserializeOwned> FromRequest<Arc<App>> for JsonBody<T> {
    type Rejection = Refused;

    async fn from_request(request: Request, app: &Arc<App>) -> Result<Self, Refused> {
        let (bytes, reservation) = read(request, Allowance::of_request(app)).await?;
        Ok(Self(parse(&bytes)?, reservation))
    }
}

pub fn parse<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, Refused> {
    let json = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes).trim_ascii_start();
    // Serde would also take an array, as the fields in their order.
    if !json.starts_with(b"{") {
        return Err(Refused::malformed(r#"the request must be a JSON object, such as {"source": "…"}"#));
    }
    let axum::Json(value) = axum::Json::from_bytes(json).map_err(|rejection| {
        let cause = rejection.source().map(ToString::to_string).unwrap_or_default();
        Refused::malformed(format!("malformed request: {cause}"))
    })?;
    Ok(value)
}

/// What a body may take.
#[derive(Clone, Copy)]
pub struct Allowance<'a> {
    pub bytes: u64,
    flag: &'static str,
    /// How long it may take to arrive, and that in words.
    time: (Duration, &'static str),
    uploads: &'a Uploads,
}

impl<'a> Allowance<'a> {
    pub fn of_request(app: &'a App) -> Self {
        Self {
            bytes: app.limits.request_bytes,
            flag: "--max-request",
            time: (Duration::from_secs(60), "a minute"),
            uploads: &app.uploads,
        }
    }

    /// For arrays, and the request that they come with.
    pub fn of_files(app: &'a App) -> Self {
        let bytes = app.limits.argument_bytes + app.limits.request_bytes;
        Self {
            bytes,
            flag: "--max-arguments",
            time: (Duration::from_secs(300), "five minutes"),
            uploads: &app.files,
        }
    }

    pub fn refusal(self) -> Refused {
        let message = format!("the request is larger than {} ({})", ByteSize(self.bytes), self.flag);
        Refused::new(StatusCode::PAYLOAD_TOO_LARGE, message)
    }
}

pub async fn read(request: Request, allowance: Allowance<'_>) -> Result<(Vec<u8>, Reservation), Refused> {
    let (time, words) = allowance.time;
    let message = format!("the request took over {words} to arrive");
    let too_slow = |_| Refused::new(StatusCode::REQUEST_TIMEOUT, message);
    timeout(time, collect(request, allowance)).await.map_err(too_slow)?
}

async fn collect(request: Request, allowance: Allowance<'_>) -> Result<(Vec<u8>, Reservation), Refused> {
    let (limit, too_large) = (allowance.bytes, || allowance.refusal());
    let announced_too_much = request.body().size_hint().lower() > limit;
    if announced_too_much && request.headers().contains_key(header::EXPECT) {
        return Err(too_large());
    }
    let mut chunks = request.into_body().into_data_stream();
    let (mut bytes, mut reservation) = (Vec::new(), allowance.uploads.reserve());
    let refusal = loop {
        let Some(chunk) = chunks.next().await else { return Ok((bytes, reservation)) };
        bytes.extend_from_slice(&chunk.map_err(|_| Refused::malformed("the request broke off"))?);
        if announced_too_much || bytes.len() as u64 > limit {
            break too_large();
        } else if !reservation.grow_to(bytes.len() as u64) {
            break Refused::busy("it holds too many large requests");
        }
    };
    drop((bytes, reservation));
    // Many clients read no reply until they have sent everything, and would see only a reset.
    timeout(DISCARD_TIME, async { while let Some(Ok(_)) = chunks.next().await {} }).await.ok();
    Err(refusal)
}
