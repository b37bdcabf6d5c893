//! What the browser keeps of the user's work, across tabs, reloads, releases and a full disk.

use mlirplay_tests::browser::{Browser, EDITOR, Key, testid};
use mlirplay_tests::programs::ADD;
use serde_json::json;

use crate::{PIPELINE, SCALE, enter, visit};

/// Browsers hold drafts like this one in local storage, so every later release must open it.
const VERSION_1: &str = r#"{"version":1,"id":"a","title":"@f","saved":1000,"from_link":false,"request":{
    "source":"func.func @f(%x: i8) -> i8 { return %x : i8 }","entry":"f","args":["41"],"targets":["riscv64"],
    "pipeline":"-cse","finish":true,"opt_level":1,"vlen":256,"checked":false,"bare_pointers":false,"repeat":10,
    "views":[]}}"#;

const DRAFT: &str = ".draft .menu-item";

/// Opens the File menu, and waits for it to list so many drafts.
async fn listed(browser: &Browser, count: usize) -> Vec<String> {
    browser.click(&testid("file")).await;
    browser.until(DRAFT, |drafts| drafts.len() == count).await
}

async fn is_stored(browser: &Browser) {
    browser.finish_saving().await;
    browser.until(&testid("unsaved"), <[_]>::is_empty).await;
}

#[tokio::test]
async fn a_tab_that_missed_anothers_typing_goes_on_as_a_copy() {
    let (server, browser) = visit().await;
    enter(&browser, ADD, "add", &["1", "2"]).await;
    is_stored(&browser).await;
    let first = browser.open_tab("about:blank").await;
    // As when two windows lie side by side, and an edit comes before the news of the other's.
    browser.run_before_pages("addEventListener('focus', (event) => event.stopImmediatePropagation())").await;
    browser.go_to(&server.url).await;
    browser.sees_cells(&["3"]).await;
    let second = browser.client.window().await.unwrap();

    browser.switch_to(&first).await;
    browser.fill(EDITOR, &ADD.replace("addi", "muli")).await;
    is_stored(&browser).await;
    browser.switch_to(&second).await;
    browser.fill(&testid("arg-0"), "10").await;
    browser.sees(&testid("notice"), "changed in another tab").await;
    browser.reload().await;
    browser.sees_cells(&["12"]).await;

    browser.switch_to(&first).await;
    browser.reload().await;
    browser.sees_cells(&["2"]).await;
    assert!(listed(&browser, 2).await[0].starts_with("@add (copy)"));
}

#[tokio::test]
async fn a_tab_catches_up_with_another_when_it_gets_the_focus() {
    let (server, browser) = visit().await;
    enter(&browser, ADD, "add", &["3", "2"]).await;
    is_stored(&browser).await;
    let first = browser.open_tab(&server.url).await;
    browser.sees_cells(&["5"]).await;
    browser.fill(EDITOR, &ADD.replace("addi", "muli")).await;
    browser.click(&testid("options")).await;
    browser.click_on("[aria-label=Theme] button", "Dark").await;
    is_stored(&browser).await;

    browser.switch_to(&first).await;
    browser.script("dispatchEvent(new Event('focus'))", &[]).await;
    browser.sees_cells(&["6"]).await;
    browser.find("html.dark").await;
    browser.fill(&testid("arg-0"), "10").await;
    browser.reload().await;
    browser.sees_cells(&["20"]).await;
    listed(&browser, 1).await;
}

#[tokio::test]
async fn a_draft_that_another_tab_deleted_is_said_to_be_and_can_be_kept() {
    let (server, browser) = visit().await;
    enter(&browser, ADD, "add", &["3", "2"]).await;
    is_stored(&browser).await;
    let first = browser.open_tab(&server.url).await;
    listed(&browser, 1).await;
    browser.click("[aria-label='Delete @add']").await;
    browser.click(".draft .danger").await;
    browser.sees(EDITOR, "@softmax").await;

    browser.switch_to(&first).await;
    browser.script("dispatchEvent(new Event('focus'))", &[]).await;
    browser.sees(&testid("notice"), "deleted in another tab").await;
    browser.fill(&testid("arg-0"), "10").await;
    browser.reload().await;
    browser.sees_cells(&["12"]).await;
}

#[tokio::test]
async fn no_number_of_examples_or_files_displaces_a_draft() {
    let (server, browser) = visit().await;
    enter(&browser, SCALE, "scale", &["1", "7"]).await;
    browser.script("location.hash = 'example=add'", &[]).await;
    browser.sees(EDITOR, "@add").await;
    browser.click(&testid("target-wasm32")).await;
    browser.go_to(&server.url).await;
    browser.sees_cells(&["7"; 4]).await;

    for number in 0..35 {
        browser.drop_file(EDITOR, &format!("{number}.mlir"), "").await;
        browser.sees(".source-pane h2", &format!("{number}.mlir")).await;
    }
    browser.reload().await;
    assert!(listed(&browser, 36).await[35].starts_with("@scale"));
}

#[tokio::test]
async fn a_draft_keeps_its_files_name_and_the_arguments_of_every_function() {
    let (_server, browser) = visit().await;
    browser.drop_file(EDITOR, "kernels.mlir", format!("{ADD}{SCALE}")).await;
    browser.sees(&testid("call"), "%b").await;
    browser.fill(&testid("arg-0"), "123").await;
    browser.find(&testid("entry")).await.select_by_value("scale").await.unwrap();
    browser.fill(&testid("arg-1"), "0.25").await;
    browser.reload().await;

    browser.sees(&testid("arg-1"), "0.25").await;
    browser.find(&testid("entry")).await.select_by_value("add").await.unwrap();
    browser.sees(&testid("arg-0"), "123").await;
    browser.sees(".source-pane h2", "kernels.mlir").await;
    browser.type_on(&(Key::Control + "s")).await;
    assert!(browser.downloaded("kernels.mlir").await.ends_with(SCALE.as_bytes()));
}

