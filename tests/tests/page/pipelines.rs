//! What the Lowering tab hands out, a pipeline to edit and a command to paste, works as it is.

use mlirplay_tests::Server;
use mlirplay_tests::browser::{Browser, EDITOR, Key, testid};
use mlirplay_tests::programs::ADD;
use mlirplay_tests::shell::Shell;

use crate::{all_targets_end, visit};

const PIPELINE: &str = "[data-testid=pipeline] .cm-content";
const CELLS: &str = "[data-testid=results] table td";

/// Attention needs an internal step for its softmax. Returns the cells of its results too.
async fn open_attention() -> (Server, Browser, Vec<String>) {
    let (server, browser) = visit().await;
    browser.click(&testid("examples")).await;
    browser.click_on(".menu-item", "Attention").await;
    browser.sees(EDITOR, "linalg.softmax").await;
    browser.sees(CELLS, "13.19").await;
    all_targets_end(&browser, "ok").await;
    let cells = browser.texts(CELLS).await;
    (server, browser, cells)
}

/// Runs the pipeline in the editor. A value that is changed and changed back tells its results from earlier ones.
async fn assert_runs_unchanged(browser: &Browser, cells: &[String]) {
    browser.sees(PIPELINE, "decompose-softmax").await;
    browser.click(&testid("tab-results")).await;
    for (values, is_original) in [("0", false), ("[[10, 1], [20, 2], [30, 4]]", true)] {
        browser.fill(&testid("arg-2"), values).await;
        browser.click(&testid("run")).await;
        browser.until(CELLS, |shown| shown.len() == cells.len() && (shown == cells) == is_original).await;
        all_targets_end(browser, "ok").await;
    }
}

#[tokio::test]
async fn edit_pipeline_runs_unchanged_on_every_target() {
    let (_server, browser, cells) = open_attention().await;
    browser.click(&testid("tab-lowering")).await;
    browser.click_on(".lowering .segmented button", "wasm32").await;
    browser.sees(&testid("step"), "set-index-width").await;
    browser.click(&testid("edit-pipeline")).await;
    browser.sees(PIPELINE, "set-index-width").await;
    assert_runs_unchanged(&browser, &cells).await;
}

#[tokio::test]
async fn own_pipeline_runs_unchanged_and_its_editor_explains_internal_steps() {
    let (_server, browser, cells) = open_attention().await;
    browser.click(&testid("options")).await;
    browser.click(&testid("own-pipeline")).await;
    browser.click(&testid("options")).await;
    assert_runs_unchanged(&browser, &cells).await;

    browser.fill(PIPELINE, "cse, ").await;
    browser.press(PIPELINE, "decompose-soft").await;
    browser.sees(".cm-tooltip .reference", "linalg.softmax has no loops of its own").await;
    browser.click_on(".cm-tooltip-autocomplete li", "decompose-softmax").await;
    browser.sees(PIPELINE, "cse, decompose-softmax").await;
}

#[tokio::test]
async fn the_copied_command_runs_as_pasted() {
    let (_server, browser, _) = open_attention().await;
    browser.click(&testid("tab-lowering")).await;
    browser.sees(&testid("step"), "decompose-softmax").await;
    let command = browser.copy("mlir-opt command").await;
    for shell in Shell::ALL {
        let printed = shell.paste(&command);
        assert!(
            printed.contains("llvm.func @attention") && !printed.contains("linalg."),
            "{shell:?}: {printed}"
        );
    }
}

#[tokio::test]
async fn edit_pipeline_does_not_lose_a_pipeline_that_was_closed() {
    let (_server, browser) = visit().await;
    browser.drop_file(EDITOR, "p.mlir", format!("// mlirplay 1\n// pipeline: --cse\n\n{ADD}")).await;
    browser.sees(PIPELINE, "--cse").await;
    let close = "[aria-label='Go back to the automatic pipeline']";
    browser.click(close).await;
    browser.click(&testid("tab-lowering")).await;
    browser.sees(&testid("step"), "convert-to-llvm").await;
    for is_undone in [true, false] {
        browser.click(&testid("edit-pipeline")).await;
        browser.sees(PIPELINE, "convert-to-llvm").await;
        if is_undone {
            browser.type_on(&(Key::Control + "z")).await;
            browser.sees(PIPELINE, "--cse").await;
        }
        browser.click(close).await;
    }
    browser.reload().await;
    browser.click(&testid("options")).await;
    browser.click(&testid("own-pipeline")).await;
    browser.sees(PIPELINE, "--cse").await;
}
