//! The values at one step of a run, as the server gave them.

use std::rc::Rc;

use mlirplay_targets::Target;
use mlirplay_values::trace::{Pause, ValueTrace};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ValuesQuery {
    pub run: u32,
    pub target: Target,
    pub pause: Option<Pause>,
    /// The selected line, if it has a value that is too large to come with the others.
    pub whole_line: Option<u32>,
}

pub struct Values {
    pub query: ValuesQuery,
    pub trace: Result<Rc<ValueTrace>, String>,
    /// Those of the step that was on show before, against which a memref's changes are marked.
    pub before: Option<Rc<ValueTrace>>,
    /// What the editor shows of them, as JSON.
    pub notes: Option<Rc<str>>,
}
