//! Attempts that a lesson has no room for. Each becomes a draft, so that none is lost.

use mlirplay_api::request::RunRequest;

use super::progress::Progress;
use crate::drafts::{Body, Draft, Saved, Summary};
use crate::state::{Action, Store};

/// One that is about to be replaced unseen.
pub async fn keep_other_tabs(store: Store, title: String, request: RunRequest) {
    keep(&store, title, request, "Another tab had a different attempt at this exercise.").await;
}

/// One in MLIR, at an exercise that is now in C. The lesson lets go of it only once the draft is stored.
pub async fn keep_former(store: Store, slug: String) {
    let Some(source) = Progress::of(&slug).mlir_attempt else { return };
    let cause = "This exercise is now in C, and you had an attempt at the one in MLIR.";
    if keep(&store, format!("Earlier attempt at lesson {slug}"), RunRequest::new(source), cause).await {
        let mut progress = Progress::of(&slug);
        progress.mlir_attempt = None;
        progress.keep(&slug);
    }
}

/// Returns whether the browser stored it.
async fn keep(store: &Store, title: String, request: RunRequest, cause: &str) -> bool {
    let summary = Summary { title, lines: request.source.lines().count(), ..Summary::new(false) };
    let is_stored = Draft { summary, body: Body::new(request) }.save().await != Saved::Refused;
    let fate = match is_stored {
        true => "It is now a draft in the File menu.",
        false => "The browser refused to store it, so it is in the File menu only until this tab closes.",
    };
    store.dispatch(Action::Notify(Some(format!("{cause} {fate}"))));
    is_stored
}
