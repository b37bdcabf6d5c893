//! How a call crosses the boundary: its signature at every level, its bytes, who owns what, and callers.
//!
//! Slots are numbered through the arguments and then the results, so one number marks a value everywhere.

mod caller;
mod level;
mod memory;
mod ownership;
mod routes;

pub use caller::{Caller, File, Language};
pub use level::{Level, Span};
pub use memory::{BufferMap, Diagram, DiagramField, Heap, Memory};
pub use ownership::{Fate, Ownership, Region};
pub use routes::{Convention, Leg, Parameter, Route};
