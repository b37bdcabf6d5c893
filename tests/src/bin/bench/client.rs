//! Times runs as a client sees them.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use mlirplay_api::event::{Event, EventBody, Status, Timings};
use mlirplay_api::request::RunRequest;
use mlirplay_tests::Server;

/// A person's pause between two edits. Both sides get it.
pub const PAUSE: Duration = Duration::from_millis(150);

pub struct TimedRun {
    /// From sending the request to the reply's last byte.
    pub ms: f64,
    pub timings: Timings,
}

/// The request must have one target, and succeed.
pub async fn timed(server: &Server, request: &RunRequest) -> TimedRun {
    let prepared = server.post("/api/v1/run", request);
    let started = Instant::now();
    let reply = prepared.send().await.unwrap().text().await.unwrap();
    let ms = started.elapsed().as_secs_f64() * 1e3;
    match serde_json::from_str::<Event>(reply.lines().next_back().unwrap_or_default()).map(|last| last.body) {
        Ok(EventBody::Done { status: Status::Ok, timings, .. }) => TimedRun { ms, timings },
        _ => panic!("only runs that succeed are timed: {reply:.1000}"),
    }
}

pub async fn after_a_pause(server: &Server, request: &RunRequest) -> TimedRun {
    tokio::time::sleep(PAUSE).await;
    timed(server, request).await
}

/// The same request, with a source that no cache has seen.
pub fn edited(request: &RunRequest) -> RunRequest {
    static EDITS: AtomicU64 = AtomicU64::new(0);
    let source = format!("{}\n// edit {}\n", request.source, EDITS.fetch_add(1, Ordering::Relaxed));
    RunRequest { source, ..request.clone() }
}
