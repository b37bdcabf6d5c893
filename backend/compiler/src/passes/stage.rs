//! The module at one point of its lowering, as an observer sees it.

use std::ops::ControlFlow;

use crate::ir::{Module, SourceLocation};

/// May end the lowering.
pub type Observer<'a> = &'a dyn Fn(Stage) -> ControlFlow<()>;

pub struct Stage<'s> {
    pub module: &'s Module,
    /// The entry's current name.
    pub entry: &'s str,
    /// The step that has just run, or `None` after the parser.
    pub pass: Option<&'s str>,
    /// The op that this pass has just applied, if it is in the middle of a schedule.
    pub schedule_op: Option<SourceLocation>,
    /// How many items of the pipeline have run.
    pub items: usize,
    /// How many steps have finished, those inside others too.
    pub number: usize,
}
