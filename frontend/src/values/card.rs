//! One traced value as a table.

use std::rc::Rc;

use mlirplay_values::trace::{Pause, TracedValue, ValueTrace};
use yew::prelude::*;

use crate::state::{Action, Store};
use crate::table::{Baseline, ValueTable};

/// The cells of a memref that differ from what the step on show before had.
pub fn changes(value: &TracedValue, before: Option<&ValueTrace>) -> Option<Baseline> {
    let is_same_memref = |other: &&TracedValue| {
        (other.line, &other.name, other.count) == (value.line, &value.name, value.count)
    };
    let step = before?.position.as_ref()?.step;
    Baseline::new(
        format!("step {step}"),
        before?.values.iter().find(is_same_memref)?.last.clone().into(),
        &value.last,
    )
}

pub fn card(store: &Store, value: &TracedValue, before: Option<&ValueTrace>) -> Html {
    let line = value.line;
    let remarks = [
        value.led_to_fault.then_some("led to the fault"),
        value.stale.then_some("from an earlier iteration"),
        value.freed.then_some("freed"),
    ];
    let first_visit = store.act(move |_| Action::Pause(Some(Pause::Visit { line, visit: 1 })));
    html! {
        <section class="value" key={format!("{line} {}", value.name)} data-testid={format!("value-{}", value.name)}>
            <header>
                <h3>{ &value.name }</h3>
                <code class="type">{ value.last.ty.text() }</code>
                <span class="faint">
                    { format!("line {line}") }
                    { value.origin.as_ref().map(|origin| format!(", from {origin}")) }
                </span>
                <div class="trailing">
                    { for remarks.into_iter().flatten().map(|words| html!(<span class="badge">{ words }</span>)) }
                    if value.undefined > 0 {
                        <span class="badge caution">{ format!("{} undefined", value.undefined) }</span>
                    }
                    if value.count > 1 {
                        <button class="quiet" data-testid="first-visit" onclick={first_visit}>
                            { format!("Computed {} times: go to the first", value.count) }
                        </button>
                    }
                </div>
            </header>
            <ValueTable
                value={Rc::new(value.last.clone())}
                label={value.name.clone()}
                look={store.preferences.look}
                baseline={changes(value, before).map(Rc::new)}
            />
        </section>
    }
}
