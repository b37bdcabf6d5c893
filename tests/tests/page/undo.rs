//! Ctrl+Z takes back what the page changed, and nothing else.

use mlirplay_tests::browser::{Browser, EDITOR, Key, testid};
use mlirplay_tests::programs::ADD;

use crate::{PIPELINE, SCALE, enter, visit};

async fn undo(browser: &Browser) {
    browser.type_on(&(Key::Control + "z")).await;
}

#[tokio::test]
async fn a_clicked_fix_and_a_clicked_format_are_undone_without_touching_the_arguments() {
    let (_server, browser) = visit().await;
    let old = ADD.replace("  %sum = arith.addi", "%sum = addi");
    enter(&browser, ADD, "add", &[]).await;
    browser.fill(EDITOR, &old).await;
    browser.press(&testid("arg-0"), "00").await;
    let typed = browser.texts(&testid("arg-0")).await;

    browser.click(&testid("fix")).await;
    browser.sees(EDITOR, "arith.addi").await;
    for _ in 0..2 {
        undo(&browser).await;
    }
    assert_eq!(browser.source().await, old);
    browser.type_on(&(Key::Control + &(Key::Shift + "z"))).await;
    browser.sees(EDITOR, "arith.addi").await;

    browser.click("[aria-label^=Format]").await;
    assert_eq!(browser.source().await, ADD);
    undo(&browser).await;
    assert_eq!(browser.source().await, ADD.replace("  %sum", "%sum"));
    assert_eq!(browser.texts(&testid("arg-0")).await, typed);
}

#[tokio::test]
async fn arguments_come_back_after_being_made_up_or_read_from_a_file() {
    let (_server, browser) = visit().await;
    enter(&browser, SCALE, "scale", &["[[9, 8], [7, 6]]", "0.125"]).await;
    let fields = ".argument textarea";
    let typed = browser.texts(fields).await;
    browser.click("[aria-label='Make up the arguments']").await;
    browser.until(fields, |now| now != typed).await;
    undo(&browser).await;
    browser.until(fields, |now| now == typed).await;

    browser.drop_file(&testid("arg-0"), "x.csv", "1,2\n3,4").await;
    browser.click(&testid("undo")).await;
    browser.until(fields, |now| now == typed).await;
}

#[tokio::test]
async fn undo_in_the_pipeline_editor_stays_within_its_document() {
    let (_server, browser) = visit().await;
    for pipeline in ["--cse", "--inline"] {
        browser.drop_file(EDITOR, "p.mlir", format!("// mlirplay 1\n// pipeline: {pipeline}\n\n{ADD}")).await;
        browser.sees(PIPELINE, pipeline).await;
    }
    browser.press(PIPELINE, &(Key::Control + "z")).await;
    assert_eq!(browser.texts(PIPELINE).await, ["--inline"]);
}
