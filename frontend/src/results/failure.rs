//! Why a run gave no results, and what might be tried next.

use mlirplay_api::diagnostic::{Diagnostic, Severity};
use mlirplay_api::event::Status;
use mlirplay_targets::Target;
use yew::prelude::*;

use super::groups::gather;
use crate::state::{Action, Edit, Run, Store};
use crate::widgets::{Icon, prose};
use crate::words;

/// One card for each way in which a target failed.
pub fn failures(store: &Store, run: &Run) -> Html {
    let failed =
        run.variants.iter().filter_map(|run| Some((run.target, run.status.filter(|&it| it != Status::Ok)?)));
    gather(failed, PartialEq::eq)
        .iter()
        .map(|(targets, status)| failure(store, run, targets, *status))
        .collect()
}

fn failure(store: &Store, run: &Run, targets: &[Target], status: Status) -> Html {
    let heading = words::sentence(&format!("{} on {}", words::status(status), words::targets(targets)));
    let errors =
        gather(targets.iter().filter_map(|&target| Some((target, run.on(target)?.error()?))), PartialEq::eq);
    // What follows an error tells of the other lines that have a part in it.
    let said = run.on(targets[0]).into_iter().flat_map(|run| &run.diagnostics).filter(|_| errors.len() == 1);
    let notes =
        said.skip_while(|it| it.severity != Severity::Error).filter(|it| it.severity == Severity::Note);
    let mut helps: Vec<_> = errors.iter().filter_map(|(_, error)| error.help.as_deref()).collect();
    helps.dedup();
    html! {
        <section class="callout bad" data-testid="failure">
            <h3>{ Icon::Error.html() }{ heading.trim_end_matches('.') }</h3>
            { for errors.iter().map(|(targets, error)| message(run, error, (errors.len() > 1).then_some(targets))) }
            { for notes.map(|note| message(run, note, None)) }
            { for helps.into_iter().map(|help| html!(<p class="message faint">{prose(help)}</p>)) }
            if let Some((title, onclick)) = offer(store, run, status, errors.first().map(|&(_, error)| error)) {
                <button data-testid="offer" {onclick}>{ prose(&title) }</button>
            }
        </section>
    }
}

fn message(run: &Run, diagnostic: &Diagnostic, targets: Option<&Vec<Target>>) -> Html {
    let place = match run.request.caller {
        Some(_) if diagnostic.is_in_caller() => "Caller, line",
        Some(_) => "MLIR, line",
        None => "Line",
    };
    html! {
        <p class="message">
            if let Some(targets) = targets { <b>{ words::targets(targets) }{ ": " }</b> }
            if let Some(line) = diagnostic.line { <span class="faint">{ format!("{place} {line}: ") }</span> }
            { prose(&diagnostic.message) }
        </p>
    }
}

fn offer(
    store: &Store,
    run: &Run,
    status: Status,
    error: Option<&Diagnostic>,
) -> Option<(String, Callback<MouseEvent>)> {
    let request = &run.request;
    if let Some(fix) = error.and_then(|error| error.fix.clone()) {
        let is_current = *request == store.request;
        return is_current.then(|| (fix.title.clone(), store.act(move |_| Action::Fix((*fix).clone()))));
    }
    if status == Status::Unsupported && request.caller.is_some() {
        return without_unsupported(store, run);
    }
    let (title, edit) = match status {
        Status::Crashed if !request.options.checked => ("Run checked", Edit::Checked(true)),
        Status::Crashed | Status::Timeout if request.options.checked => {
            ("Run unchecked", Edit::Checked(false))
        }
        Status::CompileError if error.is_some_and(|error| error.finishable) => {
            ("Finish automatically", Edit::Finish(true))
        }
        _ => return None,
    };
    Some((title.to_owned(), store.act(move |_| Action::ReplaceAndRun(edit.clone()))))
}

/// C++ does not run everywhere, and the targets were ticked before there was a caller.
fn without_unsupported(store: &Store, run: &Run) -> Option<(String, Callback<MouseEvent>)> {
    let supported = run.variants.iter().filter(|it| it.status != Some(Status::Unsupported));
    let kept: Vec<_> = supported.map(|it| it.target).collect();
    let title = (!kept.is_empty()).then(|| format!("Run only on {}", words::targets(&kept)))?;
    let onclick = store.with(move |store, _| {
        for target in Target::ALL.into_iter().filter(|target| !kept.contains(target)) {
            store.dispatch(Action::Edit(Edit::Target(target, false)));
        }
        store.dispatch(Action::Run);
    });
    Some((title, onclick))
}
