//! Gathers what a program prints into events: few of them, none late, and no character split between two.

use std::time::Duration;

use bytesize::KIB;
use mlirplay_api::event::EventBody;
use tokio::time::Instant;

use super::job::Job;
use super::stop::Stop;
use super::worker::Stream;

/// How long output waits for more. Most programs have finished by then, and need one event.
const GATHERING_TIME: Duration = Duration::from_millis(20);
const EVENT_BYTES: usize = 64 * KIB as usize;

pub struct Output {
    stdout: Vec<u8>,
    stderr: Vec<u8>,
    /// All of standard output so far.
    pub printed: String,
    bytes_left: u64,
    due: Option<Instant>,
}

impl Output {
    pub fn new(limit: u64) -> Self {
        Self { stdout: Vec::new(), stderr: Vec::new(), printed: String::new(), bytes_left: limit, due: None }
    }

    /// When to flush.
    pub fn due(&self) -> Option<Instant> {
        self.due
    }

    pub fn push(&mut self, stream: Stream, bytes: &[u8], job: &mut Job) -> Result<(), Stop> {
        let kept = &bytes[..bytes.len().min(self.bytes_left as usize)];
        self.bytes_left -= kept.len() as u64;
        self.pending(stream).extend_from_slice(kept);
        self.due.get_or_insert_with(|| Instant::now() + GATHERING_TIME);
        if self.pending(stream).len() >= EVENT_BYTES {
            self.flush(job);
        }
        if kept.len() < bytes.len() {
            Err(Stop::output_limit("the program", &job.shared.limits))
        } else {
            Ok(())
        }
    }

    pub fn flush(&mut self, job: &mut Job) {
        self.emit(job, |bytes| bytes.len() - unfinished_character(bytes));
    }

    pub fn finish(&mut self, job: &mut Job) {
        self.emit(job, <[u8]>::len);
    }

    fn emit(&mut self, job: &mut Job, length: fn(&[u8]) -> usize) {
        self.due = None;
        for stream in [Stream::Stdout, Stream::Stderr] {
            let pending = self.pending(stream);
            let text = String::from_utf8_lossy(pending.drain(..length(pending)).as_slice()).into_owned();
            match stream {
                _ if text.is_empty() => {}
                Stream::Stdout => {
                    self.printed += &text;
                    job.emit(EventBody::Stdout { text });
                }
                Stream::Stderr => job.emit(EventBody::Stderr { text }),
            }
        }
    }

    fn pending(&mut self, stream: Stream) -> &mut Vec<u8> {
        match stream {
            Stream::Stdout => &mut self.stdout,
            Stream::Stderr => &mut self.stderr,
        }
    }
}

/// How many bytes at the end are not valid yet. At most three.
fn unfinished_character(bytes: &[u8]) -> usize {
    bytes.utf8_chunks().last().map_or(0, |chunk| chunk.invalid().len())
}
