//! Which handler serves which route.

use std::sync::Arc;

use axum::Router;
use axum::http::StatusCode;
use axum::middleware::{from_fn, from_fn_with_state};
use axum::routing::{get, post};

use super::app::{App, HEALTH_ROUTE};
use super::refusal::Refused;
use super::{access, debugging, files, navigation, observe, openapi, page_routes, run, snippets, status};

pub(super) fn router(app: Arc<App>) -> Router {
    Router::new()
        .route("/api/v1/run", post(run::run))
        .route("/api/v1/views", post(run::views))
        .route("/api/v1/values", post(debugging::values))
        .route("/api/v1/stage-results", post(debugging::stage_results))
        .route("/api/v1/reduce", post(debugging::reduce))
        .route("/api/v1/compare", post(debugging::compare))
        .route("/api/v1/inspect", post(run::inspect))
        .route("/api/v1/disassemble", post(files::disassemble))
        .route("/api/v1/arrays", post(files::arrays))
        .route("/api/v1/snippets", post(snippets::share))
        .route("/api/v1/snippets/{id}", get(snippets::fetch))
        .route("/api/v1/info", get(status::info))
        .route("/api/v1/openapi.json", get(openapi::description))
        .route(HEALTH_ROUTE, get(status::health))
        .route("/metrics", get(status::metrics))
        .route("/", get(page_routes::index))
        .route("/lessons", get(page_routes::index))
        .route("/lessons/{slug}", get(page_routes::lesson))
        .route("/s/{id}", get(snippets::open))
        .route("/embed/{id}", get(page_routes::embed))
        .fallback(page_routes::asset)
        .method_not_allowed_fallback(async || {
            Refused::new(StatusCode::METHOD_NOT_ALLOWED, "this route does not take that method")
        })
        .layer(from_fn_with_state(app.clone(), access::guard))
        .layer(from_fn(navigation::show_refusals))
        .layer(from_fn_with_state(app.clone(), observe::observe))
        .with_state(app)
}
