//! A crash costs one run, and its diagnostic says what happened.

use mlirplay_api::event::Status;
use mlirplay_api::snippet::Outcome;
use mlirplay_targets::Target;
use mlirplay_tests::{Server, eventually, request};
use nix::sys::signal::{Signal, kill};

use crate::processes::{heap_kib, until_workers};
use crate::programs::Argument::Int;
use crate::programs::{WILD_STORE, calling, slow_to_compile};
use crate::{NATIVE, assert_ends, result};

async fn assert_crashes(server: &Server, targets: &[Target], source: &str, args: &[&str], words: &[&str]) {
    for &target in targets {
        let unoptimised = request(source, target, args).with_options(|options| options.opt_level = 0);
        assert_ends(&server.outcome(&unoptimised).await, Status::Crashed, words);
    }
}

/// Calls a function that does not return, with 3 if it has a parameter.
fn leaving(function: &str, parameter: &str) -> String {
    let argument = if parameter.is_empty() { "" } else { "%status" };
    format!(
        "func.func private @{function}({parameter})
        func.func @main() {{
          %status = arith.constant 3 : i32
          call @{function}({argument}) : ({parameter}) -> ()
          return
        }}"
    )
}

fn assembling(instruction: &str) -> String {
    format!(
        r#"llvm.func @main() {{ llvm.inline_asm has_side_effects "{instruction}", "" : () -> () llvm.return }}"#
    )
}

#[tokio::test]
async fn a_wild_store_is_named_and_loses_no_output() {
    let server = Server::with_flags(&["--spares", "0"]).await;
    for target in Target::ALL {
        let outcome = server.outcome(&request(WILD_STORE, target, &[])).await;
        assert_ends(&outcome, Status::Crashed, &["invalid memory access"]);
        assert_eq!(outcome.stdout, "last words");
    }
    assert_crashes(&server, &NATIVE, &WILD_STORE.replace("-8192", "8"), &[], &["null pointer", "0x8"]).await;
}

#[tokio::test]
async fn a_stack_overflow_is_told_from_other_bad_accesses() {
    let server = Server::with_flags(&["--spares", "0"]).await;
    let recursion =
        "func.func @main() { call @main() : () -> ()  vector.print punctuation <newline>  return }";
    assert_crashes(&server, &Target::ALL, recursion, &[], &["stack overflow"]).await;
    let huge_frame = "func.func @main() {
      %first = arith.constant 0 : index
      %one = arith.constant 1 : i8
      %buffer = memref.alloca() : memref<1000000000xi8>
      memref.store %one, %buffer[%first] : memref<1000000000xi8>
      vector.print %one : i8
      return
    }";
    assert_crashes(&server, &Target::ALL, huge_frame, &[], &["stack overflow"]).await;
}

#[tokio::test]
async fn leaving_early_is_reported() {
    let server = Server::with_flags(&["--spares", "0"]).await;
    assert_crashes(&server, &Target::ALL, &leaving("abort", ""), &[], &["aborted"]).await;
    assert_crashes(&server, &Target::ALL, &leaving("exit", "i32"), &[], &["exit(3)"]).await;
    assert_crashes(&server, &Target::ALL, &leaving("_exit", "i32"), &[], &["3"]).await;
    let trap = r#"llvm.func @main() { "llvm.intr.trap"() : () -> ()  llvm.return }"#;
    assert_crashes(&server, &Target::ALL, trap, &[], &["trap"]).await;
}

#[tokio::test]
async fn a_signal_that_the_program_raises_is_not_the_servers_fault() {
    let server = Server::with_flags(&["--spares", "0"]).await;
    for signal in [Signal::SIGKILL, Signal::SIGTERM, Signal::SIGUSR1] {
        let source = calling(&[("raise", &[Int(signal as i32)])]);
        assert_crashes(&server, &NATIVE, &source, &[], &["the program ended", signal.as_str()]).await;
    }
}

#[tokio::test]
async fn division_by_zero_is_named_where_the_machine_stops() {
    let server = Server::with_flags(&["--spares", "0"]).await;
    let source =
        "func.func @main(%a: i32, %b: i32) -> i32 { %q = arith.divsi %a, %b : i32  return %q : i32 }";
    assert_crashes(&server, &[Target::X86_64, Target::Wasm32], source, &["1", "0"], &["division by zero"])
        .await;
}

