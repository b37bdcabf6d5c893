//! A user's own pipeline loses none of its options, on any target.

use mlirplay_api::request::RunRequest;
use mlirplay_api::view::View;
use mlirplay_targets::Target;
use mlirplay_tests::{Server, request};

use crate::shown::show;

const VECTORS: &str = r#"
#maps = [affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (k, j)>, affine_map<(i, j, k) -> (i, j)>]
func.func @all(%m: memref<8xf32>, %a: vector<2x2xf32>, %n: index) -> (f32, vector<2x2xf32>, vector<2x2xf32>, vector<4xi1>) {
  %c0 = arith.constant 0 : index
  %v = vector.load %m[%c0] : memref<8xf32>, vector<4xf32>
  %sum = vector.reduction <mul>, %v : vector<4xf32> into f32
  %square = vector.contract {indexing_maps = #maps, iterator_types = ["parallel", "parallel", "reduction"]}
    %a, %a, %a : vector<2x2xf32>, vector<2x2xf32> into vector<2x2xf32>
  %flipped = vector.transpose %a, [1, 0] : vector<2x2xf32> to vector<2x2xf32>
  %mask = vector.create_mask %n : vector<4xi1>
  return %sum, %square, %flipped, %mask : f32, vector<2x2xf32>, vector<2x2xf32>, vector<4xi1>
}"#;

#[tokio::test]
async fn each_option_of_the_vector_conversion_takes_effect() {
    let server = Server::start().await;
    for target in Target::ALL {
        let lowered = async |option: &str| {
            let pipeline = Some(format!(
                "convert-vector-to-llvm{{{option}}},convert-to-llvm,reconcile-unrealized-casts"
            ));
            let views = vec![View::Stages, View::LlvmIr];
            let shown = show(
                &server,
                RunRequest { views, ..request(VECTORS, target, &[]) }
                    .with_options(|options| options.pipeline = pipeline),
            )
            .await;
            assert!(shown.pipeline.unwrap().text.contains(option), "{target}: {option}");
            shown.llvm_ir.unwrap_or_else(|| panic!("{target}: {option} fails")).unoptimized.text
        };
        let plain = lowered("").await;
        for (option, sign) in [
            ("reassociate-fp-reductions", "call reassoc"),
            ("force-32bit-vector-indices=False", "<4 x i64>"),
            ("use-vector-alignment=1", "align 16"),
            ("vector-contract-lowering=outerproduct", "llvm.fmuladd"),
            ("vector-contract-lowering=llvmintr", "llvm.matrix.multiply"),
            ("vector-transpose-lowering=llvmintr", "llvm.matrix.transpose"),
            ("vector-transpose-lowering=shuffle1d", "<i32 0, i32 2, i32 1, i32 3>"),
        ] {
            assert!(lowered(option).await.contains(sign) && !plain.contains(sign), "{target}: {option}");
        }
    }
}

const SPARSE: &str = "#sparse = #sparse_tensor.encoding<{map = (i) -> (i : compressed)}>
func.func @count(%dense: tensor<4xf32>) -> index {
  %sparse = sparse_tensor.convert %dense : tensor<4xf32> to tensor<4xf32, #sparse>
  %count = sparse_tensor.number_of_entries %sparse : tensor<4xf32, #sparse>
  bufferization.dealloc_tensor %sparse : tensor<4xf32, #sparse>
  return %count : index
}";

#[tokio::test]
async fn the_options_of_the_sparsifier_reach_its_main_pass() {
    let server = Server::start().await;
    let count = async |options: &str, op: &str| {
        let pipeline = Some(format!("sparsifier{{{options}}}"));
        let own = RunRequest { views: vec![View::Stages], ..request(SPARSE, Target::X86_64, &[]) }
            .with_options(|options| options.pipeline = pipeline);
        let stages = show(&server, own).await.stages;
        stages.iter().find(|stage| stage.pass.starts_with("sparsification")).unwrap().ir.matches(op).count()
    };
    assert!(
        count("", "memref.dealloc").await > count("create-sparse-deallocs=false", "memref.dealloc").await
    );
    assert!(count("enable-buffer-initialization", "linalg.fill").await > count("", "linalg.fill").await);
}
