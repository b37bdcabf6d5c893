//! The lessons claim only what a run shows, and an exercise is passed only by its point.

use std::fs;

use mlirplay_api::exercise::CHECKER;
use mlirplay_tests::browser::{Browser, EDITOR, testid};
use mlirplay_tests::root;

use crate::lessons::CALLER;
use crate::patient_server;

const STEP: &str = ".course-step";

async fn answer(browser: &Browser, source: &str, verdict: &str, text: &str) {
    browser.fill(CALLER, source).await;
    browser.click(&testid("check")).await;
    browser.sees(&format!("{}[data-verdict={verdict}]", testid("verdict")), text).await;
}

#[tokio::test]
async fn an_answer_in_c_must_mend_the_caller_and_leave_the_rest() {
    let server = patient_server().await;
    let browser = Browser::open(&format!("{}/lessons/ownership", server.url)).await;
    browser.sees(EDITOR, "@kinds").await;
    browser.click_on(STEP, "Free what is yours").await;
    browser.sees(CALLER, "noted").await;

    let solution = fs::read_to_string(root().join("www/lessons/07-ownership/solution.c")).unwrap();
    answer(&browser, &solution.replace("free(r.e.allocated);", ""), "failed", "leaked 1").await;
    answer(&browser, &solution.replace(CHECKER, ""), "failed", "checks your answer has changed").await;
    answer(&browser, &solution, "passed", "").await;
    browser.fill(EDITOR, "// another kernel").await;
    answer(&browser, &solution, "failed", "The MLIR has changed").await;
}

#[tokio::test]
async fn as_written_keeps_the_result_that_a_pass_turns_into_an_argument() {
    let server = patient_server().await;
    let browser = Browser::open(&format!("{}/lessons/ownership", server.url)).await;
    browser.sees(EDITOR, "@kinds").await;
    browser.click_on(STEP, "Turn the result into an argument").await;
    let first_two = ["func.func @sevens() -> memref<3xi32>", "func.func @sevens(%arg0: memref<3xi32>)"];
    browser.until(".levels pre", |levels| levels.get(..2).is_some_and(|levels| levels == first_two)).await;
}

#[tokio::test]
async fn a_dynamic_type_without_a_layout_is_shown_to_read_its_first_stride() {
    let server = patient_server().await;
    let browser = Browser::open(&format!("{}/lessons/views", server.url)).await;
    browser.sees(EDITOR, "@gather").await;
    browser.sees("p", "only strides[0] is read").await;
    browser.click_on(STEP, "Hand a view to code that expects none").await;
    browser.sees(&testid("output"), "half_trusting: 15").await;
}

#[tokio::test]
async fn an_attempt_that_another_tab_replaces_becomes_a_draft() {
    let server = patient_server().await;
    let lesson = format!("{}/lessons/ownership", server.url);
    let browser = Browser::open(&lesson).await;
    let start = async || {
        browser.sees(EDITOR, "@kinds").await;
        browser.click_on(STEP, "Free what is yours").await;
        browser.sees(CALLER, "noted").await;
    };
    start().await;
    let first = browser.open_tab(&lesson).await;
    start().await;
    browser.fill(CALLER, "// the earlier attempt").await;
    browser.finish_saving().await;
    browser.switch_to(&first).await;
    browser.fill(CALLER, "// the later attempt").await;
    browser.sees(&testid("notice"), "now a draft").await;
    browser.go_to(&server.url).await;
    browser.sees(CALLER, "the earlier attempt").await;
}
