//! What every syntax of arguments needs to know while it reads one.

use crate::cancellation::Cancellation;
use crate::cell::Cell;
use crate::types::Element;

/// What the text is read for.
pub(super) struct Reader<'a> {
    pub element: &'a Element,
    pub cell: Cell,
    /// The shape that the type asks for; `None` if it is unranked.
    pub wanted: Option<&'a [Option<u64>]>,
    pub nesting: u32,
    pub cancellation: &'a Cancellation,
}
