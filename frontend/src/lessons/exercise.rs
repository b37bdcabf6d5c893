//! An exercise, judged by each run of it against the expectations in its header.

use std::rc::Rc;

use mlirplay_api::exercise::{ForbiddenChange, forbidden_change};
use mlirplay_api::request::RunRequest;
use mlirplay_api::snippet::Snippet;
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use super::content::LessonSnippet;
use super::displaced;
use super::progress::{Attempt, Progress};
use crate::state::{Action, State, use_store};
use crate::widgets::Icon;

#[derive(PartialEq, Properties)]
pub struct ExerciseProps {
    pub slug: AttrValue,
    pub step: Rc<LessonSnippet>,
    /// The solved source, as highlighted HTML.
    pub solution: AttrValue,
}

#[derive(PartialEq)]
enum Verdict {
    Running,
    Unchecked,
    /// The run had other arguments or options than the exercise's, so it proves nothing.
    OtherCall,
    Failed(String),
    Passed,
}

#[component]
pub fn Exercise(ExerciseProps { slug, step, solution }: &ExerciseProps) -> Html {
    let store = use_store();
    let given = use_memo(step.clone(), |step| step.snippet());
    let verdict = step.is_open(slug, &store).then(|| Verdict::of(&store, &given));
    let passed = verdict == Some(Verdict::Passed);

    use_effect_with(given.request.caller.is_some(), {
        let (store, slug) = (store.clone(), slug.to_string());
        move |&is_in_c| {
            if is_in_c {
                spawn_local(displaced::keep_former(store, slug));
            }
        }
    });
    let attempt = verdict.is_some().then(|| Attempt::of(&store.request));
    let seen = use_mut_ref(|| Progress::of(slug).attempt(&given.request));
    use_effect_with((attempt, passed), {
        let (store, slug, step, given) = (store.clone(), slug.clone(), step.clone(), given.clone());
        move |(attempt, passed)| {
            let Some(attempt) = attempt else { return };
            let mut progress = Progress::of(&slug);
            let stored = progress.attempt(&given.request);
            progress.passed |= passed;
            progress.set_attempt(&given.request, attempt);
            let seen = seen.replace(progress.attempt(&given.request));
            if let Some(unseen) = stored.filter(|it| it != attempt && Some(it) != seen.as_ref()) {
                spawn_local(displaced::keep_other_tabs(store, step.label.clone(), unseen.at(&given.request)));
            }
            progress.keep(&slug);
        }
    });

    let open = |attempt: fn(&State, &str, &RunRequest) -> Option<Attempt>| {
        let (slug, step, given) = (slug.clone(), step.clone(), given.clone());
        store.with(move |store, _| {
            store.dispatch(Action::Open(step.document(&slug, attempt(store, &slug, &given.request))))
        })
    };
    let check = match is_same_call(&store.request, &given.request) {
        true => store.act(|_| Action::Run),
        false => open(|state, _, _| Some(Attempt::of(&state.request))),
    };
    let done = passed || Progress::of(slug).passed;
    html! {
        <section class="course-exercise" data-testid="exercise">
            <button class="course-step" aria-current={verdict.is_some().then_some("true")}
                    onclick={open(|_, slug, given| Progress::of(slug).attempt(given))}>
                {Icon::Play.html()}{&step.label}
                if done { <span class="course-done">{Icon::Check.html()}{"Done"}</span> }
            </button>
            if let Some(verdict) = &verdict {
                {verdict.html()}
                <div class="course-actions">
                    <button class="primary" data-testid="check" onclick={check}>{"Check"}</button>
                    <button onclick={open(|_, _, _| None)}>{Icon::Reset.html()}{"Start again"}</button>
                </div>
            }
            <details>
                <summary>{"Show the solution"}</summary>
                {Html::from_html_unchecked(solution.clone())}
            </details>
        </section>
    }
}

/// Whether the two differ in nothing but their texts.
fn is_same_call(ours: &RunRequest, given: &RunRequest) -> bool {
    *given == RunRequest { views: given.views.clone(), ..Attempt::of(given).at(ours) }
}

fn objection(change: ForbiddenChange) -> &'static str {
    match change {
        ForbiddenChange::Checker => "The part that checks your answer has changed.",
        ForbiddenChange::Kernel => "The MLIR has changed, but the answer belongs in the C.",
        ForbiddenChange::AddedCaller => "A caller was added, but the answer belongs in the MLIR.",
        ForbiddenChange::RemovedCaller => "The caller was removed, but the answer belongs in it.",
    }
}

impl Verdict {
    fn of(state: &State, exercise: &Snippet) -> Self {
        if state.is_busy() {
            return Self::Running;
        } else if !state.run_is_current() || !state.run.is_complete() {
            return Self::Unchecked;
        } else if !is_same_call(&state.run.request, &exercise.request) {
            return Self::OtherCall;
        } else if let Some(change) = forbidden_change(&exercise.request, &state.run.request) {
            return Self::Failed(format!("{} Undo that, or start again.", objection(change)));
        }
        let fault = state.run.outcomes().into_iter().find_map(|outcome| {
            let faults: Vec<_> = exercise.check(&outcome).iter().map(ToString::to_string).collect();
            (!faults.is_empty()).then(|| format!("On {}, {}", outcome.target.label, faults.join("\n")))
        });
        fault.map_or(Self::Passed, Self::Failed)
    }

    fn html(&self) -> Html {
        let (name, headline, detail) = match self {
            Self::Running => ("running", "Running…", ""),
            Self::Unchecked => ("unchecked", "Not checked yet.", "Press Check, or run it."),
            Self::OtherCall => {
                ("unchecked", "Not checked.", "Check restores the exercise's arguments and options.")
            }
            Self::Failed(fault) => ("failed", "Not yet.", fault.as_str()),
            Self::Passed => ("passed", "That's right.", "The run gave what the exercise asks for."),
        };
        html!(<p class="course-verdict" role="status" data-testid="verdict" data-verdict={name}><b>{headline}</b>{" "}{detail}</p>)
    }
}
