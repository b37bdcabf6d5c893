//! The times of two runs, and the cells in which they differ.

use std::rc::Rc;

use mlirplay_api::comparison::{CompareRequest, Comparison, Side};
use mlirplay_api::event::Status;
use mlirplay_api::verification::Reference;
use yew::prelude::*;

use crate::differences::Differences;
use crate::effects::use_task;
use crate::state::use_store;
use crate::widgets::prose;
use crate::{api, words};

#[derive(PartialEq, Properties)]
pub struct OutcomesProps {
    pub pair: Rc<CompareRequest>,
    /// The latest run, once it is over. Each is measured anew.
    pub run: Option<u32>,
    pub is_hidden: bool,
}

#[component]
pub fn Outcomes(OutcomesProps { pair, run, is_hidden }: &OutcomesProps) -> Html {
    let (store, reply) = (use_store(), use_state(|| None));
    use_task((pair.clone(), *run), {
        let (pair, run, reply) = (pair.clone(), *run, reply.setter());
        async move {
            reply.set(None);
            if run.is_some() {
                reply.set(Some(api::compare(&pair).await));
            }
        }
    });
    let comparison = match &*reply {
        _ if *is_hidden => return Html::default(),
        None => return html!(<p class="empty" role="status">{ "Running the two in turns…" }</p>),
        Some(Err(error)) => return html!(<p class="empty" role="alert">{ &error.message }</p>),
        Some(Ok(comparison)) => comparison,
    };
    let Comparison { a, b } = comparison;
    let slowest = [a, b].iter().flat_map(|side| &side.turns_ns).copied().max().unwrap_or(0).max(1);
    html! {
        <div class="scroll">
            <div class="results">
                <section class="times">
                    { side("Now", b, slowest) }
                    { side("Pinned", a, slowest) }
                    if let Some(speed) = comparison.speed(["the pinned one", "This run"]) {
                        <p data-testid="speed">
                            <b>{ speed }{ "." }</b>
                            <small>{ format!("Medians of {}, taken alternately. The range holds the middle half.", words::count(a.turns_ns.len(), "turn")) }</small>
                        </p>
                    }
                </section>
                if let Some((pinned, now)) = values(a).zip(values(b)) {
                    <h3 data-testid="sameness">{ sameness(&pinned, &now, a.outcome.is_cut() || b.outcome.is_cut()) }</h3>
                    <Differences own={now} other={pinned} names={["now", "the pinned run"]} look={store.preferences.look} />
                }
            </div>
        </div>
    }
}

fn values(side: &Side) -> Option<Rc<Reference>> {
    matches!(side.outcome.status, Status::Ok | Status::Miscompiled).then(|| {
        let outcome = side.outcome.clone();
        Rc::new(Reference { results: outcome.results, arguments: outcome.arguments, stdout: outcome.stdout })
    })
}

fn sameness(a: &Reference, b: &Reference, is_cut: bool) -> &'static str {
    match (a.is_same_as(b), is_cut) {
        (false, _) => "The results differ.",
        (true, true) => "The results are the same, as far as they were sent.",
        (true, false) => "The results are the same, cell for cell.",
    }
}

fn side(name: &'static str, side: &Side, slowest: u64) -> Html {
    let outcome = &side.outcome;
    let time = |time: std::time::Duration| words::duration(time.as_nanos() as u64);
    let turn = |&time: &u64| html!(<i ~style={format!("left: {}%", time * 100 / slowest)} />);
    html! {
        <>
            <b>{ name }</b>
            <span class="status" data-status={outcome.status.name()}>
                { format!("{} {}", outcome.target.label, words::ending(outcome.status, &outcome.verification)) }
            </span>
            if let Some(spread) = side.spread() {
                <span data-testid="time">
                    <b>{ time(spread.median) }</b>
                    <span class="faint">
                        { format!(" {} to {}", time(spread.low), time(spread.high)) }
                        { outcome.target.qemu().map(|_| ", emulated") }
                    </span>
                </span>
                <span class="turns" aria-hidden="true">{ for side.turns_ns.iter().map(turn) }</span>
            } else {
                <span class="complaint">{ outcome.error().map(|error| prose(&error.message)) }</span>
            }
        </>
    }
}
