//! A caller runs as a program does.

use mlirplay_api::event::{EventBody, Status};
use mlirplay_api::verification::Verified;
use mlirplay_targets::Target::*;
use mlirplay_tests::Server;

use crate::kernels::*;
use crate::*;

#[tokio::test]
async fn it_has_libc_and_the_runner_utilities() {
    let server = Server::start().await;
    let caller = r#"#include <assert.h>
        #include <ctype.h>
        #include <errno.h>
        #include <math.h>
        #include <string.h>
        #include <time.h>
        void printF32(float);
        static _Thread_local int counter;
        __attribute__((constructor)) static void before(void) { counter = 4; }
        static void after(void) { fputs(" end", stdout); }
        int main(int argc, char **argv) {
          struct timespec now;
          int number;
          assert(argc == 1 && argv[0] && !argv[1] && clock_gettime(CLOCK_MONOTONIC, &now) == 0);
          atexit(after);
          errno = 0;
          strtol("99999999999999999999", NULL, 10);
          sscanf("12", "%d", &number);
          printf("%d %g %c %d ", number, sqrt(counter), toupper('a'), errno == ERANGE && !isnan(1.0));
          printF32(0.5f);
        }"#;
    assert_prints(&server, c(SCALARS, caller), "12 2 A 1 0.5 end").await;
    assert_prints(&server, unchecked(c(SCALARS, caller)), "12 2 A 1 0.5 end").await;
}

#[tokio::test]
async fn its_status_and_its_crashes_are_reported() {
    let server = Server::start().await;
    assert_prints(&server, c(SCALARS, "int main(void) { puts(\"so far\"); exit(0); }"), "so far").await;
    for (body, word) in [
        ("return 3;", "status 3"),
        ("exit(2); // <-", "status 2"),
        ("assert(1 + 1 == 3); // <-", "aborted"),
        ("volatile int *wild = (int *)-64;\n*wild = 1; // <-", "read or wrote"),
    ] {
        let request = c(SCALARS, &format!("#include <assert.h>\nint main(void) {{\n{body}\n}}"));
        assert_fails(&server, &request, Status::Crashed, &[word]).await;
        assert_fails(&server, &unchecked(request), Status::Crashed, &[word]).await;
    }
}

#[tokio::test]
async fn a_run_says_what_it_has_established() {
    let server = Server::start().await;
    let mut request = on(&[X86_64], c(SCALARS, "int main(void) {}"));
    // These are the form's, which keeps them for when the caller is removed.
    (request.args, request.options.repeat) = (Some(vec!["no number".into()]), 5);
    assert_eq!(server.outcome(&request).await.verification.verified, Some(Verified::Checks));
    assert_eq!(server.outcome(&unchecked(request)).await.verification.verified, Some(Verified::None));
}

#[tokio::test]
async fn an_edit_of_either_text_is_compiled() {
    let server = Server::start().await;
    let caller = "float mix(int, float);\nint main(void) { printf(\"%g\", mix(3, 2)); }";
    assert_prints(&server, c(SCALARS, caller), "6").await;
    assert_prints(&server, c(&SCALARS.replace("mulf", "addf"), caller), "5").await;
    assert_prints(&server, c(SCALARS, &caller.replace("3,", "4,")), "8").await;
    let events = server.run(&on(&[X86_64], c(SCALARS, caller))).await;
    assert!(matches!(events.last().unwrap().body, EventBody::Done { timings, .. } if timings.cached));
}

#[tokio::test]
async fn cpp_has_its_standard_library() {
    let server = Server::start().await;
    let caller = r#"#include <iostream>
        #include <map>
        #include <sstream>
        #include <stdexcept>
        #include "mlir/ExecutionEngine/RunnerUtils.h"
        struct Last { ~Last() { std::cout << " end"; } } last;
        extern "C" float _mlir_ciface_walk(StridedMemRefType<float, 1> &);
        extern "C" float _mlir_ciface_visit(StridedMemRefType<float, 1> *row, float) {
          throw std::runtime_error(std::to_string(row->sizes[0]) + " elements");
        }
        int main() {
          std::ios::sync_with_stdio(false);
          static std::map<std::string, int> counts{{"one", 1}};
          float data[] = {1, 2, 3};
          StridedMemRefType<float, 1> x{data, data, 0, {3}, {1}};
          try { _mlir_ciface_walk(x); } catch (const std::exception &error) { std::cout << error.what() << ' ' << counts.at("one") + x[1]; }
        }"#;
    assert_prints(&server, cpp(CALLS_BACK, caller), "3 elements 3 end").await;
    let halves = "#include \"mlir/ExecutionEngine/Float16bits.h\"\nint main() { std::cout << f16(2049.f) << ' ' << bf16(259.f); }";
    assert_prints(&server, cpp(SCALARS, halves), "2048 260").await;
    assert_fails(&server, &cpp(SCALARS, "int main() {\nthrow 1; // <-\n}"), Status::Crashed, &["exception"])
        .await;
}

