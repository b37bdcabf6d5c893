//! The function that a run calls: which one it is, and what crosses the call.
//!
//! Passes change signatures, as when bufferization turns tensors into memrefs. So the entry is described twice, as it
//! is written and as the lowering left it, and `boundary` settles between the two.

pub mod boundary;
pub mod functions;
pub mod linked;
pub mod types;
