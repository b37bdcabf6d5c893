//! What leads from a result that is wrong to its cause: the line of a NaN, the values at a fault, or the guilty pass.

use mlirplay_values::trace::{Pause, ValueTrace};
use yew::prelude::*;

use crate::reduce::Reduce;
use crate::state::{Action, Fragment, Store, Tab, use_store};
use crate::values::card;
use crate::widgets::Icon;

#[component]
pub fn Clues() -> Html {
    let store = use_store();
    let trace = store.values().and_then(|values| values.trace.as_deref().ok());
    let miscompiled = store.run.variants.iter().find(|run| run.is_miscompiled()).map(|run| run.target);
    let is_non_finite = store.run.variants.iter().any(|run| run.is_non_finite && !run.is_miscompiled());
    let request = store.run.request.clone();
    html! {
        <>
            if let Some(target) = miscompiled {
                <Reduce key={store.run.id} {target}>
                    <button
                        data-testid="show-culprit"
                        onclick={store.act(move |_| Action::Show(Fragment { tab: Tab::Lowering, target: Some(target), step: Some(crate::lowering::CULPRIT.to_owned()), pinned: None }))}
                    >
                        { "Show the pass" }
                    </button>
                    <button onclick={store.act(move |_| Action::Pin(Some(request.clone())))}>{ "Pin to compare" }</button>
                </Reduce>
            }
            { trace.filter(|_| is_non_finite).map(|trace| origins(&store, trace)) }
            { trace.filter(|trace| trace.fault_line.is_some()).map(|trace| fault(&store, trace)) }
        </>
    }
}

fn origins(store: &Store, trace: &ValueTrace) -> Html {
    let origins = [
        ("NaN", trace.first_nan.zip(trace.first_nan_step)),
        ("infinity", trace.first_inf.zip(trace.first_inf_step)),
    ];
    let link = |(what, (line, step)): (&str, (u32, u64))| {
        html! {
            <p>
                { format!("The run's first {what} is on ") }
                <button
                    class="link"
                    data-testid={format!("first-{}", what.to_lowercase())}
                    onclick={store.act(move |_| Action::Pause(Some(Pause::Step(step))))}
                >
                    { format!("line {line}") }
                </button>
                { "." }
            </p>
        }
    };
    let links: Vec<_> =
        origins.into_iter().filter_map(|(what, origin)| Some(link((what, origin?)))).collect();
    html!(if !links.is_empty() { <section class="callout differs origins">{ Icon::Warning.html() }{ for links }</section> })
}

fn fault(store: &Store, trace: &ValueTrace) -> Html {
    let (tables, numbers): (Vec<_>, Vec<_>) = trace
        .values
        .iter()
        .filter(|value| value.led_to_fault)
        .partition(|value| !value.last.shape.is_empty());
    let iterations = trace.position.iter().flat_map(|position| &position.frames).rev().find_map(|frame| {
        Some(format!(", in iteration {} of the loop on line {}", frame.iteration?, frame.line))
    });
    let step = trace.fault_step.unwrap_or(trace.steps);
    html! {
        <section class="clues" data-testid="clues">
            <h3>{ "What led to it" }<span class="faint">{ iterations }</span></h3>
            <dl>
                { for numbers.iter().map(|value| html!(<>
                    <dt>{ format!("line {}", value.line) }</dt>
                    <dd><code>{ format!("{} = {}", value.name, value.brief()) }</code></dd>
                </>)) }
            </dl>
            <>{ for tables.into_iter().map(|value| card(store, value, None)) }</>
            <button onclick={store.act(move |_| Action::Pause(Some(Pause::Step(step))))}>{ "Step from here" }</button>
        </section>
    }
}
