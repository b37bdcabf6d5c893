//! The arguments that were typed for a function, kept while another is chosen.

use std::rc::Rc;

use mlirplay_values::signature::Function;
use serde::{Deserialize, Serialize};

/// What was typed for a signature that has left the form, in case it comes back. Drafts store it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TypedArguments {
    pub(super) function: String,
    pub(super) types: Vec<String>,
    pub(super) args: Rc<Vec<String>>,
}

impl TypedArguments {
    pub(super) fn is_for(&self, function: &Function) -> bool {
        self.function == function.name
            && self.types.iter().eq(function.arguments.iter().map(|slot| &slot.text))
    }
}
