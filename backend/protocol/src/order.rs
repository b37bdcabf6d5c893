//! What the server tells a worker to do.

use std::borrow::Cow;

use crate::compile::CompileJob;
use crate::frame::{Encoded, FrameError, FrameKind};
use crate::interpret::InterpretJob;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Order<'a> {
    /// The job will be a while in coming.
    WarmUp,
    Inspect(&'a str),
    Compile(Cow<'a, CompileJob>),
    Interpret(Box<InterpretJob>),
    /// Code that an earlier worker made.
    Code(&'a [u8]),
}

impl<'a> Order<'a> {
    pub fn encode(&self) -> Encoded<'a> {
        match self {
            Self::WarmUp => Encoded::new(FrameKind::WarmUp, &[], &[]),
            Self::Inspect(source) => Encoded::new(FrameKind::Inspect, &[], source.as_bytes()),
            Self::Compile(job) => Encoded::json(FrameKind::Compile, job),
            Self::Interpret(job) => Encoded::json(FrameKind::Interpret, job),
            Self::Code(code) => Encoded::new(FrameKind::Code, &[], code),
        }
    }

    pub fn decode(kind: FrameKind, payload: &'a [u8]) -> Result<Self, FrameError> {
        match kind {
            FrameKind::WarmUp => Ok(Self::WarmUp),
            FrameKind::Inspect => {
                str::from_utf8(payload).map(Self::Inspect).map_err(|_| FrameError::Malformed)
            }
            FrameKind::Compile => {
                serde_json::from_slice(payload).map(Self::Compile).map_err(|_| FrameError::Malformed)
            }
            FrameKind::Interpret => {
                serde_json::from_slice(payload).map(Self::Interpret).map_err(|_| FrameError::Malformed)
            }
            FrameKind::Code => Ok(Self::Code(payload)),
            _ => Err(FrameError::Kind(kind)),
        }
    }
}
