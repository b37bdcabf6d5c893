//! Starts a caller from the generated one.

use std::cell::RefCell;

use mlirplay_api::caller::{CallerLanguage, CallerSource};
use mlirplay_api::convention::{Caller, Language};
use mlirplay_api::diagnostic::Severity;
use mlirplay_api::event::{Event, EventBody};
use mlirplay_api::request::RunRequest;
use mlirplay_api::view::View;
use mlirplay_targets::Target;
use yew::prelude::*;

use crate::effects::use_task;
use crate::state::{Action, Edit, Store};
use crate::{api, words};

/// Makes the generated C program the user's own, and runs it on the targets that it fits.
pub fn adopt(store: &Store, generated: &Caller, written_for: Target) {
    // Its `Index` has the width of that target's.
    store.dispatch(Action::Edit(Edit::Target(written_for, true)));
    for target in Target::ALL.into_iter().filter(|target| !target.runs_linux()) {
        store.dispatch(Action::Edit(Edit::Target(target, false)));
    }
    let caller = CallerSource { language: CallerLanguage::C, source: generated.text.clone() };
    store.dispatch(Action::ReplaceAndRun(Edit::Caller(Some(caller))));
}

#[hook]
pub fn use_generation(store: &Store) {
    let store = store.clone();
    // Until the source is inspected, the arguments may be those of another program.
    let is_due = store.is_generating_caller && store.is_inspected();
    use_task((is_due, store.request.clone()), async move {
        if !is_due {
            return;
        }
        let target = store.request.targets.iter().copied().find(|it| it.runs_linux()).unwrap_or(Target::HOST);
        let generated = generate(&store.request, target).await;
        let complaint = generated.as_ref().err().map(|why| format!("No caller was written. {why}"));
        store.dispatch(Action::Notify(complaint));
        match generated {
            Ok(caller) => adopt(&store, &caller, target),
            Err(_) => store.dispatch(Action::GenerateCaller(false)),
        }
    });
}

/// A caller is written from what a call did, so this runs the form's call.
async fn generate(request: &RunRequest, target: Target) -> Result<Caller, String> {
    let request =
        RunRequest { caller: None, targets: vec![target], views: vec![View::Callers], ..request.clone() };
    let events = RefCell::new(Vec::new());
    api::run(&request, |more| events.borrow_mut().extend(more)).await.map_err(|error| error.message)?;
    let mut diagnostics = Vec::new();
    for Event { body, .. } in events.into_inner() {
        match body {
            EventBody::Caller(caller) if caller.language == Language::C => return Ok(caller),
            EventBody::Diagnostic(diagnostic) => diagnostics.push(diagnostic),
            _ => {}
        }
    }
    let cause = diagnostics.iter().find(|it| it.severity == Severity::Error).or(diagnostics.last());
    Err(cause.map_or("The call did not return.".to_owned(), |it| words::sentence(&it.message)))
}
