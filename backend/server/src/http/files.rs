//! The routes that read a file for a client that cannot: bytecode, and archives of arrays.

use axum::extract::{Request, State};
use axum::{Extension, Json};
use mlirplay_api::reply::Refusal;
use mlirplay_api::request::{ArrayNames, Disassembly};
use mlirplay_values::files;

use super::app::AppState;
use super::body::{self, Allowance};
use super::multipart::read_arrays;
use super::refusal::Refused;
use crate::admission::Client;

/// Print bytecode as text
#[utoipa::path(post, path = "/api/v1/disassemble", request_body(content = Vec<u8>, content_type = "application/octet-stream"), responses(
    (status = 200, description = "The module", body = Disassembly),
    (status = "default", description = "A refusal", body = Refusal),
))]
pub async fn disassemble(
    State(app): AppState,
    Extension(client): Extension<Client>,
    request: Request,
) -> Result<Json<Disassembly>, Refused> {
    let (bytecode, _reservation) = body::read(request, Allowance::of_request(&app)).await?;
    let mut ticket = app.inspections.join(&client).ok_or_else(Refused::queue_full)?;
    ticket.turn().await;
    app.runner.disassemble(&bytecode).await.map(Json).map_err(Refused::malformed)
}

/// List the arrays of a .npz or safetensors file
#[utoipa::path(post, path = "/api/v1/arrays", request_body(content = Vec<u8>, content_type = "application/octet-stream"), responses(
    (status = 200, description = "Their names", body = ArrayNames),
    (status = "default", description = "A refusal", body = Refusal),
))]
pub async fn arrays(State(app): AppState, request: Request) -> Result<Json<ArrayNames>, Refused> {
    let (bytes, mut reservation) = body::read(request, Allowance::of_files(&app)).await?;
    let arrays = read_arrays(&app, "the file", bytes.into(), 0, &mut reservation).await?;
    Ok(Json(ArrayNames { names: files::names(&arrays).into_iter().map(str::to_owned).collect() }))
}
