//! The routes that run a program, and that look into one without running it.

use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::extract::State;
use axum::http::HeaderMap;
use axum::http::header::ACCEPT;
use axum::response::Response;
use axum::{Extension, Json};
use futures_util::StreamExt;
use mlirplay_api::convention::Memory;
use mlirplay_api::event::{Event, EventBody};
use mlirplay_api::packed;
use mlirplay_api::reply::Refusal;
use mlirplay_api::request::{InspectRequest, Inspection, RunRequest, ViewsRequest};
use mlirplay_api::variant::Phase;
use tracing::Instrument;

use super::app::{App, AppState};
use super::body::JsonBody;
use super::multipart::WithFiles;
use super::ndjson::{self, Unread, Writer};
use super::observe::{note_ending, source_bytes};
use super::refusal::Refused;
use super::uploads::Reservation;
use crate::admission::{Client, Ticket};

/// A long queue moves faster than anybody can read.
const BETWEEN_POSITIONS: Duration = Duration::from_millis(200);

/// Run a function
///
/// Events are sent as they happen, one a line. Closing the connection cancels the run. To bring files
/// of arrays, send `multipart/form-data` with the JSON as the part `request`.
#[utoipa::path(post, path = "/api/v1/run", request_body = RunRequest, responses(
    (status = 200, description = "A stream of events", body = Event, content_type = "application/x-ndjson"),
    (status = "default", description = "A refusal", body = Refusal),
))]
pub async fn run(
    State(app): AppState,
    Extension(client): Extension<Client>,
    headers: HeaderMap,
    WithFiles(request, files, reservation): WithFiles<RunRequest>,
) -> Result<Response, Refused> {
    let request = RunRequest { files, ..request };
    let is_packed = headers.get(ACCEPT).is_some_and(|accepted| accepted == packed::MEDIA_TYPE);
    stream(
        app,
        &client,
        Work { request, last_phase: Phase::Call, memory: Vec::new(), is_packed },
        reservation,
    )
}

/// Show the views of a request without running it
///
/// The program is compiled, and none of it is run. The events are those of a run, up to `call`.
#[utoipa::path(post, path = "/api/v1/views", request_body = ViewsRequest, responses(
    (status = 200, description = "A stream of events", body = Event, content_type = "application/x-ndjson"),
    (status = "default", description = "A refusal", body = Refusal),
))]
pub async fn views(
    State(app): AppState,
    Extension(client): Extension<Client>,
    WithFiles(ViewsRequest { request, memory }, files, reservation): WithFiles<ViewsRequest>,
) -> Result<Response, Refused> {
    let request = RunRequest { files, ..request };
    if !memory.is_empty() && memory.len() != request.targets.len() {
        return Err(Refused::malformed("`memory` must have one item for each of the request's `targets`"));
    }
    stream(app, &client, Work { request, last_phase: Phase::Compile, memory, is_packed: false }, reservation)
}

/// What either route asks of the runner.
struct Work {
    request: RunRequest,
    last_phase: Phase,
    memory: Vec<Option<Memory>>,
    is_packed: bool,
}

/// The request keeps its `reservation` until the reply has ended.
fn stream(app: Arc<App>, client: &Client, work: Work, reservation: Reservation) -> Result<Response, Refused> {
    work.request.validate().map_err(Refused::malformed)?;
    app.charge_run(client)?;
    let ticket = app.runs.join(client).ok_or_else(Refused::queue_full)?;
    let (writer, response) = ndjson::reply(app.formatters.clone(), work.is_packed);
    let task = async move {
        let _reservation = reservation;
        let finished = tokio::select! {
            () = writer.abandoned() => false,
            relayed = relay(&app, work, ticket, writer) => relayed.is_ok(),
        };
        if !finished {
            app.metrics.count_cancellation();
            tracing::info!("cancelled");
        }
    };
    tokio::spawn(task.in_current_span());
    Ok(response)
}

async fn relay(app: &App, work: Work, mut ticket: Ticket, mut writer: Writer) -> Result<(), Unread> {
    let Work { request, last_phase, memory, .. } = work;
    let joined = Instant::now();
    while let Some(position) = ticket.position() {
        for (variant, &target) in request.targets.iter().enumerate() {
            writer.send(Event { variant, target, body: EventBody::Queued { position } }).await?;
        }
        tokio::time::timeout(BETWEEN_POSITIONS, ticket.turn()).await.ok();
        while ticket.position() == Some(position) {
            ticket.moved().await;
        }
    }
    app.metrics.count_wait(joined.elapsed());

    let (mut running, source_bytes) = (request.targets.len(), source_bytes(&request));
    let slot = Arc::new(ticket);
    let mut events = app.runner.start_jobs(Arc::downgrade(&slot), request, last_phase, memory);
    // A client may hang up on the last `done`, which is no cancellation.
    while running > 0
        && let Some(event) = events.next().await
    {
        if last_phase == Phase::Call {
            note_ending(app, &event, source_bytes);
        }
        running -= usize::from(matches!(event.body, EventBody::Done { .. }));
        writer.send(event).await?;
    }
    Ok(())
}

/// List a source's functions and faults
///
/// The source is parsed and verified, but neither lowered nor run.
#[utoipa::path(post, path = "/api/v1/inspect", request_body = InspectRequest, responses(
    (status = 200, description = "What the source holds", body = Inspection),
    (status = "default", description = "A refusal", body = Refusal),
))]
pub async fn inspect(
    app: AppState,
    Extension(client): Extension<Client>,
    JsonBody(request, _reservation): JsonBody<InspectRequest>,
) -> Result<Json<Inspection>, Refused> {
    let mut ticket = app.inspections.join(&client).ok_or_else(Refused::queue_full)?;
    ticket.turn().await;
    Ok(Json(app.runner.inspect(&request).await))
}
