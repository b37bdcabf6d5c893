//! What the user's own caller declared, and what its calls passed.

use mlirplay_api::caller::{CallerCall, CallerDeclaration};
use mlirplay_api::convention::Diagram;
use yew::prelude::*;

use super::bytes;
use super::inspected::Inspected;
use super::marks::Marks;
use super::outline::{CALLS, DECLARATIONS, Section};
use crate::caller::line_link;
use crate::state::Store;

pub fn declarations(store: &Store, run: &Inspected) -> Option<Section> {
    let all = run.declarations();
    (!all.is_empty())
        .then(|| Section::new(&DECLARATIONS, all.iter().map(|it| declaration(store, it)).collect()))
}

fn declaration(store: &Store, declaration: &CallerDeclaration) -> Html {
    let CallerDeclaration { symbol, line, written, right, matches } = declaration;
    let (verdict, tone) = if *matches { ("matches", "good") } else { ("does not match", "bad") };
    let side = |title: &'static str, text: &str| html!(<div><p class="aside">{ title }</p><pre>{ text.trim_end() }</pre></div>);
    html! {
        <figure class={classes!("declaration", tone)} data-testid="declaration">
            <figcaption>
                <code>{ symbol }</code>
                if *line > 0 { { line_link(store, *line) } }
                <span class={classes!("badge", tone)}>{ verdict }</span>
            </figcaption>
            <div class="sides">
                { side("As declared", written) }
                { side(if *matches { "As the playground would declare it" } else { "As it must be" }, right) }
            </div>
        </figure>
    }
}

pub fn calls(store: &Store, run: &Inspected, marks: &Marks) -> Option<Section> {
    let all = run.calls();
    (!all.is_empty()).then(|| Section::new(&CALLS, all.iter().map(|it| call(store, it, marks)).collect()))
}

fn call(store: &Store, call: &CallerCall, marks: &Marks) -> Html {
    let name = call.symbol.strip_prefix("_mlir_ciface_").unwrap_or(&call.symbol);
    let function = store.inspection.function(Some(name));
    let slots: Vec<_> = function.iter().flat_map(|it| it.arguments.iter().chain(&it.results)).collect();
    // The selected slot is one of the function whose signature is on show.
    let unmarked = Marks { selected: None, onselect: Callback::noop() };
    let marks = if function == store.function() { marks } else { &unmarked };
    let row = |title: &'static str, diagrams: &[Diagram]| html!(if !diagrams.is_empty() { <p class="aside">{ title }</p>{ bytes::diagrams(&slots, diagrams, marks) } });
    html! {
        <div class="own-call" data-testid="own-call">
            <h3><code>{ &call.symbol }</code>if call.line > 0 { { line_link(store, call.line) } }</h3>
            { row("Received", &call.arguments) }
            { row("Returned", &call.results) }
            if call.results.is_empty() && function.is_some_and(|it| !it.results.is_empty()) {
                <p class="aside">{ "It did not return." }</p>
            }
        </div>
    }
}
