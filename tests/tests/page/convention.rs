//! The Convention tab.

use mlirplay_tests::browser::{Browser, Key, testid};

use crate::{run, visit};

const SPLIT: &str = "func.func @split(%x: memref<2x2xf32, strided<[?, ?], offset: ?>>)
    -> (memref<2xf32, strided<[?], offset: ?>>, memref<2x2xf32>) {
  %row = memref.subview %x[1, 0] [1, 2] [1, 1]
      : memref<2x2xf32, strided<[?, ?], offset: ?>> to memref<2xf32, strided<[?], offset: ?>>
  %copy = memref.alloc() : memref<2x2xf32>
  memref.copy %x, %copy : memref<2x2xf32, strided<[?, ?], offset: ?>> to memref<2x2xf32>
  return %row, %copy : memref<2xf32, strided<[?], offset: ?>>, memref<2x2xf32>
}";

async fn inspect(browser: &Browser, source: &str, entry: &str, args: &[&str]) {
    run(browser, source, entry, args).await;
    // Only what the tab logs is of interest.
    browser.errors().await;
    browser.click(&testid("tab-convention")).await;
    browser.sees(&testid("levels"), &format!("func.func @{entry}(")).await;
}

async fn sees_exactly(browser: &Browser, selector: &str, wanted: &[&str]) {
    browser.until(selector, |texts| texts == wanted).await;
}

#[tokio::test]
async fn two_memref_results_are_followed_from_signature_to_caller() {
    let (_server, browser) = visit().await;
    inspect(
        &browser,
        SPLIT,
        "split",
        &["view([10, 20, 30, 40, 50], offset=1, sizes=[2, 2], strides=[1, 2])"],
    )
    .await;

    browser.click_on(".legend button", "result 1").await;
    let marked = [
        "memref<2x2xf32>",
        "memref<2x2xf32>",
        "struct<(ptr, ptr, i64, array<2 x i64>, array<2 x i64>)>",
        "%results: !llvm.ptr",
        "Results *results",
        "&&results",
    ];
    sees_exactly(&browser, ".levels .marked", &marked).await;
    sees_exactly(&browser, ".routes tbody:first-of-type tr.marked .place", &["rdi", "a0", "local 0", "x8"])
        .await;
    sees_exactly(
        &browser,
        ".diagrams .marked .at",
        &["+40 result 1", "+48", "+56", "+64", "+72", "+80", "+88"],
    )
    .await;
    sees_exactly(&browser, ".owners .badge", &["unchanged", "alias", "fresh heap", "no leak"]).await;

    let argument = testid("buffer-0");
    browser.click_on(&format!("{argument} td"), "40").await;
    browser.sees(&format!("{argument} .address"), "(1 + 0×1 + 1×2) × 4").await;
    sees_exactly(&browser, &format!("{argument} .chosen .at"), &["3"]).await;

    let copied = browser.copy("Copy as one shell script").await;
    assert!(
        copied.contains("free(results.r1.allocated);") && !copied.contains("free(results.r0"),
        "{copied}"
    );
    browser.click_on(".callers button", "Python").await;
    browser.sees(".commands", "python3 caller.py").await;
    assert_eq!(browser.errors().await, [""; 0]);
}

#[tokio::test]
async fn changing_a_view_runs_again_unless_it_leaves_its_buffer() {
    let (_server, browser) = visit().await;
    inspect(
        &browser,
        SPLIT,
        "split",
        &["view([10, 20, 30, 40, 50], offset=1, sizes=[2, 2], strides=[1, 2])"],
    )
    .await;
    let (offset, copy) = (".view-editor [aria-label=offset]", format!("{} .strip .box", testid("buffer-2")));
    sees_exactly(&browser, &copy, &["20", "40", "30", "50"]).await;

    browser.press(offset, &Key::Up).await;
    browser.sees(".view-editor .complaint", "leaves its buffer").await;
    browser.press(".view-editor [aria-label='strides[1]']", &Key::Down).await;
    sees_exactly(&browser, &copy, &["30", "40", "40", "50"]).await;
    sees_exactly(&browser, &format!("{} .outside .box", testid("buffer-0")), &["10", "20"]).await;
}

#[tokio::test]
async fn bare_pointers_are_a_switch() {
    let (_server, browser) = visit().await;
    inspect(&browser, crate::SCALE, "scale", &["[[1, 2], [3, 4]]", "2"]).await;
    browser.click(&testid("bare-pointers")).await;
    browser.sees(&testid("levels"), "llvm.func @scale(%x: !llvm.ptr, %by: f32) -> !llvm.ptr").await;
    browser.click(&testid("tab-results")).await;
    browser.sees(&testid("results"), "8").await;
}

#[tokio::test]
async fn a_long_buffer_is_drawn_around_its_ends_its_offset_and_the_selection() {
    let (_server, browser) = visit().await;
    let source = "func.func @turned(%x: memref<?x?xi32, strided<[?, ?], offset: ?>>) { return }";
    inspect(&browser, source, "turned", &["view(iota, offset=99, sizes=[100, 100], strides=[-1, 100])"])
        .await;
    // Each number is its own position.
    let cells = "0 1 2 ⋯ 98 99 100 ⋯ 196 197 198 199 200 ⋯ 9998 9999";
    sees_exactly(&browser, ".strip .box", &cells.split(' ').collect::<Vec<_>>()).await;
    sees_exactly(&browser, ".strip .chosen .box", &["198"]).await;
}

#[tokio::test]
async fn a_field_of_a_view_keeps_what_is_typed_while_a_run_returns_or_fails() {
    let source = "func.func @corner(%x: memref<?x?xi32, strided<[?, ?], offset: ?>>) -> i32 {
      %one = arith.constant 1 : index
      %zero = arith.constant 0 : i32
      %cell = memref.load %x[%one, %one] : memref<?x?xi32, strided<[?, ?], offset: ?>>
      %fine = arith.cmpi ne, %cell, %zero : i32
      cf.assert %fine, \"the corner is zero\"
      return %cell : i32
    }";
    let (_server, browser) = visit().await;
    inspect(&browser, source, "corner", &["view([9, 1, 2, 3, 4, 5, 0], sizes=[2, 2], strides=[2, 1])"]).await;
    let (fields, cells) = (".view-editor input", "[data-testid=buffer-0] td");
    sees_exactly(&browser, cells, &["9", "1", "2", "3"]).await;

    browser.fill("[aria-label='strides[0]']", "4").await;
    browser.type_on(&(Key::Tab + "2")).await;
    sees_exactly(&browser, cells, &["9", "1", "4", "5"]).await;
    assert_eq!(browser.texts(fields).await, ["0", "2", "2", "4", "2"]);

    browser.type_on(&Key::Enter).await;
    browser.sees("[data-testid=buffer-0] .complaint", "the corner is zero").await;
    browser.type_on(&Key::Down).await;
    sees_exactly(&browser, cells, &["9", "1", "4", "5"]).await;
}
