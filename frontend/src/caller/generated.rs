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

/// Makes the generated C program the user's own, and runs it.
pub fn adopt(generated: &Caller) -> Action {
    let caller = CallerSource { language: CallerLanguage::C, source: generated.text.clone() };
    Action::ReplaceAndRun(Edit::Caller(Some(caller)))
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
        match generate(&store.request).await {
            Ok(caller) => [Action::Notify(None), adopt(&caller)],
            Err(why) => {
                [Action::Notify(Some(format!("No caller was written. {why}"))), Action::GenerateCaller(false)]
            }
        }
        .into_iter()
        .for_each(|action| store.dispatch(action));
    });
}

/// A caller is written from what a call did, so this runs the form's call where callers are written.
async fn generate(request: &RunRequest) -> Result<Caller, String> {
    let target = request.targets.iter().copied().find(|target| target.runs_linux()).unwrap_or(Target::HOST);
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
