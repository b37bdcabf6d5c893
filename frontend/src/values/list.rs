//! All the values, a line each.

use mlirplay_values::trace::{TracedValue, ValueTrace};
use yew::prelude::*;

use crate::state::{Action, Store};

/// A model has thousands. The editor shows them all, and the list those around the selected line.
const MOST_LISTED: usize = 200;

pub fn list(store: &Store, trace: &ValueTrace, selected: Option<u32>) -> Html {
    let middle = trace.values.partition_point(|value| Some(value.line) < selected);
    let first = middle.saturating_sub(MOST_LISTED / 2).min(trace.values.len().saturating_sub(MOST_LISTED));
    let row = |value: &TracedValue| {
        let line = value.line;
        let marks = [(trace.first_nan, "first NaN"), (trace.first_inf, "first infinity")];
        let class =
            classes!("traced-value", value.stale.then_some("stale"), (value.nans > 0).then_some("suspect"));
        html! {
            <button
                {class}
                key={format!("{line} {}", value.name)}
                aria-pressed={(Some(line) == selected).to_string()}
                title={value.origin.clone()}
                onclick={store.act(move |_| Action::SelectLine(Some(line)))}
            >
                <span class="faint">{ line }</span>
                <span class="name">{ &value.name }</span>
                <span>
                    { value.brief() }
                    { for marks.iter().filter(|(at, _)| *at == Some(line)).map(|(_, words)| html!(<span class="badge bad">{ *words }</span>)) }
                </span>
                <span class="faint">
                    { value.origin.as_deref().and_then(|origin| origin.rsplit(['/', '\\']).next()) }
                    { (value.count > 1).then(|| format!(" ×{}", value.count)) }
                </span>
            </button>
        }
    };
    html! {
        <section class="traced-values" aria-label="All values">
            <>{ for trace.values.iter().skip(first).take(MOST_LISTED).map(row) }</>
            if trace.values.len() > MOST_LISTED {
                <p class="faint">
                    { format!("{MOST_LISTED} of {} values are listed. Select a line in the editor for others.", trace.values.len()) }
                </p>
            }
        </section>
    }
}
