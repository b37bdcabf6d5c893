//! The parts of the page whose code is fetched when they are first shown, to keep the first load small.
//!
//! `frontend/splitter` moves whatever only a `#[wasm_split]` function reaches into a module of its own. So
//! nothing else may name these components, and what must work without the server does not belong here.

use wasm_split_helpers::{SplitLoaderError, wasm_split};
use yew::prelude::*;

use crate::convention::ConventionTab;
use crate::effects::use_task;
use crate::lessons::Course;
use crate::lowering::Lowering;
use crate::toolbar::SharePanel;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Convention,
    Lowering,
    Lessons,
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

#[wasm_split(lessons, fallible)]
fn lessons() -> Result<Html, SplitLoaderError> {
    Ok(html!(<Course />))
}

#[wasm_split(share, fallible)]
fn share() -> Result<Html, SplitLoaderError> {
    Ok(html!(<SharePanel />))
}

#[derive(PartialEq, Properties)]
pub struct LazyProps {
    pub part: Part,
}

#[component]
pub fn Lazy(&LazyProps { part }: &LazyProps) -> Html {
    let (loaded, attempt) = (use_state(|| None), use_state(|| 0u32));
    let set_loaded = loaded.setter();
    use_task((part, *attempt), async move {
        let content = match part {
            Part::Convention => convention().await,
            Part::Lowering => lowering().await,
            Part::Lessons => lessons().await,
            Part::Share => share().await,
        };
        set_loaded.set(Some((part, content)));
    });
    match loaded.as_ref().filter(|(loaded, _)| *loaded == part) {
        Some((_, Ok(content))) => content.clone(),
        Some((_, Err(_))) => html! {
            <p class="empty" role="alert" data-testid="not-loaded">
                { "This part of the page did not load. If the server was updated, reload the page. " }
                <button onclick={move |_| attempt.set(*attempt + 1)}>{ "Try again" }</button>
            </p>
        },
        None => html!(<p class="empty delayed" role="status">{ "Loading…" }</p>),
    }
}
