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
//! A read's `frame` is 0 for the arguments and 1 for the results. Its `kind` is a [`ReadKind`].
//!
//! The reply holds each block's address, the bytes of both frames, and then for each read `rank, allocated,
//! aligned, offset, sizes…, strides…, count` and `count` cells in row-major order. A rank above 64 ends its
//! read at once, and a count of `u64::MAX` says that the memory is gone.

mod arguments;
mod image;
mod plan;
mod prepare;
mod reply;
mod returned;

pub use arguments::read_arguments;
pub use image::{Image, ReadKind};
pub use plan::Plan;
pub use prepare::prepare;
pub use reply::ReplyError;
pub use returned::{Block, BlockKind, BlockUse, Descriptor, GuestMemory, Returned};
