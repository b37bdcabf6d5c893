//! How time and memory grow with ten times the input.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use mlirplay_model::request::RunRequest;
use mlirplay_model::target::Target;
use mlirplay_tests::{Server, request};
use nix::unistd::Pid;

use crate::client::{after_a_pause, edited};
use crate::footprint::{family, mebibytes};
use crate::median;

const ROUNDS: usize = 7;

type Input = fn(usize) -> RunRequest;

const INPUTS: [(&str, usize, Input); 8] = [
    ("float ops in one function", 2_000, |count| scalar_ops(count, "f32", ["addf", "mulf", "subf"])),
    ("integer ops in one function", 2_000, |count| scalar_ops(count, "i32", ["addi", "muli", "xori"])),
    ("branches in one function", 200, branches),
    ("functions that each call the next", 200, nested_calls),
    ("functions with a tensor op each", 60, layers),
    ("matmuls in one function", 60, matmuls),
    ("elements in a constant", 100_000, constant),
    ("elements typed in and sent back", 100_000, elements),
];

pub async fn measure() {
    println!(
        "| Input | Sizes | Time (ms) | Growth | Memory (MiB) | Growth |\n| --- | --- | --- | --- | --- | --- |"
    );
    for (name, size, input) in INPUTS {
        let (small, large) = (input(size), input(size * 10));
        let [small_ms, large_ms] = times([&small, &large]).await;
        let (small_mib, large_mib) = (memory(&small).await, memory(&large).await);
        let (time, memory) = (large_ms / small_ms, large_mib / small_mib);
        println!(
            "| {name} | {size}, {} | {small_ms:.0}, {large_ms:.0} | {time:.1}x | {small_mib:.1}, {large_mib:.1} | {memory:.1}x |",
            size * 10
        );
    }
}

async fn warm_server() -> Server {
    let server = Server::with_flags(&["--compile-timeout", "100s"]).await;
    tokio::time::sleep(Duration::from_secs(1)).await;
    server
}

/// Medians. The requests take turns, so that the machine's speed drifts for both alike.
async fn times(requests: [&RunRequest; 2]) -> [f64; 2] {
    let server = warm_server().await;
    let mut times = [Vec::new(), Vec::new()];
    for _ in 0..ROUNDS {
        for (request, times) in requests.into_iter().zip(&mut times) {
            times.push(after_a_pause(&server, &edited(request)).await.ms);
        }
    }
    times.map(median)
}

/// Watching memory takes time, so this is a run of its own.
async fn memory(request: &RunRequest) -> f64 {
    let server = warm_server().await;
    let (processes, is_over) = (family(server.pid()), Arc::new(AtomicBool::new(false)));
    let watcher = std::thread::spawn({
        let is_over = is_over.clone();
        move || growth(&processes, &is_over)
    });
    after_a_pause(&server, request).await;
    is_over.store(true, Ordering::Relaxed);
    watcher.join().unwrap()
}

/// How far each process's own memory rose above where it began, summed.
fn growth(processes: &[Pid], is_over: &AtomicBool) -> f64 {
    let mut ranges: HashMap<Pid, (f64, f64)> = HashMap::new();
    while !is_over.load(Ordering::Relaxed) {
        for &process in processes {
            let now = mebibytes(process, "status", "RssAnon:");
            let (_, peak) = ranges.entry(process).or_insert((now, now));
            *peak = peak.max(now);
        }
        std::thread::sleep(Duration::from_millis(1));
    }
    ranges.values().map(|(start, peak)| peak - start).sum()
}

/// `step(n)` defines `%{n + 2}`.
fn scalar_main(count: usize, ty: &str, step: impl Fn(usize) -> String) -> String {
    let body: String = (0..count).map(step).collect();
    format!("func.func @main(%0: {ty}, %1: {ty}) -> {ty} {{\n{body}  return %{} : {ty}\n}}\n", count + 1)
}

