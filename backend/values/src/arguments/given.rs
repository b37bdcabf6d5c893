//! What an argument is read from.

use std::sync::Arc;

use super::scan;
use crate::files::Array;

#[derive(Clone, Copy)]
pub enum Given<'a> {
    Text(&'a str),
    Array(&'a Arc<Array>),
}

impl<'a> Given<'a> {
    /// Without a byte order mark or a Markdown fence. Empty for an array.
    pub fn text(self) -> &'a str {
        if let Self::Text(text) = self { scan::unfenced(text.trim_start_matches('\u{feff}')) } else { "" }
    }
}
