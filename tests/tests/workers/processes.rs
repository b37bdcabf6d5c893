//! Looks at a server's processes through /proc.

use std::fs;

use mlirplay_tests::{Server, children, eventually};
use nix::unistd::Pid;

/// A field of /proc/PID/status, or `None` once the process is gone.
pub fn status(pid: Pid, field: &str) -> Option<String> {
    let status = fs::read_to_string(format!("/proc/{pid}/status")).ok()?;
    status.lines().find_map(|line| Some(line.strip_prefix(field)?.strip_prefix(':')?.trim().to_owned()))
}

/// A zombie whose parent has died waits for init, which in a container may never reap it.
pub fn is_running(pid: Pid) -> bool {
    status(pid, "State").is_some_and(|state| !state.starts_with('Z'))
}

pub fn workers(server: &Server) -> Vec<Pid> {
    children(server.workers_parent())
}

pub async fn until_workers(server: &Server, count: usize) -> Vec<Pid> {
    eventually("the workers to settle", async || Some(workers(server)).filter(|found| found.len() == count))
        .await
}

pub async fn until_ended(pids: &[Pid]) {
    eventually("processes to end", async || (!pids.iter().copied().any(is_running)).then_some(())).await;
}

pub fn descriptors(pid: Pid) -> usize {
    fs::read_dir(format!("/proc/{pid}/fd")).unwrap().count()
}

/// Resident memory that no file backs.
pub fn heap_kib(pid: Pid) -> u64 {
    status(pid, "RssAnon").unwrap().trim_end_matches(" kB").parse().unwrap()
}
