//! Stages, LLVM IR and assembly, held against the stock tools and the source.

use std::fs;
use std::process::Command;

use mlirplay_api::event::{Listing, Pipeline, Status};
use mlirplay_api::request::RunRequest;
use mlirplay_api::view::View;
use mlirplay_targets::Target;
use mlirplay_tests::{Server, request};

use crate::shown::show;

const ROOTS: &str = "func.func @roots(%x: tensor<?xf64>, %v: vector<2xf64>) -> (tensor<?xf64>, f64) {
  %roots = math.sqrt %x : tensor<?xf64> loc(\"model.py\":40:1)
  %product = vector.reduction <mul>, %v : vector<2xf64> into f64
  return %roots, %product : tensor<?xf64>, f64
}";

fn with_views(source: &str, target: Target) -> RunRequest {
    RunRequest { views: vec![View::Stages, View::LlvmIr, View::Assembly], ..request(source, target, &[]) }
}

/// The source lines of the lines that hold `word`.
fn origins(text: &str, source_lines: &[u32], word: &str) -> Vec<u32> {
    assert_eq!(text.lines().count(), source_lines.len());
    let found = text
        .lines()
        .zip(source_lines)
        .filter(|(line, _)| line.starts_with([' ', '\t']) && line.contains(word));
    let mut origins: Vec<u32> = found.map(|(_, &origin)| origin).collect();
    origins.dedup();
    origins
}

#[tokio::test]
async fn a_source_line_can_be_followed_down_to_assembly() {
    let server = Server::start().await;
    for target in Target::ALL {
        let shown = show(&server, with_views(ROOTS, target)).await;
        for stage in &shown.stages {
            assert_eq!(origins(&stage.ir, &stage.source_lines, "sqrt"), [2], "{target}: {}", stage.pass);
        }
        let (llvm_ir, assembly) = (shown.llvm_ir.unwrap(), shown.assembly.unwrap());
        for Listing { text, source_lines } in [&llvm_ir.unoptimized, &llvm_ir.optimized, &assembly] {
            assert_eq!(origins(text, source_lines, "sqrt"), [2], "{target}: {text}");
            assert!(text.contains("_mlir_ciface_roots") && !text.contains("mlirplay"), "{text}");
            assert!(!text.contains("!dbg") && !text.contains(".loc\t"), "{text}");
        }
    }
}

#[tokio::test]
async fn the_reported_text_runs_in_stock_tools() {
    let server = Server::start().await;
    fs::write(server.folder().join("input.mlir"), ROOTS).unwrap();
    for target in Target::ALL {
        let shown = show(&server, with_views(ROOTS, target)).await;
        let Pipeline { text, .. } = shown.pipeline.unwrap();
        assert!(
            shown
                .stages
                .iter()
                .all(|stage| !stage.reason.is_empty() && (stage.internal || text.contains(&stage.pass)))
        );
        let ran = Command::new("mlir-opt-22")
            .args(["input.mlir", "--pass-pipeline", &text])
            .current_dir(server.folder())
            .output()
            .unwrap();
        assert!(String::from_utf8_lossy(&ran.stdout).contains("llvm.intr.sqrt"), "{text}: {ran:?}");

        // It runs as the user's own pipeline, too.
        let own = request(ROOTS, target, &["[4, 9]", "[2, 3]"])
            .with_options(|options| options.pipeline = Some(text));
        assert_eq!(crate::results(&server, &own).await, "2 3 6");
    }
}

#[tokio::test]
async fn a_pass_that_changes_nothing_says_so() {
    let server = Server::start().await;
    let pipeline = Some("--lower-affine --convert-elementwise-to-linalg".to_owned());
    let shown =
        show(&server, with_views(ROOTS, Target::X86_64).with_options(|options| options.pipeline = pipeline))
            .await;
    let passes: Vec<_> = shown
        .stages
        .iter()
        .filter(|stage| !stage.internal)
        .map(|stage| (stage.pass.as_str(), stage.changed))
        .collect();
    assert_eq!(passes, [("lower-affine", false), ("convert-elementwise-to-linalg", true)]);
    assert_eq!(shown.status, Some(Status::CompileError));
}

#[tokio::test]
async fn a_module_that_cannot_be_called_still_has_views() {
    let server = Server::start().await;
    for (source, status) in [
        ("func.func @same(%p: i2048) -> i2048 { return %p : i2048 }", Status::Unsupported),
        ("memref.global @same : memref<2xi32> = dense<1>", Status::CompileError),
        (
            "func.func private @gone()\nfunc.func @same() { call @gone() : () -> ()\nreturn }",
            Status::CompileError,
        ),
    ] {
        let shown = show(&server, with_views(source, Target::X86_64)).await;
        assert_eq!(shown.status, Some(status), "{source}");
        assert!(!shown.stages.is_empty() && shown.assembly.unwrap().text.contains("same:"), "{source}");
    }
}

#[tokio::test]
async fn no_view_is_computed_unasked() {
    let shown = show(&Server::start().await, request(ROOTS, Target::X86_64, &[])).await;
    assert_eq!(shown.status, Some(Status::Ok));
    assert!(
        shown.pipeline.is_none()
            && shown.stages.is_empty()
            && shown.llvm_ir.is_none()
            && shown.assembly.is_none()
    );
}
