//! The ways to come by a caller.

use mlirplay_api::caller::{CallerLanguage, CallerSource};
use yew::prelude::*;

use crate::state::{Action, Edit, Store, use_store};
use crate::widgets::FileButton;
use crate::{files, words};

#[component]
pub fn CallerItems() -> Html {
    let store = use_store();
    let blank = store.with(|store, _| {
        let caller = CallerSource { language: CallerLanguage::C, source: String::new() };
        store.dispatch(Action::Replace(Edit::Caller(Some(caller))));
        store.dispatch(Action::GoToCallerLine(Some(1)));
    });
    html! {
        <>
            <button class="menu-item" data-testid="blank-caller" onclick={blank}>
                <span>{ "Paste or write one" }<small>{ "C or C++, whose main calls this program" }</small></span>
            </button>
            <button
                class="menu-item"
                data-testid="generate-caller"
                onclick={store.act(|_| Action::GenerateCaller(true))}
            >
                <span>{ "Start from the generated one" }<small>{ "C that makes the form's call" }</small></span>
            </button>
            <FileButton
                label="Open a C or C++ file"
                accept=".c,.cpp,.cc,.cxx,.c++"
                class="menu-item"
                onfile={store.with(files::open)}
            >
                { "Open a file…" }
            </FileButton>
            if !store.shelved_callers.is_empty() { <h3>{ "Earlier callers" }</h3> }
            { for store.shelved_callers.iter().rev().map(|caller| shelved(&store, caller)) }
        </>
    }
}

fn shelved(store: &Store, caller: &CallerSource) -> Html {
    let title =
        format!("{}, {}", caller.language.label(), words::count(caller.source.lines().count(), "line"));
    let telling =
        caller.source.lines().map(str::trim).find(|line| !line.is_empty() && !line.starts_with('#'));
    let start: String = telling.unwrap_or_default().chars().take(48).collect();
    let caller = caller.clone();
    let onclick = store.act(move |_| Action::ReplaceAndRun(Edit::Caller(Some(caller.clone()))));
    html! {
        <button class="menu-item" data-testid="shelved-caller" {onclick}>
            <span>{ title }<small>{ start }</small></span>
        </button>
    }
}
