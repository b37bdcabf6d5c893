//! The Results tab.

mod arguments;
mod card;
mod compared;
mod established;
mod failure;
pub mod groups;
mod status;
mod verdict;

use std::rc::Rc;

use mlirplay_api::event::Status;
use mlirplay_values::arguments::made_up;
use yew::prelude::*;

use crate::lazy::{Lazy, Part};
use crate::state::{Action, Phase, Preferences, Run, Store, VariantRun, use_store};
use crate::table::{Look, Precision};
use crate::widgets::{Check, Segmented};
use arguments::ArgumentCard;
use card::ValueCard;
use compared::Compared;

pub use card::Downloads;
pub use status::StatusBar;
pub use verdict::Verdict;

#[component]
pub fn Results() -> Html {
    let store = use_store();
    let run = store.shown();
    let look = store.preferences.look;
    let result = |at: usize| {
        let values = Compared::of(run, |results, _| results.get(at));
        html!(<ValueCard name={format!("result {at}")} {values} {look} />)
    };
    let count =
        |run: &Rc<VariantRun>| run.reference.as_ref().map_or(0, |it| it.results.len()).max(run.results.len());
    let result_count = run.variants.iter().map(count).max().unwrap_or(0);
    let has_printed = run
        .variants
        .iter()
        .any(|it| it.has_printed() || it.reference.as_ref().is_some_and(|it| !it.stdout.is_empty()));
    let output_is_wrong = run.variants.iter().any(|it| it.is_miscompiled());
    let has_clues = !store.run.is_running()
        && store.run.request.caller.is_none()
        && store.run.variants.iter().any(|it| it.needs_explaining() || it.is_miscompiled());
    let succeeded = run.variants.iter().any(|target| target.status == Some(Status::Ok));
    let has_arguments = run.variants.iter().any(|target| !target.arguments.is_empty());
    let silence = match run.request.caller {
        Some(_) => "The caller ran to its end, and printed nothing.",
        None => "The call succeeded. It returns nothing and printed nothing.",
    };
    html! {
        <div class="scroll">
            if store.has_verdict() { <Lazy part={Part::Verdict} /> }
            <div class={classes!("results", store.shows_earlier_run().then_some("outdated"))} data-testid="results">
                { failure::failures(&store, run) }
                if has_clues { <Lazy part={Part::Clues} /> }
                { for (0..result_count).map(result) }
                { arguments(&store, run) }
                if has_printed && (result_count == 0 || output_is_wrong) {
                    <Lazy part={Part::Output} />
                } else if succeeded && result_count == 0 && !has_arguments {
                    <p class="empty">{ silence }</p>
                } else if run.phase == Phase::Stopped && !succeeded {
                    <p class="empty">{ "Stopped." }</p>
                }
                { established::established(&store, run) }
            </div>
        </div>
    }
}

fn arguments(store: &Store, run: &Run) -> Option<Html> {
    let call = run.variants.iter().find_map(|target| target.call.as_deref());
    // A recording has no signature, but it is on show only beside its own source.
    let function = call.map(|call| call.signature.shown()).or_else(|| store.function())?;
    let texts =
        run.request.args.clone().or_else(|| call?.made_up_args.clone()).unwrap_or_else(|| made_up(function));
    let look = store.preferences.look;
    let cards = function.arguments.iter().zip(texts).enumerate().filter_map(|(at, (slot, text))| {
        let values = Compared::of(run, |_, arguments| arguments.get(at));
        values.all().next()?;
        Some(html!(<ArgumentCard slot={slot.clone()} {text} {values} {look} />))
    });
    Some(cards.collect())
}

/// The switches that every table follows.
#[component]
pub fn LookControls() -> Html {
    let store = use_store();
    let (preferences, look) = (store.preferences, store.preferences.look);
    let prefer = store.act(move |look| Action::Prefer(Preferences { look, ..preferences }));
    let options = vec![
        (Precision::Decimals(2), ".00".into()),
        (Precision::Decimals(4), ".0000".into()),
        (Precision::Exact, "Exact".into()),
        (Precision::Hex, "Hex".into()),
    ];
    html! {
        <div class="look">
            <Check
                label="Heat map"
                checked={look.heat_map}
                testid="heat-map"
                onchange={prefer.reform(move |heat_map| Look { heat_map, ..look })}
            />
            <Segmented<Precision>
                label="Precision"
                {options}
                selected={look.precision}
                onselect={prefer.reform(move |precision| Look { precision, ..look })}
            />
        </div>
    }
}
