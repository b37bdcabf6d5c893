//! Replies with a status of 400 or more.

use std::error::Error;
use std::time::Duration;

use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::{Extension, Json};
use mlirplay_api::reply::Refusal;
use tokio::task::JoinError;

use crate::store::StoreError;

pub struct Refused {
    status: StatusCode,
    message: String,
    retry_after_seconds: Option<u64>,
}

impl Refused {
    pub fn new(status: StatusCode, message: impl Into<String>) -> Self {
        Self { status, message: message.into(), retry_after_seconds: None }
    }

    pub fn malformed(cause: impl ToString) -> Self {
        Self::new(StatusCode::BAD_REQUEST, cause.to_string())
    }

    pub fn too_fast(what: &str, flag: &str, wait: Duration) -> Self {
        Self::for_now(&format!("too many {what} in the last minute ({flag})"), wait)
    }

    pub fn queue_full() -> Self {
        Self::busy("its queue is full (--max-queue)")
    }

    pub fn busy(cause: &str) -> Self {
        Self::for_now(&format!("the server is busy: {cause}"), Duration::from_secs(1))
    }

    fn for_now(cause: &str, wait: Duration) -> Self {
        let seconds = wait.as_secs_f64().ceil() as u64;
        let message = format!("{cause}; try again in {seconds} s");
        Self { status: StatusCode::TOO_MANY_REQUESTS, message, retry_after_seconds: Some(seconds) }
    }
}

impl From<StoreError> for Refused {
    fn from(error: StoreError) -> Self {
        tracing::error!(cause = error.source().map(ToString::to_string), "{error}");
        let status = match error {
            StoreError::Damaged | StoreError::Newer => StatusCode::INTERNAL_SERVER_ERROR,
            StoreError::Collision => StatusCode::CONFLICT,
            StoreError::Full(_) | StoreError::DiskFull(_) => StatusCode::INSUFFICIENT_STORAGE,
            StoreError::Unavailable(_) => StatusCode::SERVICE_UNAVAILABLE,
        };
        Self::new(status, error.to_string())
    }
}

impl From<JoinError> for Refused {
    fn from(_: JoinError) -> Self {
        let message = "the server failed while handling this request; its log has the details";
        Self::new(StatusCode::INTERNAL_SERVER_ERROR, message)
    }
}

impl IntoResponse for Refused {
    fn into_response(self) -> Response {
        let retry_after = self.retry_after_seconds.map(|seconds| [(header::RETRY_AFTER, seconds)]);
        let refusal = Refusal { message: self.message };
        // The extension lets `navigation` show the message to a browser.
        (self.status, retry_after, Extension(refusal.clone()), Json(refusal)).into_response()
    }
}
