//! What the page weighs, and what the server holds.

use std::fs;
use std::time::Duration;

use mlirplay_model::request::RunRequest;
use mlirplay_model::target::Target;
use mlirplay_tests::browser::Browser;
use mlirplay_tests::{Server, children, programs};
use nix::unistd::Pid;

pub async fn page() {
    let server = Server::start().await;
    let browser = Browser::open(&server.url).await;
    browser.sees_status(Target::X86_64, "ok").await;
    let script =
        "return performance.getEntries().filter(entry => entry.transferSize && !entry.name.includes('/api/'))
                  .map(entry => [new URL(entry.name).pathname, entry.transferSize])";
    let files: Vec<(String, u64)> = serde_json::from_value(browser.script(script, &[]).await).unwrap();
    files.iter().for_each(|(path, bytes)| println!("{bytes:>8}  {path}"));
    println!(
        "first load, until results show: {:.0} kB",
        files.iter().map(|(_, bytes)| *bytes as f64).sum::<f64>() / 1e3
    );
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
