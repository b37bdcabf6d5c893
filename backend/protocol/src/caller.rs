//! A job that links the user's own caller.

use mlirplay_api::caller::CallerSource;
use mlirplay_api::diagnostic::Diagnostic;
use mlirplay_targets::Target;
use mlirplay_values::prototype::quoted;
use mlirplay_values::signature::Signature;
use serde::{Deserialize, Serialize};

/// Everything that affects what clang makes of a caller, and so the key under which that is kept.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct CallerJob {
    pub caller: CallerSource,
    pub target: Target,
    /// Its declarations are held against the source, and its run is watched.
    pub is_checked: bool,
}

/// A function of the source that the caller calls. The guest's reports name it by its position in a list.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BoundFunction {
    pub symbol: String,
    pub signature: Signature,
    /// Where the types cannot tell whether the result pointer is first: the error if the run shows that it is last. It is
    /// on the declaration, or there is one for each call.
    pub if_result_is_last: Vec<Diagnostic>,
}

/// The line with which a generated caller asks for the kernel that its own commands would build: one in which the
/// function is public, and has a C wrapper and an adapter.
pub fn export_directive(function: &str) -> String {
    format!("// mlirplay: export @{}", quoted(function))
}
