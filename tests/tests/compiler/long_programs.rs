//! Long functions are taken apart to keep compiling linear. That must change nothing that a user can observe.

use mlirplay_model::event::{EventBody, Status};
use mlirplay_model::request::{RunRequest, View};
use mlirplay_model::target::Target;
use mlirplay_tests::{Server, request};

use crate::results;

const ROW: &str = "tensor<?xi32>";
const STEPS: usize = 140;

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

const SUMS: &str = "141 1402 101 1002";

#[tokio::test]
async fn a_long_chain_is_cut_and_keeps_its_values() {
    let server = Server::start().await;
    for (step, target) in [in_place, into_one_empty, in_a_loop].into_iter().zip(Target::ALL) {
        let request = call(&chain(step), target, "false");
        assert_eq!(results(&server, &request).await, SUMS, "{target}");

        let events = server.run(&RunRequest { views: vec![View::Stages, View::LlvmIr], ..request }).await;
        let shows = |holds: fn(&EventBody) -> bool| events.iter().any(|event| holds(&event.body));
        assert!(shows(
            |body| matches!(body, EventBody::Stage(it) if it.pass == "cut-tensor-chains" && it.changed)
        ));
        assert!(shows(
            |body| matches!(body, EventBody::LlvmIr(it) if it.optimized.text.contains("@main.piece"))
        ));
    }
}

#[tokio::test]
async fn a_long_chain_of_calls_keeps_its_values() {
    let step = |at| format!("%v{} = call @add(%v{at}, %k) : ({ROW}, {ROW}) -> {ROW}", at + 1);
    let add = format!(
        "func.func @add(%a: {ROW}, %b: {ROW}) -> {ROW} {{ %sum = arith.addi %a, %b : {ROW} return %sum : {ROW} }}"
    );
    let request = call(&(chain(step) + &add), Target::X86_64, "false");
    assert_eq!(results(&Server::start().await, &request).await, SUMS);
}

#[tokio::test]
async fn a_piece_prints_in_order_and_fails_on_its_own_line() {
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
    let request = RunRequest { checked: true, ..call(&chain(into_one_empty), Target::X86_64, "false") };
    let outcome = Server::with_flags(&["--compile-timeout", "100s"]).await.outcome(&request).await;
    assert_eq!((outcome.status, outcome.diagnostics), (Status::Ok, Vec::new()));
}
