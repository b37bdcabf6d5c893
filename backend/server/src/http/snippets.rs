//! The routes that make and open shares.

use std::sync::Arc;
use std::time::Instant;

use axum::http::{HeaderMap, StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};
use axum::{Extension, Json};
use bytesize::ByteSize;
use futures_util::StreamExt;
use mlirplay_api::reply::{Refusal, ShareLink};
use mlirplay_api::request::RunRequest;
use mlirplay_api::snippet::{Outcome, Recording, Share, Snippet};
use mlirplay_api::variant::Phase;
use tokio::task::spawn_blocking;

use super::app::{App, AppState};
use super::body::JsonBody;
use super::observe::{note_ending, source_bytes};
use super::page_routes;
use super::refusal::Refused;
use crate::admission::Client;
use crate::store::{Id, Record, StoreError};

/// Share a request
///
/// The server runs it and stores what came of it. The same request always gets the same id.
#[utoipa::path(post, path = "/api/v1/snippets", request_body = RunRequest, responses(
    (status = 200, description = "The share is durable", body = ShareLink),
    (status = "default", description = "A refusal", body = Refusal),
))]
pub async fn share(
    app: AppState,
    Extension(client): Extension<Client>,
    JsonBody(request, _reservation): JsonBody<RunRequest>,
) -> Result<Json<ShareLink>, Refused> {
    request.validate().map_err(Refused::malformed)?;
    let limit = app.limits.snippet_bytes;
    if Snippet::new(request.clone()).to_string().len() as u64 > limit {
        let message = format!(
            "the source, the arguments and the caller are larger than {} (--max-snippet)",
            ByteSize(limit)
        );
        return Err(Refused::new(StatusCode::PAYLOAD_TOO_LARGE, message));
    }
    let too_fast = |wait| Refused::too_fast("shares", "--share-rate", wait);
    app.share_rate.charge(&client, Instant::now()).map_err(too_fast)?;

    let id = Id::of(&request);
    match app.store.get(&id).await {
        Ok(Some(stored)) if stored.request == request => {}
        Ok(_) | Err(StoreError::Damaged) => {
            app.store.put(record(&app, &client, request).await?).await?;
            tracing::info!(%id, "shared");
        }
        Err(error) => return Err(error.into()),
    }
    Ok(Json(ShareLink { id: id.to_string() }))
}

async fn record(app: &App, client: &Client, request: RunRequest) -> Result<Record, Refused> {
    let slot = app.wait_for_run(client).await?;
    // Views are not recorded.
    let run = app.runner.start_jobs(
        Arc::downgrade(&slot),
        RunRequest { views: Vec::new(), ..request.clone() },
        Phase::Call,
        Vec::new(),
    );
    let events: Vec<_> = run.collect().await;
    events.iter().for_each(|event| note_ending(app, event, source_bytes(&request)));
    let toolchain = app.runner.greeting().toolchain.clone();
    let budget = usize::try_from(app.limits.snippet_bytes).unwrap_or(usize::MAX);
    // It formats no more than the budget, and keeps the slot meanwhile.
    let encoded = spawn_blocking(move || {
        let _slot = slot;
        Record::new(Share { request, recorded: Recording::new(toolchain, Outcome::collect(&events), budget) })
    });
    Ok(encoded.await?)
}

/// Read a share
#[utoipa::path(get, path = "/api/v1/snippets/{id}", params(("id" = String, Path)), responses(
    (status = 200, description = "The request as it was sent, and what the server recorded", body = Share),
    (status = "default", description = "A refusal", body = Refusal),
))]
pub async fn fetch(app: AppState, uri: Uri) -> Result<Json<Share>, Refused> {
    find(&app, last_segment(&uri)).await.map(Json)
}

/// Download a share as a snippet file
///
/// Its header expects what was recorded. Without `.mlir`, this route gives the page with the share open.
#[utoipa::path(get, path = "/s/{id}.mlir", params(("id" = String, Path)), responses(
    (status = 200, description = "The snippet file", body = String, content_type = "text/plain"),
    (status = "default", description = "A refusal", body = Refusal),
))]
pub async fn open(app: AppState, uri: Uri, headers: HeaderMap) -> Result<Response, Refused> {
    let Some(id) = last_segment(&uri).strip_suffix(".mlir") else {
        return page_routes::index(app, headers).await;
    };
    let thread = app.exporters.reserve().await;
    let share = find(&app, id).await?;
    let file = thread.run(move || share.snippet().to_string()).await?;
    Ok(([(header::CONTENT_TYPE, "text/plain; charset=utf-8")], file).into_response())
}

/// Not decoded, since an id has nothing to escape.
fn last_segment(uri: &Uri) -> &str {
    uri.path().rsplit('/').next().unwrap_or_default()
}

async fn find(app: &App, id: &str) -> Result<Share, Refused> {
    let unknown = || {
        Refused::new(StatusCode::NOT_FOUND, "no snippet has this id; the link is cut short, or was deleted")
    };
    app.store.get(&id.parse().map_err(|_| unknown())?).await?.ok_or_else(unknown)
}
