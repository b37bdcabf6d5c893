//! What the server and a worker say to each other.
//!
//! A frame is a kind byte, a little-endian `u32` length and that many bytes. The server sends [`Order`]s. A
//! worker answers with [`CompileReport`]s until it has code, and with [`RunReport`]s from then on, when user
//! code may hold the channel. `runtime/core.h` in the engine repeats the numbers that guests need.

mod compiling;
mod running;
#[cfg(test)]
mod tests;

pub use compiling::{CompileReport, Entry, NOTE_BYTES, VIEW_BYTES};
pub use running::{Allocation, BlockUse, CallOptions, Fault, Message, Observed, RunReport, Summary};

use std::borrow::Cow;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::compile::CompileJob;
use crate::limits::Limits;
use crate::request::VECTOR_LENGTHS;
use crate::target::Target;

pub const HEADER_BYTES: usize = 5;
/// The stack of the compiler, and of a program on every target.
pub const STACK_BYTES: u64 = 32 << 20;
/// The exit status of a worker that ran out of memory while compiling or loading.
pub const EXIT_OUT_OF_MEMORY: i32 = 86;

mod kind {
    pub const INSPECT: u8 = 1;
    pub const COMPILE: u8 = 2;
    pub const CODE: u8 = 3;
    pub const CALL: u8 = 4;
    pub const WARM_UP: u8 = 5;
    pub const COMPILER: u8 = 8;
    pub const LOADED: u8 = 16;
    pub const UNAVAILABLE: u8 = 17;
    pub const WARNING: u8 = 18;
    pub const FAILURE: u8 = 19;
    pub const FAULT: u8 = 20;
    pub const REPLY: u8 = 21;
    pub const FINISHED: u8 = 22;
    pub const UNLOADABLE: u8 = 23;
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum FrameError {
    #[error("a frame of kind {0} is out of place")]
    Kind(u8),
    #[error("a frame is larger than allowed")]
    TooLarge,
    #[error("a frame is malformed")]
    Malformed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Header {
    pub kind: u8,
    pub length: usize,
}

impl Header {
    pub fn decode([kind, length @ ..]: [u8; HEADER_BYTES]) -> Self {
        Self { kind, length: u32::from_le_bytes(length) as usize }
    }
}

/// A frame to send, in two parts so that bulk data is not copied.
pub struct Encoded<'a> {
    pub head: Vec<u8>,
    pub tail: &'a [u8],
}

impl<'a> Encoded<'a> {
    fn new(kind: u8, head: &[u8], tail: &'a [u8]) -> Self {
        // A length that does not fit is sent as one that no receiver accepts.
        let length = u32::try_from(head.len() + tail.len()).unwrap_or(u32::MAX);
        Self { head: [&[kind], &length.to_le_bytes()[..], head].concat(), tail }
    }

    fn json(kind: u8, value: &impl Serialize) -> Self {
        Self::new(kind, &serde_json::to_vec(value).expect("the protocol's types serialise"), &[])
    }
}

/// The one argument of the workers' parent, as JSON.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Settings {
    pub limits: Limits,
    /// Where the compiled wasm32 runtime may be kept.
    pub cache: Option<PathBuf>,
    /// Whether to spend half a second at the start, and some memory, on making each job quicker.
    pub long_lived: bool,
}

/// What a worker is forked for. The server asks the parent with one byte.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    Inspector,
    /// Compiles for the target, and runs the code too unless that takes an emulator.
    Compiler(Target),
    Emulator {
        vlen: u32,
    },
}

impl Role {
    fn all() -> impl Iterator<Item = Self> {
        let emulators = VECTOR_LENGTHS.map(|vlen| Self::Emulator { vlen });
        [Self::Inspector].into_iter().chain(Target::ALL.map(Self::Compiler)).chain(emulators)
    }

    /// The role that runs code for `target`.
    pub fn runner(target: Target, vlen: u32) -> Self {
        match target {
            Target::Riscv64 => Self::Emulator { vlen },
            Target::X86_64 | Target::Wasm32 => Self::Compiler(target),
        }
    }

    pub fn encode(self) -> Option<u8> {
        Self::all().zip(0..).find_map(|(role, byte)| (role == self).then_some(byte))
    }

    pub fn decode(byte: u8) -> Option<Self> {
        Self::all().nth(byte.into())
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Order<'a> {
    /// The job will be a while in coming.
    WarmUp,
    Inspect(&'a str),
    Compile(Cow<'a, CompileJob>),
    /// Code that an earlier worker made.
    Code(&'a [u8]),
}

impl<'a> Order<'a> {
    pub fn encode(&self) -> Encoded<'a> {
        match self {
            Self::WarmUp => Encoded::new(kind::WARM_UP, &[], &[]),
            Self::Inspect(source) => Encoded::new(kind::INSPECT, &[], source.as_bytes()),
            Self::Compile(job) => Encoded::json(kind::COMPILE, job),
            Self::Code(code) => Encoded::new(kind::CODE, &[], code),
        }
    }

    pub fn decode(kind: u8, payload: &'a [u8]) -> Result<Self, FrameError> {
        match kind {
            kind::WARM_UP => Ok(Self::WarmUp),
            kind::INSPECT => str::from_utf8(payload).map(Self::Inspect).map_err(|_| FrameError::Malformed),
            kind::COMPILE => {
                serde_json::from_slice(payload).map(Self::Compile).map_err(|_| FrameError::Malformed)
            }
            kind::CODE => Ok(Self::Code(payload)),
            _ => Err(FrameError::Kind(kind)),
        }
    }
}
