//! The passes that the playground adds to MLIR's own. Users know them as internal steps.
//!
//! Each has one file, with an [`InternalPass`]: its name, the [`Predicate`] that says which ops it is for, the reason
//! that users are shown, its rewrite and its tests. A pass never decides when it runs; `plan` does.
//!
//! | Folder | Its passes |
//! | --- | --- |
//! | `prepare` | Settle what the program is, and how it meets the libraries |
//! | `import` | Take the dialects of JAX, PyTorch and ONNX to MLIR's own |
//! | `expand` | Lower ops that no stock pass lowers |
//! | `workarounds` | Steer around faults of MLIR and LLVM, and go once those are mended |
//! | `index32` | Serve a target whose `index` has 32 bits |
//! | `instrument` | Add checks to a program that the interpreter could not finish |
//! | `schedule` | Decide where buffers begin and end, and change no result |
//! | `tuning` | Schedule large contractions, which changes only how they round |

mod catalog;
pub mod expand;
mod floats;
pub mod import;
pub mod index32;
pub mod instrument;
mod lowering;
mod op_index;
mod pass;
mod predicate;
pub mod prepare;
mod record;
pub mod schedule;
pub mod sparsifier_options;
mod stage;
pub mod transform_schedule;
pub mod tuning;
mod vectors;
mod views;
pub mod workarounds;

pub use catalog::{all, find};
pub use lowering::{Lowered, Lowering};
pub use op_index::OpIndex;
pub use pass::{Action, InternalPass, Substitute};
pub use predicate::Predicate;
pub use stage::Stage;
