//! What a worker reports before any user code runs.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::{Encoded, FrameError, kind};
use crate::compile::CompileNote;
use crate::event::{Status, Timings};
use crate::request::Inspection;
use crate::signature::Signature;

/// What the views of one job may take in all. A worker leaves out the rest, and says so.
pub const VIEW_BYTES: usize = 64 << 20;
/// What all the notes of one job may take: the views, and room for diagnostics.
pub const NOTE_BYTES: usize = VIEW_BYTES + (16 << 20);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum CompileReport<'a> {
    Note(Box<CompileNote>),
    /// Comes just before `Compiled`. Only a worker for the same target can read it.
    #[serde(skip)]
    Code(Cow<'a, [u8]>),
    Compiled(Box<Entry>),
    /// Comes after the diagnostics that say why.
    Refused(Status),
    Inspected(Inspection),
    /// The worker could not confine or prepare itself. This reads as a `RunReport` too.
    #[serde(skip)]
    Unavailable(String),
}

/// The function that some code calls.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    pub signature: Signature,
    pub pipeline: String,
    pub timings: Timings,
}

impl<'a> CompileReport<'a> {
    pub fn encode(&self) -> Encoded<'_> {
        match self {
            Self::Code(code) => Encoded::new(kind::CODE, &[], code),
            Self::Unavailable(reason) => Encoded::new(kind::UNAVAILABLE, &[], reason.as_bytes()),
            _ => Encoded::json(kind::COMPILER, self),
        }
    }

    /// Code is bounded by the limit on files, and all else by [`NOTE_BYTES`].
    pub fn is_code(kind: u8) -> bool {
        kind == kind::CODE
    }

    pub fn decode(kind: u8, payload: &'a [u8]) -> Result<Self, FrameError> {
        match kind {
            kind::CODE => Ok(Self::Code(payload.into())),
            kind::UNAVAILABLE => Ok(Self::Unavailable(String::from_utf8_lossy(payload).into_owned())),
            kind::COMPILER => match serde_json::from_slice(payload) {
                Ok(Self::Refused(Status::Ok)) | Err(_) => Err(FrameError::Malformed),
                Ok(report) => Ok(report),
            },
            _ => Err(FrameError::Kind(kind)),
        }
    }
}
