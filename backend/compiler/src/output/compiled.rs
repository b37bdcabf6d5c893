//! What a job compiles to.

use mlirplay_api::diagnostic::Position;
use mlirplay_api::event::Timings;
use mlirplay_protocol::caller::BoundFunction;
use mlirplay_protocol::operations::OperationCount;
use mlirplay_values::signature::Signature;

pub struct Compiled {
    /// Position-independent and relocatable. It exports the three symbols of `mlirplay_protocol::compile`. It is empty if
    /// the job only makes the views for a run with a caller.
    pub object: Vec<u8>,
    pub externals: Vec<External>,
    pub signature: Signature,
    pub pipeline: String,
    pub timings: Timings,
    pub operations: OperationCount,
    pub bound: Vec<BoundFunction>,
}

/// A symbol that the object needs.
pub struct External {
    pub name: String,
    /// Where the source declares it, or the caller uses it.
    pub position: Option<Position>,
    pub is_callers: bool,
}
