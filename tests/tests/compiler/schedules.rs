//! The automatic schedule: what gets it, what it shows, and how the source takes it over.
//!
//! Random shapes and layouts are in `tests/tests/properties`.

use mlirplay_api::diagnostic::Severity;
use mlirplay_api::event::{Event, EventBody, SCHEDULING_STEP, Status, Timings};
use mlirplay_api::request::RunRequest;
use mlirplay_api::snippet::Outcome;
use mlirplay_api::view::View;
use mlirplay_targets::Target;
use mlirplay_tests::programs::{BEYOND_THE_INTERPRETER, PRODUCT, structured};
use mlirplay_tests::shell::Shell;
use mlirplay_tests::{Server, request};

use crate::shown::show_stages;
use crate::{on, patient_server, with_pipeline};

const EXPORT: &str = "module @jit_f {
  func.func public @main(%a: tensor<40x36xf32>, %b: tensor<36x70xf32>) -> tensor<40x70xf32> {
    %r = stablehlo.dot_general %a, %b, contracting_dims = [1] x [0] : (tensor<40x36xf32>, tensor<36x70xf32>) -> tensor<40x70xf32>
    return %r : tensor<40x70xf32>
  }
}
";
const TOSA: &str = "func.func @f(%a: tensor<1x40x36xf32>, %b: tensor<1x36x70xf32>) -> tensor<1x40x70xf32> {
  %zero = \"tosa.const\"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %r = tosa.matmul %a, %b, %zero, %zero
    : (tensor<1x40x36xf32>, tensor<1x36x70xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x40x70xf32>
  return %r : tensor<1x40x70xf32>
}
";
const QUANTIZED: &str = "func.func @f(%a: memref<40x36xi8>, %b: memref<36x70xi8>, %zero: i32, %c: memref<40x70xi32>) {
  %three = arith.constant 3 : i32
  linalg.quantized_matmul ins(%a, %b, %zero, %three : memref<40x36xi8>, memref<36x70xi8>, i32, i32) outs(%c : memref<40x70xi32>)
  return
}
";
/// As PyTorch exports a linear layer on a batch.
const LINEAR: &str = "func.func @f(%x: tensor<2x20x36xf32>, %w: tensor<70x36xf32>, %y: tensor<2x20x70xf32>) -> tensor<2x20x70xf32> {
  %one = tensor.empty() : tensor<36x70xf32>
  %t = linalg.transpose ins(%w : tensor<70x36xf32>) outs(%one : tensor<36x70xf32>) permutation = [1, 0]
  %two = tensor.empty() : tensor<2x36x70xf32>
  %b = linalg.broadcast ins(%t : tensor<36x70xf32>) outs(%two : tensor<2x36x70xf32>) dimensions = [0]
  %r = linalg.batch_matmul ins(%x, %b : tensor<2x20x36xf32>, tensor<2x36x70xf32>) outs(%y : tensor<2x20x70xf32>) -> tensor<2x20x70xf32>
  return %r : tensor<2x20x70xf32>
}
";

/// As LLVM's integration tests make their operands.
const FILLED: &str = "func.func private @ones(%size: index) -> memref<?x?xf32> {
  %one = arith.constant 1.0 : f32
  %m = memref.alloc(%size, %size) : memref<?x?xf32>
  linalg.fill ins(%one : f32) outs(%m : memref<?x?xf32>)
  return %m : memref<?x?xf32>
}
func.func @main() -> memref<?x?xf32> {
  %size = arith.constant 5 : index
  %a = call @ones(%size) : (index) -> memref<?x?xf32>
  %c = call @ones(%size) : (index) -> memref<?x?xf32>
  linalg.matmul ins(%a, %a : memref<?x?xf32>, memref<?x?xf32>) outs(%c : memref<?x?xf32>)
  return %c : memref<?x?xf32>
}
";

fn product() -> RunRequest {
    request(&structured("linalg.matmul", PRODUCT), Target::HOST, &[])
}

fn on_memrefs(op: &str, shapes: [&str; 3]) -> String {
    structured(op, shapes.map(|shape| format!("memref<{shape}f32>")).each_ref().map(String::as_str))
}

/// The run must be verified by the interpreter, without a warning.
async fn verified(server: &Server, request: &RunRequest) -> Outcome {
    let outcome = server.outcome(&request.clone().with_options(|options| options.thorough = true)).await;
    let is_clean =
        outcome.status == Status::Ok && outcome.diagnostics.iter().all(|it| it.severity == Severity::Note);
    assert!(
        is_clean && outcome.verification.is_interpreted(),
        "{}\n{:?}",
        request.source,
        outcome.diagnostics
    );
    outcome
}

