//! Who owns each buffer after a call.

use mlirplay_values::layout::Role;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Region {
    pub start: u64,
    pub size: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum Fate {
    /// An argument whose bytes are as they were.
    Unchanged,
    Written,
    /// The callee freed it.
    Freed,
    /// A result on the heap, which now belongs to the caller.
    Fresh,
    Alias,
    Global,
    DeadStack,
    Unknown,
}

/// What became of one buffer.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Ownership {
    pub slot: usize,
    pub fate: Fate,
    /// The slot whose memory it shares.
    pub alias_of: Option<usize>,
    /// The fields that the caller must pass to `free`, in order.
    pub free: Vec<Role>,
    /// The heap block that it points into.
    pub block: Option<Region>,
    pub explanation: String,
}

impl Ownership {
    pub fn new(slot: usize, fate: Fate, explanation: impl Into<String>) -> Self {
        Self { slot, fate, alias_of: None, free: Vec::new(), block: None, explanation: explanation.into() }
    }

    /// Whether its elements may be read after the call.
    pub fn is_readable(&self) -> bool {
        !matches!(self.fate, Fate::Freed | Fate::DeadStack)
    }
}
