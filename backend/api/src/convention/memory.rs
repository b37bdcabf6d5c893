//! The bytes of one call, ready to be drawn.

use mlirplay_values::value::Value;
use serde::{Deserialize, Serialize};

use super::ownership::{Ownership, Region};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Memory {
    pub diagrams: Vec<Diagram>,
    pub buffers: Vec<BufferMap>,
    pub ownership: Vec<Ownership>,
    pub heap: Heap,
    /// If the function has sparse tensors: the start of each slot's value, since a result has those only as a whole.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub pieces: Vec<Value>,
}

/// A value or a struct, field by field.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Diagram {
    pub title: String,
    /// What kind of thing it is.
    pub kind: String,
    pub size: u64,
    /// They cover every byte.
    pub fields: Vec<DiagramField>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct DiagramField {
    /// `None` for padding.
    pub slot: Option<usize>,
    pub name: String,
    pub offset: u64,
    pub size: u64,
    pub value: String,
    /// In hexadecimal and memory order; the first 32 of them.
    pub bytes: String,
}

/// A buffer's descriptor, and what is needed to follow it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct BufferMap {
    pub slot: usize,
    pub element_bytes: u64,
    /// `None` for a bare pointer.
    pub allocated: Option<u64>,
    pub aligned: u64,
    pub offset: i64,
    pub sizes: Vec<i64>,
    pub strides: Vec<i64>,
    /// A small argument's numbers from `aligned` on, before the call, with those that its view skips.
    pub contents: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Heap {
    pub allocations: u64,
    /// How many blocks were neither freed nor returned.
    pub leaked: u64,
    pub leaked_bytes: u64,
    /// The first 16 of them.
    pub leaks: Vec<Region>,
}
