//! What a run has established about its results, and the ways to ask for more, for less, or for a comparison.

use mlirplay_api::event::Status;
use mlirplay_api::verification::{Verification, Verified};
use yew::prelude::*;

use super::groups::gather;
use crate::state::{Action, Edit, Run, Store};
use crate::words;

pub fn established(store: &Store, run: &Run) -> Html {
    let finished =
        run.variants.iter().filter(|it| it.status == Some(Status::Ok) && it.verification.verified.is_some());
    let groups = gather(finished.map(|it| (it.target, &it.verification)), PartialEq::eq);
    if groups.is_empty() {
        return Html::default();
    }
    let offer = |title: &'static str, testid: &'static str, edit: Edit| html!(<button data-testid={testid} onclick={store.act(move |_| Action::ReplaceAndRun(edit.clone()))}>{ title }</button>);
    let request = run.request.clone();
    let line = |(targets, verification): &(Vec<_>, &Verification)| {
        let whose = (targets.len() < run.variants.len()).then(|| format!("{}: ", words::targets(targets)));
        html!(<p><b>{ whose }</b>{ explain(verification) }{ " " }{ verification.remark.as_deref() }</p>)
    };
    html! {
        <section class="established" data-testid="established">
            { for groups.iter().map(line) }
            <div>
                if groups.iter().any(|(_, it)| it.over_budget) {
                    { offer("Interpret up to the run limit", "thorough", Edit::Thorough(true)) }
                }
                if run.request.options.checked {
                    { offer("Run unchecked", "run-unchecked", Edit::Checked(false)) }
                } else {
                    { offer("Run checked", "run-checked", Edit::Checked(true)) }
                }
                <button data-testid="pin" onclick={store.act(move |_| Action::Pin(Some(request.clone())))}>
                    { "Pin to compare" }
                </button>
            </div>
        </section>
    }
}

fn explain(verification: &Verification) -> &'static str {
    match verification.verified {
        Some(Verified::Source | Verified::Lowered) if verification.rounding => {
            "An interpreter found nothing undefined, and gives the same up to rounding."
        }
        Some(Verified::Source | Verified::Lowered) => {
            "An interpreter found nothing undefined, and gives the same."
        }
        Some(Verified::Checks) => {
            "Checks compiled into the code found nothing, but no second opinion confirms the values."
        }
        Some(Verified::None) | None => "Unchecked: undefined behaviour or a faulty pass would not show.",
    }
}
