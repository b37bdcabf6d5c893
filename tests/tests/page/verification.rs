//! What the page says that a run has established, and what it offers when that is not all.

use mlirplay_tests::browser::{Browser, EDITOR, testid};
use mlirplay_tests::root;

use crate::{all_targets_end, run, visit};

const SHIFT: &str = "func.func @shift(%x: i32, %by: i32) -> i32 {
  %r = arith.shli %x, %by : i32
  return %r : i32
}";

async fn is_established(browser: &Browser, words: &str) {
    all_targets_end(browser, "ok").await;
    browser.sees(&testid("status-wasm32"), words).await;
}

fn snippet(name: &str) -> Vec<u8> {
    std::fs::read(root().join("tests/snippets").join(name)).unwrap()
}

#[tokio::test]
async fn a_fault_is_shown_on_its_line_and_one_click_runs_unchecked_for_good() {
    let (_server, browser) = visit().await;
    is_established(&browser, "verified").await;
    run(&browser, SHIFT, "shift", &["1", "40"]).await;
    browser.sees(&testid("failure"), "Line 2").await;
    browser.click_on(&testid("offer"), "Run unchecked").await;
    is_established(&browser, "unchecked").await;
    browser.reload().await;
    is_established(&browser, "unchecked").await;
    browser.click(&testid("run-checked")).await;
    browser.sees(&testid("failure"), "Line 2").await;
}

#[tokio::test]
async fn a_miscompile_shows_both_answers_and_the_pass() {
    let (_server, browser) = visit().await;
    browser.drop_file(EDITOR, "wrong.mlir", snippet("miscompiled/by-a-schedule.mlir")).await;
    all_targets_end(&browser, "miscompiled").await;
    browser.sees(&testid("failure"), "transform").await;
    browser.sees_cells(&["11", "6"]).await;
}

#[tokio::test]
async fn the_interpreter_goes_past_its_budget_on_request() {
    let (_server, browser) = visit().await;
    browser.drop_file(EDITOR, "long.mlir", snippet("verified/over-the-budget.mlir")).await;
    is_established(&browser, "compiled checks").await;
    browser.click(&testid("thorough")).await;
    is_established(&browser, "verified").await;
}
