//! A result that is saved as CSV and dropped on an argument.

use mlirplay_tests::browser::testid;

use crate::{run, visit};

const COPY: &str = "func.func @copy(%x: tensor<2x3x4x5xf32>) -> tensor<2x3x4x5xf32> {
  return %x : tensor<2x3x4x5xf32>
}";

const SHAPE: &str = "func.func @shape(%x: tensor<*xf32>) -> tensor<?xindex> {
  %rank = tensor.rank %x : tensor<*xf32>
  %sizes = tensor.generate %rank {
  ^bb0(%axis: index):
    %size = tensor.dim %x, %axis : tensor<*xf32>
    tensor.yield %size : index
  } : tensor<?xindex>
  return %sizes : tensor<?xindex>
}";

#[tokio::test]
async fn a_result_of_rank_4_reads_back_into_an_unranked_tensor_with_its_shape() {
    let (_server, browser) = visit().await;
    run(&browser, COPY, "copy", &["iota"]).await;
    browser.sees(&testid("results"), "tensor<2x3x4x5xf32>").await;
    browser.click_on("[data-testid=results] button", "Save").await;
    browser.click_on(".menu-item", "CSV").await;
    let file = browser.downloaded("result-0.csv").await;

    run(&browser, SHAPE, "shape", &["[7]"]).await;
    browser.sees_cells(&["1"]).await;
    browser.drop_file(&testid("arg-0"), "result-0.csv", file).await;
    browser.sees(&testid("arg-0"), "119").await;
    browser.click(&testid("run")).await;
    browser.sees_cells(&["2", "3", "4", "5"]).await;
}