#[tokio::test]
async fn a_draft_is_renamed_and_deleted_only_when_asked() {
    let (_server, browser) = visit().await;
    enter(&browser, SCALE, "scale", &["1", "7"]).await;
    browser.drop_file(EDITOR, "sum.mlir", ADD).await;
    browser.sees(&testid("call"), "%b").await;
    listed(&browser, 2).await;
    browser.click("[aria-label='Rename sum.mlir']").await;
    browser.fill(".draft input", "<b>Homework</b>").await;
    browser.type_on(&Key::Enter).await;
    browser.sees(".source-pane h2", "<b>Homework</b>").await;
    browser.fill(&testid("arg-0"), "5").await;
    browser.reload().await;

    assert!(listed(&browser, 2).await[0].starts_with("<b>Homework</b>@add"));
    browser.click("[aria-label='Delete @scale']").await;
    browser.click_on(".draft button", "Keep").await;
    browser.click("[aria-label='Delete <b>Homework</b>']").await;
    browser.click(".draft .danger").await;
    browser.sees_cells(&["7"; 4]).await;
    browser.reload().await;
    assert!(listed(&browser, 1).await[0].starts_with("@scale"));
}

#[tokio::test]
async fn drafts_of_version_1_move_out_of_local_storage_whole() {
    let (server, browser) = visit().await;
    let store = "localStorage.setItem('mlirplay.draft.' + arguments[0], arguments[1])";
    let of_link =
        VERSION_1.replace("false,\"request", "true,\"request").replace("1000", "2000").replace("41", "7");
    let later = VERSION_1.replace("\"version\":1", "\"version\":9");
    for (id, draft) in [("a", VERSION_1), ("b", &of_link), ("later", &later), ("torn", &VERSION_1[..50])] {
        browser.script(store, &[id, draft]).await;
    }
    for _ in 0..2 {
        browser.go_to(&server.url).await;
        browser.sees_cells(&["41"]).await;
    }
    browser.sees(&testid("options"), "O1 · VLEN 256 · 10 calls").await;
    browser.sees(&testid("status-riscv64"), "verified").await;
    browser.sees(PIPELINE, "-cse").await;
    assert_eq!(browser.texts(".status b").await, ["RISC-V"]);
    assert!(listed(&browser, 2).await[0].ends_with("from a link"));
    let left = "return Object.keys(localStorage).filter((key) => key.includes('draft')).sort()";
    assert_eq!(browser.script(left, &[]).await, json!(["mlirplay.draft.later", "mlirplay.draft.torn"]));

    // A tab that still runs the earlier release writes its draft again.
    browser.script(store, &["a", &VERSION_1.replace("1000", "3000").replace("41", "42")]).await;
    browser.open_tab(&server.url).await;
    browser.sees_cells(&["42"]).await;
    listed(&browser, 3).await;
}

/// 512×512 numbers that no compression shrinks much.
fn large_table(seed: u64) -> String {
    let cell = |at: u64| format!("0.{:09}", (at + seed).pow(2).wrapping_mul(2_654_435_761) % 999_999_937);
    let row = |row: u64| (0..512).map(|column| cell(row * 512 + column)).collect::<Vec<_>>().join(",");
    (0..512).map(row).collect::<Vec<_>>().join("\n")
}

const PAIR: &str = "func.func @pair(%a: tensor<512x512xf32>, %b: tensor<512x512xf32>, %c: i32) { return }";

#[tokio::test]
async fn arguments_larger_than_local_storage_are_kept() {
    let (_server, browser) = visit().await;
    enter(&browser, PAIR, "pair", &[]).await;
    for index in 0..2 {
        browser.drop_file(&testid(&format!("arg-{index}")), "table.csv", large_table(index)).await;
    }
    browser.until(".large-argument", |both| both.len() == 2).await;
    browser.fill(&testid("arg-2"), "77").await;
    browser.reload().await;
    browser.sees(&testid("arg-2"), "77").await;
    assert_eq!(browser.texts(".large-argument").await, ["3145 kB of numbers, shape 512×512"; 2]);
}

#[tokio::test]
async fn a_draft_that_does_not_fit_is_marked_until_it_does() {
    let server = crate::patient_server().await;
    let browser = Browser::open("about:blank").await;
    browser.limit_storage(&server.url, 500_000).await;
    browser.go_to(&server.url).await;
    browser.sees(EDITOR, "@softmax").await;
    enter(&browser, PAIR, "pair", &[]).await;
    browser.drop_file(&testid("arg-0"), "table.csv", large_table(0)).await;
    browser.sees(&testid("unsaved"), "This draft is not saved").await;
    browser.fill(&testid("arg-2"), "77").await;
    assert!(browser.warns_before_leaving().await);

    browser.script("location.hash = 'example=add'", &[]).await;
    browser.sees(&testid("unsaved"), "@pair is not saved").await;
    browser.click_on("[data-testid=unsaved] button", "Open it").await;
    browser.sees(&testid("arg-2"), "77").await;
    browser.click(".large-argument button").await;
    is_stored(&browser).await;
    assert!(!browser.warns_before_leaving().await);
    browser.reload().await;
    browser.sees(&testid("arg-2"), "77").await;
    listed(&browser, 1).await;
}
