//! From a typed program to its table, and what happens when a run goes wrong.

use mlirplay_targets::Target;
use mlirplay_tests::browser::{EDITOR, Key, testid};
use mlirplay_tests::programs::{ADD, ENDLESS};

use crate::{SCALE, all_targets_end, enter, run, visit};

#[tokio::test]
async fn a_typed_program_runs_on_every_target_and_breaks_no_policy() {
    let (server, browser) = visit().await;
    browser.sees("[data-testid=results] td", "0.6439").await;

    browser.press(EDITOR, &(Key::Control + "a")).await;
    let typed = "func.func @twice(%x: tensor<3xi32>) -> tensor<3xi32> {\n\
        %y = arith.addi %x, %x : tensor<3xi32>\nreturn %y : tensor<3xi32>";
    browser.press(EDITOR, &(Key::Delete + typed)).await;
    browser.sees(&testid("call"), "tensor<3xi32>").await;
    browser.fill(&testid("arg-0"), "[1, -2, 30]").await;
    browser.press(&testid("arg-0"), &(Key::Control + &Key::Enter)).await;

    browser.sees(&testid("results"), "reused its buffer").await;
    browser.sees_cells(&["2", "-4", "60"].repeat(2)).await;
    browser.sees(&testid("results"), "all targets agree").await;
    browser.sees(".timings", "emulated").await;
    assert_eq!(browser.errors().await, [""; 0]);
    let loaded =
        browser.script("return performance.getEntriesByType('resource').map((e) => e.name)", &[]).await;
    for url in loaded.as_array().unwrap().iter().map(|url| url.as_str().unwrap()) {
        assert!(url.starts_with(&server.url), "{url} is of another origin");
    }
}

#[tokio::test]
async fn a_program_runs_as_soon_as_it_is_pasted() {
    let (_server, browser) = visit().await;
    browser.fill(EDITOR, ADD).await;
    browser.press(EDITOR, &(Key::Control + &Key::Enter)).await;
    browser.sees(&testid("results"), "i32").await;
    let args = browser.texts(".argument textarea").await;
    let sum: i32 = args.iter().map(|text| text.parse::<i32>().unwrap()).sum();
    browser.sees_cells(&[&sum.to_string()]).await;
}

#[tokio::test]
async fn output_streams_and_a_run_can_be_stopped_or_replaced() {
    let (_server, browser) = visit().await;
    run(&browser, ENDLESS, "main", &[]).await;
    browser.sees(&testid("output"), "started").await;
    browser.click(&testid("stop")).await;
    all_targets_end(&browser, "stopped").await;
    browser.sees(&testid("output"), "started").await;

    browser.click(&testid("run")).await;
    browser.sees_status(Target::X86_64, "running").await;
    run(&browser, ADD, "add", &["40", "2"]).await;
    browser.sees_cells(&["42"]).await;
    all_targets_end(&browser, "ok").await;
}

#[tokio::test]
async fn the_draft_survives_a_lost_server_and_a_reload() {
    let (mut server, browser) = visit().await;
    enter(&browser, SCALE, "scale", &["[[1, 2], [3, 4]]", "10"]).await;
    browser.click(&testid("target-wasm32")).await;
    browser.reload().await;
    browser.sees_cells(&["10", "20", "30", "40"]).await;
    assert_eq!(browser.source().await, SCALE);
    assert!(!browser.find(&testid("target-wasm32")).await.is_selected().await.unwrap());

    server.kill();
    browser.fill(EDITOR, ADD).await;
    browser.click(&testid("run")).await;
    browser.sees(&testid("refusal"), "cannot be reached").await;
    assert_eq!(browser.source().await, ADD);
    browser.sees_cells(&["10", "20", "30", "40"]).await;
    browser.sees(&testid("stale"), "from the run before").await;
}

#[tokio::test]
async fn opening_an_example_keeps_the_draft() {
    let (_server, browser) = visit().await;
    enter(&browser, SCALE, "scale", &["1", "7"]).await;
    browser.click(&testid("examples")).await;
    browser.click_on(".menu-item", "Softmax").await;
    browser.sees(EDITOR, "@softmax").await;
    browser.fill(&testid("arg-0"), "0").await;

    browser.click(&testid("file")).await;
    browser.click_on(".menu-item", "@scale").await;
    browser.sees_cells(&["7"; 4]).await;
}

#[tokio::test]
async fn a_divider_moves_by_keyboard_and_stays_there() {
    let (_server, browser) = visit().await;
    let position = async || browser.find(".workspace > .divider").await.rectangle().await.unwrap().0;
    let before = position().await;
    browser.press(".workspace > .divider", &(Key::Left + &Key::Left)).await;
    browser.client.refresh().await.unwrap();
    assert!((before - position().await - 64.0).abs() < 2.0);
}
