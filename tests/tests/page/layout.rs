//! What is in sight on a phone, in an embed and on a projector.

use mlirplay_targets::Target;
use mlirplay_tests::browser::{Browser, EDITOR, Key, testid};
use mlirplay_tests::request;

use crate::{SCALE, patient_server, run, visit};

const TABLE: &str = "[data-testid=results] .value:first-of-type .grid";

#[tokio::test]
async fn on_a_phone_the_panes_stack_and_a_run_brings_its_result_into_view() {
    let (_server, browser) = visit().await;
    browser.emulate_phone().await;
    let (_, editor_top, ..) = browser.find(EDITOR).await.rectangle().await.unwrap();
    let (left, top, ..) = browser.find(&testid("results")).await.rectangle().await.unwrap();
    assert!(left < 20.0 && top > editor_top + 100.0, "the results are at {left}, {top}");
    assert_eq!(browser.script("return document.documentElement.scrollWidth", &[]).await, 390);

    let (.., toolbar_height) = browser.find(".toolbar").await.rectangle().await.unwrap();
    assert!(toolbar_height < 80.0, "the toolbar has more than two rows: {toolbar_height}");

    // The long type makes the header wrap.
    let ty = "memref<2x2xf32, strided<[?, ?], offset: ?>>";
    let long = format!("{}func.func @id(%x: {ty}) -> {ty} {{ return %x : {ty} }}", "//\n".repeat(40));
    run(&browser, &long, "id", &["5"]).await;
    browser.sees_cells(&["5"; 4]).await;
    browser.has_in_sight(TABLE).await;
    browser.has_in_sight(&testid("tab-results")).await;
    browser.click_on("[data-testid=results] button", "Save").await;
    browser.has_in_sight(".popup").await;
}

#[tokio::test]
async fn on_a_phone_a_lessons_snippet_brings_its_run_into_view() {
    let server = patient_server().await;
    let browser = Browser::open("about:blank").await;
    browser.emulate_phone().await;
    browser.go_to(&format!("{}/lessons/views", server.url)).await;
    browser.sees_status(Target::X86_64, "ok").await;
    browser.has_in_sight(".course h1").await;
    browser.click(".course-step").await;
    browser.has_in_sight(".tabs").await;
}

#[tokio::test]
async fn an_embed_shows_its_program_its_verdict_and_its_result_at_once() {
    let server = patient_server().await;
    let id = server.share(&request(SCALE, Target::X86_64, &["iota", "2"])).await;
    let reader = Browser::open(&format!("{}/embed/{id}", server.url)).await;
    reader.sees(&testid("verdict"), "reproduced").await;
    for width in [360, 680, 900] {
        reader.emulate_screen(width, 480).await;
        for part in [".cm-line:first-child .tok-keyword", &testid("run"), "[data-testid=verdict] h3", TABLE] {
            reader.has_in_sight(part).await;
        }
    }
}

#[tokio::test]
async fn the_convention_tab_fits_beside_a_lesson_on_a_small_projector() {
    let server = patient_server().await;
    let browser = Browser::open(&format!("{}/lessons/descriptor#convention", server.url)).await;
    browser.emulate_screen(1024, 768).await;
    browser.click_on(".outline button", "Registers").await;
    browser.has_in_sight(".outline button").await;
    browser.has_in_sight(".routes thead th").await;
    let overflow = "const { scrollWidth, clientWidth } = document.querySelector('.wide:has(.routes)');
        return scrollWidth - clientWidth";
    assert_eq!(browser.script(overflow, &[]).await, 0);
}

#[tokio::test]
async fn any_pane_fills_the_window_with_larger_text() {
    let server = patient_server().await;
    let browser = Browser::open(&format!("{}/lessons/descriptor#convention", server.url)).await;
    browser.emulate_screen(1920, 1080).await;
    browser.find(".routes").await;
    let size = async |selector: &str| {
        let script = "const { width, height } = document.querySelector(arguments[0]).getBoundingClientRect();
            return [Math.round(width), Math.round(height)]";
        serde_json::from_value::<[u32; 2]>(browser.script(script, &[selector]).await).unwrap()
    };
    let panes = [
        (".run-pane", ".place"),
        (".source-pane", ".cm-line"),
        (".call-pane", "label code"),
        (".course", "h1"),
    ];
    for (pane, text) in panes {
        let [_, before] = size(&format!("{pane} {text}")).await;
        browser.click(&format!("{pane} .enlarge button")).await;
        assert_eq!(size(pane).await, [1920, 1080], "{pane}");
        let [_, after] = size(&format!("{pane} {text}")).await;
        assert!(after * 2 >= before * 3, "{pane}: a line went from {before} to {after} px");
        browser.type_on(&Key::Escape).await;
        browser.has_in_sight(&testid("run")).await;
    }
}
