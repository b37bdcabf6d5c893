//! The course: following a lesson, completing its exercise, and what the browser keeps.

use std::fs;

use mlirplay_tests::browser::{Browser, EDITOR, testid};
use mlirplay_tests::{Server, root};

use crate::{SCALE, enter, visit};

pub const CALLER: &str = ".editor.caller .cm-content";
const STEP: &str = ".course-step";
const EXERCISE: &str = "Describe a column-major matrix";

async fn sees_verdict(browser: &Browser, verdict: &str, text: &str) {
    browser.sees(&format!("{}[data-verdict={verdict}]", testid("verdict")), text).await;
}

#[tokio::test]
async fn an_exercise_is_completed_by_running_it_and_stays_done() {
    let server = Server::start().await;
    let browser = Browser::open(&format!("{}/lessons/descriptor", server.url)).await;
    browser.sees(EDITOR, "@last").await;
    browser.click_on(STEP, EXERCISE).await;
    sees_verdict(&browser, "failed", "11 21 12").await;

    // A run with other options proves nothing.
    browser.click(&testid("target-wasm32")).await;
    browser.click(&testid("run")).await;
    sees_verdict(&browser, "unchecked", "restores the exercise's arguments").await;

    let solution = fs::read_to_string(root().join("www/lessons/02-descriptor/solution.c")).unwrap();
    browser.fill(CALLER, &solution).await;
    browser.click(&testid("check")).await;
    sees_verdict(&browser, "passed", "").await;

    browser.client.refresh().await.unwrap();
    browser.sees(&testid("exercise"), "Done").await;
    browser.click_on(STEP, EXERCISE).await;
    sees_verdict(&browser, "passed", "").await;
    browser.click_on("button", "Start again").await;
    sees_verdict(&browser, "failed", "").await;
    browser.click_on("a", "All lessons").await;
    browser.sees(".course-contents .passed", "The memref descriptor").await;
    assert_eq!(browser.errors().await, Vec::<String>::new());
}

#[tokio::test]
async fn lessons_load_on_demand_and_leave_the_draft_alone() {
    let (_server, browser) = visit().await;
    let fetched =
        "return performance.getEntriesByType('resource').some(({ name }) => name.includes('lessons'))";
    assert_eq!(browser.script(fetched, &[]).await, false);
    enter(&browser, SCALE, "scale", &[]).await;

    browser.click(&testid("lessons")).await;
    browser.click_on(".course-contents a", "Indirect calls").await;
    browser.click_on(STEP, "Call with the wrong type").await;
    browser.sees_status("wasm32", "crashed").await;
    assert_eq!(browser.client.current_url().await.unwrap().path(), "/lessons/indirect-calls");
    browser.fill(EDITOR, "// scribbles").await;

    browser.click(&testid("lessons")).await;
    browser.sees(EDITOR, "@scale").await;
}

/// Opens a lesson as a reader who has passed it in an earlier release.
async fn return_to(slug: &str) -> (Server, Browser) {
    let (server, browser) = visit().await;
    let (key, stored) =
        (format!("mlirplay.lesson.v1.{slug}"), r#"{"passed":true,"attempt":"// my attempt"}"#);
    browser.script("localStorage.setItem(arguments[0], arguments[1])", &[&key, stored]).await;
    browser.go_to(&format!("{}/lessons/{slug}", server.url)).await;
    browser.sees(&testid("exercise"), "Done").await;
    (server, browser)
}

#[tokio::test]
async fn progress_of_version_1_is_still_read() {
    let (_server, browser) = return_to("scalars").await;
    browser.click_on(STEP, "Make has_bit safe for C").await;
    browser.sees(EDITOR, "// my attempt").await;
}

#[tokio::test]
async fn an_attempt_in_mlir_at_an_exercise_that_is_now_in_c_becomes_one_draft() {
    let (server, browser) = return_to("descriptor").await;
    browser.sees(&testid("notice"), "now a draft").await;
    browser.reload().await;
    browser.click_on(STEP, EXERCISE).await;
    sees_verdict(&browser, "failed", "11 21 12").await;
    browser.sees(&testid("exercise"), "Done").await;

    browser.go_to(&server.url).await;
    browser.sees(EDITOR, "// my attempt").await;
    browser.click_on("button", "File").await;
    browser.until(".draft", |drafts| drafts.len() == 1).await;
}

#[tokio::test]
async fn the_browser_asks_before_a_reload_drops_an_edited_snippet() {
    let server = Server::start().await;
    let browser = Browser::open(&format!("{}/lessons/descriptor", server.url)).await;
    browser.sees(EDITOR, "@last").await;
    assert!(!browser.warns_before_leaving().await);
    browser.fill(EDITOR, "// my experiment").await;
    browser.find(&testid("keep")).await;
    assert!(browser.warns_before_leaving().await);

    browser.click_on(STEP, EXERCISE).await;
    sees_verdict(&browser, "failed", "").await;
    browser.fill(CALLER, "// my attempt, which the lesson keeps").await;
    browser.find(&testid("keep")).await;
    assert!(!browser.warns_before_leaving().await);
}
