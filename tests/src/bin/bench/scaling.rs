//! How time and memory grow from a real program's size to ten times that.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use mlirplay_api::request::RunRequest;
use mlirplay_targets::Target;
use mlirplay_tests::models::{resnet, transformer};
use mlirplay_tests::{Server, request};
use nix::unistd::Pid;

use crate::client::{after_a_pause, edited};
use crate::footprint::{family, mebibytes};
use crate::median;

const ROUNDS: usize = 3;

type Input = fn(usize) -> RunRequest;

const INPUTS: [(&str, usize, Input); 4] = [
    ("layers of a transformer", 12, |layers| RunRequest::new(transformer(layers))),
    ("blocks of a ResNet", 16, |blocks| RunRequest::new(resnet(blocks))),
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