fn scalar_ops(count: usize, ty: &str, ops: [&str; 3]) -> RunRequest {
    let op = |at: usize| format!("  %{} = arith.{} %{}, %{at} : {ty}\n", at + 2, ops[at % 3], at + 1);
    RunRequest::new(scalar_main(count, ty, op))
}

fn branches(count: usize) -> RunRequest {
    let branch = |at: usize| {
        let arm = |op| format!("{{ %r = arith.{op} %{}, %0 : i32  scf.yield %r : i32 }}", at + 1);
        format!(
            "  %c{at} = arith.cmpi ugt, %{}, %0 : i32\n  %{} = scf.if %c{at} -> i32 {} else {}\n",
            at + 1,
            at + 2,
            arm("divui"),
            arm("muli")
        )
    };
    RunRequest::new(scalar_main(count, "i32", branch))
}

fn nested_calls(count: usize) -> RunRequest {
    let function = |at: usize| {
        let last = if at == count {
            "arith.addi %z, %k : i32".to_owned()
        } else {
            format!("call @f{}(%z, %k) : (i32, i32) -> i32", at + 1)
        };
        format!(
            "func.func @f{at}(%x: i32, %k: i32) -> i32 {{\n  %y = arith.muli %x, %k : i32\n  \
             %z = arith.xori %y, %x : i32\n  %w = {last}\n  return %w : i32\n}}\n"
        )
    };
    RunRequest::new((1..=count).map(function).collect::<String>())
}

fn layers(count: usize) -> RunRequest {
    const ROW: &str = "tensor<?xf32>";
    let layer = |at| {
        format!(
            "func.func @layer{at}(%x: {ROW}) -> {ROW} {{\n  %y = arith.addf %x, %x : {ROW}\n  return %y : {ROW}\n}}\n"
        )
    };
    let call = |at: usize| format!("  %{} = call @layer{at}(%{at}) : ({ROW}) -> {ROW}\n", at + 1);
    let (layers, calls): (String, String) = (0..count).map(|at| (layer(at), call(at))).unzip();
    RunRequest::new(format!(
        "{layers}func.func @main(%0: {ROW}) -> {ROW} {{\n{calls}  return %{count} : {ROW}\n}}"
    ))
}

fn matmuls(count: usize) -> RunRequest {
    const SQUARE: &str = "tensor<8x8xf32>";
    let product = |at: usize| {
        format!(
            "  %zeros{at} = linalg.fill ins(%zero : f32) outs(%empty : {SQUARE}) -> {SQUARE}\n  \
             %{} = linalg.matmul ins(%{at}, %w : {SQUARE}, {SQUARE}) outs(%zeros{at} : {SQUARE}) -> {SQUARE}\n",
            at + 1
        )
    };
    let products: String = (0..count).map(product).collect();
    RunRequest::new(format!(
        "func.func @main(%0: {SQUARE}, %w: {SQUARE}) -> {SQUARE} {{\n  %zero = arith.constant 0.0 : f32\n  \
         %empty = tensor.empty() : {SQUARE}\n{products}  return %{count} : {SQUARE}\n}}"
    ))
}

fn numbers(count: usize) -> String {
    format!("[{}]", (0..count).map(|at| format!("{}.5", at % 1000)).collect::<Vec<_>>().join(", "))
}

fn constant(count: usize) -> RunRequest {
    let (numbers, ty) = (numbers(count), format!("tensor<{count}xf32>"));
    let body =
        format!("%all = arith.constant dense<{numbers}> : {ty}\n%one = tensor.extract %all[%i] : {ty}");
    RunRequest::new(format!("func.func @main(%i: index) -> f32 {{\n{body}\nreturn %one : f32\n}}"))
}

fn elements(count: usize) -> RunRequest {
    let source = "func.func @main(%x: tensor<?xf32>) -> tensor<?xf32> {
                    %y = arith.addf %x, %x : tensor<?xf32>
                    return %y : tensor<?xf32>
                  }";
    request(source, Target::X86_64, &[&numbers(count)])
}
