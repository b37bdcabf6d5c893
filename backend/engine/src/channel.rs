//! A worker's end of its socket to the server.

use std::fs::File;
use std::io::{self, Read, Write};
use std::os::fd::{AsFd, FromRawFd};

use mlirplay_api::diagnostic::Diagnostic;
use mlirplay_protocol::compile::CompileNote;
use mlirplay_protocol::compiling::{CompileReport, VIEW_BYTES};
use mlirplay_protocol::frame::{Encoded, FrameKind, HEADER_BYTES, Header};
use mlirplay_protocol::process::CHANNEL_DESCRIPTOR;
use mlirplay_protocol::progress::Progress;
use mlirplay_values::size::size;
use nix::poll::{PollFd, PollFlags, PollTimeout, poll};

pub struct Channel {
    // A `File` reads and writes with calls that the sandbox allows, and a `UnixStream` does not.
    socket: File,
    view_bytes: usize,
}

impl Channel {
    /// # Safety
    ///
    /// Descriptor 3 must be the socket, and nothing else may own it.
    pub unsafe fn open() -> Self {
        // SAFETY: the caller's promise.
        Self { socket: unsafe { File::from_raw_fd(CHANNEL_DESCRIPTOR) }, view_bytes: 0 }
    }

    /// A second handle on the same socket.
    pub fn try_clone(&self) -> io::Result<Self> {
        Ok(Self { socket: self.socket.try_clone()?, view_bytes: 0 })
    }

    pub fn is_idle(&self) -> bool {
        poll(&mut [PollFd::new(self.socket.as_fd(), PollFlags::POLLIN)], PollTimeout::ZERO) == Ok(0)
    }

    /// Returns a frame's kind and payload, and reads nothing beyond it.
    pub fn receive(&mut self) -> io::Result<(FrameKind, Vec<u8>)> {
        let mut header = [0; HEADER_BYTES];
        self.socket.read_exact(&mut header)?;
        let header = Header::decode(header).map_err(io::Error::other)?;
        let mut payload = vec![0; header.length];
        self.socket.read_exact(&mut payload)?;
        Ok((header.kind, payload))
    }

    pub fn send(&mut self, frame: &Encoded) {
        if self.socket.write_all(&frame.head).and_then(|()| self.socket.write_all(frame.tail)).is_err() {
            // The server has closed the channel, so the job was cancelled.
            exit(1);
        }
    }

    pub fn report(&mut self, report: &CompileReport) {
        self.send(&report.encode());
    }

    /// Sends the note, unless it is a view and the views have outgrown their limit.
    pub fn note(&mut self, note: CompileNote) {
        let is_view = match &note {
            CompileNote::Activity(_) | CompileNote::Diagnostic(_) | CompileNote::Replay(_) => false,
            CompileNote::Lowering(progress) => matches!(progress, Progress::Printed(_)),
            _ => true,
        };
        if is_view && self.view_bytes > VIEW_BYTES {
            return;
        }
        let report = CompileReport::Note(note.into());
        let frame = report.encode();
        self.view_bytes += if is_view { frame.head.len() } else { 0 };
        if is_view && self.view_bytes > VIEW_BYTES {
            let message =
                format!("the views exceed {}, so the rest of them are left out", size(VIEW_BYTES as u64));
            return self.note(CompileNote::Diagnostic(Diagnostic::warning(message)));
        }
        self.send(&frame);
    }

    /// Waits to be killed. Tearing down a process takes a core for milliseconds, so the server chooses the moment.
    pub fn linger(&mut self) -> ! {
        while self.socket.read_exact(&mut [0]).is_ok() {}
        exit(0)
    }
}

/// Ends the worker without running the destructors that it inherited.
pub fn exit(status: i32) -> ! {
    // SAFETY: `_exit` has no preconditions.
    unsafe { libc::_exit(status) }
}
