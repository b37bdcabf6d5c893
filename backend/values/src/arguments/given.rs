//! What an argument is read from.

use std::sync::Arc;

use crate::files::Array;

#[derive(Clone, Copy)]
pub enum Given<'a> {
    Text(&'a str),
    Array(&'a Arc<Array>),
}

impl<'a> Given<'a> {
    /// Empty for an array.
    pub fn text(self) -> &'a str {
        if let Self::Text(text) = self { text } else { "" }
    }
}
