//! Why a run gave no results, and what might be tried next.

use mlirplay_model::event::Status;
use mlirplay_model::target::Target;
use yew::prelude::*;

use super::groups::gather;
use crate::state::{Action, Edit, Run, Store, TargetRun};
use crate::widgets::{Icon, prose};
use crate::words;

pub fn failures(store: &Store, run: &Run) -> Html {
    let failed = run.targets.iter().filter(|target| target.status.is_some_and(|status| status != Status::Ok));
    let groups =
        gather(failed.map(|run| (run.target, run)), |a, b| (a.status, a.error()) == (b.status, b.error()));
    groups.iter().filter_map(|(targets, first)| failure(store, run, targets, first)).collect()
}

fn failure(store: &Store, run: &Run, targets: &[Target], first: &TargetRun) -> Option<Html> {
    let (status, error) = (first.status?, first.error());
    let heading = words::sentence(&format!("{} on {}", words::status(status), words::targets(targets)));
    let source_parses = store.inspection.diagnostics.is_empty();
    let offer = match status {
        Status::Crashed if !run.request.checked => Some(("Run with memory checks", Edit::Checked(true))),
        Status::CompileError if run.request.pipeline.is_some() && !run.request.finish && source_parses => {
            Some(("Finish automatically", Edit::Finish(true)))
        }
        _ => None,
    };
    let is_current = run.request == store.request;
    let button = match (error.and_then(|error| error.fix.clone()), offer) {
        (Some(fix), _) if is_current => {
            Some((fix.title.clone(), store.act(move |_| Action::Fix((*fix).clone()))))
        }
        (None, Some((title, edit))) => {
            Some((title.to_owned(), store.act(move |_| Action::EditAndRun(edit.clone()))))
        }
        _ => None,
    };
    Some(html! {
        <section class="callout bad" data-testid="failure">
            <h3>{ Icon::Error.html() }{ heading.trim_end_matches('.') }</h3>
            if let Some(error) = error {
                <p class="message">
                    if let Some(line) = error.line { <span class="faint">{ format!("Line {line}: ") }</span> }
                    { prose(&error.message) }
                </p>
                if let Some(help) = &error.help { <p class="message faint">{ prose(help) }</p> }
            }
            if let Some((title, onclick)) = button {
                <button data-testid="offer" {onclick}>{ prose(&title) }</button>
            }
        </section>
    })
}
