//! The automatic schedule, which tiles, packs and vectorizes large contractions and convolutions.
//!
//! It starts after bufferization, so that tensors and memrefs go one way and no buffer of the program's changes.
//!
//! 1. `nest` and `body` read a structured op as loops, linear accesses and arithmetic, however it is spelled.
//! 2. `mapping` chooses the loop that vectors run along, and so a `kernel`: a `linalg.generic` whose maps only name loops.
//! 3. `outline` calls the kernel's function with `views` of the operands, unless `overlap` finds that they share memory.
//! 4. `script` writes the schedule, with the sizes of `tiles`, and `apply` runs it, or the one in the source.
//!
//! Before bufferization, `transposes` spares it a copy of its inputs. `count` finds how much arithmetic a call's contractions do, with
//! the `sizes` that it can trace.

pub mod apply;
mod body;
pub mod count;
mod kernel;
mod mapping;
mod nest;
pub mod outline;
mod overlap;
mod script;
mod sizes;
mod tiles;
pub mod transposes;
mod views;

use super::pass::InternalPass;

pub static ALL: &[&InternalPass] = &[&transposes::PASS, &outline::PASS, &apply::PASS];
