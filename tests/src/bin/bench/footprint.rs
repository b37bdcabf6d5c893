//! What the page weighs, and what the server holds.

use std::fs;
use std::time::{Duration, Instant};

use mlirplay_api::request::RunRequest;
use mlirplay_targets::Target;
use mlirplay_tests::{Server, children, first_load, programs};
use nix::unistd::Pid;

pub async fn page() {
    let files = first_load::files(&Server::start().await).await;
    println!("  Brotli     gzip");
    files.iter().for_each(|file| println!("{:>8} {:>8}  {}", file.brotli, file.gzip, file.path));
    let [brotli, gzip] = first_load::totals(&files).map(|bytes| bytes as f64 / 1e3);
    println!("first load, until results show: {brotli:.0} kB with Brotli, {gzip:.0} kB with gzip");
}

pub async fn idle() {
    let server = Server::start().await;
    server.run(&RunRequest { targets: Target::ALL.to_vec(), ..RunRequest::new(programs::ADD) }).await;
    tokio::time::sleep(Duration::from_secs(3)).await;
    let processes = family(server.pid());
    let total: f64 = processes.iter().map(|&process| mebibytes(process, "smaps_rollup", "Pss:")).sum();
    println!("idle server with its spares: {total:.0} MiB (PSS of {} processes)", processes.len());
}

/// What small requests for large values cost the server's own process, each on a new server.
pub async fn values() {
    println!("peak MiB  seconds  arguments of an empty function, on every target");
    for (count, ty, fill) in [
        (1, "memref<1xi8>", "0"),
        (8, "memref<1024x1024xi8>", "0"),
        (8, "memref<1024x1024xf32>", "random(1)"),
        (1, "memref<8192x8192xi32>", "iota"),
    ] {
        let parameters: Vec<_> = (0..count).map(|at| format!("%a{at}: {ty}")).collect();
        let source = format!("func.func @f({}) {{ return }}", parameters.join(", "));
        let args = Some(vec![fill.to_owned(); count]);
        let request = RunRequest { args, targets: Target::ALL.to_vec(), ..RunRequest::new(source) };
        let server = Server::start().await;
        let started = Instant::now();
        let reply = server.post("/api/v1/run", &request).send().await.unwrap().text().await.unwrap();
        let (seconds, peak) = (started.elapsed().as_secs_f64(), mebibytes(server.pid(), "status", "VmHWM:"));
        assert_eq!(reply.matches(r#""status":"ok""#).count(), Target::ALL.len(), "{ty}");
        println!("{peak:>8.0} {seconds:>8.1}  {count} of {ty} = {fill}");
    }
}

/// A process and all its descendants.
pub fn family(eldest: Pid) -> Vec<Pid> {
    std::iter::once(eldest).chain(children(eldest).into_iter().flat_map(family)).collect()
}

/// A figure from `/proc`; 0 for a process that has ended.
pub fn mebibytes(process: Pid, file: &str, label: &str) -> f64 {
    let text = fs::read_to_string(format!("/proc/{process}/{file}")).unwrap_or_default();
    let figure = text
        .lines()
        .find_map(|line| line.strip_prefix(label)?.trim().strip_suffix(" kB")?.parse::<f64>().ok());
    figure.unwrap_or_default() / 1024.0
}
