//! Logs and counts requests and runs. Nothing that a client wrote is logged: a route stands for its path.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Instant;

use axum::Extension;
use axum::extract::{MatchedPath, Request};
use axum::middleware::Next;
use axum::response::Response;
use mlirplay_api::event::{Event, EventBody};
use mlirplay_api::request::RunRequest;
use tracing::Instrument;

use super::app::{App, AppState, HEALTH_ROUTE};
use super::endpoints::Endpoints;

static REQUESTS: AtomicU64 = AtomicU64::new(1);

/// Also gives the handlers their `Client`.
pub async fn observe(
    app: AppState,
    Extension(endpoints): Extension<Endpoints>,
    mut request: Request,
    next: Next,
) -> Response {
    let started = Instant::now();
    let matched = request.extensions().get::<MatchedPath>().cloned();
    let route = matched.as_ref().map_or("other", MatchedPath::as_str);
    let client = app.guard.client(request.headers(), endpoints.peer);
    let id = REQUESTS.fetch_add(1, Ordering::Relaxed);
    let span = tracing::info_span!("request", id, client = %client.address, route);
    request.extensions_mut().insert(client);

    let response = next.run(request).instrument(span.clone()).await;
    let status = response.status();
    app.metrics.count_request(route, status.as_u16());
    // Probes come every few seconds, and inspections with every pause in typing.
    let routine = status.is_success() && [HEALTH_ROUTE, "/metrics", "/api/v1/inspect"].contains(&route);
    if !routine {
        tracing::info!(parent: &span, status = status.as_u16(), ms = started.elapsed().as_millis() as u64, "answered");
    }
    response
}

/// The size of what is compiled.
pub fn source_bytes(request: &RunRequest) -> usize {
    request.source.len() + request.caller.as_ref().map_or(0, |caller| caller.source.len())
}

/// Logs and counts a variant's `done`.
pub fn note_ending(app: &App, event: &Event, source_bytes: usize) {
    let EventBody::Done { status, timings, .. } = &event.body else { return };
    app.metrics.count_run(event.target, *status, timings);
    let microseconds = timings.phases().map(|(_, time)| time.as_micros() as u64).sum::<u64>();
    let (on, status, cached) = (event.target.name(), status.name(), timings.cached);
    tracing::info!(on, status, source_bytes, cached, microseconds, "ran");
}