async fn schedule(server: &Server, request: &RunRequest) -> String {
    show_stages(server, request).await.stages.into_iter().find_map(|stage| stage.schedule).unwrap()
}

fn with_schedule(schedule: &str, request: &RunRequest) -> RunRequest {
    RunRequest { source: format!("{}\n{schedule}", request.source), ..request.clone() }
}

async fn timings(server: &Server, request: &RunRequest) -> Timings {
    match server.run(request).await.pop().unwrap().body {
        EventBody::Done { status: Status::Ok, timings, .. } => timings,
        other => panic!("{other:?}"),
    }
}

#[tokio::test]
async fn every_spelling_is_scheduled_and_frees_what_it_packs() {
    let server = patient_server().await;
    let strided = "linalg.conv_2d_nchw_fchw {strides = dense<2> : vector<2xi64>, dilations = dense<[1, 2]> : vector<2xi64>}";
    let transposed = "linalg.contract indexing_maps = [affine_map<(i, j, k) -> (k, i)>, affine_map<(i, j, k) -> (j, k)>, \
                      affine_map<(i, j, k) -> (j, i)>]";
    for source in [
        on_memrefs("linalg.matmul", ["41x37x", "37x67x", "41x67x"]),
        on_memrefs(transposed, ["37x41x", "67x37x", "67x41x"]),
        on_memrefs("linalg.batch_matmul", ["3x20x36x", "3x36x33x", "3x20x33x"]),
        on_memrefs("linalg.batch_reduce_matmul", ["3x20x36x", "3x36x33x", "20x33x"]),
        on_memrefs("linalg.mmt4d", ["4x36x8x2x", "4x36x8x2x", "4x4x8x8x"]),
        on_memrefs("linalg.matvec", ["130x515x", "515x", "130x"]),
        on_memrefs("linalg.vecmat", ["130x", "130x515x", "515x"]),
        on_memrefs("linalg.dot", ["66001x", "66001x", ""]),
        on_memrefs("linalg.conv_2d", ["66x70x", "5x5x", "62x66x"]),
        on_memrefs("linalg.conv_2d_nhwc_hwcf", ["1x9x9x8x", "3x3x8x20x", "1x7x7x20x"]),
        on_memrefs(strided, ["1x8x15x17x", "20x8x3x3x", "1x20x7x7x"]),
        on_memrefs("linalg.conv_2d_ngchw_gfchw", ["1x2x4x9x9x", "2x20x4x3x3x", "1x2x20x7x7x"]),
        on_memrefs("linalg.depthwise_conv_2d_nhwc_hwc", ["1x16x16x40x", "3x3x40x", "1x14x14x40x"]),
        on_memrefs("linalg.pooling_nchw_max", ["1x8x34x34x", "3x3x", "1x8x32x32x"]),
        QUANTIZED.to_owned(),
        LINEAR.to_owned(),
        TOSA.to_owned(),
        EXPORT.to_owned(),
    ] {
        let request = RunRequest { views: vec![View::Memory], ..request(&source, Target::HOST, &[]) };
        assert!(verified(&server, &request).await.is_scheduled(), "{source}");
        let leaks = |event: Event| match event.body {
            EventBody::Memory(memory) => Some(memory.heap.leaked),
            _ => None,
        };
        assert_eq!(server.run(&request).await.into_iter().find_map(leaks), Some(0), "{source}");
    }
}

#[tokio::test]
async fn each_target_multiplies_whole_vectors() {
    let server = patient_server().await;
    let request = RunRequest { views: vec![View::Assembly], ..product() };
    for (target, instruction) in [
        (Target::X86_64, "ps\t"),
        (Target::Riscv64, "vfmacc.vf"),
        (Target::Wasm32, "f32x4.mul"),
        (Target::Aarch64, "fmla"),
    ] {
        let assembly =
            server.run(&on(target, &request)).await.into_iter().find_map(|event| match event.body {
                EventBody::Assembly(listing) => Some(listing.text),
                _ => None,
            });
        let kernel = assembly.unwrap().split_once("contraction_0:").unwrap().1.to_owned();
        assert!(kernel.matches(instruction).count() >= 4, "{target}: {kernel}");
    }
}

