//! Values as clients see them.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Value {
    /// The MLIR type.
    #[serde(rename = "type")]
    pub ty: String,
    /// Empty for a scalar. The dimensions of a vector element follow those of its container.
    pub shape: Vec<u64>,
    /// In row-major order, as text so that nothing is rounded on the way.
    pub elements: Vec<String>,
    /// `elements` stops short of `shape`, at the server's limit.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub cut: bool,
}
