//! Whether a run reproduces what a link recorded, or what a snippet file expects.

use std::rc::Rc;

use mlirplay_api::snippet::{Difference, Outcome, Reproduction};
use mlirplay_targets::Target;
use mlirplay_values::value::Value;
use yew::prelude::*;

use super::groups::gather;
use crate::effects::use_task;
use crate::state::{Origin, State, Tab, use_store};
use crate::table::{Baseline, Look, ValueTable};
use crate::widgets::Icon;
use crate::{api, words};

/// For each target that has something to be compared with.
fn reproductions(state: &State) -> Vec<(Target, Reproduction)> {
    let compared = |fresh: &Outcome| match &state.document.origin {
        Origin::Link(recording) => recording.reproduction(fresh),
        _ => {
            let differences = match state.document.snippet.unread_expectation() {
                Some(error) => vec![Difference::Other(error.message)],
                None => state.document.snippet.check(fresh),
            };
            let partial = state.document.snippet.expects_only_status(fresh).then(|| "the status".to_owned());
            Some(Reproduction { differences, partial: partial.into_iter().collect(), rounding: None })
        }
    };
    state.run.outcomes().iter().filter_map(|fresh| Some((fresh.target, compared(fresh)?))).collect()
}

/// For a run that [has one](State::has_verdict). Outside the Results tab, it leaves out the differences.
#[component]
pub fn Verdict() -> Html {
    let store = use_store();
    let is_complete = store.run.is_complete();
    let compared = use_memo((store.run.id, is_complete), |_| is_complete.then(|| reproductions(&store)));
    let recording = if let Origin::Link(recording) = &store.document.origin { Some(recording) } else { None };
    let (what, label) =
        if recording.is_some() { ("was recorded", "recorded") } else { ("the file expects", "expected") };
    let Some(compared) = compared.as_ref() else {
        let progress =
            if store.run.is_running() { "Running it again…" } else { "It has not been run again." };
        return recording.map_or_else(Html::default, |recording| {
            callout(
                "pending",
                Icon::Note,
                format!("Recorded with {}. {progress}", recording.toolchain),
                html!(),
            )
        });
    };
    let differing = gather(
        compared.iter().map(|(target, it)| (*target, &it.differences)).filter(|(_, all)| !all.is_empty()),
        PartialEq::eq,
    );
    let targets: Vec<_> = compared.iter().map(|&(target, _)| target).collect();
    if targets.is_empty() {
        return callout(
            "unrecorded",
            Icon::Note,
            "Nothing was recorded to compare this run with.".to_owned(),
            html!(),
        );
    }
    let partial = gather(
        compared.iter().map(|(target, it)| (*target, &it.partial)).filter(|(_, parts)| !parts.is_empty()),
        PartialEq::eq,
    );
    if differing.is_empty() && !partial.is_empty() {
        let extent = |(targets, parts): &(Vec<Target>, &Vec<String>)| html!(<p>{ format!("Compared on {}: only {}.", words::targets(targets), parts.join(" and ")) }</p>);
        let holder = if recording.is_some() { "the link holds" } else { "the file expects" };
        let heading = format!("No difference was found, but {holder} only a part of the outcome.");
        return callout("partial", Icon::Note, heading, partial.iter().map(extent).collect());
    }
    if differing.is_empty() {
        let words = format!("Result reproduced: {} gave what {what}.", words::targets(&targets));
        return callout("reproduced", Icon::Check, words, html!());
    }
    let roundings = compared.iter().filter(|(_, it)| !it.differences.is_empty());
    if let Some(roundings) =
        roundings.map(|(target, it)| Some((*target, it.rounding.as_ref()?))).collect::<Option<Vec<_>>>()
    {
        let size = |(targets, sentence): (Vec<Target>, &String)| html!(<p>{ format!("On {}: {sentence}", words::targets(&targets)) }</p>);
        let sizes = gather(roundings, PartialEq::eq).into_iter().map(size).collect();
        return callout("rounding", Icon::Check, format!("Only rounding differs from what {what}."), sizes);
    }
    if store.tab != Tab::Results {
        return callout(
            "differs",
            Icon::Warning,
            format!("This run differs from what {what}: see Results."),
            html!(),
        );
    }
    let group = |(targets, all): &(Vec<Target>, &Vec<Difference>)| {
        html! {
            <>
                <h4>{ "On " }{ words::targets(targets) }</h4>
                { for all.iter().map(|difference| show(difference, label, store.preferences.look)) }
            </>
        }
    };
    let details = html! {
        <>
            if let Some(recording) = recording { <Toolchains recorded={recording.toolchain.clone()} /> }
            { for differing.iter().map(group) }
        </>
    };
    callout("differs", Icon::Warning, format!("This run differs from what {what}."), details)
}

fn callout(verdict: &'static str, icon: Icon, heading: String, details: Html) -> Html {
    html! {
        <section
            class={classes!("callout", verdict)}
            role="status"
            data-testid="verdict"
            data-verdict={verdict}
        >
            <h3>{ icon.html() }{ heading }</h3>
            { details }
        </section>
    }
}

fn show(difference: &Difference, label: &str, look: Look) -> Html {
    let Difference::Cells { place, expected, got, cells } = difference else {
        return html!(<pre>{ difference.to_string() }</pre>);
    };
    let baseline = Baseline { label: label.to_owned(), value: expected.clone().into(), cells: cells.clone() };
    html! {
        <>
            <p><code>{ place.to_string() }</code></p>
            <ValueTable
                value={Rc::<Value>::from(got.clone())}
                label={place.to_string()}
                {look}
                baseline={Rc::new(baseline)}
            />
        </>
    }
}

#[derive(PartialEq, Properties)]
struct ToolchainsProps {
    recorded: AttrValue,
}

#[component]
fn Toolchains(props: &ToolchainsProps) -> Html {
    let current = use_state(|| None);
    let setter = current.setter();
    use_task((), async move { setter.set(api::info().await.ok().map(|info| info.toolchain)) });
    html! {
        <dl>
            <dt>{ "Recorded with" }</dt>
            <dd>{ &props.recorded }</dd>
            if let Some(toolchain) = &*current { <dt>{ "Run now with" }</dt><dd>{ toolchain }</dd> }
        </dl>
    }
}
