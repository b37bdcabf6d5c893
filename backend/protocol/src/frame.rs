//! The framing that every message has: a kind byte, a little-endian `u32` length and that many bytes.

use serde::Serialize;

pub const HEADER_BYTES: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::FromRepr, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "SCREAMING_SNAKE_CASE")]
#[repr(u8)]
pub enum FrameKind {
    // From the server. Zeros, which a faulty program is likely to send, are no kind.
    Inspect = 1,
    Compile,
    /// Travels both ways.
    Code,
    Call,
    WarmUp,
    Interpret,
    Disassemble,
    /// Any report of the compiler but its code, as JSON.
    Compiler,
    /// From a compiler to the server, and from there to the converter.
    Convert,
    /// The server's answer to that.
    Converted,
    /// From the server to clang. From a compiler, and empty, it asks for the job's caller.
    Translate,
    /// Clang's answer, which the server passes on.
    Translated,
    // From a worker that loads or runs code.
    Loaded = 16,
    Unavailable,
    Suspect,
    Failure,
    Fault,
    Reply,
    Finished,
    Unloadable,
    Position,
    Misuse,
    Recorded,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum FrameError {
    #[error("a frame of kind {0:?} is out of place")]
    Kind(FrameKind),
    #[error("a frame is larger than allowed")]
    TooLarge,
    #[error("a frame is malformed")]
    Malformed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Header {
    pub kind: FrameKind,
    pub length: usize,
}

impl Header {
    pub fn decode([kind, length @ ..]: [u8; HEADER_BYTES]) -> Result<Self, FrameError> {
        let kind = FrameKind::from_repr(kind).ok_or(FrameError::Malformed)?;
        Ok(Self { kind, length: u32::from_le_bytes(length) as usize })
    }
}

/// A frame to send, in two parts so that bulk data is not copied.
pub struct Encoded<'a> {
    pub head: Vec<u8>,
    pub tail: &'a [u8],
}

impl<'a> Encoded<'a> {
    pub(crate) fn new(kind: FrameKind, head: &[u8], tail: &'a [u8]) -> Self {
        // A length that does not fit is sent as one that no receiver accepts.
        let length = u32::try_from(head.len() + tail.len()).unwrap_or(u32::MAX);
        Self { head: [&[kind as u8], &length.to_le_bytes()[..], head].concat(), tail }
    }

    /// A frame whose payload the protocol does not look into.
    pub fn opaque(kind: FrameKind, payload: &'a [u8]) -> Self {
        Self::new(kind, &[], payload)
    }

    pub(crate) fn json(kind: FrameKind, value: &impl Serialize) -> Self {
        Self::new(kind, &serde_json::to_vec(value).expect("the protocol's types serialise"), &[])
    }
}
