//! What the browser keeps.

use gloo::storage::{LocalStorage, Storage};
use mlirplay_frontend::drafts::{self, Draft};
use mlirplay_frontend::state::{Action, Edit, Place};
use mlirplay_model::request::RunRequest;
use mlirplay_model::target::Target;
use wasm_bindgen_test::wasm_bindgen_test;

use crate::opened;

/// Browsers hold drafts like this one, so every later release must open it.
const VERSION_1: &str = r#"{"version":1,"id":"a","title":"@f","saved":1000,"from_link":false,"request":{
    "source":"func.func @f()","entry":"f","args":["1"],"targets":["riscv64"],"pipeline":"-cse","finish":true,
    "opt_level":1,"vlen":256,"checked":true,"bare_pointers":false,"repeat":10,"views":[]}}"#;

fn store_only(json: &str) {
    LocalStorage::clear();
    LocalStorage::raw().set_item("mlirplay.draft.a", json).unwrap();
}

#[wasm_bindgen_test]
fn a_version_1_draft_opens() {
    store_only(VERSION_1);
    let request = drafts::latest().unwrap().request;
    assert_eq!(
        (request.source.as_str(), request.vlen, request.targets),
        ("func.func @f()", 256, vec![Target::Riscv64])
    );
}

#[wasm_bindgen_test]
fn a_draft_of_a_later_release_is_neither_opened_nor_lost() {
    store_only(&VERSION_1.replace(r#""version":1"#, r#""version":2"#));
    assert_eq!(drafts::latest(), None);
    assert!(Draft::new("b".to_owned(), String::new(), false, RunRequest::new("")).save());
    assert_eq!(LocalStorage::length(), 2);
}

#[wasm_bindgen_test]
fn no_number_of_edited_links_displaces_the_users_own_draft() {
    store_only(VERSION_1);
    for id in 0..40 {
        assert!(Draft::new(id.to_string(), String::new(), true, RunRequest::new("")).save());
    }
    assert_eq!((drafts::latest().unwrap().id.as_str(), drafts::all().len()), ("a", 31));
}

#[wasm_bindgen_test]
fn a_draft_too_large_to_keep_leaves_the_last_one() {
    store_only(VERSION_1);
    assert!(!Draft::new("a".to_owned(), String::new(), false, RunRequest::new("x".repeat(6 << 20))).save());
    assert_eq!(drafts::find("a").unwrap().title, "@f");
}

#[wasm_bindgen_test]
fn only_an_edit_outside_the_lessons_makes_a_draft() {
    let mut state = opened();
    assert_eq!(state.draft(), None);
    let mut in_lesson = state.clone();
    in_lesson.apply(Action::Go(Place::Lessons(None)));
    in_lesson.apply(Action::Edit(Edit::OptLevel(0)));
    assert_eq!(in_lesson.draft(), None);
    state.apply(Action::Edit(Edit::OptLevel(0)));
    assert_eq!(state.draft().unwrap().request.opt_level, 0);
}
