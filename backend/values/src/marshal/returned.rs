//! A call that has returned: its values, and where they lay in the guest's memory.

use crate::value::Value;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Returned {
    pub results: Vec<Value>,
    /// As they are after the call.
    pub arguments: Vec<Value>,
    /// If the function has sparse tensors: the arguments and results as they crossed the call, slot for slot.
    pub pieces: Vec<Value>,
    pub memory: GuestMemory,
}

/// The call as it lay in the guest's memory. Addresses are the guest's claims, fit only to be shown.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct GuestMemory {
    pub arguments_frame: Vec<u8>,
    pub results_frame: Vec<u8>,
    pub blocks: Vec<Block>,
    /// Slot for slot; `None` for one that travels by value.
    pub arguments: Vec<Option<Descriptor>>,
    pub results: Vec<Option<Descriptor>>,
}

/// Heap memory that the guest made for the call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Block {
    pub address: u64,
    pub size: u64,
    pub argument: Option<usize>,
    pub kind: BlockKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BlockKind {
    /// All the arguments, as one struct.
    Frame,
    Data,
    /// The ranked descriptor that an unranked argument points at.
    Descriptor,
}

/// A ranked descriptor. That of a bare pointer has its type's offset, sizes and strides.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Descriptor {
    pub allocated: u64,
    pub aligned: u64,
    pub offset: i64,
    pub sizes: Vec<i64>,
    pub strides: Vec<i64>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct BlockUse {
    /// Its bytes changed, by their checksum.
    pub written: bool,
    pub freed: bool,
}
