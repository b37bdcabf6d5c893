//! The form, and how it follows the source.

use mlirplay_api::diagnostic::Diagnostic;
use mlirplay_api::request::Inspection;
use mlirplay_frontend::source::CallPane;
use mlirplay_frontend::state::{Action, Edit, State};
use mlirplay_values::arguments::made_up;
use mlirplay_values::signature::Function;
use wasm_bindgen_test::wasm_bindgen_test;
use yew::html;

use crate::page::Page;
use crate::{function, inspect, opened};

fn rewrite(state: &mut State, functions: Vec<Function>) {
    state.apply(Action::Edit(Edit::Source(format!("revision {}", state.revision))));
    inspect(state, functions);
}

#[wasm_bindgen_test]
fn arguments_stay_while_they_fit_and_come_back_with_their_signature() {
    let mut state = opened();
    rewrite(&mut state, vec![function("renamed", &[2])]);
    assert_eq!(state.args(), ["[7, 8]"]);
    rewrite(&mut state, vec![function("renamed", &[3])]);
    assert_eq!(state.args(), made_up(&function("renamed", &[3])));
    rewrite(&mut state, vec![function("renamed", &[2])]);
    assert_eq!(state.args(), ["[7, 8]"]);
}

#[wasm_bindgen_test]
fn the_form_stays_while_the_source_does_not_parse() {
    let mut state = opened();
    state.apply(Action::Edit(Edit::Source("func.fu".to_owned())));
    let inspection = Some(Inspection { diagnostics: vec![Diagnostic::error("no")], ..Inspection::default() });
    state.apply(Action::Inspected { revision: state.revision, inspection });
    assert_eq!((state.function().unwrap().name.as_str(), state.args()), ("f", vec!["[7, 8]".to_owned()]));
}

#[wasm_bindgen_test]
fn a_run_waits_until_the_form_fits_the_pasted_source() {
    let mut state = opened();
    let before = state.run.id;
    state.apply(Action::Edit(Edit::Entry("f".to_owned())));
    state.apply(Action::ReplaceAndRun(Edit::Source("another program".to_owned())));
    assert_eq!(state.run.id, before);
    inspect(&mut state, vec![function("other", &[5])]);
    let request = &state.run.request;
    assert_eq!((request.source.as_str(), &request.entry, &request.args), ("another program", &None, &None));
}

#[wasm_bindgen_test]
async fn each_function_keeps_its_own_arguments() {
    let mut state = opened();
    rewrite(&mut state, vec![function("f", &[2]), function("g", &[2, 3])]);
    let page = Page::show(state, html!(<CallPane />)).await;
    page.fill("select", "g").await;
    assert_eq!(page.text("label .type"), "memref<2x3xf32>");
    assert_eq!(page.texts("textarea"), made_up(&function("g", &[2, 3])));
    page.fill("select", "f").await;
    assert_eq!(page.text("textarea"), "[7, 8]");
}

#[wasm_bindgen_test]
async fn an_argument_is_checked_as_it_is_typed() {
    let page = Page::show(opened(), html!(<CallPane />)).await;
    page.fill("textarea", "[1, <b>x</b>]").await;
    assert_eq!(page.all("textarea[aria-invalid=true]").len(), 1);
    assert!(page.text(".complaint").contains("<b>") && page.all(".complaint b").is_empty());
    page.fill("textarea", "iota").await;
    assert!(page.all(".complaint").is_empty());
}

#[wasm_bindgen_test]
async fn the_grid_edits_the_text_and_outlives_half_a_number() {
    let page = Page::show(opened(), html!(<CallPane />)).await;
    page.click("[aria-label='Edit as a grid']", "").await;
    assert_eq!(page.texts(".cells input"), ["7", "8"]);
    page.fill(".cells input", "-").await;
    assert_eq!((page.all(".complaint").len(), page.all(".cells input").len()), (1, 2));
    page.fill(".cells input", "-1.50").await;
    assert_eq!(page.text("textarea"), "[-1.50, 8]");
    page.fill("textarea", "iota").await;
    assert_eq!(page.texts(".cells input"), ["0", "1"]);
}
