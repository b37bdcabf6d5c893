//! What a program can call on each target, and what it is told when it cannot.

use mlirplay_api::event::Status;
use mlirplay_targets::Target;
use mlirplay_tests::{Server, request};

use crate::programs::Argument::{Int, Long};
use crate::programs::{calling, text};
use crate::{NATIVE, assert_ends, result};

#[tokio::test]
async fn a_missing_symbol_is_reported_on_its_line_with_the_nearest_name() {
    let server = Server::with_flags(&["--spares", "0"]).await;
    let source = "// Line 1.
    func.func private @printNewlin()
    func.func @main() { call @printNewlin() : () -> ()  return }";
    for target in Target::ALL {
        let outcome = server.outcome(&request(source, target, &[])).await;
        assert_ends(&outcome, Status::CompileError, &["@printNewlin:", "@printNewline?"]);
        assert_eq!(outcome.diagnostics[0].line, Some(2));
    }
}

#[tokio::test]
async fn the_workers_own_libraries_are_out_of_reach() {
    let server = Server::with_flags(&["--spares", "0"]).await;
    let outcome = server.outcome(&request(&calling(&[("zlibVersion", &[])]), Target::X86_64, &[])).await;
    assert_ends(&outcome, Status::CompileError, &["@zlibVersion"]);
}

#[tokio::test]
async fn dlsym_works_on_the_native_targets_and_is_unsupported_on_wasm32() {
    let server = Server::with_flags(&["--spares", "0"]).await;
    let source = r#"llvm.mlir.global internal constant @name("cbrt\00")
    llvm.func @dlsym(!llvm.ptr, !llvm.ptr) -> !llvm.ptr
    llvm.func @main(%x: f64) -> f64 {
      %everywhere = llvm.mlir.zero : !llvm.ptr
      %name = llvm.mlir.addressof @name : !llvm.ptr
      %function = llvm.call @dlsym(%everywhere, %name) : (!llvm.ptr, !llvm.ptr) -> !llvm.ptr
      %y = llvm.call %function(%x) : !llvm.ptr, (f64) -> f64
      llvm.return %y : f64
    }"#;
    for target in NATIVE {
        assert_eq!(result(&server.outcome(&request(source, target, &["8"])).await), "2");
    }
    let outcome = server.outcome(&request(source, Target::Wasm32, &["8"])).await;
    assert_ends(&outcome, Status::Unsupported, &["@dlsym", "x86-64, RISC-V and AArch64"]);
}

#[tokio::test]
async fn libcs_data_and_the_addresses_of_its_functions_can_be_used() {
    let server = Server::with_flags(&["--spares", "0"]).await;
    let source = r#"llvm.mlir.global external @stdout() : !llvm.ptr
    llvm.mlir.global internal constant @words("through a pointer\00")
    llvm.func @fputs(!llvm.ptr, !llvm.ptr) -> i32
    llvm.mlir.global internal @printer() : !llvm.ptr {
      %fputs = llvm.mlir.addressof @fputs : !llvm.ptr
      llvm.return %fputs : !llvm.ptr
    }
    llvm.func @main() {
      %printer = llvm.mlir.addressof @printer : !llvm.ptr
      %stdout = llvm.mlir.addressof @stdout : !llvm.ptr
      %words = llvm.mlir.addressof @words : !llvm.ptr
      %print = llvm.load volatile %printer : !llvm.ptr -> !llvm.ptr
      %stream = llvm.load %stdout : !llvm.ptr -> !llvm.ptr
      %status = llvm.call %print(%words, %stream) : !llvm.ptr, (!llvm.ptr, !llvm.ptr) -> i32
      llvm.return
    }"#;
    for target in Target::ALL {
        assert_eq!(
            server.outcome(&request(source, target, &[])).await.stdout,
            "through a pointer",
            "{target}"
        );
    }
}

#[tokio::test]
async fn wasm32_adapts_integer_widths_and_never_drops_bits() {
    let server = Server::with_flags(&["--spares", "0"]).await;
    let on_wasm = async |calls| server.outcome(&request(&calling(calls), Target::Wasm32, &[])).await;
    let (fits, too_wide) = ([Int(1), text("hello"), Long(5)], [Int(1), text("hello"), Long(1 << 32 | 5)]);
    let [fits, too_wide, too_few] = [&fits[..], &too_wide, &[Int(1)]].map(|arguments| [("write", arguments)]);
    assert_eq!(on_wasm(&fits).await.stdout, "hello");
    assert_ends(&on_wasm(&too_wide).await, Status::Crashed, &["4294967301", "32 bits"]);
    assert_ends(&on_wasm(&too_few).await, Status::Unsupported, &["@write", "(i32, i32, i32) -> (i32)"]);
}

#[tokio::test]
async fn a_weak_symbol_that_is_missing_is_null() {
    let server = Server::with_flags(&["--spares", "0"]).await;
    let source = "llvm.func extern_weak @optional()
    llvm.func @main() -> i64 {
      %pointer = llvm.mlir.addressof @optional : !llvm.ptr
      %address = llvm.ptrtoint %pointer : !llvm.ptr to i64
      llvm.return %address : i64
    }";
    for target in Target::ALL {
        assert_eq!(result(&server.outcome(&request(source, target, &[])).await), "0");
    }
}
