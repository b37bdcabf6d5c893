//! Functions, as their callers see them.

use serde::{Deserialize, Serialize};

use crate::layout::Abi;
use crate::types::Type;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Function {
    /// Without `@` or quotes.
    pub name: String,
    pub public: bool,
    /// The source line that defines it, or 0.
    pub line: u32,
    pub arguments: Vec<Slot>,
    pub results: Vec<Slot>,
}

/// An argument or a result.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Slot {
    /// `%x` as in the source, or `result 0`.
    pub name: String,
    /// The type as MLIR prints it.
    pub text: String,
    #[serde(rename = "type")]
    pub ty: Type,
}

/// A compiled entry. None of its types is [`Type::Unsupported`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Signature {
    /// As written, unless the pipeline added or dropped arguments or results.
    pub function: Function,
    /// After bufferization, slot for slot.
    pub bufferized: Function,
    pub abi: Abi,
}

/// The function that runs when a request names none.
pub fn default_entry(functions: &[Function]) -> Option<&Function> {
    let main = functions.iter().find(|function| function.name == "main");
    main.or_else(|| functions.iter().find(|function| function.public)).or(functions.first())
}
