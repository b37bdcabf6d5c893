//! The Compare tab: the latest run beside the pinned one.

mod code;
mod outcomes;

use std::rc::Rc;

use mlirplay_api::comparison::CompareRequest;
use mlirplay_api::request::RunRequest;
use mlirplay_api::snippet::Snippet;
use yew::prelude::*;

use crate::state::{Action, Document, Origin, Store, use_store};
use crate::widgets::Segmented;
use code::CodeDiff;
use outcomes::Outcomes;

const INVITATION: &str = "This run is pinned. Change the source, the schedule, the pipeline or the level, and run again: \
    both are then shown here.";

#[component]
pub fn CompareTab() -> Html {
    let (store, shows_code) = (use_store(), use_state(|| false));
    let Some(pinned) = store.pinned.clone() else {
        return html!(<p class="empty">{ "Nothing is pinned. Under Results, choose “Pin to compare”." }</p>);
    };
    let pair = store.debugged().filter(|_| pinned != store.run.request).map(|run| {
        let target = Some(run.target).filter(|it| pinned.targets.contains(it)).unwrap_or(pinned.targets[0]);
        Rc::new(CompareRequest {
            a: RunRequest { targets: vec![target], ..(*pinned).clone() },
            b: store.run.request_on(run.target),
        })
    });
    // The run itself must be over, or it would disturb the times.
    let run = (!store.run.is_running()).then_some(store.run.id);
    let (options, set_code) = (vec![(false, "Results".into()), (true, "Code".into())], shows_code.setter());
    let latest = store.run.request.clone();
    html! {
        <div class="compare" data-testid="compare">
            <div class="bar">
                <Segmented<bool> label="What to compare" {options} selected={*shows_code} onselect={move |code| set_code.set(code)} />
                <h2>{ pair.as_deref().map(changes) }</h2>
                if pair.is_some() {
                    <button class="quiet" title="Open the pinned version, and pin this one" onclick={store.with(|store, _| swap(store))}>{ "Swap" }</button>
                    <button class="quiet" onclick={store.act(move |_| Action::Pin(Some(latest.clone())))}>{ "Pin this" }</button>
                }
                <button class="quiet" data-testid="unpin" onclick={store.act(|_| Action::Pin(None))}>{ "Unpin" }</button>
            </div>
            if let Some(pair) = pair {
                <Outcomes pair={pair.clone()} {run} is_hidden={*shows_code} />
                if *shows_code { <CodeDiff {pair} /> }
            } else {
                <p class="empty">{ INVITATION }</p>
            }
        </div>
    }
}

fn swap(store: &Store) {
    let Some(pinned) = &store.pinned else { return };
    let mut document = Document::new(Snippet::new((**pinned).clone()), Origin::File);
    document.pinned = Some(store.request.clone());
    store.dispatch(Action::Open(document));
}

/// `Changed: source, opt_level`
fn changes(CompareRequest { a, b }: &CompareRequest) -> String {
    let parts = [
        ("source", a.source != b.source),
        ("caller", a.caller != b.caller),
        ("function", a.entry != b.entry),
        ("arguments", a.args != b.args),
        ("target", a.targets != b.targets),
    ];
    let options = mlirplay_api::options::Options::DECLARATIONS
        .iter()
        .map(|it| (it.name, (it.get)(&a.options) != (it.get)(&b.options)));
    let changed: Vec<_> = parts
        .into_iter()
        .chain(options)
        .filter(|(_, differs)| *differs)
        .map(|(name, _)| name.replace('_', " "))
        .collect();
    if changed.is_empty() {
        "The same on this target".to_owned()
    } else {
        format!("Changed: {}", changed.join(", "))
    }
}
