//! Reads a request that may bring files of arrays: plain JSON, or `multipart/form-data`.

use std::convert::Infallible;
use std::sync::Arc;

use axum::extract::{FromRequest, Request};
use axum::http::header;
use bytes::Bytes;
use futures_util::stream;
use mlirplay_api::request::REQUEST_PART;
use mlirplay_values::files::{Array, Files};
use multer::Multipart;
use serde::de::DeserializeOwned;

use super::app::App;
use super::body::{self, Allowance, JsonBody};
use super::refusal::Refused;
use super::uploads::Reservation;
use crate::arrays;

const MOST_FILES: usize = 1024;

pub struct WithFiles<T>(pub T, pub Files, pub Reservation);

impl<T: DeserializeOwned + Send> FromRequest<Arc<App>> for WithFiles<T> {
    type Rejection = Refused;

    async fn from_request(request: Request, app: &Arc<App>) -> Result<Self, Refused> {
        let content_type = request.headers().get(header::CONTENT_TYPE).and_then(|it| it.to_str().ok());
        let Some(boundary) = content_type.and_then(|it| multer::parse_boundary(it).ok()) else {
            let JsonBody(json, reservation) = JsonBody::from_request(request, app).await?;
            return Ok(Self(json, Files::default(), reservation));
        };
        let (bytes, mut reservation) = body::read(request, Allowance::of_files(app)).await?;
        let mut parts = Multipart::new(stream::once(async { Ok::<_, Infallible>(bytes) }), boundary);
        let malformed = |error: multer::Error| Refused::malformed(format!("malformed request: {error}"));
        let (mut json, mut files) = (None, Files::default());
        while let Some(part) = parts.next_field().await.map_err(malformed)? {
            let is_json = part.name() == Some(REQUEST_PART);
            let name = part.file_name().or(part.name()).unwrap_or_default().to_owned();
            let bytes = part.bytes().await.map_err(malformed)?;
            if is_json && bytes.len() as u64 > app.limits.request_bytes {
                return Err(Allowance::of_request(app).refusal());
            } else if is_json {
                json = Some(body::parse(&bytes)?);
            } else if files.0.len() == MOST_FILES || files.0.iter().any(|(other, _)| *other == name) {
                return Err(Refused::malformed(format!(
                    "a request has at most {MOST_FILES} files, each with its own name"
                )));
            } else {
                let arrays = read_arrays(app, &name, bytes, files.bytes(), &mut reservation).await?;
                files.0.push((name, arrays));
            }
        }
        let json = json.ok_or_else(|| {
            Refused::malformed(format!("the JSON must be in a part named `{REQUEST_PART}`"))
        })?;
        Ok(Self(json, files, reservation))
    }
}

/// `held` is what the request's other arrays take. A small archive may hold large ones, so the reservation grows.
pub async fn read_arrays(
    app: &App,
    name: &str,
    bytes: Bytes,
    held: u64,
    reservation: &mut Reservation,
) -> Result<Vec<Arc<Array>>, Refused> {
    let (name, room) = (name.to_owned(), app.limits.argument_bytes.saturating_sub(held));
    let read = app.unpackers.reserve().await.run(move || arrays::read(&name, &bytes, room)).await;
    let arrays = read
        .map_err(|_| Refused::malformed("a file of the request cannot be read"))?
        .map_err(Refused::malformed)?;
    let total = held + arrays.iter().map(|array| array.data.len() as u64).sum::<u64>();
    if reservation.grow_to(total) {
        Ok(arrays)
    } else {
        Err(Refused::busy("it holds too many large requests"))
    }
}
