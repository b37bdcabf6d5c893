//! The Values tab: what each line computed, at the end of the run or at any step of it.

mod card;
mod frames;
mod list;
mod moves;

use std::rc::Rc;

use gloo::utils::document;
use mlirplay_values::trace::{Pause, TracedValue, ValueTrace};
use mlirplay_values::types::BufferKind;
use web_sys::{Element, FocusOptions, HtmlElement, HtmlInputElement};
use yew::prelude::*;

use crate::state::{Action, Store, Values, use_store};
use crate::widgets::{Icon, IconButton, prose, when};
use crate::words;
pub use card::card;
use moves::Move;

/// More would push the list of all values out of sight.
const MOST_WATCHED_MEMREFS: usize = 4;

#[component]
pub fn ValuesTab() -> Html {
    let (store, panel) = (use_store(), use_node_ref());
    // The last run's values stay until the next one's come, so that the focus does not get lost in between.
    let kept = use_mut_ref(|| None);
    if let Some(Values { trace, before, .. }) = store.values() {
        kept.replace(Some((trace.clone(), before.clone())));
    }
    let is_outdated = store.values().is_none() && store.run.request.caller.is_none();
    let content = match &*kept.borrow() {
        _ if store.run.request.caller.is_some() => {
            html!(<p class="empty">{ "Values come from the interpreter, which does not run a caller. Remove it to see them." }</p>)
        }
        None if store.run.variants.is_empty() => {
            html!(<p class="empty">{ "Run the program to see its values." }</p>)
        }
        None => html!(<p class="empty delayed">{ "Interpreting…" }</p>),
        Some((Err(message), _)) => html!(<p class="empty" role="alert">{ message }</p>),
        Some((Ok(trace), _)) if trace.steps == 0 => nothing(&store, trace),
        Some((Ok(trace), before)) => shown(&store, trace, before.as_deref()),
    };
    // The keys work once the panel has the focus. It takes that from a button that is gone, and from a tab that was
    // clicked, and not from somebody who is going through the tabs by keyboard.
    use_effect_with((panel.clone(), store.pause.is_some()), |(panel, _)| {
        let focused = document().active_element();
        if focused.is_none_or(|it| it.matches("body, [role=tab]:not(:focus-visible)") == Ok(true)) {
            let options = FocusOptions::new();
            options.set_prevent_scroll(true);
            panel.cast::<HtmlElement>().inspect(|panel| drop(panel.focus_with_options(&options)));
        }
    });
    let trace = store.values().and_then(|values| values.trace.clone().ok());
    let onkeydown = {
        let panel = panel.clone();
        store.with(move |store, event: KeyboardEvent| {
            let has_own_keys =
                event.target_unchecked_into::<Element>().closest(".grid, input").is_ok_and(|it| it.is_some());
            let pause = Move::of_key(&event).filter(|_| !has_own_keys).zip(trace.as_ref());
            if let Some((asked, trace)) = pause {
                event.prevent_default();
                // The button that has the focus may be gone at the next step.
                panel.cast::<HtmlElement>().inspect(|panel| drop(panel.focus()));
                store.dispatch(Action::Pause(asked.from(store, trace)));
            }
        })
    };
    html! {
        <div class={classes!("values", is_outdated.then_some("outdated"))} data-testid="values" tabindex="-1" ref={panel} {onkeydown}>
            { content }
        </div>
    }
}

fn nothing(store: &Store, trace: &ValueTrace) -> Html {
    let error = store.debugged().and_then(|run| run.error()).map(|error| &*error.message);
    html!(<p class="empty">{ prose(error.or(trace.remark.as_deref()).unwrap_or("Nothing was computed.")) }</p>)
}

fn shown(store: &Store, trace: &Rc<ValueTrace>, before: Option<&ValueTrace>) -> Html {
    let fallback = || trace.fault_line.or(trace.first_nan).filter(|_| store.pause.is_none());
    let line = store.line.or_else(fallback);
    let on_line = trace.values.iter().filter(|value| Some(value.line) == line);
    let is_watched = |value: &&TracedValue| {
        let is_live_memref = value.last.ty.buffer == Some(BufferKind::Memref) && !value.stale && !value.freed;
        Some(value.line) != line && (value.led_to_fault || is_live_memref && store.pause.is_some())
    };
    let mut watched: Vec<_> = trace.values.iter().filter(is_watched).collect();
    // Those that have just changed come first, if there is no room for all.
    if watched.len() > MOST_WATCHED_MEMREFS && store.pause.is_some() {
        watched.sort_by_key(|value| card::changes(value, before).is_none());
        watched.truncate(MOST_WATCHED_MEMREFS);
    }
    let cards: Vec<_> = on_line.chain(watched).map(|value| card(store, value, before)).collect();
    html! {
        <>
            { stepper(store, trace) }
            { trace.position.as_ref().map(|position| frames::frames(store, position)) }
            <div class="scroll">
                <div class="results">
                    if let Some(remark) = &trace.remark { <p class="figures caution">{ remark }</p> }
                    if cards.is_empty() {
                        <p class="faint">{ "Select a value to see its table, or step through the run with ← and →." }</p>
                    }
                    { for cards }
                    { list::list(store, trace, line) }
                </div>
            </div>
        </>
    }
}

fn stepper(store: &Store, trace: &Rc<ValueTrace>) -> Html {
    let button = |icon, label: &'static str, asked: Move| {
        let trace = trace.clone();
        html!(<IconButton {icon} {label} onclick={store.with(move |store, _| store.dispatch(Action::Pause(asked.from(store, &trace))))} />)
    };
    let step = moves::step(store, trace);
    let oninput = when(&store.act(Action::Pause), |event: InputEvent| {
        Some(Some(Pause::Step(event.target_unchecked_into::<HtmlInputElement>().value().parse().ok()?)))
    });
    let place = match (&trace.position, trace.fault_line) {
        (Some(at), _) if store.pause.is_some() => {
            format!("Step {} of {}, line {}", at.step, trace.steps, at.line)
        }
        (_, Some(line)) => format!("At the fault on line {line}"),
        _ => format!("After {}", words::count(trace.steps as usize, "step")),
    };
    let target = store
        .debugged()
        .filter(|_| store.run.variants.len() > 1)
        .map(|run| format!(" · {}", run.target.label));
    html! {
        <div class="bar stepper">
            { button(Icon::First, "First step (Home)", Move::First) }
            { button(Icon::Previous, "Step back (←)", Move::Back) }
            { button(Icon::Next, "Step forward (→)", Move::Forward) }
            { button(Icon::Last, "To the end (End)", Move::End) }
            <input type="range" min="1" max={trace.steps.to_string()} value={step.to_string()} aria-label="Step" {oninput} />
            <span role="status" data-testid="position">{ place }<span class="faint">{ target }</span></span>
        </div>
    }
}
