//! Which replies count, and what stays on show meanwhile.

use std::rc::Rc;

use mlirplay_api::diagnostic::{self, Diagnostic, Fix, FixedField};
use mlirplay_api::event::{Event, EventBody};
use mlirplay_api::snippet::Recording;
use mlirplay_api::view::View;
use mlirplay_frontend::state::{Action, Document, Edit, Fragment, Origin, Phase, Place, Tab};
use mlirplay_targets::Target;
use wasm_bindgen_test::wasm_bindgen_test;

use crate::{TARGETS, floats, opened, receive, success};

#[wasm_bindgen_test]
fn replies_to_a_replaced_or_stopped_run_are_dropped() {
    let mut state = opened();
    let stale = state.run.id;
    state.apply(Action::Run);
    let events = success(vec![floats(&[1], [1])], vec![]).map(|body| Event {
        variant: 0,
        target: Target::X86_64,
        body,
    });
    state.apply(Action::Received { run: stale, events: events.to_vec() });
    state.apply(Action::Ended { run: stale, error: None });
    assert!(state.run.is_running() && state.run.outcomes().is_empty());

    state.apply(Action::Stop);
    state.apply(Action::Received { run: state.run.id, events: events.to_vec() });
    assert_eq!((&state.run.phase, state.run.outcomes().len()), (&Phase::Stopped, 0));
}

#[wasm_bindgen_test]
fn a_reply_that_ends_early_is_a_failure() {
    let mut state = opened();
    receive(&mut state, Target::X86_64, success(vec![], vec![]));
    state.apply(Action::Ended { run: state.run.id, error: None });
    assert_eq!(state.run.phase, Phase::Failed("The connection was lost.".to_owned()));
}

#[wasm_bindgen_test]
fn a_link_shows_its_recording_until_the_new_run_answers() {
    let mut state = opened();
    receive(&mut state, Target::X86_64, success(vec![floats(&[1], [1])], vec![]));
    let recording = Recording { toolchain: "MLIR 22".to_owned(), outcomes: state.run.outcomes() };
    let snippet = (*state.document.snippet).clone();
    state.apply(Action::Open(Document::new(snippet, Origin::Link(Rc::new(recording)))));
    assert!(state.run.is_running());
    assert_eq!(state.shown().outcomes()[0].results[0].elements, ["1"]);
    receive(&mut state, Target::X86_64, success(vec![floats(&[1], [2])], vec![]));
    assert_eq!(state.shown().outcomes()[0].results[0].elements, ["2"]);
}

#[wasm_bindgen_test]
fn a_tab_fetches_its_views_once_and_starts_no_run() {
    let mut state = opened();
    let run = state.run.id;
    assert_eq!((&state.run.views[..], state.views_to_fetch()), (&[View::Memory][..], None));
    state.apply(Action::ShowTab(Tab::Lowering));
    let views = state.views_to_fetch().unwrap();
    assert_eq!(views, Tab::Lowering.views());
    state.apply(Action::ViewsFetched { run, views, reply: Ok(Vec::new()) });
    state.apply(Action::ShowTab(Tab::Output));
    state.apply(Action::ShowTab(Tab::Lowering));
    assert_eq!((state.run.id, state.views_to_fetch()), (run, None));
}

#[wasm_bindgen_test]
fn callers_wait_for_the_call_and_a_failed_fetch_is_tried_again_with_its_tab() {
    let mut state = opened();
    state.apply(Action::ShowTab(Tab::Convention));
    assert_eq!(state.views_to_fetch(), None);
    TARGETS.into_iter().for_each(|target| receive(&mut state, target, success(vec![], vec![])));
    let views = state.views_to_fetch().unwrap();
    state.apply(Action::ViewsFetched { run: state.run.id, views, reply: Err("busy".to_owned()) });
    assert_eq!((state.views_to_fetch(), &state.run.phase), (None, &Phase::Finished));
    state.apply(Action::ShowTab(Tab::Convention));
    assert_eq!(state.views_to_fetch(), Some(views));
}

#[wasm_bindgen_test]
fn a_diagnostic_is_listed_once_and_its_fix_only_for_the_text_it_was_made_for() {
    let mut state = opened();
    state.apply(Action::ReplaceAndRun(Edit::Pipeline(Some("old".to_owned()))));
    let edits = vec![diagnostic::Edit { start: 0, end: 3, text: "new".to_owned() }];
    let removed = Diagnostic::error("removed").with_fix(Fix {
        title: "Fix".to_owned(),
        field: FixedField::Pipeline,
        edits,
    });
    for target in [Target::X86_64, Target::Wasm32] {
        receive(
            &mut state,
            target,
            [EventBody::Diagnostic(removed.clone())].into_iter().chain(success(vec![], vec![])),
        );
    }
    let [problem] = &state.problems()[..] else { panic!("{:?}", state.problems()) };
    assert_eq!(
        (&problem.diagnostic, &problem.targets[..]),
        (&removed, &[Target::X86_64, Target::Wasm32][..])
    );

    state.apply(Action::Edit(Edit::Pipeline(Some("cse, old".to_owned()))));
    assert_eq!(state.problems()[0].diagnostic.fix, None);
}

#[wasm_bindgen_test]
fn published_addresses_keep_their_meaning() {
    let places = [
        ("/", Place::Home, Tab::Results),
        ("/#example=add&output", Place::Example("add".to_owned()), Tab::Output),
        ("/s/abc#lowering", Place::Link("abc".to_owned()), Tab::Lowering),
        ("/embed/abc#convention", Place::Embed("abc".to_owned()), Tab::Convention),
        ("/lessons/views", Place::Lessons(Some("views".to_owned())), Tab::Results),
    ];
    for (address, place, tab) in places {
        let (path, fragment) = address.split_once('#').unwrap_or((address, ""));
        let shown = Fragment { tab, ..Fragment::default() };
        assert_eq!(place.address(&shown), address);
        assert_eq!(Place::parse(path, fragment), (place, shown));
    }
}

#[wasm_bindgen_test]
fn an_address_names_the_target_and_the_step_only_for_a_tab_that_has_them() {
    let (place, fragment) = Place::parse("/s/abc", "lowering&target=riscv64&step=cse.2");
    let mut state = opened();
    state.apply(Action::Show(fragment));
    assert_eq!(place.address(&state.fragment()), "/s/abc#lowering&target=riscv64&step=cse.2");
    state.apply(Action::ShowTab(Tab::Convention));
    assert_eq!(place.address(&state.fragment()), "/s/abc#convention&target=riscv64");
    state.apply(Action::ShowTab(Tab::Results));
    assert_eq!(place.address(&state.fragment()), "/s/abc");
}
