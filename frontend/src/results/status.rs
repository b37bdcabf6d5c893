//! How the run stands on each target, and where its time went.

use mlirplay_api::event::{Status, Timings};
use mlirplay_targets::Target;
use yew::prelude::*;

use crate::state::{Phase, VariantRun, use_store};
use crate::words;

#[component]
pub fn StatusBar() -> Html {
    let store = use_store();
    html! {
        <footer class="statuses" role="status">
            { for store.run.variants.iter().map(|target| row(target, &store.run.phase)) }
        </footer>
    }
}

fn row(run: &VariantRun, phase: &Phase) -> Html {
    let (status, text) = match (run.status, phase, run.queued) {
        (Some(status), ..) => (status.name(), words::ending(status, &run.verification)),
        (None, Phase::Running, Some(position)) => ("queued", format!("number {position} in the queue")),
        (None, Phase::Running, None) if run.call.is_some() || run.has_printed() => {
            ("running", "running".to_owned())
        }
        (None, Phase::Running, None) => ("running", "compiling".to_owned()),
        (None, Phase::Stopped, _) => ("stopped", "stopped".to_owned()),
        (None, ..) => ("interrupted", "no answer".to_owned()),
    };
    html! {
        <div>
            <span class="status" data-testid={format!("status-{}", run.target)} data-status={status}>
                <b>{ run.target.label }</b>
                { " " }
                { text }
            </span>
            <span class="timings">{ timings(run.target, run.timings, run.status == Some(Status::Ok)) }</span>
        </div>
    }
}

/// One cell for each phase, so that the targets' times line up.
fn timings(target: Target, timings: Timings, ran: bool) -> Html {
    let Timings { parse_ns, lower_ns, compile_ns, link_ns, run_ns, calls, cached, .. } = timings;
    let phase = |name: &str, time: u64| {
        let text = (time > 0).then(|| format!("{name} {}", words::duration(time)));
        html!(<span class="phase">{ text }</span>)
    };
    let median = (calls > 1).then(|| format!(", median of {calls}"));
    let rate = timings.rate().map(|rate| {
        let title = "The multiplications and additions of its contractions, over the time of the whole call";
        html!(<>{ ", " }<b data-testid="rate" {title}>{ rate }</b></>)
    });
    let emulated = target.qemu().map(|_| ", emulated");
    html! {
        <>
            if cached {
                <span class="reused">{ "code reused" }</span>
            } else {
                { phase("parsed", parse_ns) }
                { phase("lowered", lower_ns) }
                { phase("compiled", compile_ns) }
            }
            { phase("linked", link_ns) }
            <span>
                if ran { { "ran " }<b>{ words::duration(run_ns) }</b>{ median }{ rate }{ emulated } }
            </span>
        </>
    }
}
