//! A reply that is written line by line, ahead of its reader.
//!
//! A run must not keep its slot because its events are read slowly. So lines wait here, in memory that all
//! replies share. Only when that is used up does a run wait for its reader.

use std::io;
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use axum::body::Body;
use axum::response::{IntoResponse, Response};
use bytes::Bytes;
use bytesize::{KIB, MIB};
use futures_util::stream;
use mlirplay_api::event::Event;
use mlirplay_api::packed;
use tokio::sync::{OwnedSemaphorePermit, Semaphore, mpsc};
use tokio::time::{Instant, timeout};

use super::line::{Line, SentBlocks};
use super::threads::Threads;

static SHARED_BACKLOG: LazyLock<Arc<Semaphore>> =
    LazyLock::new(|| Arc::new(Semaphore::new(512 * MIB as usize)));
/// Each reply has this much besides, so that slow readers cannot stop the others.
const OWN_BACKLOG_BYTES: usize = 256 * KIB as usize;
/// How long, in all, a reader may keep the writer waiting.
const READER_TIME: Duration = Duration::from_secs(60);

pub struct Writer {
    lines: mpsc::UnboundedSender<io::Result<Waiting>>,
    backlog: Arc<Semaphore>,
    patience: Duration,
    is_packed: bool,
}

/// The reader left, or was given up on.
pub struct Unread;

/// A line, and its part of the backlog.
struct Waiting {
    line: Line,
    room: Arc<OwnedSemaphorePermit>,
}

/// Keeps its line counted against the backlog until its last byte is in the socket.
struct Chunk {
    json: Vec<u8>,
    _room: Arc<OwnedSemaphorePermit>,
}

impl AsRef<[u8]> for Chunk {
    fn as_ref(&self) -> &[u8] {
        &self.json
    }
}

/// The reader's end. It is polled only while the connection has room, so values are formatted no faster than
/// they are read, and not at all once the reader has left.
struct Reader {
    lines: mpsc::UnboundedReceiver<io::Result<Waiting>>,
    begun: Option<Waiting>,
    sent: SentBlocks,
    formatters: Threads,
}

impl Reader {
    async fn next(mut self) -> io::Result<Option<(Bytes, Self)>> {
        let waiting = match self.begun.take() {
            Some(begun) => Some(begun),
            None => self.lines.recv().await.transpose()?,
        };
        let Some(Waiting { mut line, room }) = waiting else { return Ok(None) };
        let is_slow = line.is_slow();
        let mut sent = std::mem::take(&mut self.sent);
        let format = move || (line.next_chunk(&mut sent), line, sent);
        let (json, line, sent) =
            if is_slow { self.formatters.reserve().await.run(format).await? } else { format() };
        self.sent = sent;
        self.begun = (!line.is_sent()).then(|| Waiting { line, room: room.clone() });
        Ok(Some((Bytes::from_owner(Chunk { json, _room: room }), self)))
    }
}

pub fn reply(formatters: Threads, is_packed: bool) -> (Writer, Response) {
    let (lines, receiver) = mpsc::unbounded_channel();
    let reader = Reader { lines: receiver, begun: None, sent: SentBlocks::default(), formatters };
    let body = Body::from_stream(stream::try_unfold(reader, Reader::next));
    let media_type = if is_packed { packed::MEDIA_TYPE } else { "application/x-ndjson" };
    // The second header keeps nginx from holding events back.
    let headers = [("content-type", media_type), ("x-accel-buffering", "no")];
    let writer = Writer {
        lines,
        backlog: Arc::new(Semaphore::new(OWN_BACKLOG_BYTES)),
        patience: READER_TIME,
        is_packed,
    };
    (writer, (headers, body).into_response())
}

impl Writer {
    pub async fn send(&mut self, event: Event) -> Result<(), Unread> {
        let line = Line::new(event, self.is_packed);
        let Some(room) = self.room_for(line.held_bytes()).await else {
            // An error breaks the connection off, so the client cannot take the reply for whole.
            self.lines.send(Err(io::ErrorKind::TimedOut.into())).ok();
            return Err(Unread);
        };
        self.lines.send(Ok(Waiting { line, room: Arc::new(room) })).map_err(|_| Unread)
    }

    async fn room_for(&mut self, bytes: usize) -> Option<OwnedSemaphorePermit> {
        if let Ok(room) = SHARED_BACKLOG.clone().try_acquire_many_owned(bytes.try_into().unwrap_or(u32::MAX))
        {
            return Some(room);
        }
        // A longer line takes it all, and then the `done` after it waits.
        let room = self.backlog.clone().acquire_many_owned(bytes.min(OWN_BACKLOG_BYTES) as u32);
        let asked = Instant::now();
        let room = timeout(self.patience, room).await;
        self.patience = self.patience.saturating_sub(asked.elapsed());
        room.ok()?.ok()
    }

    /// Ends when the connection closes.
    pub fn abandoned(&self) -> impl Future<Output = ()> + use<> {
        let lines = self.lines.clone();
        async move { lines.closed().await }
    }
}

#[tokio::test]
async fn with_the_shared_backlog_used_up_a_reader_is_served_and_one_who_stalls_is_given_up() {
    use futures_util::StreamExt;
    use mlirplay_api::event::EventBody;
    use mlirplay_targets::Target;

    let _taken = SHARED_BACKLOG.try_acquire_many(SHARED_BACKLOG.available_permits() as u32).unwrap();
    let event = Event {
        variant: 0,
        target: Target::HOST,
        body: EventBody::Stdout { text: "x".repeat(OWN_BACKLOG_BYTES) },
    };
    let (mut writer, response) = reply(Threads::new(1), false);
    let mut reader = response.into_body().into_data_stream();
    writer.patience = Duration::ZERO;
    for _ in 0..3 {
        assert!(writer.send(event.clone()).await.is_ok());
        assert!(reader.next().await.unwrap().unwrap().ends_with(b"xx\"}\n"));
    }
    assert!(writer.send(event.clone()).await.is_ok() && writer.send(event.clone()).await.is_err());
    assert!(reader.next().await.unwrap().is_ok() && reader.next().await.unwrap().is_err());
}
