//! Sends the source to be inspected as it changes, runs what the state says is running, and fetches the views
//! that the open tab lacks.

use futures_util::future::LocalBoxFuture;
use gloo::timers::future::TimeoutFuture;
use mlirplay_api::diagnostic::Severity;
use mlirplay_api::event::Event;
use mlirplay_api::request::{RunRequest, ViewsRequest};
use yew::prelude::*;

use super::task::use_task;
use crate::api;
use crate::split::on_demand;
use crate::state::{Action, Phase, Store};

const TYPING_PAUSE_MS: u32 = 200;
const FIRST_RETRY_MS: u32 = 1000;
const SLOWEST_RETRY_MS: u32 = 8000;

#[hook]
pub fn use_inspector(store: &Store) {
    let store = store.clone();
    use_task((store.revision, store.inspection_is_urgent()), async move {
        if store.is_inspected() {
            return;
        }
        if !store.inspection_is_urgent() {
            TimeoutFuture::new(TYPING_PAUSE_MS).await;
        }
        let mut pause = FIRST_RETRY_MS;
        loop {
            let reply = api::inspect(&(&*store.request).into()).await;
            let may_recover = reply.as_ref().is_err_and(|error| error.transient);
            store.dispatch(Action::Inspected { revision: store.revision, inspection: reply.ok() });
            if !may_recover {
                return;
            }
            TimeoutFuture::new(pause).await;
            pause = (pause * 2).min(SLOWEST_RETRY_MS);
        }
    });
}

/// Stopping a run or starting another drops its task, which closes the connection and so cancels it.
#[hook]
pub fn use_runner(store: &Store) {
    let (store, run) = (store.clone(), store.run.clone());
    use_task((run.id, run.phase == Phase::Stopped), async move {
        if run.is_running() {
            let request = RunRequest { views: run.views.clone(), ..(*run.request).clone() };
            let reply =
                api::run(&request, |events| store.dispatch(Action::Received { run: run.id, events })).await;
            store.dispatch(Action::Ended { run: run.id, error: reply.err().map(|error| error.message) });
        }
    });
}

type Views = LocalBoxFuture<'static, Result<Vec<Event>, api::ApiError>>;

on_demand! {
    /// Only a tab that is opened later asks for views, so the first load lacks the code that writes the request.
    fn fetch_views(request: ViewsRequest) -> Views {
        Box::pin(async move { api::views(&request).await })
    }
}

#[hook]
pub fn use_views(store: &Store) {
    let (store, run, wanted) = (store.clone(), store.run.clone(), store.views_to_fetch());
    use_task((run.id, wanted), async move {
        if let Some(views) = wanted {
            let reply = match fetch_views(run.views_request(views)).await {
                Ok(reply) => reply.await.map_err(|error| error.message),
                Err(_) => Err("This part of the page did not load.".to_owned()),
            };
            store.dispatch(Action::ViewsFetched { run: run.id, views, reply });
        }
    });
}

#[hook]
pub fn use_run_as_you_type(store: &Store) {
    let store = store.clone();
    let parses = store.inspection.diagnostics.iter().all(|diagnostic| diagnostic.severity != Severity::Error);
    let is_due =
        store.preferences.run_as_you_type && store.is_inspected() && parses && !store.run_is_current();
    use_task((is_due, store.request.clone()), async move {
        if is_due {
            TimeoutFuture::new(TYPING_PAUSE_MS).await;
            store.dispatch(Action::Run);
        }
    });
}
