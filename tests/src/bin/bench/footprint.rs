//! What the page weighs, and what the server holds.

use std::fs;
use std::time::Duration;

use mlirplay_model::request::RunRequest;
use mlirplay_model::target::Target;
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
