//! A call as bytes: the image from which a guest builds its arguments, and the reply that carries the results.
//!
//! A word is a little-endian `u64`, and nothing is padded. The image holds, in order:
//!
//! | Part | Words |
//! | --- | --- |
//! | header | `index_bytes, results_size, results_align, blocks, relocations, reads` |
//! | each block; the first is the arguments' frame | `size, align` |
//! | each relocation: store `target`'s address in `block` | `block, at, target` |
//! | each read: a buffer to send back | `frame, kind, at, extra, cell_size, max_cells` |
//! | the bytes of every block | |
//!
//! A read's `frame` is 0 for the arguments and 1 for the results. Kind 0 is a descriptor at `at`, of rank
//! `extra`. Kind 1 is a pointer to a descriptor at `at`, with the rank at `extra`. Kind 2 is a bare pointer at
//! `at`, of rank `extra`, and its offset, sizes and strides follow the read.
//!
//! The reply holds each block's address, the bytes of both frames, and then for each read `rank, allocated,
//! aligned, offset, sizes…, strides…, count` and `count` cells in row-major order. A rank above 64 ends its
//! read at once, and a count of `u64::MAX` says that the memory is gone.

mod image;
mod prepare;
mod reply;

pub use image::Image;
pub(crate) use prepare::passed;
pub use prepare::prepare;
pub use reply::ReplyError;

use crate::cell::Cell;
use crate::layout::Frame;
use crate::value::Value;

/// What it takes to understand a guest's reply.
#[derive(Clone, Debug)]
pub struct Plan {
    /// Their addresses are not known yet.
    blocks: Vec<Block>,
    arguments: Side,
    results: Side,
    element_limit: u64,
}

/// The arguments or the results.
#[derive(Clone, Debug)]
struct Side {
    frame: Frame,
    members: Vec<Member>,
}

#[derive(Clone, Debug)]
struct Member {
    name: String,
    type_text: String,
    cell: Cell,
    lanes: Vec<u64>,
    /// How many cells the guest may send; `None` for a value that lies in the frame.
    max_cells: Option<u64>,
    /// The sizes that the type fixes; `None` if it is unranked.
    sizes: Option<Vec<Option<u64>>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Outcome {
    pub results: Vec<Value>,
    /// As they are after the call.
    pub arguments: Vec<Value>,
    pub memory: Memory,
}

/// The call as it lay in the guest's memory. Addresses are the guest's claims, fit only to be shown.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Memory {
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
