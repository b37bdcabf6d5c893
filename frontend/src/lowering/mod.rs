//! The Lowering tab: each pass, LLVM IR and assembly, traced to the source.

mod list;
mod results;
mod schedule;
mod steps;

use std::rc::Rc;

use mlirplay_api::diagnostic::Diagnostic;
use mlirplay_api::event::EventBody;
use yew::prelude::*;

use crate::source::pipeline;
use crate::state::{Action, Fragment, Store, VariantRun, use_store};
use crate::target_view::use_target_view;
use crate::widgets::{Check, CopyButton, Listing, prose};
use list::StepList;
pub use steps::{CodeView, steps};

/// As the step of an address, it stands for the one that changes the result.
pub const CULPRIT: &str = "culprit";

#[component]
pub fn Lowering() -> Html {
    let store = use_store();
    let (as_diff, shows_schedule) = (use_state(|| true), use_state(|| true));
    let mut view = use_target_view(&store, |run| run.status.is_some() || run.call.is_some());
    let run = &view.run.clone();
    let steps = run.as_ref().map(|run| steps(&run.views)).unwrap_or_default();
    let results = results::use_stage_results(&store, run.as_deref());
    let culprit = run.as_ref().and_then(|run| results::culprit(&steps, run, results.as_deref()));
    let chosen = steps.iter().position(|step| Some(&step.id) == store.step.as_ref());
    let failed = || steps.iter().rposition(CodeView::failed);
    let at = chosen
        .or(culprit)
        .or_else(failed)
        .or_else(|| steps.iter().position(|step| step.schedule().is_some()))
        .or_else(|| steps.iter().position(CodeView::is_substantial))
        .unwrap_or(0);
    let step = steps.get(at);
    let result = run
        .as_ref()
        .zip(results.as_ref())
        .map(|(run, all)| results::panel(&store, run, all, at, culprit == Some(at)));
    let onselect = store.with(|store, id| {
        store.dispatch(Action::Show(Fragment { step: Some(id), ..store.fragment() }));
    });
    // Another target might open on another step, so the one on show counts as chosen.
    if let (None, Some(id)) = (&store.step, step.map(|step| step.id.clone())) {
        let onselect = onselect.clone();
        view.choose_target = view.choose_target.reform(move |target| {
            onselect.emit(id.clone());
            target
        });
    }
    let error = run.as_ref().and_then(|run| run.error_of_views());
    // After an edit, the lines of the source are no longer those that the steps refer to.
    let is_traceable = store.run.request.source == store.request.source;
    let line = store.line.filter(|_| is_traceable);
    html! {
        <div class="lowering" data-testid="lowering">
            <div class="bar">
                { view.target_picker() }
                <h2 class="faint">{ hint(is_traceable, line) }</h2>
                { steps.iter().find_map(CodeView::schedule).map(|text| schedule::edit_button(&store, text)) }
                { run.as_ref().map(|run| pipeline_tools(&store, run)) }
            </div>
            if let Some(step) = step {
                <div class="steps-and-code">
                    <StepList rows={list::rows(&steps, line, results.as_deref(), culprit)} selected={step.id.clone()} {onselect} />
                    { code(&store, step, error.filter(|_| step.failed()), result, (line, is_traceable), [&as_diff, &shows_schedule]) }
                </div>
            } else if let Some(failure) = &store.run.views_failure {
                <p class="empty" role="alert">{ failure }</p>
            } else if store.is_busy() || store.views_to_fetch().is_some() {
                <p class="empty">{ "Lowering…" }</p>
            } else if let Some(error) = error {
                <p class="empty">{ prose(&error.message) }</p>
            } else {
                <p class="empty">{ "Run the program to see its lowering." }</p>
            }
        </div>
    }
}

fn hint(is_traceable: bool, line: Option<u32>) -> String {
    match line {
        Some(line) => format!("Tracing line {line}"),
        None if is_traceable => "Select a line to trace it".to_owned(),
        None => "Run again to trace lines".to_owned(),
    }
}

fn pipeline_tools(store: &Store, run: &Rc<VariantRun>) -> Html {
    let command = run.views.iter().find_map(|view| match &**view {
        EventBody::Pipeline(pipeline) => Some(pipeline.command.clone()),
        _ => None,
    });
    let run = run.clone();
    let onclick = store.with(move |store, _| pipeline::start_from(store, Some(&run)));
    html! {
        <>
            if store.request.options.pipeline.is_none() {
                <button class="quiet" data-testid="edit-pipeline" {onclick}>{ "Edit pipeline" }</button>
            }
            if let Some(text) = command {
                <CopyButton label="mlir-opt command" {text} />
            }
        </>
    }
}

fn code(
    store: &Store,
    step: &CodeView,
    error: Option<&Diagnostic>,
    result: Option<Html>,
    (line, is_traceable): (Option<u32>, bool),
    [as_diff, shows_schedule]: [&UseStateHandle<bool>; 2],
) -> Html {
    let switch = step.schedule().map(|_| schedule::switch(shows_schedule));
    let schedule = step.schedule().filter(|_| **shows_schedule);
    let step = &schedule.map_or(step.clone(), |text| CodeView {
        text,
        source_lines: &[],
        before: None,
        ..step.clone()
    });
    let original =
        step.before.filter(|_| **as_diff && step.changed()).map(|text| AttrValue::from(text.to_owned()));
    let source_lines = step.source_lines.to_vec();
    let online = store.act(move |line: u32| {
        let from = source_lines.get(line as usize - 1).copied();
        Action::SelectLine(from.filter(|&from| from > 0 && is_traceable))
    });
    let (text, set_diff) = (AttrValue::from(step.text.to_owned()), as_diff.setter());
    html! {
        <div class="step-code">
            <header>
                <div>
                    <h3 data-testid="step-title">{ step.stage.map_or(step.title, |stage| &stage.pass) }</h3>
                    if let Some(error) = error {
                        <p class="complaint" data-testid="step-error">
                            { "It failed on the code below: " }
                            { prose(&error.message) }
                        </p>
                    } else if let Some(stage) = step.stage {
                        <p class="faint">
                            { prose(&stage.reason) }
                            if stage.internal && stage.schedule_line.is_none() { { " " }<span class="badge">{ "no stock pass" }</span> }
                            if !stage.changed { { " " }<span class="badge">{ "changed nothing" }</span> }
                        </p>
                    }
                </div>
                { switch }
                if step.before.is_some() {
                    <Check
                        label="Diff"
                        testid="diff"
                        checked={**as_diff}
                        onchange={move |on| set_diff.set(on)}
                    />
                }
                <CopyButton
                    text={text.clone()}
                />
            </header>
            { result }
            <Listing
                {text}
                language={step.language}
                label={if schedule.is_some() { "The schedule" } else { "The code after this step" }}
                {original}
                marked={step.lines_from(line).collect::<Rc<_>>()}
                {online}
            />
        </div>
    }
}
