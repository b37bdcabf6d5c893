//! Each limit ends the one run that passes it, and the refusal names its flag.

use mlirplay_api::event::Status;
use mlirplay_targets::Target;
use mlirplay_tests::{Server, programs, request};

use crate::programs::Argument::Int;
use crate::programs::{ALLOCATE, FLOOD, calling, slow_to_compile};
use crate::{NATIVE, assert_ends, result, timings};

async fn assert_healthy(server: &Server, target: Target) {
    assert_eq!(result(&server.outcome(&request(programs::ADD, target, &["1", "2"])).await), "3");
}

#[tokio::test]
async fn an_endless_loop_times_out_and_keeps_its_last_unfinished_line() {
    let server = Server::with_flags(&["--run-timeout", "2s"]).await;
    let source = programs::ENDLESS.replace(r"started\n", "started");
    for target in Target::ALL {
        let outcome = server.outcome(&request(&source, target, &[])).await;
        assert_ends(&outcome, Status::Timeout, &["2s", "--run-timeout"]);
        assert_eq!(outcome.stdout, "started");
        assert_healthy(&server, target).await;
    }
}

#[tokio::test]
async fn a_program_that_ignores_the_request_to_stop_is_killed() {
    let server = Server::with_flags(&["--run-timeout", "500ms", "--spares", "0"]).await;
    let stop = nix::libc::SIGTERM;
    let source = calling(&[("sigignore", &[Int(stop)]), ("close", &[Int(3)]), ("sleep", &[Int(3600)])]);
    assert_ends(&server.outcome(&request(&source, Target::X86_64, &[])).await, Status::Timeout, &[]);
    crate::processes::until_workers(&server, 0).await;
}

#[tokio::test]
async fn a_slow_compilation_times_out_and_says_where() {
    let server = Server::with_flags(&["--compile-timeout", "3s", "--max-memory", "16GiB"]).await;
    let outcome = server.outcome(&slow_to_compile()).await;
    assert_ends(&outcome, Status::Timeout, &["--compile-timeout", "affine-loop-unroll"]);
}

#[tokio::test]
async fn memory_is_granted_up_to_the_limit_and_no_further() {
    let server = Server::with_flags(&["--max-memory", "256MiB"]).await;
    for target in Target::ALL {
        let allocate =
            async |mib: u64| server.outcome(&request(ALLOCATE, target, &[&(mib << 20).to_string()])).await;
        assert_ends(&allocate(200).await, Status::Ok, &[]);
        assert_ends(&allocate(400).await, Status::OutOfMemory, &["400 MiB", "256 MiB", "--max-memory"]);
    }
}

#[tokio::test]
async fn arguments_count_as_memory() {
    let server = Server::with_flags(&["--max-memory", "64MiB", "--spares", "0"]).await;
    let source = "func.func @f(%x: memref<260000000xi8>) { return }";
    for target in Target::ALL {
        let outcome = server.outcome(&request(source, target, &["0"])).await;
        assert_ends(&outcome, Status::OutOfMemory, &["--max-memory"]);
    }
}

#[tokio::test]
async fn globals_count_as_memory() {
    let server = Server::with_flags(&["--max-memory", "128MiB", "--spares", "0"]).await;
    let source = r#"memref.global "private" @table : memref<200000000xi8> = uninitialized
    func.func @main() -> index {
      %table = memref.get_global @table : memref<200000000xi8>
      %address = memref.extract_aligned_pointer_as_index %table : memref<200000000xi8> -> index
      return %address : index
    }"#;
    for target in Target::ALL {
        assert_ends(
            &server.outcome(&request(source, target, &[])).await,
            Status::OutOfMemory,
            &["--max-memory"],
        );
    }
}

#[tokio::test]
async fn running_out_of_memory_while_loading_is_no_fault_of_the_target() {
    let server = Server::with_flags(&["--max-memory", "64MiB", "--spares", "0"]).await;
    // A common symbol lies in no section, so only the loader finds out how large it is.
    let common = |symbol: &str| {
        format!(
            r#"llvm.func @main() {{ llvm.inline_asm has_side_effects ".comm {symbol}", "" : () -> () llvm.return }}"#
        )
    };
    for target in NATIVE {
        // The second run loads from the cache.
        for _ in 0..2 {
            let outcome = server.outcome(&request(&common("large, 1073741824, 8"), target, &[])).await;
            assert_ends(&outcome, Status::OutOfMemory, &["--max-memory"]);
            assert!(!outcome.error().unwrap().message.contains("the compiler"));
        }
    }
    let overaligned = server.outcome(&request(&common("small, 1, 65536"), Target::X86_64, &[])).await;
    assert_ends(&overaligned, Status::Unsupported, &["cannot load"]);
}

