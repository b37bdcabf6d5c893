//! The Lowering tab, and the user's own pipeline.

use mlirplay_tests::browser::{Browser, EDITOR, Key, testid};
use mlirplay_tests::programs::{ADD, PRODUCT, structured};

use crate::{PIPELINE, SCALE, all_targets_end, enter, run, visit};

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
async fn opening_a_tab_does_not_run_the_program_again() {
    let (server, browser) = visit().await;
    browser.click(&testid("tab-lowering")).await;
    browser.sees(&testid("step"), "Assembly").await;
    browser.click(&testid("tab-convention")).await;
    browser.sees(&testid("callers"), "_mlir_ciface_softmax").await;
    assert_eq!(server.metric(r#"mlirplay_runs_total{target="x86_64",status="ok"}"#).await, 1.0);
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
    browser.click(&testid("run")).await;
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
    browser.click(&testid("run")).await;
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

const SELECTED: &str = ".step[aria-selected=true]";

#[tokio::test]
async fn a_step_stays_chosen_on_another_target_and_in_a_link() {
    let (_server, author) = visit().await;
    author.click(&testid("tab-lowering")).await;
    author.click_on(&testid("step"), "convert-to-llvm").await;
    author.click_on(".lowering .segmented button", "wasm32").await;
    author.sees("[data-testid=step-title]", "convert-to-llvm{dynamic=true}").await;
    author.click(&testid("share")).await;

    let visitor = Browser::open(&author.copy("Copy link").await).await;
    visitor.sees("[data-testid=step-title]", "convert-to-llvm{dynamic=true}").await;
    visitor.sees(".lowering .segmented [aria-pressed=true]", "wasm32").await;
    visitor.has_in_sight(SELECTED).await;
}

/// A snippet file whose lowering starts with `passes`.
fn starting_with(passes: &str, source: &str) -> String {
    format!("// mlirplay 1\n// pipeline: {passes}\n// finish: true\n\n{source}")
}

#[tokio::test]
async fn assembly_is_in_sight_however_many_passes_are_listed() {
    let (_server, browser) = visit().await;
    browser.emulate_screen(1024, 600).await;
    browser.drop_file(EDITOR, "long.mlir", starting_with(&"--cse ".repeat(30), ADD)).await;
    browser.sees(PIPELINE, "--cse").await;
    browser.click(&testid("tab-lowering")).await;
    browser.sees(&testid("step"), "Assembly").await;
    browser.click(&testid("idle-passes")).await;
    browser.has_in_sight(&testid("step")).await;
}

#[tokio::test]
async fn a_pass_that_fails_is_listed_with_its_error_and_its_input() {
    let source = "func.func @f(%x: tensor<2xf32>) -> tensor<2xf32> {
      %y = arith.addf %x, %x : tensor<2xf32>
      return %y : tensor<2xf32>
    }";
    let (_server, browser) = visit().await;
    enter(&browser, source, "f", &[]).await;
    browser.click(&testid("options")).await;
    browser.click(&testid("own-pipeline")).await;
    browser.fill(PIPELINE, "--cse --one-shot-bufferize").await;
    browser.click(&testid("tab-lowering")).await;
    browser.sees(&testid("stale"), "edited since this run").await;
    browser.click(&testid("run")).await;
    browser.sees(&format!("{SELECTED}.failed"), "one-shot-bufferize").await;
    browser.sees(&testid("step-error"), "not bufferized").await;
    browser.sees(".listing", "arith.addf").await;
}

#[tokio::test]
async fn any_line_of_an_op_is_traced_even_into_a_fold() {
    let sums: String =
        (1..30).map(|at| format!("  %v{at} = arith.addf %v{}, %x\n      : f32\n", at - 1)).collect();
    let source = format!(
        "func.func @chain(%x: f32, %v0: f32) -> f32 {{\n{sums}  %r = math.sqrt %v29 : f32\n  return %r : f32\n}}"
    );
    let (_server, browser) = visit().await;
    browser.drop_file(EDITOR, "chain.mlir", starting_with("--convert-math-to-llvm", &source)).await;
    browser.sees(PIPELINE, "math").await;
    browser.click(&testid("tab-lowering")).await;
    browser.click_on(&testid("step"), "convert-math-to-llvm").await;
    browser.sees(".listing .cm-collapsedLines", "unchanged").await;
    browser.press(EDITOR, &(Key::Control + &Key::Home)).await;
    browser.type_on(&Key::Down.repeat(10)).await;
    browser.sees(".lowering h2", "Tracing line 10").await;
    browser.sees(".listing .cm-marked", "arith.addf").await;
    browser.has_in_sight(".listing .cm-marked .tok-keyword").await;
}

#[tokio::test]
async fn finishing_is_offered_only_for_what_it_cures() {
    let undefined = "func.func private @missing()
    func.func @f() {
      call @missing() : () -> ()
      return
    }";
    let (_server, browser) = visit().await;
    enter(&browser, ADD, "add", &["1", "2"]).await;
    browser.click(&testid("options")).await;
    browser.click(&testid("own-pipeline")).await;
    browser.fill(PIPELINE, "--convert-func-to-llvm").await;
    enter(&browser, undefined, "f", &[]).await;
    browser.click(&testid("run")).await;
    browser.sees(&testid("failure"), "missing").await;
    assert_eq!(browser.texts(&testid("offer")).await, [""; 0]);

    enter(&browser, ADD, "add", &["1", "2"]).await;
    browser.click(&testid("run")).await;
    browser.click(&testid("offer")).await;
    browser.sees_cells(&["3"]).await;
}

#[tokio::test]
async fn the_automatic_schedule_is_shown_and_one_click_puts_it_into_the_source() {
    let (_server, browser) = visit().await;
    let source = structured("linalg.matmul", PRODUCT);
    run(&browser, &source, "f", &[]).await;
    browser.sees(&testid("rate"), "GFLOP/s").await;
    browser.click(&testid("tab-lowering")).await;
    browser.sees(".listing", "transform.structured.tile_using_for").await;
    browser.click_on(".step-code .segmented button", "Code").await;
    browser.sees(".listing", "#map").await;

    browser.click(&testid("edit-schedule")).await;
    browser.sees(&testid("step"), "structured.vectorize").await;
    all_targets_end(&browser, "ok").await;
    assert!(
        browser.source().await.starts_with(&source)
            && browser.source().await.contains("module @contraction_schedule")
    );
    assert_eq!(browser.errors().await, [""; 0]);
}
