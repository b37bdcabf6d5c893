//! The server, as the page calls it. Dropping a call's future cancels its request.

use gloo::file::File;
use gloo::net::http::{Request, Response};
use js_sys::Uint8Array;
use mlirplay_api::comparison::{CompareRequest, Comparison};
use mlirplay_api::debugging::{Reduction, StageResults, ValuesRequest};
use mlirplay_api::event::{Event, EventBody};
use mlirplay_api::packed;
use mlirplay_api::reply::{Refusal, ServerInfo, ShareLink};
use mlirplay_api::request::{
    ArrayNames, Disassembly, InspectRequest, Inspection, REQUEST_PART, RunRequest, ViewsRequest,
};
use mlirplay_api::snippet::Share;
use mlirplay_values::trace::ValueTrace;
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::{JsCast, JsValue, UnwrapThrowExt};
use wasm_bindgen_futures::JsFuture;
use web_sys::{AbortController, Blob, FormData, ReadableStreamDefaultReader, ReadableStreamReadResult};

use crate::attached;

thread_local! {
    /// Lets the server's queue be fair to a class that shares one address.
    static CLIENT: String = format!("{:x}", (js_sys::Math::random() * 1e15) as u64);
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ApiError {
    pub message: String,
    /// The same request may well succeed later.
    pub transient: bool,
}

impl ApiError {
    fn offline<Cause>(_: Cause) -> Self {
        Self { message: "The server cannot be reached.".to_owned(), transient: true }
    }

    fn unreadable(cause: serde_json::Error) -> Self {
        let message = format!("The server's reply cannot be read ({cause}). Reload the page.");
        Self { message, transient: false }
    }
}

struct AbortOnDrop(AbortController);

impl Drop for AbortOnDrop {
    fn drop(&mut self) {
        self.0.abort();
    }
}

pub async fn inspect(request: &InspectRequest) -> Result<Inspection, ApiError> {
    ask("/api/v1/inspect", body(request, &[])).await
}

pub async fn disassemble(bytecode: &File) -> Result<Disassembly, ApiError> {
    ask("/api/v1/disassemble", blob(bytecode).into()).await
}

pub async fn arrays(file: &File) -> Result<ArrayNames, ApiError> {
    ask("/api/v1/arrays", blob(file).into()).await
}

pub async fn share(request: &RunRequest) -> Result<ShareLink, ApiError> {
    ask("/api/v1/snippets", body(request, &[])).await
}

pub async fn shared(id: &str) -> Result<Share, ApiError> {
    get_json(&format!("/api/v1/snippets/{id}")).await
}

pub async fn info() -> Result<ServerInfo, ApiError> {
    get_json("/api/v1/info").await
}

pub async fn get_json<T: DeserializeOwned>(url: &str) -> Result<T, ApiError> {
    json(accepted(Request::get(url).send().await.map_err(ApiError::offline)?).await?).await
}

/// Hands over the events of each piece of the reply as it arrives.
pub async fn run(request: &RunRequest, on_events: impl Fn(Vec<Event>)) -> Result<(), ApiError> {
    let (response, _guard) = post("/api/v1/run", body(request, &attached::of(request))).await?;
    read_events(response, &mut { on_events }).await
}

pub async fn views(request: &ViewsRequest) -> Result<Vec<Event>, ApiError> {
    let (response, _guard) = post("/api/v1/views", body(request, &attached::of(&request.request))).await?;
    let mut events = Vec::new();
    read_events(response, &mut |more| events.extend(more)).await?;
    let ended = events.iter().filter(|event| matches!(event.body, EventBody::Done { .. })).count();
    if ended == request.request.targets.len() { Ok(events) } else { Err(ApiError::offline(())) }
}

pub async fn values(asked: &ValuesRequest) -> Result<ValueTrace, ApiError> {
    ask("/api/v1/values", body(asked, &attached::of(&asked.request))).await
}

pub async fn stage_results(request: &RunRequest) -> Result<StageResults, ApiError> {
    ask("/api/v1/stage-results", body(request, &attached::of(request))).await
}

pub async fn reduce(request: &RunRequest) -> Result<Reduction, ApiError> {
    ask("/api/v1/reduce", body(request, &attached::of(request))).await
}

pub async fn compare(pair: &CompareRequest) -> Result<Comparison, ApiError> {
    let args = [&pair.a, &pair.b].into_iter().flat_map(|request| request.args.iter().flatten().cloned());
    ask(
        "/api/v1/compare",
        body(pair, &attached::of(&RunRequest { args: Some(args.collect()), ..RunRequest::new("") })),
    )
    .await
}

async fn ask<T: DeserializeOwned>(url: &str, body: JsValue) -> Result<T, ApiError> {
    let (response, _guard) = post(url, body).await?;
    json(response).await
}

async fn read_events(response: Response, on_events: &mut dyn FnMut(Vec<Event>)) -> Result<(), ApiError> {
    let body = response.body().ok_or_else(|| ApiError::offline(()))?;
    let reader: ReadableStreamDefaultReader = body.get_reader().unchecked_into();
    let mut lines = packed::Reader::default();
    loop {
        let piece = JsFuture::from(reader.read()).await.map_err(ApiError::offline)?;
        let piece: ReadableStreamReadResult = piece.unchecked_into();
        if piece.get_done() == Some(true) {
            return Ok(());
        }
        let bytes = piece.get_value().unchecked_into::<Uint8Array>().to_vec();
        let events = lines.read(&bytes).map_err(ApiError::unreadable)?;
        if !events.is_empty() {
            on_events(events);
        }
    }
}

fn blob(file: &File) -> &Blob {
    file.as_ref()
}

/// The browser reads the files as it sends them.
fn body(request: &impl Serialize, files: &[File]) -> JsValue {
    let json = serde_json::to_string(request).unwrap_throw();
    if files.is_empty() {
        return json.into();
    }
    let form = FormData::new().unwrap_throw();
    form.append_with_str(REQUEST_PART, &json).unwrap_throw();
    files.iter().for_each(|file| form.append_with_blob("file", blob(file)).unwrap_throw());
    form.into()
}

async fn post(url: &str, body: JsValue) -> Result<(Response, AbortOnDrop), ApiError> {
    let guard = AbortOnDrop(AbortController::new().unwrap_throw());
    let request = CLIENT.with(|client| Request::post(url).header("X-Mlirplay-Client", client));
    // Only a run has such a reply.
    let request = request.header("Accept", packed::MEDIA_TYPE);
    let request = if body.is_string() { request.header("Content-Type", "application/json") } else { request };
    let request = request.abort_signal(Some(&guard.0.signal())).body(body).unwrap_throw();
    Ok((accepted(request.send().await.map_err(ApiError::offline)?).await?, guard))
}

async fn accepted(response: Response) -> Result<Response, ApiError> {
    if response.ok() {
        return Ok(response);
    }
    let status = response.status();
    // A proxy's refusals are not JSON.
    let message = match json::<Refusal>(response).await {
        Ok(refusal) => crate::words::sentence(&refusal.message),
        Err(_) => format!("The server answered with status {status}."),
    };
    Err(ApiError { message, transient: status == 429 || status >= 500 })
}

async fn json<T: DeserializeOwned>(response: Response) -> Result<T, ApiError> {
    serde_json::from_slice(&response.binary().await.map_err(ApiError::offline)?).map_err(ApiError::unreadable)
}
