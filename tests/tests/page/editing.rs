//! What the editor does besides holding text.

use std::time::Duration;

use mlirplay_tests::browser::{EDITOR, Key, testid};
use mlirplay_tests::programs::{ADD, MISTYPED};

use crate::{enter, visit};

#[tokio::test]
async fn a_mistake_is_underlined_as_it_is_typed() {
    let (_server, browser) = visit().await;
    browser.fill(EDITOR, MISTYPED).await;
    browser.sees(&testid("diagnostics"), "%b").await;
    browser.sees(".cm-lintRange-error", "%b").await;
    browser.fill(EDITOR, ADD).await;
    browser.until("[data-testid=diagnostics] li, .cm-lintRange", <[_]>::is_empty).await;
}

#[tokio::test]
async fn an_old_spelling_is_fixed_with_one_click() {
    let (_server, browser) = visit().await;
    enter(&browser, ADD, "add", &["3", "4"]).await;
    browser.fill(EDITOR, &ADD.replace("arith.addi", "addi")).await;
    browser.click(&testid("fix")).await;
    browser.sees_cells(&["7"]).await;
    assert_eq!(browser.source().await, ADD);

    browser.press(EDITOR, &(Key::Control + "z")).await;
    browser.sees(EDITOR, "= addi").await;
}

#[tokio::test]
async fn ops_are_completed_from_a_reference_that_loads_on_demand() {
    let (_server, browser) = visit().await;
    let fetched = "return performance.getEntriesByType('resource').some((e) => e.name.includes('reference'))";
    assert_eq!(browser.script(fetched, &[]).await, false);
    browser.fill(EDITOR, "%r = ").await;
    // Completion loads once the editor has the focus, and then announces itself.
    browser.find(&format!("{EDITOR}[aria-autocomplete]")).await;
    browser.press(EDITOR, "math.rsq").await;
    browser.sees(".reference", "reciprocal").await;
    browser.click_on(".cm-tooltip-autocomplete li", "math.rsqrt").await;
    browser.sees(EDITOR, "%r = math.rsqrt").await;
}

#[tokio::test]
async fn the_search_panel_opens_before_the_editor_was_touched() {
    let (_server, browser) = visit().await;
    browser.click("[aria-label^=Find]").await;
    browser.press(".cm-panels-top [name=search]", "return").await;
    browser.sees(".cm-searchMatch", "return").await;
}

#[tokio::test]
async fn keys_format_comment_and_go_to_a_definition() {
    let (_server, browser) = visit().await;
    browser.fill(EDITOR, ADD.replace("  ", "").trim_end()).await;
    browser.click("[aria-label^=Format]").await;
    assert_eq!(browser.source().await, ADD.trim_end());

    browser.click_on(".cm-line:nth-child(3) .tok-variableName", "%sum").await;
    browser.client.active_element().await.unwrap().send_keys(&Key::F12).await.unwrap();
    browser.sees(".cm-activeLine", "%sum = ").await;
    browser.client.active_element().await.unwrap().send_keys(&(Key::Control + "/")).await.unwrap();
    browser.sees(EDITOR, "// %sum = ").await;
}

#[tokio::test]
async fn run_as_you_type_follows_source_and_arguments() {
    let (_server, browser) = visit().await;
    browser.click(&testid("options")).await;
    browser.click(&testid("run-as-you-type")).await;
    enter(&browser, ADD, "add", &["6", "7"]).await;
    browser.sees_cells(&["13"]).await;
    browser.fill(EDITOR, &ADD.replace("addi", "muli")).await;
    browser.sees_cells(&["42"]).await;
}

#[tokio::test]
async fn enter_accepts_a_completion_unless_the_name_is_typed_in_full() {
    let (_server, browser) = visit().await;
    browser.fill(EDITOR, "// ops\n").await;
    browser.find(&format!("{EDITOR}[aria-autocomplete]")).await;
    for (typed, offered) in [("return", "return"), ("scf.yiel", "scf.yield")] {
        browser.type_on(typed).await;
        browser.sees(".cm-tooltip-autocomplete [aria-selected] .cm-completionLabel", offered).await;
        // The list ignores keys for a moment after it opens.
        tokio::time::sleep(Duration::from_millis(300)).await;
        browser.type_on(&Key::Enter).await;
    }
    assert_eq!(browser.source().await, "// ops\nreturn\nscf.yield");
}
