//! How the run stands on each target, and where its time went.

use mlirplay_model::event::{Status, Timings};
use mlirplay_model::target::Target;
use yew::prelude::*;

use crate::state::{Phase, TargetRun, use_store};
use crate::words;

#[component]
pub fn StatusBar() -> Html {
    let store = use_store();
    html! {
        <footer class="statuses" role="status">
            {for store.run.targets.iter().map(|target| row(target, &store.run.phase))}
        </footer>
    }
}

fn row(run: &TargetRun, phase: &Phase) -> Html {
    let (status, text) = match (run.status, phase, run.queued) {
        (Some(status), ..) => (status.name(), words::status(status)),
        (None, Phase::Running, Some(position)) => ("queued", format!("number {position} in the queue")),
        (None, Phase::Running, None) if run.call.is_some() => ("running", "running".to_owned()),
        (None, Phase::Running, None) => ("running", "compiling".to_owned()),
        (None, Phase::Stopped, _) => ("stopped", "stopped".to_owned()),
        (None, ..) => ("interrupted", "no answer".to_owned()),
    };
    html! {
        <div>
            <span class="status" data-testid={format!("status-{}", run.target)} data-status={status}>
                <b>{run.target.label()}</b>{" "}{text}
            </span>
            <span class="timings">{timings(run.target, run.timings, run.status == Some(Status::Ok))}</span>
        </div>
    }
}

fn timings(target: Target, timings: Timings, ran: bool) -> String {
    let Timings { parse_ns, lower_ns, compile_ns, link_ns, run_ns, calls, cached } = timings;
    let compiling = [("parsed", parse_ns), ("lowered", lower_ns), ("compiled", compile_ns)];
    let phases = compiling.into_iter().filter(|_| !cached).chain([("linked", link_ns)]);
    let phases =
        phases.filter(|&(_, time)| time > 0).map(|(name, time)| format!("{name} {}", words::duration(time)));
    let remarks = [
        (calls > 1).then(|| format!("median of {calls}")),
        (target == Target::Riscv64).then(|| "emulated".to_owned()),
    ];
    let remarks = remarks.into_iter().flatten().collect::<Vec<_>>().join(", ");
    let call = ran.then(|| match remarks.as_str() {
        "" => format!("ran {}", words::duration(run_ns)),
        _ => format!("ran {} ({remarks})", words::duration(run_ns)),
    });
    cached
        .then(|| "code reused".to_owned())
        .into_iter()
        .chain(phases)
        .chain(call)
        .collect::<Vec<_>>()
        .join(" · ")
}