#[tokio::test]
async fn elsewhere_cpp_runs_without_its_library() {
    let (server, others) = (Server::start().await, [Riscv64, Wasm32, Aarch64]);
    let plain = "extern \"C\" float mix(int, float);\nstruct Last { ~Last() { puts(\"!\"); } } last;
        template <class T> T twice(T x) { return mix(2, x); }\nint main() { printf(\"%g\", twice(1.5f)); }";
    assert_prints(&server, on(&others, cpp(SCALARS, plain)), "3!").await;
    for caller in ["#include <vector> // <-\nint main() {}", "int main() {\nreturn *new int(0); // <-\n}"] {
        assert_fails(
            &server,
            &on(&others, cpp(SCALARS, caller)),
            Status::Unsupported,
            &["standard library of C++", "x86-64"],
        )
        .await;
    }
}

#[tokio::test]
async fn either_side_may_have_main_globals_and_the_names_of_libc() {
    let server = Server::start().await;
    let source = "memref.global @counts : memref<2xi32> = dense<[4, 5]>
        func.func private @host(i32)
        func.func private @exp(%x: f64) -> f64 attributes {llvm.emit_c_interface} { return %x : f64 }
        func.func @main() {
          %counts = memref.get_global @counts : memref<2xi32>
          %first = affine.load %counts[0] : memref<2xi32>
          call @host(%first) : (i32) -> ()
          return
        }";
    let host = "extern int32_t counts[2];\nvoid host(int n) { printf(\"%d\", n + counts[1]); }";
    assert_prints(&server, c(source, host), "9").await;
    let main = "#include <math.h>\ndouble _mlir_ciface_exp(double), zero;\nint main(void) { host(_mlir_ciface_exp(2) + exp(zero)); }";
    assert_prints(&server, c(source, &format!("{host}\n{main}")), "8").await;
    assert_fails(&server, &c(SCALARS, "int helper;"), Status::CompileError, &["no `main`"]).await;
}

#[tokio::test]
async fn a_function_that_is_called_often_frees_its_temporaries() {
    let server = Server::with_flags(&["--max-memory", "200MiB"]).await;
    let source = "func.func @first() { return }
        func.func @peak(%x: f32) -> f32 {
          %c5 = arith.constant 5 : index
          %all = tensor.splat %x : tensor<1000000xf32>
          %i = arith.fptosi %x : f32 to i32
          %at = arith.index_cast %i : i32 to index
          %one = tensor.extract %all[%at] : tensor<1000000xf32>
          return %one : f32
        }";
    let caller = "float peak(float);\nint main(void) { float sum = 0; for (int i = 0; i < 100; i++) sum += peak(i); printf(\"%g\", sum); }";
    assert_prints(&server, on(&[X86_64], c(source, caller).with_options(|it| it.opt_level = 0)), "4950")
        .await;
}

#[tokio::test]
async fn clangs_errors_are_on_their_lines_with_its_fixes() {
    let server = Server::start().await;
    let request = c(SCALARS, "int main(void) {\nputs(\"é\") // <-\n}");
    let errors = assert_fails(&server, &request, Status::CompileError, &["expected ';'"]).await;
    assert_prints(&server, fixed(&request, &errors[0]), "é").await;
    let template =
        cpp(SCALARS, "#include <algorithm>\nint main() { Row rows[2];\nstd::sort(rows, rows + 2); // <-\n}");
    assert_fails(&server, &template, Status::CompileError, &["Row"]).await;
    assert_fails(&server, &c(SCALARS, "#include <iostream> // <-"), Status::CompileError, &["Choose C++"])
        .await;
    assert_fails(&server, &c(SCALARS, "#include \"mine.h\" // <-"), Status::CompileError, &["Paste"]).await;
}

#[tokio::test]
async fn the_execution_engine_is_refused_with_the_packed_call() {
    let server = Server::start().await;
    let packed = "invokePacked(\"_mlir_ciface_twice\", {&&result, &&arg_x})";
    for caller in [
        "#include \"mlir/ExecutionEngine/ExecutionEngine.h\" // <-\nint main() {}",
        "// From the forum.\nmlir::OwningMemRef<float, 1> result({3}); // <-\nauto outcome = engine->invoke(\"twice\", &*result);",
    ] {
        assert_fails(
            &server,
            &cpp(TWICE, caller),
            Status::Unsupported,
            &["mlir::ExecutionEngine", "cannot run here", packed, "slots = {&to_result, &to_arg_x};"],
        )
        .await;
    }
}

#[tokio::test]
async fn a_pipeline_of_ones_own_decides_the_convention() {
    let server = Server::start().await;
    let source = "func.func @at(%x: memref<3xf32>, %i: index) -> f32 { %y = memref.load %x[%i] : memref<3xf32>  return %y : f32 }";
    let with = |pipeline: &str, caller: &str| {
        c(source, caller).with_options(|it| (it.pipeline, it.finish) = (Some(pipeline.to_owned()), true))
    };
    let native = [X86_64, Riscv64, Aarch64];
    let wrapped = format!(
        "float _mlir_ciface_at(Row *, intptr_t);\nint main(void) {{ {X} printf(\"%g\", _mlir_ciface_at(&x, 2)); }}"
    );
    assert_prints(&server, on(&native, with("--llvm-request-c-wrappers --convert-to-llvm", &wrapped)), "3")
        .await;
    let bare = format!("float at(float *, intptr_t);\nint main(void) {{ {X} printf(\"%g\", at(data, 2)); }}");
    assert_prints(
        &server,
        on(&native, with("--convert-func-to-llvm=use-bare-ptr-memref-call-conv", &bare)),
        "3",
    )
    .await;
    assert_prints(&server, c(source, &bare).with_options(|it| it.bare_pointers = true), "3").await;
}
