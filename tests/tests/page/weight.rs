//! What the page costs to load.

use mlirplay_tests::browser::testid;
use mlirplay_tests::first_load;

use crate::{patient_server, visit};

#[tokio::test]
async fn a_first_visit_loads_at_most_600_kb_in_either_encoding() {
    let files = first_load::files(&patient_server().await).await;
    assert!(files.iter().any(|file| file.path.ends_with(".wasm")));
    let totals = first_load::totals(&files);
    assert!(totals.iter().all(|&bytes| bytes <= 600_000), "{totals:?}");
}

#[tokio::test]
async fn a_part_that_did_not_load_can_be_tried_again() {
    let (_server, browser) = visit().await;
    browser.block(&["*.wasm"]).await;
    browser.click(&testid("tab-convention")).await;
    browser.sees(&testid("not-loaded"), "did not load").await;
    browser.block(&[]).await;
    browser.click_on("button", "Try again").await;
    browser.sees(&testid("levels"), "func.func @softmax").await;
}