#[tokio::test]
async fn small_ops_low_levels_and_the_users_own_lowering_stay_plain_loops() {
    let server = patient_server().await;
    let own_schedule = "module attributes {transform.with_named_sequence} {
        transform.named_sequence @__transform_main(%root: !transform.any_op) { transform.yield } }";
    for request in [
        request(&on_memrefs("linalg.matmul", ["40x40x"; 3]), Target::HOST, &[]),
        request(&on_memrefs("linalg.matmul", ["?x?x"; 3]), Target::HOST, &["3x3xf32=iota"; 3]),
        request(FILLED, Target::HOST, &[]),
        product().with_options(|options| options.opt_level = 0),
        product().with_options(|options| options.opt_level = 1),
        with_pipeline("--cse", &product()).with_options(|options| options.finish = true),
        with_schedule(own_schedule, &product()),
    ] {
        assert!(!verified(&server, &request).await.is_scheduled(), "{request:?}");
    }
}

#[tokio::test]
async fn dynamic_sizes_are_scheduled_once_they_may_be_large() {
    let server = patient_server().await;
    let dynamic = on_memrefs("linalg.matmul", ["?x?x"; 3]);
    let sized =
        FILLED.replace("@main()", "@main(%size: index)").replace("%size = arith.constant 5 : index", "");
    for (source, args, is_scheduled) in [
        (&dynamic, &["3x3xf32=1"; 3][..], false),
        (&dynamic, &["41x41xf32=1"; 3], true),
        (&FILLED.replace("5 : index", "41 : index"), &[], true),
        (&sized, &["41"], true),
    ] {
        assert_eq!(
            verified(&server, &request(source, Target::HOST, args)).await.is_scheduled(),
            is_scheduled,
            "{args:?}"
        );
    }
}

#[tokio::test]
async fn it_works_with_bare_pointers_and_as_the_users_own_pipeline() {
    let server = patient_server().await;
    let outcome = verified(&server, &product().with_options(|options| options.bare_pointers = true)).await;
    assert!(outcome.is_scheduled());
    let planned = with_pipeline(&verified(&server, &product()).await.pipeline.unwrap(), &product());
    for target in Target::ALL {
        assert!(verified(&server, &on(target, &planned)).await.is_scheduled());
    }
}

#[tokio::test]
async fn an_output_that_is_also_an_input_is_summed_in_the_order_of_the_source() {
    let server = patient_server().await;
    let source =
        on_memrefs("linalg.matmul", ["41x41x"; 3]).replace("f32", "i32").replace("@f(", "private @product(")
            + "func.func @f(%m: memref<41x41xi32>) {
             call @product(%m, %m, %m) : (memref<41x41xi32>, memref<41x41xi32>, memref<41x41xi32>) -> ()
             return
           }";
    assert!(verified(&server, &request(&source, Target::HOST, &[])).await.is_scheduled());
}

#[tokio::test]
async fn compiled_checks_still_find_faults_in_a_scheduled_op() {
    let server = patient_server().await;
    let dynamic = on_memrefs("linalg.matmul", ["?x?x"; 3]) + BEYOND_THE_INTERPRETER;
    let unwritten = product().source.replace("outs(%c", "outs(%empty").replacen(
        '\n',
        "%empty = tensor.empty() : tensor<40x70xf32>\n",
        1,
    );
    for (source, args, fault) in [
        (dynamic, &["50x50xf32=1", "49x50xf32=1", "50x50xf32=0"][..], "the sizes do not match"),
        (unwritten + BEYOND_THE_INTERPRETER, &[], "uninitialised read"),
    ] {
        let outcome = server.outcome(&request(&source, Target::HOST, args)).await;
        let error = outcome.error().unwrap();
        assert!(error.message.contains(fault) && error.line == Some(2), "{error:?}");
    }
}

#[tokio::test]
async fn stock_tools_make_the_same_code_of_the_schedule() {
    let stages = show_stages(&patient_server().await, &product()).await.stages;
    let at = stages.iter().position(|stage| stage.pass == SCHEDULING_STEP).unwrap();
    let (before, schedule) = (&stages[at - 1].ir, stages[at].schedule.as_ref().unwrap());
    let command = format!("mlir-opt-22 --transform-interpreter 2>&1 <<'EOF'\n{before}\n{schedule}\nEOF");
    let printed = Shell::ALL[0].paste(&command);
    let vector_ops = |ir: &str| {
        ir.lines().filter(|line| line.contains("vector<")).map(|it| it.trim().to_owned()).collect::<Vec<_>>()
    };
    assert!(!vector_ops(&printed).is_empty() && !printed.contains("warning"), "{printed}");
    assert_eq!(vector_ops(&printed), vector_ops(&stages[at].ir));
}

