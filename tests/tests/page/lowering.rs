//! The Lowering tab, and the user's own pipeline.

use mlirplay_tests::browser::{EDITOR, Key, testid};
use mlirplay_tests::programs::ADD;

use crate::{SCALE, all_targets_end, enter, visit};

const PIPELINE: &str = "[data-testid=pipeline] .cm-content";

#[tokio::test]
async fn the_softmax_is_stepped_through_from_input_to_assembly() {
    let (_server, browser) = visit().await;
    browser.click(&testid("tab-lowering")).await;
    browser.click_on(&testid("step"), "one-shot-bufferize").await;
    browser.sees(".listing .cm-deletedChunk", "tensor<3x4xf32>").await;
    browser.sees(".listing .cm-changedLine", "memref<3x4xf32>").await;

    browser.sees(&testid("step"), "Assembly").await;
    let steps = browser.texts(&testid("step")).await;
    browser.click_on(&testid("step"), "Input").await;
    for step in &steps[1..] {
        browser.press(".step[aria-selected=true]", &Key::Down).await;
        browser.sees(".step[aria-selected=true]", step).await;
    }
    browser.sees(".listing", "softmax:").await;

    assert!(browser.copy("mlir-opt command").await.contains("one-shot-bufferize"));
    assert_eq!(browser.errors().await, [""; 0]);
}

#[tokio::test]
async fn a_source_line_is_followed_to_its_assembly_and_back() {
    let (_server, browser) = visit().await;
    browser.click(&testid("tab-lowering")).await;
    browser.click_on(&testid("step"), "Assembly").await;
    browser.click_on(&format!("{EDITOR} .cm-line"), "arith.divf").await;
    browser.sees(".listing .cm-marked", "div").await;
    browser.click_on(".lowering .segmented button", "RISC-V").await;
    browser.sees(".listing .cm-marked", "fdiv").await;

    browser.click_on(&format!("{EDITOR} .cm-line"), "#row =").await;
    browser.until(".listing .cm-marked", <[_]>::is_empty).await;
    browser.click_on(".listing .cm-line", "fdiv").await;
    browser.sees(".editor .cm-marked", "arith.divf").await;
}

#[tokio::test]
async fn the_automatic_pipeline_can_be_edited_mended_and_finished() {
    let (_server, browser) = visit().await;
    enter(&browser, SCALE, "scale", &["iota", "2"]).await;
    browser.click(&testid("target-wasm32")).await;
    browser.click(&testid("tab-lowering")).await;
    browser.sees(".listing", "@scale").await;
    browser.click(&testid("edit-pipeline")).await;
    browser.sees(PIPELINE, "one-shot-bufferize").await;
    browser.click(&testid("tab-results")).await;
    browser.fill(&testid("arg-1"), "3").await;
    browser.click(&testid("run")).await;
    browser.sees_cells(&["0", "3", "6", "9"]).await;

    browser.fill(PIPELINE, "--convert-elementwise-to-linalg --func-bufferize --").await;
    browser.press(PIPELINE, "canonicali").await;
    browser.click_on(".cm-tooltip-autocomplete li", "canonicalize").await;
    browser.click(&testid("run")).await;
    browser.click(&testid("fix")).await;
    browser.sees(PIPELINE, "one-shot-bufferize").await;
    browser.sees_cells(&["0", "3", "6", "9"]).await;

    browser.fill(PIPELINE, "--symbol-dce --convert-elementwise-to-linalg").await;
    browser.click(&testid("finish")).await;
    browser.click(&testid("tab-lowering")).await;
    browser.sees(&testid("step"), "Assembly").await;
    assert!(!browser.texts(&testid("step")).await.concat().contains("symbol-dce"));
    browser.click(&testid("idle-passes")).await;
    browser.sees(&testid("step"), "symbol-dce").await;
}

#[tokio::test]
async fn a_run_line_is_offered_and_not_taken_unasked() {
    let (_server, browser) = visit().await;
    let source =
        format!("// RUN: mlir-opt %s --convert-arith-to-llvm --convert-func-to-llvm | FileCheck %s\n{ADD}");
    enter(&browser, &source, "add", &["1", "2"]).await;
    browser.sees(&testid("source-offer"), "RUN line").await;
    assert!(browser.texts(PIPELINE).await.is_empty());
    browser.click_on("[data-testid=source-offer] button", "Use its pipeline").await;
    browser.sees(PIPELINE, "convert-arith-to-llvm").await;
    browser.sees_cells(&["3"]).await;
    all_targets_end(&browser, "ok").await;

    browser.click(&testid("options")).await;
    browser.click(&testid("own-pipeline")).await;
    browser.until(PIPELINE, <[_]>::is_empty).await;
    browser.click(&testid("own-pipeline")).await;
    browser.sees(PIPELINE, "convert-arith-to-llvm").await;
}
