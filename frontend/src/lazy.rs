//! The parts of the page whose code is fetched when they are first shown, to keep the first load small.
//!
//! `frontend/splitter` moves whatever only a `#[wasm_split]` function reaches into a module of its own. So
//! nothing else may name these components, and what must work without the server does not belong here.

use futures_util::future::LocalBoxFuture;
use gloo::file::File;
use mlirplay_values::import::Kind;
use wasm_split_helpers::{SplitLoaderError, wasm_split};
use yew::prelude::*;

use crate::binary_files;
use crate::convention::ConventionTab;
use crate::effects::use_task;
use crate::lessons::Course;
use crate::lowering::Lowering;
use crate::output::Output;
use crate::source::Sections;
use crate::state::{Action, Store, use_store};
use crate::toolbar::SharePanel;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Convention,
    Lowering,
    Output,
    Lessons,
    Sections,
    Share,
}

#[wasm_split(convention, fallible)]
fn convention() -> Result<Html, SplitLoaderError> {
    Ok(html!(<ConventionTab />))
}

#[wasm_split(lowering, fallible)]
fn lowering() -> Result<Html, SplitLoaderError> {
    Ok(html!(<Lowering />))
}

#[wasm_split(output, fallible)]
fn output() -> Result<Html, SplitLoaderError> {
    Ok(html!(<div class="scroll"><div class="results"><Output /></div></div>))
}

#[wasm_split(lessons, fallible)]
fn lessons() -> Result<Html, SplitLoaderError> {
    Ok(html!(<Course />))
}

#[wasm_split(share, fallible)]
fn share() -> Result<Html, SplitLoaderError> {
    Ok(html!(<SharePanel />))
}

#[wasm_split(sections, fallible)]
fn sections() -> Result<Html, SplitLoaderError> {
    Ok(html!(<Sections />))
}

type Opening = LocalBoxFuture<'static, Result<Action, String>>;

#[wasm_split(binary_files, fallible)]
fn binary_file(
    store: Store,
    file: File,
    kind: Kind,
    index: Option<usize>,
) -> Result<Opening, SplitLoaderError> {
    Ok(Box::pin(async move { binary_files::open(&store, file, kind, index).await }))
}

pub async fn open_binary(
    store: Store,
    file: File,
    kind: Kind,
    index: Option<usize>,
) -> Result<Action, String> {
    let not_loaded = |_| "The part of the page that reads such a file did not load. Try again.".to_owned();
    binary_file(store, file, kind, index).await.map_err(not_loaded)?.await
}

#[derive(PartialEq, Properties)]
pub struct LazyProps {
    pub part: Part,
}

#[component]
pub fn Lazy(&LazyProps { part }: &LazyProps) -> Html {
    let (loaded, attempt) = (use_state(|| None), use_state(|| 0u32));
    let set_loaded = loaded.setter();
    // What fetches the tab's views may not have loaded either, and showing the tab retries that.
    let retry = use_store().with({
        let attempt = attempt.clone();
        move |store, _| {
            attempt.set(*attempt + 1);
            store.dispatch(Action::ShowTab(store.tab));
        }
    });
    use_task((part, *attempt), async move {
        let content = match part {
            Part::Convention => convention().await,
            Part::Lowering => lowering().await,
            Part::Output => output().await,
            Part::Lessons => lessons().await,
            Part::Sections => sections().await,
            Part::Share => share().await,
        };
        set_loaded.set(Some((part, content)));
    });
    match loaded.as_ref().filter(|(loaded, _)| *loaded == part) {
        Some((_, Ok(content))) => content.clone(),
        Some((_, Err(_))) => html! {
            <p class="empty" role="alert" data-testid="not-loaded">
                { "This part of the page did not load. If the server was updated, reload the page. " }
                <button onclick={retry}>{ "Try again" }</button>
            </p>
        },
        None => html!(<p class="empty delayed" role="status">{ "Loading…" }</p>),
    }
}
