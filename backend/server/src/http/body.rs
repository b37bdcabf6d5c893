//! Reads a JSON request within the limit on its size.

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
use super::uploads::Reservation;

const UPLOAD_TIME: Duration = Duration::from_secs(60);
const DISCARD_TIME: Duration = Duration::from_secs(5);

/// Takes any `Content-Type`: it is the check of `Origin` that keeps other sites' forms out.
pub struct JsonBody<T>(pub T, pub Reservation);

impl<T: DeserializeOwned> FromRequest<Arc<App>> for JsonBody<T> {
    type Rejection = Refused;

    async fn from_request(request: Request, app: &Arc<App>) -> Result<Self, Refused> {
        let too_slow =
            |_| Refused::new(StatusCode::REQUEST_TIMEOUT, "the request took over a minute to arrive");
        let (bytes, reservation) = timeout(UPLOAD_TIME, read(request, app)).await.map_err(too_slow)??;
        let json = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes).trim_ascii_start();
        // Serde would also take an array, as the fields in their order.
        if !json.starts_with(b"{") {
            return Err(Refused::malformed(r#"the request must be a JSON object, such as {"source": "…"}"#));
        }
        let axum::Json(value) = axum::Json::from_bytes(json).map_err(|rejection| {
            let cause = rejection.source().map(ToString::to_string).unwrap_or_default();
            Refused::malformed(format!("malformed request: {cause}"))
        })?;
        Ok(Self(value, reservation))
    }
}

async fn read(request: Request, app: &App) -> Result<(Vec<u8>, Reservation), Refused> {
    let limit = app.limits.request_bytes;
    let too_large = || {
        let message = format!("the request is larger than {} (--max-request)", ByteSize(limit));
        Refused::new(StatusCode::PAYLOAD_TOO_LARGE, message)
    };
    let announced_too_much = request.body().size_hint().lower() > limit;
    if announced_too_much && request.headers().contains_key(header::EXPECT) {
        return Err(too_large());
    }
    let mut chunks = request.into_body().into_data_stream();
    let (mut bytes, mut reservation) = (Vec::new(), app.uploads.reserve());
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
