//! What the server remembers of a call's layout while the guest runs it.

use super::returned::Block;
use crate::cell::Cell;
use crate::layout::{Frame, Leaf};
use crate::signature::Function;
use crate::value::ValueType;

/// How much is reported of a weight that the call left alone. The client has the file, and a model has millions.
pub(super) const WEIGHT_ELEMENTS: u64 = 1024;

/// What it takes to understand a guest's reply.
#[derive(Clone, Debug)]
pub struct Plan {
    /// What the guest is to allocate. It chooses the addresses.
    pub(super) blocks: Vec<Block>,
    pub(super) arguments: Side,
    pub(super) results: Side,
    pub(super) element_limit: u64,
    /// As in the signature.
    pub(super) sparse: Option<Function>,
}

/// The arguments or the results.
#[derive(Clone, Debug)]
pub(super) struct Side {
    pub(super) frame: Frame,
    pub(super) members: Vec<Member>,
}

#[derive(Clone, Debug)]
pub(super) struct Member {
    pub(super) name: String,
    pub(super) ty: ValueType,
    pub(super) cell: Cell,
    pub(super) lanes: Vec<u64>,
    /// How many cells the guest may send; `None` for a value that lies in the frame.
    pub(super) max_cells: Option<u64>,
    /// The sizes that the type fixes; `None` if it is unranked.
    pub(super) sizes: Option<Vec<Option<u64>>>,
    /// For a struct, an array or a pointer that lies in the frame. A pointer has no cell.
    pub(super) leaves: Option<Vec<(Option<Cell>, Leaf)>>,
    /// It was picked from a file by name.
    pub(super) is_weight: bool,
}
