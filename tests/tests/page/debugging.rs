//! Finding the cause of a wrong result in the page.

use fantoccini::key::Key;
use mlirplay_tests::browser::{Browser, EDITOR, testid};
use mlirplay_tests::root;

use crate::{all_targets_end, run, visit};

const SHARE: &str = "func.func @share(%x: tensor<2xf32>) -> tensor<2xf32> {
  %grown = math.exp %x : tensor<2xf32>
  %both = arith.addf %grown, %grown : tensor<2xf32>
  %share = arith.divf %grown, %both : tensor<2xf32>
  return %share : tensor<2xf32>
}";

const SQUARES: &str = "func.func @squares(%m: memref<3xindex>) {
  affine.for %i = 0 to 3 {
    %square = arith.muli %i, %i : index
    affine.store %square, %m[%i] : memref<3xindex>
  }
  affine.for %j = 0 to 0 {
    vector.print %j : index
  }
  return
}";

fn snippet(name: &str) -> String {
    std::fs::read_to_string(root().join("tests/snippets/miscompiled").join(name)).unwrap()
}

async fn sees_value(browser: &Browser, name: &str, cells: &[&str]) {
    browser.until(&format!("[data-testid='value-{name}'] td"), |texts| texts == cells).await;
}

#[tokio::test]
async fn a_nan_links_to_the_line_that_made_it() {
    let (_server, browser) = visit().await;
    assert_eq!(browser.texts(".cm-notes").await, [""; 0], "the first screen is calm");
    run(&browser, SHARE, "share", &["[0, 100]"]).await;
    browser.sees(&testid("note-2"), "[2] 1 … inf").await;
    browser.sees(&testid("first-infinity"), "line 2").await;
    browser.click_on(&testid("first-nan"), "line 4").await;
    browser.sees(".source-pane .cm-marked", "arith.divf").await;
    sees_value(&browser, "%share", &["0.5", "nan"]).await;
    browser.click(&testid("note-3")).await;
    sees_value(&browser, "%both", &["2", "inf"]).await;
    // Beside an edited source, they would be the values of other lines.
    browser.press(EDITOR, &Key::Enter).await;
    browser.until(".cm-notes", <[_]>::is_empty).await;
    assert_eq!(browser.errors().await, [""; 0]);
}

#[tokio::test]
async fn a_loop_is_stepped_through_by_keyboard_and_by_iteration() {
    let (_server, browser) = visit().await;
    run(&browser, SQUARES, "squares", &["9"]).await;
    browser.sees(".cm-unreached", "vector.print").await;
    browser.click(&testid("note-3")).await;
    browser.click(&testid("first-visit")).await;
    sees_value(&browser, "%m", &["9", "9", "9"]).await;
    browser.type_on(&Key::Right).await;
    browser.until("[data-testid='value-%m'] .differs", |cells| cells == ["0"]).await;
    browser.type_on(&Key::Down).await;
    sees_value(&browser, "%m", &["0", "1", "9"]).await;
    browser.type_on(&Key::Left).await;
    sees_value(&browser, "%square", &["1"]).await;
    sees_value(&browser, "%m", &["0", "9", "9"]).await;
    browser.fill("[data-testid=frame] input", "2").await;
    sees_value(&browser, "%square", &["4"]).await;
    browser.sees(&testid("note-2"), "2").await;
}

#[tokio::test]
async fn a_fault_shows_what_led_to_it() {
    let source = "func.func @f(%x: i32) -> tensor<2xi32> {
      %c0 = arith.constant 0 : index
      %empty = tensor.empty() : tensor<2xi32>
      %half = tensor.insert %x into %empty[%c0] : tensor<2xi32>
      return %half : tensor<2xi32>
    }";
    let (_server, browser) = visit().await;
    run(&browser, source, "f", &["7"]).await;
    sees_value(&browser, "%half", &["7", "undef"]).await;
    browser.sees("[data-testid=clues] td.undefined", "undef").await;
}

#[tokio::test]
async fn the_guilty_pass_is_marked_with_its_cells_and_one_click_reduces_the_case() {
    let (_server, browser) = visit().await;
    browser.drop_file(EDITOR, "wrong.mlir", snippet("skewed-sum.mlir")).await;
    browser.click(&testid("show-culprit")).await;
    browser
        .sees("[data-testid=step]:has([data-testid=culprit])[aria-selected=true]", "affine-loop-tile")
        .await;
    browser.sees("[data-testid=stage-result] .differences", "differ").await;
    browser.sees(".step-code .cm-changedLine", "step 2").await;
    browser.click(&testid("reduce")).await;
    browser.sees(&testid("report"), "mlir-runner-22").await;
    browser.click(&testid("open-reduced")).await;
    browser.until(&format!("{EDITOR} .cm-line"), |lines| lines[0] == "module {").await;
    browser.sees_status("x86_64", "miscompiled").await;
}

#[tokio::test]
async fn two_schedules_are_compared_and_a_link_holds_the_pair() {
    let wrong = snippet("padded-with-one.mlir").split_once("\n\n").unwrap().1.to_owned();
    let right = wrong.replace("[1.0 : f32, 1.0 : f32,", "[0.0 : f32, 0.0 : f32,");
    let (_server, browser) = visit().await;
    run(&browser, &right, "matmul", &["1", "1"]).await;
    all_targets_end(&browser, "ok").await;
    browser.click(&testid("pin")).await;
    run(&browser, &wrong, "matmul", &[]).await;
    browser.sees("[data-testid=compare] .differences", "16 of 16 cells differ from the pinned run").await;

    run(&browser, &right.replace("[0, 0, 4]", "[0, 0, 2]"), "matmul", &[]).await;
    browser.sees(&testid("sameness"), "the same").await;
    browser.sees(&testid("speed"), "×").await;
    browser.reload().await;
    browser.click_on("[data-testid=compare] .segmented button", "Code").await;
    browser.click_on("[data-testid=diff-now] option", "tile_using_for").await;
    browser.sees("[data-testid=compare] .cm-changedLine", "arith.constant 2 : index").await;

    browser.click_on("button", "Share").await;
    let link = browser.until(&testid("share-link"), |links| !links.is_empty()).await.remove(0);
    let other = Browser::open(&link).await;
    other.sees("[data-testid=compare] h2", "Changed: source").await;
    other.until(&testid("time"), |times| times.len() == 2).await;
}
