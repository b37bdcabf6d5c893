//! The HTTP face of the playground: its routes, and what they share.

mod body;
mod connection;
mod guard;
mod line;
mod navigation;
mod ndjson;
mod observe;
pub mod openapi;
mod page;
mod refusal;
mod run;
mod snippets;
mod status;
mod threads;

use std::sync::Arc;

use axum::Router;
use axum::http::StatusCode;
use axum::middleware::{from_fn, from_fn_with_state};
use axum::routing::{get, post};
use mlirplay_model::limits::Limits;

pub use body::Uploads;
pub use connection::serve;
pub use guard::Guard;
pub use page::Page;
use refusal::Refused;
pub use threads::Threads;

use crate::admission::{Queue, RateLimit};
use crate::metrics::Metrics;
use crate::runner::Runner;
use crate::store::Store;

pub struct App {
    pub runner: Runner,
    pub limits: Limits,
    pub store: Store,
    pub page: Page,
    pub guard: Guard,
    pub uploads: Uploads,
    pub runs: Arc<Queue>,
    /// Apart from `runs`, so that typing never waits for somebody's endless loop.
    pub inspections: Arc<Queue>,
    /// These format large values as they are read, which may be after their run has given up its slot.
    pub formatters: Threads,
    /// These turn shares into snippet files. Apart from `formatters`, since they wait for the store.
    pub exporters: Threads,
    pub run_rate: RateLimit,
    pub share_rate: RateLimit,
    pub metrics: Metrics,
}

type AppState = axum::extract::State<Arc<App>>;

const HEALTH_ROUTE: &str = "/healthz";

fn router(app: Arc<App>) -> Router {
    Router::new()
        .route("/api/v1/run", post(run::run))
        .route("/api/v1/inspect", post(run::inspect))
        .route("/api/v1/snippets", post(snippets::share))
        .route("/api/v1/snippets/{id}", get(snippets::fetch))
        .route("/api/v1/info", get(status::info))
        .route("/api/v1/openapi.json", get(openapi::description))
        .route(HEALTH_ROUTE, get(status::health))
        .route("/metrics", get(status::metrics))
        .route("/", get(page::index))
        .route("/lessons", get(page::index))
        .route("/lessons/{slug}", get(page::lesson))
        .route("/s/{id}", get(snippets::open))
        .route("/embed/{id}", get(page::embed))
        .fallback(page::asset)
        .method_not_allowed_fallback(async || {
            Refused::new(StatusCode::METHOD_NOT_ALLOWED, "this route does not take that method")
        })
        .layer(from_fn_with_state(app.clone(), guard::guard))
        .layer(from_fn(navigation::show_refusals))
        .layer(from_fn_with_state(app.clone(), observe::observe))
        .with_state(app)
}
