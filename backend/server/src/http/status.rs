//! The routes that tell about the server itself.

use axum::Json;
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use mlirplay_api::reply::{Refusal, ServerInfo};

use super::app::AppState;
use super::refusal::Refused;

/// Read the server's versions
#[utoipa::path(get, path = "/api/v1/info", responses((status = 200, description = "The versions", body = ServerInfo)))]
pub async fn info(app: AppState) -> Json<ServerInfo> {
    Json(ServerInfo {
        version: env!("CARGO_PKG_VERSION").to_owned(),
        toolchain: app.runner.greeting().toolchain.clone(),
        internal_steps: app.runner.greeting().internal_steps.clone(),
    })
}

/// Ask whether a run can be served
#[utoipa::path(get, path = "/healthz", responses(
    (status = 200, description = "It can", body = String, content_type = "text/plain"),
    (status = 503, description = "No worker can be started", body = Refusal),
))]
pub async fn health(app: AppState) -> Result<&'static str, Refused> {
    let unwell =
        || Refused::new(StatusCode::SERVICE_UNAVAILABLE, "no worker can be started; the log says why");
    app.runner.is_ready().then_some("ok\n").ok_or_else(unwell)
}

pub async fn metrics(app: AppState) -> impl IntoResponse {
    ([(header::CONTENT_TYPE, crate::metrics::CONTENT_TYPE)], app.metrics.text(&app.runs, &app.runner.stats()))
}
