//! The server's end of one worker. Dropping it kills the worker.

use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::net::UnixStream as StdStream;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;

use bytes::{Buf, Bytes, BytesMut};
use bytesize::KIB;
use mlirplay_protocol::frame::{Encoded, FrameError, FrameKind, HEADER_BYTES, Header};
use nix::errno::Errno;
use nix::sys::socket::{MsgFlags, recv};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::UnixStream;
use tokio::net::unix::pipe;

/// What a pipe holds, by default.
const READ_BYTES: usize = 64 * KIB as usize;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stream {
    Stdout,
    Stderr,
}

pub enum Heard {
    Frame {
        kind: FrameKind,
        payload: Bytes,
    },
    Output(Stream, Vec<u8>),
    /// `None` if the worker went down with its parent.
    Exit(Option<ExitStatus>),
}

pub struct Worker {
    /// Each of these three is `None` once the worker has closed it.
    channel: Option<UnixStream>,
    stdout: Option<pipe::Receiver>,
    stderr: Option<pipe::Receiver>,
    /// Leads to the parent, where no code of the user's can reach it.
    lifeline: UnixStream,
    received: BytesMut,
}

impl Worker {
    /// Also returns the other ends, in the order that the parent expects.
    pub fn connect() -> io::Result<(Self, [OwnedFd; 4])> {
        let socket = || -> io::Result<_> {
            let (ours, theirs) = StdStream::pair()?;
            ours.set_nonblocking(true)?;
            Ok((UnixStream::from_std(ours)?, OwnedFd::from(theirs)))
        };
        let pipe = || -> io::Result<_> {
            let (ours, theirs) = io::pipe()?;
            Ok((pipe::Receiver::from_owned_fd(ours.into())?, OwnedFd::from(theirs)))
        };
        let (channel, stdout, stderr, lifeline) = (socket()?, pipe()?, pipe()?, socket()?);
        let worker = Self {
            channel: Some(channel.0),
            stdout: Some(stdout.0),
            stderr: Some(stderr.0),
            lifeline: lifeline.0,
            received: BytesMut::new(),
        };
        Ok((worker, [channel.1, stdout.1, stderr.1, lifeline.1]))
    }

    pub fn is_alive(&self) -> bool {
        recv(self.lifeline.as_raw_fd(), &mut [0], MsgFlags::MSG_PEEK) == Err(Errno::EAGAIN)
    }

    /// A worker that no longer listens has ended, and `listen` tells how.
    pub async fn send(&mut self, frame: &Encoded<'_>) {
        if let Some(channel) = &mut self.channel {
            channel.write_all_buf(&mut Buf::chain(frame.head.as_slice(), frame.tail)).await.ok();
        }
    }

    /// Sends more of what follows a frame. Returns whether the worker still listens.
    pub async fn send_bytes(&mut self, bytes: &[u8]) -> bool {
        let Some(channel) = &mut self.channel else { return false };
        channel.write_all(bytes).await.is_ok()
    }

    /// Asks the worker to write out what its program has printed, and exit.
    pub async fn ask_to_stop(&mut self) {
        self.lifeline.write_all(&[0]).await.ok();
    }

    /// Waits for what the worker does next. Cancelling this loses nothing.
    pub async fn listen(&mut self, max_frame_bytes: usize) -> Result<Heard, FrameError> {
        loop {
            if let Some(header) = self.received.first_chunk().copied().map(Header::decode).transpose()? {
                if header.length > max_frame_bytes {
                    return Err(FrameError::TooLarge);
                }
                if self.received.len() >= HEADER_BYTES + header.length {
                    self.received.advance(HEADER_BYTES);
                    return Ok(Heard::Frame {
                        kind: header.kind,
                        payload: self.received.split_to(header.length).freeze(),
                    });
                }
            }
            // Memory is spent on bytes that have arrived, never on a length that is only claimed.
            self.received.reserve(READ_BYTES / 4);
            let (is_closed, mut status) = (self.channel.is_none(), [0; 4]);
            tokio::select! {
                Some(bytes) = read_output(&mut self.stdout) => return Ok(Heard::Output(Stream::Stdout, bytes)),
                Some(bytes) = read_output(&mut self.stderr) => return Ok(Heard::Output(Stream::Stderr, bytes)),
                Some(read) = async { Some(self.channel.as_mut()?.read_buf(&mut self.received).await) } => {
                    if !matches!(read, Ok(1..)) {
                        self.channel = None;
                    }
                }
                read = self.lifeline.read(&mut status), if is_closed => {
                    let status = matches!(read, Ok(4)).then(|| ExitStatus::from_raw(i32::from_le_bytes(status)));
                    return Ok(Heard::Exit(status));
                }
            }
        }
    }

    /// The output that was written before the last frame or the exit, and has not been heard yet.
    pub fn drain(&mut self) -> impl Iterator<Item = (Stream, Vec<u8>)> {
        [(Stream::Stdout, &self.stdout), (Stream::Stderr, &self.stderr)].into_iter().filter_map(
            |(stream, pipe)| {
                // Past tokio, whose knowledge of the pipe may lag behind that of the channel.
                let mut bytes = vec![0; READ_BYTES];
                let length =
                    nix::unistd::read(pipe.as_ref()?, &mut bytes).ok().filter(|&length| length > 0)?;
                bytes.truncate(length);
                Some((stream, bytes))
            },
        )
    }
}

async fn read_output(pipe: &mut Option<pipe::Receiver>) -> Option<Vec<u8>> {
    let mut bytes = Vec::with_capacity(READ_BYTES);
    if matches!(pipe.as_mut()?.read_buf(&mut bytes).await, Ok(1..)) {
        return Some(bytes);
    }
    *pipe = None;
    None
}
