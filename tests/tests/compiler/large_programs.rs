//! Large programs are taken apart to keep compiling linear. That must change no result, and the views must say it.

use mlirplay_api::event::Status;
use mlirplay_api::request::RunRequest;
use mlirplay_api::view::View;
use mlirplay_targets::Target;
use mlirplay_tests::models::{resnet, transformer};
use mlirplay_tests::programs::BEYOND_THE_INTERPRETER;
use mlirplay_tests::{Server, request};

use crate::shown::show;
use crate::{patient_server, results};

const ROW: &str = "tensor<?xi32>";
const STEPS: usize = 240;

/// `step(n)` defines `%v{n + 1}`, on line `n + 3`. The function returns its last value, and one from the middle.
fn chain(step: impl Fn(usize) -> String) -> String {
    let steps: String = (0..STEPS).map(|at| step(at) + "\n").collect();
    format!(
        "func.func @main(%v0: {ROW}, %k: {ROW}, %stop: i1) -> ({ROW}, {ROW}) {{
           %c0 = arith.constant 0 : index %n = tensor.dim %v0, %c0 : {ROW} %empty = tensor.empty(%n) : {ROW}
         {steps} return %v{STEPS}, %v100 : {ROW}, {ROW} }}"
    )
}

fn in_place(at: usize) -> String {
    format!("%v{} = arith.addi %v{at}, %k : {ROW}", at + 1)
}

fn into_one_empty(at: usize) -> String {
    format!("%v{} = linalg.add ins(%v{at}, %k : {ROW}, {ROW}) outs(%empty : {ROW}) -> {ROW}", at + 1)
}

fn in_a_loop(at: usize) -> String {
    format!(
        "%one{at} = arith.constant 1 : index \
         %v{} = scf.for %i = %c0 to %n step %one{at} iter_args(%t = %v{at}) -> {ROW} {{ \
           %x = tensor.extract %t[%i] : {ROW} %y = tensor.extract %k[%i] : {ROW} %sum = arith.addi %x, %y : i32 \
           %u = tensor.insert %sum into %t[%i] : {ROW} scf.yield %u : {ROW} }}",
        at + 1
    )
}

fn call(source: &str, target: Target, stop: &str) -> RunRequest {
    RunRequest { entry: Some("main".into()), ..request(source, target, &["[1, 2]", "[1, 10]", stop]) }
}

const SUMS: &str = "241 2402 101 1002";

#[tokio::test]
async fn a_long_chain_is_cut_and_keeps_its_values() {
    let server = Server::start().await;
    for (step, target) in [in_place, into_one_empty, in_a_loop].into_iter().zip(Target::ALL) {
        let request = call(&chain(step), target, "false");
        assert_eq!(results(&server, &request).await, SUMS, "{target}");

        let shown = show(&server, RunRequest { views: vec![View::Stages, View::LlvmIr], ..request }).await;
        assert!(shown.stages.iter().any(|stage| stage.pass == "cut-tensor-chains" && stage.changed));
        assert!(shown.llvm_ir.unwrap().optimized.text.contains("@main.outlined"));
    }
}

#[tokio::test]
async fn the_views_say_when_a_model_is_not_compiled_as_stock_tools_would() {
    let server = patient_server().await;
    for (layers, opt_level, is_large) in [(1, 2, false), (4, 2, true), (4, 0, false)] {
        let request =
            RunRequest { views: vec![View::LlvmIr, View::Assembly], ..RunRequest::new(transformer(layers)) };
        let shown = show(&server, request.with_options(|options| options.opt_level = opt_level)).await;
        for listing in [shown.llvm_ir.unwrap().optimized, shown.assembly.unwrap()] {
            assert_eq!(
                listing.text.lines().next().unwrap().contains("not what stock tools would give"),
                is_large
            );
            assert_eq!(listing.text.contains("main.outlined"), is_large);
            assert_eq!(listing.text.lines().count(), listing.source_lines.len());
        }
    }
}

#[tokio::test]
async fn a_model_gives_the_results_of_stock_bufferization_and_unoptimised_code() {
    let server = patient_server().await;
    for model in [transformer(4), resnet(12)] {
        let request = RunRequest::new(model);
        let stock = request.clone().with_options(|options| {
            options.pipeline = Some("one-shot-bufferize{bufferize-function-boundaries}".to_owned());
            (options.finish, options.opt_level) = (true, 0);
        });
        let loops = results(&server, &request.clone().with_options(|options| options.opt_level = 1)).await;
        assert!(!loops.contains("nan") && !loops.contains("inf"));
        assert_eq!(loops, results(&server, &stock).await);

        // The schedule fuses products, which moves the last digits.
        let scheduled = results(&server, &request).await;
        let numbers = |text: &str| text.split(' ').map(|it| it.parse().unwrap()).collect::<Vec<f32>>();
        let (expected, got) = (numbers(&loops), numbers(&scheduled));
        let largest = expected.iter().fold(0f32, |largest, it| largest.max(it.abs()));
        assert!(
            expected.len() == got.len()
                && expected.iter().zip(got).all(|(a, b)| (a - b).abs() <= 2e-6 * largest)
        );
    }
}

#[tokio::test]
async fn an_outlined_loop_prints_in_order_and_fails_on_its_own_line() {
    let step = |at| match at {
        20 | 70 => format!(
            "{} %any{at} = tensor.cast %v{at} : {ROW} to tensor<*xi32> \
             func.call @printMemrefI32(%any{at}) : (tensor<*xi32>) -> ()",
            in_place(at)
        ),
        90 => format!("{} cf.assert %stop, \"too far\"", in_place(at)),
        _ => in_place(at),
    };
    let source = chain(step) + "func.func private @printMemrefI32(tensor<*xi32>)";
    let outcome = Server::start().await.outcome(&call(&source, Target::X86_64, "false")).await;
    let rows: Vec<_> = outcome.stdout.lines().filter(|line| line.starts_with('[')).collect();
    assert_eq!(rows, ["[21,  202]", "[71,  702]"]);
    let error = outcome.error().unwrap();
    assert_eq!((outcome.status, error.line), (Status::Crashed, Some(93)));
    assert!(error.message.contains("too far"), "{error:?}");
}

#[tokio::test]
async fn a_checked_run_takes_no_copy_for_an_uninitialised_read() {
    let request = call(&(chain(into_one_empty) + BEYOND_THE_INTERPRETER), Target::X86_64, "false");
    let outcome = Server::with_flags(&["--compile-timeout", "100s"]).await.outcome(&request).await;
    assert_eq!((outcome.status, outcome.diagnostics), (Status::Ok, Vec::new()));
}
