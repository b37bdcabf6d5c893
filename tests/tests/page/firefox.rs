//! One visit in Firefox, through the parts that depend most on the browser.

use mlirplay_tests::browser::{Browser, EDITOR, Engine, Key, testid};

use crate::{SCALE, all_targets_end, patient_server, run};

#[tokio::test]
async fn a_program_is_run_kept_traced_shared_and_saved_in_firefox() {
    let server = patient_server().await;
    let browser = Browser::open_in(Engine::Firefox, &server.url).await;
    all_targets_end(&browser, "ok").await;
    run(&browser, SCALE, "scale", &["[[1, 2], [3, 4]]", "10"]).await;
    browser.sees_cells(&["10", "20", "30", "40"]).await;

    browser.click("[aria-label='Make up the arguments']").await;
    browser.type_on(&(Key::Control + "z")).await;
    browser.reload().await;
    browser.sees_cells(&["10", "20", "30", "40"]).await;
    assert_eq!(browser.source().await, SCALE);
    browser.click_on("[data-testid=results] button", "Save").await;
    browser.click_on(".menu-item", "CSV").await;
    assert_eq!(browser.downloaded("result-0.csv").await, b"10,20\n30,40\n");

    browser.click(&testid("tab-convention")).await;
    browser.click(".run-pane .enlarge button").await;
    browser.click_on(".outline button", "Registers").await;
    browser.has_in_sight(".routes thead th").await;
    browser.type_on(&Key::Escape).await;

    browser.click(&testid("tab-lowering")).await;
    browser.click_on(&testid("step"), "Assembly").await;
    browser.click_on(&format!("{EDITOR} .cm-line"), "arith.mulf").await;
    browser.sees(".listing .cm-marked", "mul").await;

    browser.click(&testid("share")).await;
    let link = browser.until(&testid("share-link"), |links| !links.is_empty()).await;
    browser.go_to(&link[0]).await;
    browser.sees(&testid("verdict"), "reproduced").await;
    browser.sees(".step[aria-selected=true]", "Assembly").await;
}
