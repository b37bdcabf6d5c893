//! What a worker reports before any user code runs.

use std::borrow::Cow;

use bytesize::MIB;
use mlirplay_api::event::{Status, Timings};
use mlirplay_api::request::{Disassembly, Inspection};
use mlirplay_values::signature::Signature;
use serde::{Deserialize, Serialize};

use crate::caller::BoundFunction;
use crate::compile::CompileNote;
use crate::frame::{Encoded, FrameError, FrameKind};
use crate::interpret::Interpretation;
use crate::operations::OperationCount;

/// What the views of one job may take in all. A worker leaves out the rest, and says so.
pub const VIEW_BYTES: usize = 64 * MIB as usize;
/// What all the notes of one job may take: the views, and room for diagnostics.
pub const NOTE_BYTES: usize = VIEW_BYTES + 16 * MIB as usize;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum CompileReport<'a> {
    Note(Box<CompileNote>),
    /// Comes just before `Compiled`. Only a worker for the same target can read it.
    #[serde(skip)]
    Code(Cow<'a, [u8]>),
    Compiled(Box<CompiledEntry>),
    /// Clang's answer: an encoded `Translation`.
    #[serde(skip)]
    Translated(Cow<'a, [u8]>),
    /// Comes after the diagnostics that say why.
    Refused(Status),
    Inspected(Inspection),
    Disassembled(Disassembly),
    Interpreted(Interpretation),
    /// The worker could not confine or prepare itself. This reads as a `RunReport` too.
    #[serde(skip)]
    Unavailable(String),
}

/// The function that some code calls.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CompiledEntry {
    pub signature: Signature,
    pub pipeline: String,
    pub timings: Timings,
    pub operations: OperationCount,
    /// What a caller calls. The signature is then that of a `main` without arguments.
    pub bound: Vec<BoundFunction>,
}

impl<'a> CompileReport<'a> {
    pub fn encode(&self) -> Encoded<'_> {
        match self {
            Self::Code(code) => Encoded::new(FrameKind::Code, &[], code),
            Self::Translated(bytes) => Encoded::new(FrameKind::Translated, &[], bytes),
            Self::Unavailable(reason) => Encoded::new(FrameKind::Unavailable, &[], reason.as_bytes()),
            _ => Encoded::json(FrameKind::Compiler, self),
        }
    }

    /// Code is bounded by the limit on files, and all else by [`NOTE_BYTES`].
    pub fn is_code(kind: FrameKind) -> bool {
        kind == FrameKind::Code
    }

    pub fn decode(kind: FrameKind, payload: &'a [u8]) -> Result<Self, FrameError> {
        match kind {
            FrameKind::Code => Ok(Self::Code(payload.into())),
            FrameKind::Translated => Ok(Self::Translated(payload.into())),
            FrameKind::Unavailable => Ok(Self::Unavailable(String::from_utf8_lossy(payload).into_owned())),
            FrameKind::Compiler => match serde_json::from_slice(payload) {
                Ok(Self::Refused(Status::Ok)) | Err(_) => Err(FrameError::Malformed),
                Ok(report) => Ok(report),
            },
            _ => Err(FrameError::Kind(kind)),
        }
    }
}
