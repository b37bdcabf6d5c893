//! The first phase: from the user's text to a verified module, or to errors that say how to mend it.
//!
//! Nothing here rewrites the program. Every op keeps the line of the pasted text as its location, whatever `loc(…)`
//! the text gives it, and all later diagnostics and views rest on that.

mod dangling;
mod parse;

pub use parse::parse;
