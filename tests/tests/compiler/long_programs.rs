//! Long functions are taken apart to keep compiling linear. That must change nothing that a user can observe.

use mlirplay_model::event::Status;
use mlirplay_model::request::{RunRequest, View};
use mlirplay_model::target::Target;
use mlirplay_tests::{Server, request};

use crate::results;
use crate::shown::show;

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

        let shown = show(&server, RunRequest { views: vec![View::Stages, View::LlvmIr], ..request }).await;
        assert!(shown.stages.iter().any(|stage| stage.pass == "cut-tensor-chains" && stage.changed));
        assert!(shown.llvm_ir.unwrap().optimized.text.contains("@main.piece"));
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
async fn a_long_chain_of_different_callees_keeps_its_values() {
    let step = |at| format!("%v{} = call @add{at}(%v{at}, %k) : ({ROW}, {ROW}) -> {ROW}", at + 1);
    let add = |at| {
        format!(
            "func.func @add{at}(%a: {ROW}, %b: {ROW}) -> {ROW} {{ %sum = arith.addi %a, %b : {ROW} return %sum : {ROW} }}"
        )
    };
    let source = chain(step) + &(0..STEPS).map(add).collect::<String>();
    let server = Server::with_flags(&["--compile-timeout", "100s"]).await;
    for target in Target::ALL {
        let request = call(&source, target, "false");
        assert_eq!(results(&server, &request).await, SUMS, "{target}");
        let pipeline = server.outcome(&request).await.pipeline.unwrap();
        assert!(pipeline.contains("convert-func-to-llvm"), "{pipeline}");
    }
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

/// Each of `count` steps takes `%N` and `%k` to `%{N + 1}`.
fn scalar_main(count: usize, step: fn(usize) -> String) -> String {
    let steps: String = (0..count).map(step).collect();
    format!("func.func @main(%0: i32, %k: i32) -> i32 {{ {steps} return %{count} : i32 }}\n")
}

/// Each step must do as `model` does.
async fn check_scalars(count: usize, step: fn(usize) -> String, rest: &str, model: fn(u32, u32) -> u32) {
    let source = scalar_main(count, step) + rest;
    let expected = (0..count).fold(5, |value, _| model(value, 77)) as i32;
    let server = Server::with_flags(&["--compile-timeout", "100s"]).await;
    for target in Target::ALL {
        assert_eq!(
            results(&server, &request(&source, target, &["5", "77"])).await,
            expected.to_string(),
            "{target}"
        );
    }
}

fn scramble(value: u32, k: u32) -> u32 {
    value.wrapping_mul(k) ^ (value >> 3)
}

/// Defines `%{at + 1}` as [`scramble`] does.
fn scrambling(at: usize) -> String {
    format!(
        "%three{at} = arith.constant 3 : i32 %low{at} = arith.shrui %{at}, %three{at} : i32
         %high{at} = arith.muli %{at}, %k : i32 %{} = arith.xori %high{at}, %low{at} : i32\n",
        at + 1
    )
}

#[tokio::test]
async fn a_long_block_keeps_its_values() {
    check_scalars(600, scrambling, "", scramble).await;
}

#[tokio::test]
async fn a_long_row_of_branches_keeps_its_values() {
    let step = |at| {
        format!(
            "%odd{at} = arith.trunci %{at} : i32 to i1
             %{} = scf.if %odd{at} -> i32 {{ %q = arith.divui %{at}, %k : i32 %s = arith.subi %q, %k : i32 scf.yield %s : i32 }}
                   else {{ %s = arith.addi %{at}, %k : i32 scf.yield %s : i32 }}\n",
            at + 1
        )
    };
    let model =
        |value: u32, k: u32| if value % 2 == 1 { (value / k).wrapping_sub(k) } else { value.wrapping_add(k) };
    check_scalars(250, step, "", model).await;
}

/// Every op of `scf` that becomes branches, nested, and among them a parallel loop, which takes another route.
fn every_kind_of_control_flow(at: usize) -> String {
    format!(
        "%{} = scf.execute_region -> i32 {{
           %c0 = arith.constant 0 : index %c1 = arith.constant 1 : index %c3 = arith.constant 3 : index
           %looped = scf.for %i = %c0 to %c3 step %c1 iter_args(%x = %{at}) -> i32 {{
             %y = scf.index_switch %i -> i32
               case 1 {{ %product = arith.muli %x, %k : i32 scf.yield %product : i32 }}
               default {{ %sum = arith.addi %x, %k : i32 scf.yield %sum : i32 }}
             scf.yield %y : i32 }}
           %small = scf.while (%x = %looped) : (i32) -> i32 {{
             %large = arith.cmpi ugt, %x, %k : i32 scf.condition(%large) %x : i32
           }} do {{ ^body(%x: i32): %less = arith.divui %x, %k : i32 scf.yield %less : i32 }}
           %total = scf.parallel (%i) = (%c0) to (%c3) step (%c1) init (%{at}) -> i32 {{
             %first = arith.cmpi eq, %i, %c0 : index
             %term = scf.if %first -> i32 {{ scf.yield %small : i32 }} else {{ scf.yield %looped : i32 }}
             scf.reduce(%term : i32) {{ ^add(%a: i32, %b: i32): %sum = arith.addi %a, %b : i32 scf.reduce.return %sum : i32 }} }}
           scf.yield %total : i32 }}\n",
        at + 1
    )
}

#[tokio::test]
async fn control_flow_that_is_lowered_backwards_keeps_its_values() {
    let model = |value: u32, k: u32| {
        let looped = value.wrapping_add(k).wrapping_mul(k).wrapping_add(k);
        let small = std::iter::successors(Some(looped), |x| Some(x / k)).find(|&x| x <= k).unwrap();
        value.wrapping_add(small).wrapping_add(looped.wrapping_mul(2))
    };
    check_scalars(60, every_kind_of_control_flow, "", model).await;

    let source = scalar_main(60, every_kind_of_control_flow);
    let request = RunRequest { views: vec![View::Stages], ..RunRequest::new(source) };
    let shown = show(&Server::with_flags(&["--compile-timeout", "100s"]).await, request).await;
    assert!(shown.stages.iter().any(|stage| stage.pass == "lower-scf-backwards" && stage.changed));
}

#[tokio::test]
async fn a_deep_nest_of_calls_keeps_its_values() {
    let level = |at: usize| {
        let rest = if at == 0 {
            "return %1".into()
        } else {
            format!("%2 = call @f{}(%1, %k) : (i32, i32) -> i32 return %2", at - 1)
        };
        format!("func.func @f{at}(%0: i32, %k: i32) -> i32 {{ {} {rest} : i32 }}", scrambling(0))
    };
    let call = |_| "%1 = call @f39(%0, %k) : (i32, i32) -> i32".to_owned();
    let model = |value, k| (0..40).fold(value, |value, _| scramble(value, k));
    check_scalars(1, call, &(0..40).map(level).collect::<String>(), model).await;
}