#[tokio::test]
async fn a_compiler_that_runs_out_of_memory_says_so() {
    let server = Server::with_flags(&["--max-memory", "64MiB", "--compile-timeout", "100s"]).await;
    let source = "llvm.mlir.global @table(dense<7> : tensor<100000000xi64>) : !llvm.array<100000000 x i64>
    llvm.func @main() -> i64 {
      %table = llvm.mlir.addressof @table : !llvm.ptr
      %first = llvm.load volatile %table : !llvm.ptr -> i64
      llvm.return %first : i64
    }";
    let outcome = server.outcome(&request(source, Target::X86_64, &[])).await;
    assert_ends(&outcome, Status::OutOfMemory, &["the compiler", "--max-memory"]);
}

#[tokio::test]
async fn code_is_bounded_by_the_limit_on_files() {
    let server = Server::with_flags(&["--max-files", "512KiB"]).await;
    let source = "llvm.mlir.global @table(dense<7> : tensor<200000xi64>) : !llvm.array<200000 x i64>
    llvm.func @main() -> i64 {
      %table = llvm.mlir.addressof @table : !llvm.ptr
      %first = llvm.load volatile %table : !llvm.ptr -> i64
      llvm.return %first : i64
    }";
    for target in Target::ALL {
        assert_ends(
            &server.outcome(&request(source, target, &[])).await,
            Status::OutOfMemory,
            &["--max-files"],
        );
        assert_healthy(&server, target).await;
    }
}

#[tokio::test]
async fn output_is_delivered_up_to_the_limit_and_no_further() {
    let server = Server::with_flags(&["--max-output", "100KiB"]).await;
    for target in Target::ALL {
        let outcome = server.outcome(&request(FLOOD, target, &[])).await;
        assert_ends(&outcome, Status::OutputLimit, &["100 KiB", "--max-output"]);
        assert_eq!(outcome.stdout.len(), 100 << 10);
    }
}

#[tokio::test]
async fn repeated_calls_get_fresh_arguments_and_print_once() {
    let server = Server::with_flags(&["--run-timeout", "100s", "--max-memory", "128MiB"]).await;
    // The results of 100 calls would not fit in memory unless each is freed.
    let source = r#"func.func @main(%counter: memref<i32>) -> memref<1xi8, strided<[1]>> {
      %zero = arith.constant 0 : i32
      %one = arith.constant 1 : i32
      %seen = memref.load %counter[] : memref<i32>
      %is_fresh = arith.cmpi eq, %seen, %zero : i32
      cf.assert %is_fresh, "an earlier call's store is visible"
      memref.store %one, %counter[] : memref<i32>
      vector.print %seen : i32
      %buffer = memref.alloc() : memref<4000000xi8>
      %c0 = arith.constant 0 : index
      %byte = arith.constant 1 : i8
      memref.store %byte, %buffer[%c0] : memref<4000000xi8>
      %first = memref.subview %buffer[0] [1] [1] : memref<4000000xi8> to memref<1xi8, strided<[1]>>
      return %first : memref<1xi8, strided<[1]>>
    }"#;
    for target in Target::ALL {
        let repeated = request(source, target, &["0"]).with_options(|options| options.repeat = 100);
        assert_eq!(timings(&server.run(&repeated).await).calls, 100);
        let outcome = server.outcome(&repeated).await;
        assert_eq!((outcome.stdout.as_str(), &*outcome.arguments[0].elements.at(0)), ("0\n", "1"));
    }
}

#[tokio::test]
async fn repeating_stops_early_instead_of_timing_out() {
    let server = Server::with_flags(&["--run-timeout", "4s"]).await;
    let source = calling(&[("usleep", &[Int(100_000)])]);
    for target in [Target::X86_64, Target::Wasm32] {
        let timings = timings(
            &server.run(&request(&source, target, &[]).with_options(|options| options.repeat = 1000)).await,
        );
        assert!(timings.calls <= 20 && timings.run_ns >= 100_000_000, "{timings:?}");
    }
}
