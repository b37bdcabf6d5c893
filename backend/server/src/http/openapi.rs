//! The API's OpenAPI description, generated from the routes and the types that they exchange.

use axum::http::header;
use axum::response::IntoResponse;
use utoipa::OpenApi;

use super::{run, snippets, status};

#[derive(OpenApi)]
#[openapi(
    info(title = "mlirplay", description = "Runs MLIR functions on x86-64, RISC-V and wasm32."),
    paths(
        run::run,
        run::inspect,
        snippets::share,
        snippets::fetch,
        snippets::open,
        status::info,
        status::health
    )
)]
struct Api;

pub fn json() -> String {
    let mut api = Api::openapi();
    // The macro fills this in from the manifest even when that names none.
    api.info.license = None;
    api.to_pretty_json().expect("the description is plain data")
}

pub async fn description() -> impl IntoResponse {
    ([(header::CONTENT_TYPE, "application/json")], json())
}
