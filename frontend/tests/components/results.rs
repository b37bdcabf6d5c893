//! The Results tab and the status bar.

use mlirplay_api::diagnostic::Diagnostic;
use mlirplay_api::event::{EventBody, Status, Timings};
use mlirplay_frontend::results::{LookControls, Results, StatusBar};
use mlirplay_targets::Target;
use mlirplay_values::value::Value;
use wasm_bindgen_test::wasm_bindgen_test;
use yew::html;

use crate::page::Page;
use crate::{TARGETS, floats, opened, receive, success};

async fn results(on_each_target: [[&str; 2]; 3], argument: [u32; 2]) -> Page {
    let mut state = opened();
    for (target, elements) in TARGETS.into_iter().zip(on_each_target) {
        receive(&mut state, target, success(vec![floats(&[2], elements)], vec![floats(&[2], argument)]));
    }
    Page::show(state, html!(<><LookControls /><Results /></>)).await
}

#[wasm_bindgen_test]
async fn targets_that_agree_share_one_table() {
    let page = results([["0.7310586", "nan"]; 3], [7, 8]).await;
    assert_eq!(page.texts("td"), ["0.7311", "nan"]);
    assert_eq!(page.text(".badge"), "all targets agree");
    assert!(page.text(".folded-value").contains("unchanged"));

    page.click("button", "Exact").await;
    assert_eq!(page.text("td:first-child"), "0.7310586");
    page.click("button", "Hex").await;
    assert_eq!(page.text("td:first-child"), "0x3F3B26A8");
}

#[wasm_bindgen_test]
async fn cells_that_differ_are_marked_with_their_distance() {
    let page = results([["5", "1"], ["5", "1.0000002"], ["5", "1"]], [7, 8]).await;
    assert_eq!(page.texts(".badge"), ["x86-64 and wasm32", "RISC-V"]);
    assert_eq!(page.texts("td:not(.differs)"), ["5", "5"]);
    assert_eq!(page.texts("td.differs"), ["1", "1.0000002"]);
    assert_eq!(page.texts(".differences li")[0], "[1] 1 · RISC-V: 1.0000002 (2 ULPs apart)");
}

#[wasm_bindgen_test]
async fn an_argument_that_was_written_to_is_shown() {
    let page = results([["1", "2"]; 3], [7, 9]).await;
    assert_eq!(page.texts("td"), ["1", "2", "7", "9"]);
    assert_eq!(page.texts("h3"), ["result 0", "%x"]);
}

#[wasm_bindgen_test]
async fn an_argument_that_changed_only_past_the_cut_is_shown() {
    let mut state = opened();
    let argument = Value { changed: true, ..floats(&[2], [7]) };
    receive(&mut state, Target::X86_64, success(Vec::new(), vec![argument]));
    assert_eq!(Page::show(state, html!(<Results />)).await.texts("h3"), ["%x"]);
}

#[wasm_bindgen_test]
async fn a_fault_of_the_server_is_not_shown_as_a_crash() {
    let mut state = opened();
    let done = EventBody::Done {
        status: Status::InternalError,
        timings: Timings::default(),
        verification: Default::default(),
    };
    receive(&mut state, Target::X86_64, [EventBody::Diagnostic(Diagnostic::error("it was killed")), done]);
    let page = Page::show(state, html!(<Results />)).await;
    assert_eq!(page.texts("[data-testid=failure] h3"), ["Internal error on x86-64"]);
    assert!(page.texts("[data-testid=offer]").is_empty());
}

#[wasm_bindgen_test]
async fn each_target_shows_how_far_it_is() {
    let mut state = opened();
    let done = |status, timings| EventBody::Done { status, timings, verification: Default::default() };
    let crash = [
        EventBody::Diagnostic(Diagnostic::error("<img> went wrong")),
        done(Status::Crashed, Timings::default()),
    ];
    receive(&mut state, Target::X86_64, crash);
    let timings = Timings {
        lower_ns: 4_040_000,
        compile_ns: 12_400_000,
        run_ns: 999_700,
        calls: 10,
        ..Timings::default()
    };
    receive(&mut state, Target::Riscv64, [done(Status::Ok, timings)]);
    receive(&mut state, Target::Wasm32, [EventBody::Queued { position: 3 }]);
    let page = Page::show(state, html!(<><Results /><StatusBar /></>)).await;
    assert_eq!(page.texts(".status"), ["x86-64 crashed", "RISC-V ok", "wasm32 number 3 in the queue"]);
    assert_eq!(
        page.texts(".timings span:not(:empty)"),
        ["lowered 4.0 ms", "compiled 12 ms", "ran 1.0 ms, median of 10, emulated"]
    );
    assert_eq!(page.text(".message"), "<img> went wrong");
    assert_eq!(page.text("[data-testid=offer]"), "Run unchecked");
}
