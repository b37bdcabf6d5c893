//! What the server tells a worker to do.

use std::borrow::Cow;

use mlirplay_api::request::InspectRequest;

use crate::caller::CallerJob;
use crate::compile::CompileJob;
use crate::frame::{Encoded, FrameError, FrameKind};
use crate::interpret::InterpretJob;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Order<'a> {
    /// The job will be a while in coming.
    WarmUp,
    Inspect(Cow<'a, InspectRequest>),
    /// Bytecode, to be printed as text.
    Disassemble(&'a [u8]),
    Compile(Cow<'a, CompileJob>),
    Interpret(Box<InterpretJob>),
    Translate(Cow<'a, CallerJob>),
    /// Code that an earlier worker made.
    Code(&'a [u8]),
}

impl<'a> Order<'a> {
    pub fn encode(&self) -> Encoded<'a> {
        match self {
            Self::WarmUp => Encoded::new(FrameKind::WarmUp, &[], &[]),
            Self::Inspect(request) => Encoded::json(FrameKind::Inspect, request),
            Self::Disassemble(bytecode) => Encoded::new(FrameKind::Disassemble, &[], bytecode),
            Self::Compile(job) => Encoded::json(FrameKind::Compile, job),
            Self::Interpret(job) => Encoded::json(FrameKind::Interpret, job),
            Self::Translate(job) => Encoded::json(FrameKind::Translate, job),
            Self::Code(code) => Encoded::new(FrameKind::Code, &[], code),
        }
    }

    pub fn decode(kind: FrameKind, payload: &'a [u8]) -> Result<Self, FrameError> {
        match kind {
            FrameKind::WarmUp => Ok(Self::WarmUp),
            FrameKind::Inspect => {
                serde_json::from_slice(payload).map(Self::Inspect).map_err(|_| FrameError::Malformed)
            }
            FrameKind::Disassemble => Ok(Self::Disassemble(payload)),
            FrameKind::Compile => {
                serde_json::from_slice(payload).map(Self::Compile).map_err(|_| FrameError::Malformed)
            }
            FrameKind::Interpret => {
                serde_json::from_slice(payload).map(Self::Interpret).map_err(|_| FrameError::Malformed)
            }
            FrameKind::Translate => {
                serde_json::from_slice(payload).map(Self::Translate).map_err(|_| FrameError::Malformed)
            }
            FrameKind::Code => Ok(Self::Code(payload)),
            _ => Err(FrameError::Kind(kind)),
        }
    }
}
