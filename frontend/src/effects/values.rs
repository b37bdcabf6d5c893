//! Fetches the values at the step that is on show, and words them for the editor.

use std::collections::BTreeMap;
use std::rc::Rc;

use futures_util::future::LocalBoxFuture;
use mlirplay_api::debugging::ValuesRequest;
use mlirplay_values::trace::{TracedValue, ValueTrace};
use serde::Serialize;
use yew::prelude::*;

use super::task::use_task;
use crate::api;
use crate::split::on_demand;
use crate::state::{Action, Store, Tab, Values, ValuesQuery};

/// As `www/src/notes.ts` reads them.
#[derive(Serialize)]
struct Notes<'a> {
    lines: Vec<Note>,
    unreached: &'a [u32],
}

#[derive(Serialize)]
struct Note {
    line: u32,
    text: String,
    title: String,
    tone: &'static str,
}

on_demand! {
    fn fetch_values(store: Store, query: ValuesQuery) -> LocalBoxFuture<'static, Values> {
        Box::pin(async move { fetch(&store, query).await })
    }
}

#[hook]
pub fn use_values(store: &Store) {
    let (store, wanted) = (store.clone(), store.values_wanted());
    // Opening the tab is how a user retries.
    use_task((wanted.clone(), store.tab == Tab::Values), async move {
        let is_known =
            |query: &ValuesQuery| store.values().is_some_and(|it| it.query == *query && it.trace.is_ok());
        let Some(query) = wanted.filter(|query| !is_known(query)) else { return };
        store.dispatch(Action::ValuesFetched(match fetch_values(store.clone(), query.clone()).await {
            Ok(values) => values.await,
            Err(_) => Values {
                query,
                trace: Err("This part of the page did not load.".to_owned()),
                before: None,
                notes: None,
            },
        }));
    });
}

async fn fetch(store: &Store, query: ValuesQuery) -> Values {
    let request = store.run.request_on(query.target);
    let reply =
        api::values(&ValuesRequest { request, at: query.pause.clone(), whole_line: query.whole_line }).await;
    let trace = reply.map(Rc::new).map_err(|error| error.message);
    let before = store.values().filter(|_| query.pause.is_some()).and_then(|shown| {
        match shown.query.pause == query.pause {
            true => shown.before.clone(),
            false => shown.trace.clone().ok().filter(|_| shown.query.pause.is_some()),
        }
    });
    Values { query, notes: trace.as_deref().ok().map(notes), trace, before }
}

fn notes(trace: &ValueTrace) -> Rc<str> {
    let mut by_line: BTreeMap<u32, Vec<&TracedValue>> = BTreeMap::new();
    trace.values.iter().for_each(|value| by_line.entry(value.line).or_default().push(value));
    let note = |(line, values): (u32, Vec<&TracedValue>)| {
        let named = || values.iter().map(|value| format!("{} = {}", value.name, value.brief()));
        let text =
            if let [only] = values[..] { only.brief() } else { named().collect::<Vec<_>>().join("  ") };
        let text = if trace.remark.is_some() { format!("so far {text}") } else { text };
        let title = named().chain(values[0].origin.clone()).collect::<Vec<_>>().join("\n");
        let tone = if values.iter().all(|value| value.stale) {
            "stale"
        } else if [trace.first_nan, trace.fault_line].contains(&Some(line)) {
            "cause"
        } else if values.iter().any(|value| value.nans > 0) {
            "suspect"
        } else {
            ""
        };
        Note { line, text, title, tone }
    };
    let notes = Notes { lines: by_line.into_iter().map(note).collect(), unreached: &trace.unreached };
    serde_json::to_string(&notes).expect("notes are plain data").into()
}