#[tokio::test]
async fn in_the_source_it_does_the_same_on_every_target_whatever_the_program_is_written_in() {
    let server = patient_server().await;
    for source in
        [product().source, QUANTIZED.to_owned(), LINEAR.to_owned(), TOSA.to_owned(), EXPORT.to_owned()]
    {
        let automatic = request(&source, Target::HOST, &[]);
        let own = with_schedule(&schedule(&server, &automatic).await, &automatic);
        let [first, second] = [show_stages(&server, &automatic).await, show_stages(&server, &own).await];
        assert_eq!(first.stages.last().unwrap().ir, second.stages.last().unwrap().ir);
        assert!(second.stages.iter().any(|stage| stage.schedule_line.is_some()));
        for target in Target::ALL {
            verified(&server, &on(target, &own)).await;
        }
    }
}

#[tokio::test]
async fn an_edit_of_it_takes_effect_and_a_wrong_one_is_traced_to_its_line() {
    let server = patient_server().await;
    let automatic = on(Target::Aarch64, &product());
    let schedule = schedule(&server, &automatic).await;
    let edited = |old: &str, new: &str| {
        assert!(schedule.contains(old), "{schedule}");
        with_schedule(&schedule.replace(old, new), &automatic)
    };
    let wider = edited("[40, 36, 16]", "[20, 9, 32]");
    verified(&server, &wider).await;
    assert!(
        show_stages(&server, &wider).await.stages.iter().any(|stage| stage.ir.contains("vector<32xf32>"))
    );

    let mut wrong = edited(
        "pad_to_multiple_of [8] {padding_dimensions = [2]",
        "pad_to_multiple_of [8, 8] {padding_dimensions = [1, 2]",
    );
    wrong.source = wrong.source.replace("0.0 : f32", "1.0 : f32");
    for (request, status, line) in [
        (wrong, Status::Miscompiled, "structured.pad"),
        (edited("[40, 36, 16]", "[1, 1, 1, 16]"), Status::CompileError, "tile_using_for %op"),
        (edited("loop.peel", "loop.peal"), Status::CompileError, "loop.peal"),
    ] {
        let outcome = server.outcome(&request).await;
        let error = outcome.error().unwrap();
        let blamed = request.source.lines().nth(error.line.unwrap() as usize - 1).unwrap();
        assert!(outcome.status == status && blamed.contains(line), "{error:?}");
    }

    verified(&server, &RunRequest { source: wider.source.replace('\n', "\r"), ..wider.clone() }).await;
    let too_few = server.outcome(&edited("[40, 36, 16]", "[40, 0, 16]")).await;
    assert!(too_few.error().unwrap().help.as_ref().unwrap().contains("a loop for each size that is not 0"));

    let small =
        with_schedule(&schedule, &request(&on_memrefs("linalg.matmul", ["4x4x"; 3]), Target::HOST, &[]));
    assert_eq!(server.outcome(&small).await.diagnostics[0].message, "this schedule is not applied");
}

#[tokio::test]
async fn the_arithmetic_of_contractions_is_counted_only_where_it_is_certain() {
    let server = patient_server().await;
    let dynamic = on_memrefs("linalg.matmul", ["?x?x"; 3]);
    let repeated = |end: &str| {
        let start = "%zero = arith.constant 0 : index %two = arith.constant 2 : index %five = arith.constant 5 : index
                     %rows = memref.dim %a, %zero : memref<?x?xf32>";
        dynamic
            .replace("  linalg", &format!("{start} scf.for %i = %zero to {end} step %two {{ linalg"))
            .replace("  return", "} return")
    };
    let sizes = ["2x3xf32=1", "3x7xf32=1", "2x7xf32=1"];
    for (source, args, counts) in [
        (dynamic.clone(), &sizes[..], [2 * 42, 0]),
        (repeated("%five"), &sizes, [3 * 2 * 42, 0]),
        (repeated("%rows"), &sizes, [0, 0]),
        (
            dynamic
                .replace("  linalg", "scf.forall (%i, %j) in (2, 5) { linalg")
                .replace("  return", "} return"),
            &sizes,
            [10 * 2 * 42, 0],
        ),
        (product().source.replace("return %r", "return %c"), &[], [0, 0]),
        (on_memrefs("linalg.conv_2d", ["6x7x", "2x3x", "5x5x"]), &[], [2 * 25 * 6, 0]),
        (QUANTIZED.to_owned(), &[], [0, 2 * 40 * 36 * 70]),
        (FILLED.to_owned(), &[], [2 * 125, 0]),
        (TOSA.to_owned(), &[], [2 * 40 * 36 * 70, 0]),
        (EXPORT.to_owned(), &[], [2 * 40 * 36 * 70, 0]),
        (on_memrefs("linalg.add", ["4x"; 3]), &[], [0, 0]),
    ] {
        let Timings { float_ops, integer_ops, .. } =
            timings(&server, &request(&source, Target::HOST, args)).await;
        assert_eq!([float_ops, integer_ops], counts, "{source}");
    }
}
