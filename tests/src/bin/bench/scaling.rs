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

const ROUNDS: usize = 5;

type Input = fn(usize) -> RunRequest;

const INPUTS: [(&str, usize, Input); 4] = [
    ("scalar ops in one function", 2_000, scalar_ops),
    ("functions with a tensor op each", 60, layers),
    ("elements in a constant", 100_000, constant),
    ("elements typed in and sent back", 100_000, elements),
];

pub async fn measure() {
    println!(
        "| Input | Sizes | Time (ms) | Growth | Memory (MiB) | Growth |\n| --- | --- | --- | --- | --- | --- |"
    );
    for (name, size, input) in INPUTS {
        let ((small_ms, small_mib), (large_ms, large_mib)) =
            (cost(&input(size)).await, cost(&input(size * 10)).await);
        let (time, memory) = (large_ms / small_ms, large_mib / small_mib);
        println!(
            "| {name} | {size}, {} | {small_ms:.0}, {large_ms:.0} | {time:.1}x | {small_mib:.0}, {large_mib:.0} | {memory:.1}x |",
            size * 10
        );
    }
}

/// The median time, and the memory of a first run. Watching memory takes time, so that run is not timed.
async fn cost(request: &RunRequest) -> (f64, f64) {
    let server = Server::with_flags(&["--compile-timeout", "100s"]).await;
    tokio::time::sleep(Duration::from_secs(1)).await;
    let (processes, is_over) = (family(server.pid()), Arc::new(AtomicBool::new(false)));
    let watcher = std::thread::spawn({
        let is_over = is_over.clone();
        move || growth(&processes, &is_over)
    });
    after_a_pause(&server, request).await;
    is_over.store(true, Ordering::Relaxed);
    let memory = watcher.join().unwrap();
    let mut times = Vec::new();
    for _ in 0..ROUNDS {
        times.push(after_a_pause(&server, &edited(request)).await.ms);
    }
    (median(times), memory)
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

fn scalar_ops(count: usize) -> RunRequest {
    let op = |at: usize| {
        format!("  %{} = arith.{} %{}, %{at} : f32\n", at + 2, ["addf", "mulf", "subf"][at % 3], at + 1)
    };
    let body: String = (0..count).map(op).collect();
    RunRequest::new(format!(
        "func.func @main(%0: f32, %1: f32) -> f32 {{\n{body}  return %{} : f32\n}}",
        count + 1
    ))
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
