//! The first phase: from the user's text to a verified module, or to errors that say how to mend it.
//!
//! The text may have `sections`, of which one is read. MLIR 22 parses it, or the converter if it has the dialects of a
//! front end. A constant with `missing_data` becomes an argument; nothing else here rewrites the program. Every op
//! keeps the line of the pasted text as its location, whatever `loc(…)` the text gives it, and all later diagnostics
//! and views rest on that.

mod bytecode;
mod dangling;
mod dump;
mod missing_data;
mod parse;
mod program;
mod sections;

pub use bytecode::disassemble;
pub use program::{Program, Reader};
