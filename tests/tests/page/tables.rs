//! Values on their way in and out: files, large results and printed memrefs.

use mlirplay_tests::browser::{Key, testid};
use mlirplay_tests::utf16;

use crate::{SCALE, enter, run, visit};

#[tokio::test]
async fn a_dropped_csv_is_an_argument_and_a_result_downloads_as_one() {
    let (_server, browser) = visit().await;
    enter(&browser, SCALE, "scale", &["0", "2"]).await;
    browser.drop_file(&testid("arg-0"), "x.csv", "\u{feff}a,b\r\n1,2\r\n,\r\n").await;
    browser.sees(&testid("arg-0-error"), "row of missing values").await;
    browser.drop_file(&testid("arg-0"), "x.txt", utf16("Größe\tb\r\n1\t2\r\n3\t4.5\r\n")).await;
    browser.sees(&testid("arg-0"), "4.5").await;
    browser.click(&testid("run")).await;
    browser.sees_cells(&["2", "4", "6", "9"]).await;
    browser.click_on("[data-testid=results] button", "Save").await;
    browser.click_on(".menu-item", "CSV").await;
    assert_eq!(browser.downloaded("result-0.csv").await, b"2,4\n6,9\n");
}

#[tokio::test]
async fn a_million_cells_scroll_with_few_in_the_dom() {
    let source = "func.func @count() -> tensor<1024x1024xi32> {
      %cells = tensor.generate {
      ^bb0(%row: index, %column: index):
        %at = affine.apply affine_map<(i, j) -> (i * 1024 + j)>(%row, %column)
        %cell = arith.index_cast %at : index to i32
        tensor.yield %cell : i32
      } : tensor<1024x1024xi32>
      return %cells : tensor<1024x1024xi32>
    }";
    let (_server, browser) = visit().await;
    browser.click(&testid("target-riscv64")).await;
    browser.click(&testid("target-wasm32")).await;
    run(&browser, source, "count", &[]).await;
    browser.sees(".figures", "max 1048575").await;

    browser.script("document.querySelector('.grid').scrollTop = 500 * 24", &[]).await;
    browser.sees(".grid td", "512000").await;
    browser.press(".grid", &(Key::Right + &Key::End)).await;
    browser.sees(".cell-detail", "[1023, 1023] 1048575").await;
    let cells = browser.until(".grid td", |cells| cells.last().is_some_and(|last| last == "1048575")).await;
    assert!(cells.len() < 1000, "{} cells are in the DOM", cells.len());
}

#[tokio::test]
async fn a_changed_argument_and_a_printed_memref_are_tables() {
    let source = "func.func private @printMemrefF32(memref<*xf32>)
    func.func @fill(%out: memref<2x2xf32>, %with: f32) {
      %any = memref.cast %out : memref<2x2xf32> to memref<*xf32>
      call @printMemrefF32(%any) : (memref<*xf32>) -> ()
      linalg.fill ins(%with : f32) outs(%out : memref<2x2xf32>)
      return
    }";
    let (_server, browser) = visit().await;
    run(&browser, source, "fill", &["iota", "7"]).await;
    browser.sees(&testid("results"), "after the call").await;
    browser.sees_cells(&["7", "7", "7", "7", "0", "1", "2", "3"]).await;
    browser.click(&testid("tab-output")).await;
    browser.click_on("[data-testid=output] button", "Text").await;
    browser.sees("[data-testid=output] pre", "sizes = [2, 2]").await;
}
