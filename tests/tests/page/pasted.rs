//! Exports, logs, bytecode and weights.

use mlirplay_tests::arrays::safetensors;
use mlirplay_tests::browser::{EDITOR, testid};
use mlirplay_tests::programs::{ADD, DUMP, LAYER};
use mlirplay_tests::shell;

use crate::{all_targets_end, enter, run, visit};

#[tokio::test]
async fn the_form_of_an_export_has_its_own_types() {
    let (server, browser) = visit().await;
    browser.go_to(&format!("{}/#example=pytorch", server.url)).await;
    browser.sees(&testid("call"), "!torch.vtensor<[3,2],f32>").await;
    all_targets_end(&browser, "ok").await;
    browser.sees(&testid("results"), "!torch.vtensor<[2,3],f32>").await;
}

#[tokio::test]
async fn a_dump_names_its_first_wrong_section_and_goes_there() {
    let (_server, browser) = visit().await;
    run(&browser, DUMP, "twice", &["3"]).await;
    browser.click(&testid("run-sections")).await;
    browser.sees(&testid("sections-finding"), "first changes in section 2, After Second").await;
    browser.click_on("button", "Go to it").await;
    browser.until(&testid("section"), |chosen| chosen == ["2"]).await;
    browser.sees_cells(&["9"]).await;
    browser.click("[data-testid=section] option").await;
    browser.sees_cells(&["6"]).await;

    browser.click_on("button", "Go to it").await;
    run(&browser, ADD, "add", &["40", "2"]).await;
    browser.sees_cells(&["42"]).await;
    browser.until(&testid("sections"), <[_]>::is_empty).await;
}

#[tokio::test]
async fn dropped_bytecode_opens_as_text() {
    let (_server, browser) = visit().await;
    browser.drop_file(EDITOR, "add.mlirbc", shell::bytecode(ADD)).await;
    browser.sees(EDITOR, "arith.addi").await;
    browser.sees_status("x86_64", "ok").await;
}

#[tokio::test]
async fn dropped_weights_fill_the_arguments_of_their_names() {
    let (_server, browser) = visit().await;
    enter(&browser, LAYER, "layer", &["[1, 2]"]).await;
    browser.sees(&testid("call"), "the constant on line 2").await;
    for (bias, cells) in [(100.0, ["103", "108"]), (200.0, ["203", "208"])] {
        browser
            .drop_file(
                EDITOR,
                "w.safetensors",
                safetensors(&[("fc.bias", &[bias; 2]), ("weight", &[3.0, 4.0])]),
            )
            .await;
        browser
            .until("[data-testid=results] table td", |shown| shown.get(..2).is_some_and(|it| it == cells))
            .await;
    }
    browser.sees(&testid("arg-2"), "@w.safetensors:fc.bias").await;
    browser.reload().await;
    browser.sees(&testid("arg-2-error"), "Drop the file").await;
}

#[tokio::test]
async fn the_convention_tab_shows_the_buffers_of_a_sparse_tensor() {
    let source = "#csr = #sparse_tensor.encoding<{map = (i, j) -> (i : dense, j : compressed)}>
        func.func @same(%m: tensor<2x3xf32, #csr>) -> tensor<2x3xf32, #csr> { return %m : tensor<2x3xf32, #csr> }";
    let (_server, browser) = visit().await;
    run(&browser, source, "same", &["[[0, 7, 0], [8, 0, 9]]"]).await;
    browser.sees_cells(&["0", "7", "0", "8", "0", "9"]).await;
    browser.click(&testid("tab-convention")).await;
    browser.sees(&testid("levels"), "%m.coordinates1").await;
    let pieces = ["0", "1", "3", "1", "0", "2", "7", "8", "9"];
    browser.until("[data-testid=convention] table td", |cells| cells.windows(9).any(|it| it == pieces)).await;
}
