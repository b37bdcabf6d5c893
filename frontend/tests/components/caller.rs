//! What the state makes of the user's own caller.

use mlirplay_api::caller::{CallerLanguage, CallerSource};
use mlirplay_api::diagnostic::{self, Diagnostic, Fix, FixedField, Position};
use mlirplay_api::event::EventBody;
use mlirplay_frontend::markdown::post;
use mlirplay_frontend::state::{Action, Direction, Edit, State, Tab};
use wasm_bindgen_test::wasm_bindgen_test;

use crate::{TARGETS, opened, receive, success};

fn caller(source: &str) -> CallerSource {
    CallerSource { language: CallerLanguage::C, source: source.to_owned() }
}

fn fix(field: FixedField) -> Fix {
    let edits = vec![diagnostic::Edit { start: 0, end: 3, text: "new".to_owned() }];
    Fix { title: "Fix".to_owned(), field, edits }
}

/// Both texts have the same complaint at the same place, and each one's fix edits the other.
fn with_complaints() -> State {
    let mut state = opened();
    state.apply(Action::ReplaceAndRun(Edit::Caller(Some(caller("old main")))));
    let (wrong, start) = (Diagnostic::error("wrong"), Position { line: 1, column: 1 });
    let complaints = [
        wrong.clone().at(start).with_fix(fix(FixedField::Caller)),
        wrong.in_caller(start).with_fix(fix(FixedField::Source)),
    ];
    for target in TARGETS {
        let said = complaints.clone().map(EventBody::Diagnostic);
        receive(&mut state, target, said.into_iter().chain(success(vec![], vec![])));
    }
    state
}

#[wasm_bindgen_test]
fn editing_the_caller_withdraws_its_diagnostics_and_the_fixes_of_its_text() {
    let mut state = with_complaints();
    let listed = |state: &State| -> Vec<_> {
        state
            .problems()
            .iter()
            .map(|it| (it.diagnostic.is_in_caller(), it.diagnostic.fix.is_some()))
            .collect()
    };
    assert_eq!(listed(&state), [(false, true), (true, true)]);
    state.apply(Action::Edit(Edit::CallerText("\nold main".to_owned())));
    assert_eq!(listed(&state), [(false, false)]);
    assert!(!state.run_is_current());
}

#[wasm_bindgen_test]
fn a_fix_edits_the_text_that_it_names() {
    let mut state = with_complaints();
    state.apply(Action::Fix(fix(FixedField::Caller)));
    assert_eq!(
        (&*state.request.source, &state.request.caller),
        ("the source of f", &Some(caller("new main")))
    );
    state.apply(Action::Step(Direction::Undo));
    state.apply(Action::Fix(fix(FixedField::Source)));
    assert_eq!(
        (&*state.request.source, &state.request.caller),
        ("new source of f", &Some(caller("old main")))
    );
}

#[wasm_bindgen_test]
fn a_post_quotes_each_line_from_its_own_text() {
    let state = with_complaints();
    let post = post(&state.run, state.function(), "link", "MLIR 22");
    assert!(
        post.contains("\nline 1: the source of f\n") && post.contains("\ncaller, line 1: old main\n"),
        "{post}"
    );
}

#[wasm_bindgen_test]
fn a_draft_holds_each_displaced_caller_once_and_no_blank_one() {
    let mut state = opened();
    for source in ["a", " ", "b", "a", "c", "b"] {
        state.apply(Action::Replace(Edit::Caller(Some(caller(source)))));
    }
    let body = state.draft().unwrap().body;
    assert_eq!(
        (body.request.caller, body.shelved_callers),
        (Some(caller("b")), vec![caller("a"), caller("c")])
    );
}

#[wasm_bindgen_test]
fn no_values_are_asked_for_beside_a_caller() {
    let mut state = with_complaints();
    state.apply(Action::ShowTab(Tab::Values));
    assert_eq!(state.values_wanted(), None);
}
