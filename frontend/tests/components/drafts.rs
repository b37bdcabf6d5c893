//! What becomes a draft, and what a draft and a download hold. `tests/tests/page/drafts.rs` has their storage.

use mlirplay_api::snippet::{Claim, Snippet};
use mlirplay_frontend::state::{Action, Document, Edit, Origin, Place, State};
use mlirplay_targets::Target;
use wasm_bindgen_test::wasm_bindgen_test;

use crate::{floats, function, inspect, opened, receive, success};

const FILE: &str = "// mlirplay 1
// title: Mine
// expect result: [1]
// expect prints: hello

the first line of the program
the second line of the program
";

fn edit(state: &mut State, edit: Edit) {
    state.apply(Action::Edit(edit));
}

fn with_file(origin: Origin) -> State {
    let mut state = opened();
    state.apply(Action::Open(Document::new(Snippet::parse(FILE).unwrap(), origin)));
    state
}

fn reopened(state: &State) -> State {
    let mut fresh = opened();
    fresh.apply(Action::Open(Document::of_draft(state.draft().unwrap())));
    fresh
}

#[wasm_bindgen_test]
fn only_writing_outside_the_lessons_makes_a_draft() {
    let mut state = opened();
    edit(&mut state, Edit::OptLevel(0));
    assert_eq!(state.draft(), None);

    let mut in_lesson = state.clone();
    in_lesson.apply(Action::Go(Place::Lessons(None)));
    edit(&mut in_lesson, Edit::Argument(0, "1".to_owned()));
    assert_eq!(in_lesson.draft(), None);
    in_lesson.apply(Action::KeepAsDraft);
    assert_eq!(in_lesson.draft().unwrap().body.request.args.unwrap(), ["1"]);

    edit(&mut state, Edit::Argument(0, "1".to_owned()));
    edit(&mut state, Edit::OptLevel(3));
    assert_eq!(state.draft().unwrap().body.request.options.opt_level, 3);
}

#[wasm_bindgen_test]
fn a_draft_holds_a_closed_pipeline_and_each_argument_once() {
    let mut state = opened();
    for name in ["fo", "foo"] {
        edit(&mut state, Edit::Source(name.to_owned()));
        inspect(&mut state, vec![function(name, &[2])]);
    }
    edit(&mut state, Edit::Pipeline(Some("--cse".to_owned())));
    edit(&mut state, Edit::Pipeline(None));
    let body = state.draft().unwrap().body;
    assert_eq!((body.request.args.unwrap(), body.arguments), (vec!["[7, 8]".to_owned()], Vec::new()));
    assert_eq!(reopened(&state).shelved_pipeline.as_deref(), Some("--cse"));
}

#[wasm_bindgen_test]
fn a_title_outlasts_edits_of_the_users_own_file_but_not_another_program() {
    let edited = "the first line of the program\na line that is new";
    let title = |origin, source: &str| {
        let mut state = with_file(origin);
        edit(&mut state, Edit::Source(source.to_owned()));
        assert_eq!(reopened(&state).snippet().title, state.snippet().title);
        state.snippet().title
    };
    assert_eq!(title(Origin::File, edited).as_deref(), Some("Mine"));
    assert_eq!(title(Origin::File, "quite another program"), None);
    assert_eq!(title(Origin::BuiltIn, edited), None);
}

#[wasm_bindgen_test]
fn a_files_expectations_are_downloaded_only_while_they_hold() {
    let downloaded = |result: u32| {
        let mut state = reopened(&with_file(Origin::File));
        let printed = mlirplay_api::event::EventBody::Stdout { text: "hello".to_owned() };
        let events = [printed].into_iter().chain(success(vec![floats(&[1], [result])], Vec::new()));
        receive(&mut state, Target::X86_64, events);
        state.snippet().expected.into_iter().map(|expectation| expectation.claim).collect::<Vec<_>>()
    };
    assert_eq!(downloaded(1), [Claim::Result("[1]".to_owned()), Claim::Prints("hello".to_owned())]);
    assert_eq!(downloaded(2), [Claim::Result("[2]".to_owned()), Claim::Output("hello".to_owned())]);
}
