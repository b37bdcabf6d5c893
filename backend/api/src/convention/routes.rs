//! Where the pieces of a call travel.

use serde::{Deserialize, Serialize};

use super::level::Level;

/// What the compiler knows about a call before it is made.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Convention {
    /// The plain symbol's machine parameters in order, a hidden result pointer first.
    pub parameters: Vec<Parameter>,
    /// Where the plain symbol leaves its results.
    pub results: Vec<Parameter>,
    pub levels: Vec<Level>,
    /// The plain symbol and then its C wrapper, if it has one, on every target.
    pub routes: Vec<Route>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Parameter {
    pub name: String,
    /// Such as `rdi`, `fa0`, `local 0` or `stack+0`; `[rdi+8]` is memory behind the hidden result pointer.
    pub location: String,
}

/// Where the pieces of one symbol's call travel.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Route {
    pub symbol: String,
    pub inward: Vec<Leg>,
    pub outward: Vec<Leg>,
}

/// One piece of a call.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Leg {
    pub name: String,
    #[serde(rename = "type")]
    pub ty: String,
    pub slots: Vec<usize>,
    /// For each target, in the order of the enumeration `Target`: the places that it takes, of which a wide value has several.
    pub locations: Vec<Vec<String>>,
}