#[tokio::test]
async fn a_custom_instruction_assembles_and_its_stop_is_explained() {
    let server = Server::with_flags(&["--spares", "0"]).await;
    let source = assembling(".insn r 0x2b, 0, 0, a0, a1, a2");
    assert_crashes(
        &server,
        &[Target::Riscv64],
        &source,
        &[],
        &["illegal instruction, 0x00c5852b", "custom-1"],
    )
    .await;
    assert_crashes(&server, &[Target::X86_64], &assembling(".byte 6"), &[], &["illegal instruction"]).await;
    assert_crashes(
        &server,
        &[Target::Aarch64],
        &assembling("udf 7"),
        &[],
        &["illegal instruction, 0x00000007"],
    )
    .await;
}

/// Which of the two it is depends on the installed QEMU. With 7.2, the sum would be wrong.
#[tokio::test]
async fn an_outer_product_of_bytes_is_right_or_refused() {
    let source = "func.func @corner(%x: i8, %y: i8) -> i32 {
      %c3 = arith.constant 3 : index
      %xs = vector.broadcast %x : i8 to vector<[16]xi8>
      %ys = vector.broadcast %y : i8 to vector<[16]xi8>
      %tile = arm_sme.smopa_4way %xs, %ys : vector<[16]xi8>, vector<[16]xi8> into vector<[4]x[4]xi32>
      %r = vector.extract %tile[%c3, %c3] : i32 from vector<[4]x[4]xi32>
      return %r : i32
    }";
    let outcome = Server::start().await.outcome(&request(source, Target::Aarch64, &["-3", "5"])).await;
    if outcome.status == Status::Ok {
        assert_eq!(result(&outcome), "-60");
    } else {
        assert_ends(&outcome, Status::Unsupported, &["QEMU computes", "8.2.3"]);
        assert_eq!(outcome.error().unwrap().line, Some(5));
    }
}

#[tokio::test]
async fn freed_or_wild_memory_is_never_shown_as_a_result() {
    let server = Server::with_flags(&["--spares", "0"]).await;
    let freed = "func.func @main() -> memref<4xi32> {
      %buffer = memref.alloc() : memref<4xi32>
      memref.dealloc %buffer : memref<4xi32>
      return %buffer : memref<4xi32>
    }";
    let wild = "func.func @main(%x: memref<4xi32>) -> memref<4xi32, strided<[100000000]>> {
      %y = memref.reinterpret_cast %x to offset: [0], sizes: [4], strides: [100000000]
        : memref<4xi32> to memref<4xi32, strided<[100000000]>>
      return %y : memref<4xi32, strided<[100000000]>>
    }";
    for target in Target::ALL {
        for (source, word) in [(freed, "freed"), (wild, "never allocated")] {
            let checked = request(source, target, &[]).with_options(|options| options.opt_level = 0);
            assert_ends(&server.outcome(&checked).await, Status::Crashed, &[]);
            let unchecked = checked.with_options(|options| options.checked = false);
            assert_ends(&server.outcome(&unchecked).await, Status::Crashed, &["result 0", word]);
        }
    }
}

#[tokio::test]
async fn an_argument_may_be_freed_once() {
    let server = Server::with_flags(&["--spares", "0"]).await;
    let once = "func.func @main(%x: memref<i32>) -> i32 {
      %value = memref.load %x[] : memref<i32>
      memref.dealloc %x : memref<i32>
      return %value : i32
    }";
    for target in Target::ALL {
        assert_eq!(
            result(
                &server
                    .outcome(&request(once, target, &["7"]).with_options(|options| options.repeat = 3))
                    .await
            ),
            "7"
        );
    }
    let twice = once.replace("return", "memref.dealloc %x : memref<i32>\nreturn");
    assert_crashes(&server, &Target::ALL, &twice, &["7"], &["double free"]).await;
}

#[tokio::test]
async fn a_compiler_that_aborts_names_its_pass() {
    let server =
        Server::with_flags(&["--spares", "0", "--compile-timeout", "1000s", "--max-memory", "16GiB"]).await;
    until_workers(&server, 0).await;
    let events = server.stream(&slow_to_compile()).await;
    let [compiler] = until_workers(&server, 1).await[..] else { unreachable!() };
    let inside_the_pass = heap_kib(server.workers_parent()) + (32 << 10);
    eventually("the pass to be under way", async || (heap_kib(compiler) > inside_the_pass).then_some(()))
        .await;
    // An input that makes MLIR abort would be fixed in some release, so the abort comes from outside.
    kill(compiler, Signal::SIGABRT).unwrap();
    let outcome = Outcome::of(0, &events.rest().await).unwrap();
    assert_ends(&outcome, Status::CompileError, &["crashed", "affine-loop-unroll", "aborted"]);
}
