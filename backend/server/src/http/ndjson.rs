//! A reply that is written line by line, ahead of its reader.
//!
//! A program must not time out, nor keep its slot, because its output is read slowly. So lines wait here, up
//! to a bound that only large results reach.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use axum::body::Body;
use axum::response::{IntoResponse, Response};
use bytes::Bytes;
use futures_util::stream;
use mlirplay_model::event::Event;
use tokio::sync::{OwnedSemaphorePermit, Semaphore, mpsc};
use tokio::time::timeout;

const BACKLOG_BYTES: usize = 16 << 20;
/// How long, in all, a reader may keep the writer waiting.
const READER_TIME: Duration = Duration::from_secs(60);

pub struct Writer {
    lines: mpsc::UnboundedSender<io::Result<Bytes>>,
    backlog: Arc<Semaphore>,
    patience: Duration,
}

/// The reader left, or was given up on.
pub struct Unread;

/// Counts against the backlog until its last byte is in the socket.
struct Line {
    json: Vec<u8>,
    _room: OwnedSemaphorePermit,
}

impl AsRef<[u8]> for Line {
    fn as_ref(&self) -> &[u8] {
        &self.json
    }
}

pub fn reply() -> (Writer, Response) {
    let (lines, mut receiver) = mpsc::unbounded_channel();
    let body = Body::from_stream(stream::poll_fn(move |context| receiver.poll_recv(context)));
    // The second header keeps nginx from holding events back.
    let headers = [("content-type", "application/x-ndjson"), ("x-accel-buffering", "no")];
    let writer = Writer { lines, backlog: Arc::new(Semaphore::new(BACKLOG_BYTES)), patience: READER_TIME };
    (writer, (headers, body).into_response())
}

impl Writer {
    pub async fn send(&mut self, event: &Event) -> Result<(), Unread> {
        let mut json = serde_json::to_vec(event).expect("an event is plain data");
        json.push(b'\n');
        let asked = tokio::time::Instant::now();
        let room = self.backlog.clone().acquire_many_owned(json.len().min(BACKLOG_BYTES) as u32);
        let Ok(Ok(room)) = timeout(self.patience, room).await else {
            // An error breaks the connection off, so the client cannot take the reply for whole.
            self.lines.send(Err(io::ErrorKind::TimedOut.into())).ok();
            return Err(Unread);
        };
        self.patience = self.patience.saturating_sub(asked.elapsed());
        self.lines.send(Ok(Bytes::from_owner(Line { json, _room: room }))).map_err(|_| Unread)
    }

    /// Ends when the connection closes.
    pub fn abandoned(&self) -> impl Future<Output = ()> + use<> {
        let lines = self.lines.clone();
        async move { lines.closed().await }
    }
}
