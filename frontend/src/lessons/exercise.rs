//! An exercise, judged by each run of it against the expectations in its header.

use std::rc::Rc;

use mlirplay_api::exercise::keeps_checker;
use mlirplay_api::request::RunRequest;
use mlirplay_api::snippet::Snippet;
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use super::content::LessonSnippet;
use super::progress::Progress;
use crate::drafts::{Body, Draft, Saved, Summary};
use crate::state::{Action, State, Store, use_store};
use crate::widgets::Icon;

const KEPT: &str =
    "Another tab had a different attempt at this exercise. It is now a draft in the File menu.";
const NOT_STORED: &str = "Another tab had a different attempt at this exercise. The browser refused to store it, \
    so it is in the File menu only until this tab closes.";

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

    let attempt = verdict.is_some().then(|| store.request.source.clone());
    let seen = use_mut_ref(|| Progress::of(slug).attempt);
    use_effect_with((attempt, passed), {
        let (store, slug, step, given) = (store.clone(), slug.clone(), step.clone(), given.clone());
        move |(attempt, passed)| {
            let Some(source) = attempt else { return };
            let attempt = (*source != given.request.source).then(|| source.clone());
            let (stored, seen) = (Progress::of(&slug), seen.replace(attempt.clone()));
            if let Some(unseen) = stored.attempt.filter(|it| it != source && Some(it) != seen.as_ref()) {
                let request = RunRequest { source: unseen, ..given.request.clone() };
                spawn_local(keep_as_draft(store, step.label.to_owned(), request));
            }
            Progress { passed: *passed || stored.passed, attempt }.keep(&slug);
        }
    });

    let open = |source: fn(&State, &str) -> Option<String>| {
        let (slug, step) = (slug.clone(), step.clone());
        store.with(move |store, _| store.dispatch(Action::Open(step.document(&slug, source(store, &slug)))))
    };
    let check = match is_same_call(&store.request, &given.request) {
        true => store.act(|_| Action::Run),
        false => open(|state, _| Some(state.request.source.clone())),
    };
    let done = passed || Progress::of(slug).passed;
    html! {
        <section class="course-exercise" data-testid="exercise">
            <button class="course-step" aria-current={verdict.is_some().then_some("true")}
                    onclick={open(|_, slug| Progress::of(slug).attempt)}>
                {Icon::Play.html()}{&step.label}
                if done { <span class="course-done">{Icon::Check.html()}{"Done"}</span> }
            </button>
            if let Some(verdict) = &verdict {
                {verdict.html()}
                <div class="course-actions">
                    <button class="primary" data-testid="check" onclick={check}>{"Check"}</button>
                    <button onclick={open(|_, _| None)}>{Icon::Reset.html()}{"Start again"}</button>
                </div>
            }
            <details>
                <summary>{"Show the solution"}</summary>
                {Html::from_html_unchecked(solution.clone())}
            </details>
        </section>
    }
}

/// A lesson has room for one attempt, so one that is about to be replaced unseen becomes a draft.
async fn keep_as_draft(store: Store, title: String, request: RunRequest) {
    let summary = Summary { title, lines: request.source.lines().count(), ..Summary::new(false) };
    let outcome = Draft { summary, body: Body::new(request) }.save().await;
    let notice = if outcome == Saved::Refused { NOT_STORED } else { KEPT };
    store.dispatch(Action::Notify(Some(notice.to_owned())));
}

/// Whether the two differ in nothing but their source.
fn is_same_call(ours: &RunRequest, given: &RunRequest) -> bool {
    *given == RunRequest { source: given.source.clone(), views: given.views.clone(), ..ours.clone() }
}

impl Verdict {
    fn of(state: &State, exercise: &Snippet) -> Self {
        if state.is_busy() {
            return Self::Running;
        } else if !state.run_is_current() || !state.run.is_complete() {
            return Self::Unchecked;
        } else if !is_same_call(&state.run.request, &exercise.request) {
            return Self::OtherCall;
        } else if !keeps_checker(&exercise.request.source, &state.run.request.source) {
            return Self::Failed(
                "The part that checks your answer has changed. Undo that, or start again.".into(),
            );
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
