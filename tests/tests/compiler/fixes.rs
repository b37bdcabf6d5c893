//! Misspelt names, and pipelines that are out of date or stop short.

use mlirplay_targets::Target;
use mlirplay_tests::{Server, request};

use crate::{fixed, refusal, results};

const TWICE: &str = "
func.func private @double(%values: tensor<2xf32>) -> tensor<2xf32> {
  %empty = tensor.empty() : tensor<2xf32>
  %sum = linalg.add ins(%values, %values : tensor<2xf32>, tensor<2xf32>) outs(%empty : tensor<2xf32>) -> tensor<2xf32>
  return %sum : tensor<2xf32>
}
func.func @main(%x: tensor<2xf32>) -> tensor<2xf32> {
  %doubled = func.call @double(%x) : (tensor<2xf32>) -> tensor<2xf32>
  return %doubled : tensor<2xf32>
}";

#[tokio::test]
async fn a_misspelt_name_gets_the_nearest_one() {
    let server = Server::start().await;
    for (right, wrong, meant) in [
        ("linalg.add", "linalg.ad", "linalg.add"),
        ("tensor.empty", "tenser.empty", "tensor.empty"),
        ("tensor.empty", "linalg.empty", "tensor.empty"),
        ("call @double", "call @duoble", "@double"),
        ("return %doubled", "return %dubled", "%doubled"),
    ] {
        let request = request(&TWICE.replace(right, wrong), Target::X86_64, &["[1, 2]"]);
        let error = refusal(&server, &request).await;
        assert_eq!(error.help, Some(format!("Did you mean `{meant}`?")), "{wrong}");
        assert_eq!(fixed(&request, &error).source, TWICE);
    }
}

#[tokio::test]
async fn the_name_of_another_operation_gets_no_fix() {
    let server = Server::start().await;
    for (op, ty) in [
        ("arith.floordivui %x, %x", "i32"),
        ("index.floordivu %x, %x", "index"),
        ("arith.nandi %x, %x", "i32"),
        ("math.sign %x", "f32"),
        ("math.cot %x", "f32"),
        ("math.acot %x", "f32"),
    ] {
        let source = format!("func.func @f(%x: {ty}) -> {ty} {{\n%r = {op} : {ty}\nreturn %r : {ty} }}");
        let error = refusal(&server, &request(&source, Target::X86_64, &["1"])).await;
        assert!(error.help.is_some() && error.fix.is_none(), "{op}: {error:?}");
    }
}

#[tokio::test]
async fn a_faulty_pipeline_is_one_click_from_working() {
    let server = Server::start().await;
    for (pipeline, mention) in [
        (
            "mlir-opt --llvm-request-c-wrappers \\\n\t--linalg-bufferize --tensor-bufferize --arith-bufferize \\\n\
             \t--convert-linalg-to-affine-loops -func-bufferize -finalizing-bufferize \\\n\t--convert-to-llvm\n\
             mlir-translate --mlir-to-llvmir",
            "one-shot-bufferize",
        ),
        ("--std-bufferize --scf-bufferize --convert-linalg-to-llvm", "one-shot-bufferize"),
        ("--one-shot-bufferize='bufferize-function-boundaries allow-return-allocs'", "Drop it"),
        (
            "--one-shot-bufferize=bufferize-function-boundaries --buffer-deallocation",
            "buffer-deallocation-pipeline",
        ),
        (
            "builtin.module(one-shot-bufferize{bufferize-function-boundaries},convert-linalg-to-llvm)",
            "convert-linalg-to-loops",
        ),
        ("--convert-scf-to-std", "convert-scf-to-cf"),
        ("--convert-memref-to-llvm", "finalize-memref-to-llvm"),
        ("--convert-cf-to-llvm=use-opaque-pointers=1", "Drop it"),
        (
            "--func-bufferize --convert-linalg-to-loops --convert-std-to-llvm=emit-c-wrappers=1",
            "one-shot-bufferize",
        ),
        ("--canonicalise", "`canonicalize`"),
        ("--cse", "one-shot-bufferize"),
        (
            "builtin.module(func.func(cse),one-shot-bufferize{bufferize-function-boundaries})",
            "convert-linalg-to-loops",
        ),
    ] {
        for target in [Target::X86_64, Target::Wasm32] {
            let request = request(TWICE, target, &["[1, 2]"])
                .with_options(|options| options.pipeline = Some(pipeline.to_owned()));
            let error = refusal(&server, &request).await;
            assert!(error.help.as_ref().is_some_and(|help| help.contains(mention)), "{pipeline}: {error:?}");
            assert_eq!(results(&server, &fixed(&request, &error)).await, "2 4", "{pipeline}");
        }
    }
}

#[tokio::test]
async fn the_options_of_a_removed_pass_are_kept_or_named() {
    let server = Server::start().await;
    let source = "func.func @same(%m: memref<2xf32>) -> memref<2xf32> { return %m : memref<2xf32> }";
    for (pipeline, kept, named) in [
        ("--convert-memref-to-llvm=use-aligned-alloc", "--finalize-memref-to-llvm=use-aligned-alloc", None),
        (
            "--convert-std-to-llvm=use-bare-ptr-memref-call-conv",
            "--convert-func-to-llvm=use-bare-ptr-memref-call-conv",
            None,
        ),
        ("--sparse-compiler=vl=4", "--sparsifier='vl=4'", None),
        ("--arith-bufferize=alignment=64", "--one-shot-bufferize", Some("`alignment=64`")),
    ] {
        let request = request(source, Target::X86_64, &["[1, 2]"])
            .with_options(|options| options.pipeline = Some(pipeline.to_owned()));
        let error = refusal(&server, &request).await;
        let (help, fixed) = (error.help.as_ref().unwrap(), fixed(&request, &error));
        assert!(
            fixed.options.pipeline.as_ref().unwrap().contains(kept),
            "{pipeline}: {:?}",
            fixed.options.pipeline
        );
        assert!(named.map_or(!help.contains("drops"), |option| help.contains(option)), "{pipeline}: {help}");
        assert_eq!(results(&server, &fixed).await, "1 2", "{pipeline}");
    }
}
