//! MLIR's IR, through melior. The few raw calls are for what melior lacks, or would panic on.
//!
//! An [`Op`] or a [`Value`] borrows its [`Module`], and whatever lets MLIR free ops, such as a pass, needs the module
//! exclusively. A [`Builder`] only takes ops out of the IR, and they are freed with the module. So safe code cannot
//! reach an op that is gone:
//!
//! ```compile_fail,E0502
//! fn stale(mlir: &mlirplay_compiler::ir::Mlir, module: &mut mlirplay_compiler::ir::Module) {
//!     let function = module.root().children()[0];
//!     mlir.passes.run("symbol-dce", module, true);
//!     function.name();
//! }
//! ```
//!
//! Types and attributes belong to the context, which lives as long as the process.

mod builder;
mod checks;
mod context;
mod export;
mod location;
mod module;
mod op;
mod pruning;
mod registry;
mod strings;
mod structured;
mod transforms;
mod types;

pub use builder::Builder;
pub use checks::CHECK_MARK;
pub use context::{Message, Mlir};
pub use export::export;
pub use location::{SOURCE_FILE, SourceLocation};
pub use melior::dialect::arith::{CmpfPredicate, CmpiPredicate};
pub use module::Module;
pub use op::{Block, Op, Value, ValueId};
pub use registry::PassRegistry;
pub use structured::LinearIndex;
pub use transforms::VectorOptions;
pub use types::{Attribute, DYNAMIC, Lanes, Type, TypeExt};
