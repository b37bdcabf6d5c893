//! The routes for the questions that come after a run. Each waits for a slot as a run does, and answers once.

use std::sync::Arc;

use axum::Extension;
use axum::extract::State;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use mlirplay_api::comparison::{CompareRequest, Comparison};
use mlirplay_api::debugging::{Reduction, StageResults, ValuesRequest};
use mlirplay_api::reply::Refusal;
use mlirplay_api::request::RunRequest;
use mlirplay_values::trace::ValueTrace;
use serde::Serialize;

use super::app::{App, AppState};
use super::multipart::WithFiles;
use super::refusal::Refused;
use crate::admission::{Client, Ticket};
use crate::runner::{NotReduced, Stop};

/// Show what each line computes
///
/// The interpreter runs the source on the first target, to the end or to the step asked for. No compiled code runs.
#[utoipa::path(post, path = "/api/v1/values", request_body = ValuesRequest, responses(
    (status = 200, description = "The values at that step", body = ValueTrace),
    (status = "default", description = "A refusal", body = Refusal),
))]
pub async fn values(
    State(app): AppState,
    Extension(client): Extension<Client>,
    WithFiles(mut asked, files, _reservation): WithFiles<ValuesRequest>,
) -> Result<Response, Refused> {
    asked.request.files = files;
    // A key that is held down asks for many steps a second, each within the interpreter's budget.
    if asked.request.options.thorough {
        app.charge_run(&client)?;
    }
    let slot = wait_for_slot(&app, &client, &[&asked.request]).await?;
    reply(&app, app.runner.values(Arc::downgrade(&slot), asked).await?).await
}

/// Interpret each stage of a lowering
///
/// Each is held against the reference, on the first target. No compiled code runs.
#[utoipa::path(post, path = "/api/v1/stage-results", request_body = RunRequest, responses(
    (status = 200, description = "What each stage gives", body = StageResults),
    (status = "default", description = "A refusal", body = Refusal),
))]
pub async fn stage_results(
    State(app): AppState,
    Extension(client): Extension<Client>,
    WithFiles(request, files, _reservation): WithFiles<RunRequest>,
) -> Result<Response, Refused> {
    app.charge_run(&client)?;
    let slot = wait_for_slot(&app, &client, &[&request]).await?;
    reply(&app, app.runner.stage_results(Arc::downgrade(&slot), RunRequest { files, ..request }).await?).await
}

/// Shrink a miscompiled request
///
/// It must be miscompiled on its first target. The answer comes when nothing more can be removed, or after
/// `--reduce-timeout`.
#[utoipa::path(post, path = "/api/v1/reduce", request_body = RunRequest, responses(
    (status = 200, description = "The smaller request, and a report of it", body = Reduction),
    (status = "default", description = "A refusal", body = Refusal),
))]
pub async fn reduce(
    State(app): AppState,
    Extension(client): Extension<Client>,
    WithFiles(request, files, _reservation): WithFiles<RunRequest>,
) -> Result<Response, Refused> {
    app.charge_run(&client)?;
    let slot = wait_for_slot(&app, &client, &[&request]).await?;
    match app.runner.reduce(Arc::downgrade(&slot), RunRequest { files, ..request }).await {
        Ok(reduction) => reply(&app, reduction).await,
        Err(NotReduced::Failed(stop)) => Err(stop.into()),
        Err(unfit) => Err(Refused::new(StatusCode::UNPROCESSABLE_ENTITY, unfit.to_string())),
    }
}

/// Run two requests, and time them in turns
///
/// Each runs on its first target. Files that are sent beside the JSON serve both.
#[utoipa::path(post, path = "/api/v1/compare", request_body = CompareRequest, responses(
    (status = 200, description = "What each gave, and its times", body = Comparison),
    (status = "default", description = "A refusal", body = Refusal),
))]
pub async fn compare(
    State(app): AppState,
    Extension(client): Extension<Client>,
    WithFiles(mut pair, files, _reservation): WithFiles<CompareRequest>,
) -> Result<Response, Refused> {
    (pair.a.files, pair.b.files) = (files.clone(), files);
    app.charge_run(&client)?;
    let slot = wait_for_slot(&app, &client, &[&pair.a, &pair.b]).await?;
    reply(&app, app.runner.compare(Arc::downgrade(&slot), pair).await?).await
}

async fn wait_for_slot(app: &App, client: &Client, requests: &[&RunRequest]) -> Result<Arc<Ticket>, Refused> {
    requests.iter().try_for_each(|request| request.validate()).map_err(Refused::malformed)?;
    app.wait_for_run(client).await
}

/// An answer may have millions of elements.
async fn reply(app: &App, answer: impl Serialize + Send + 'static) -> Result<Response, Refused> {
    let format = move || serde_json::to_vec(&answer).expect("an answer is plain data");
    Ok(([(header::CONTENT_TYPE, "application/json")], app.formatters.reserve().await.run(format).await?)
        .into_response())
}

impl From<Stop> for Refused {
    fn from(stop: Stop) -> Self {
        tracing::error!(cause = %stop, "the server failed a request");
        Self::new(StatusCode::INTERNAL_SERVER_ERROR, stop.to_string())
    }
}
