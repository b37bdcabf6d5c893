//! What the interpreter finds when it runs each stage of a lowering.

use mlirplay_api::diagnostic::{Diagnostic, Position};
use serde::{Deserialize, Serialize};

/// What the stages that have been run so far say about a miscompilation.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Replay {
    /// How many items of the pipeline lead to the last stage that gives the reference's answer.
    pub agreeing_items: usize,
    /// The step right after that stage, if its output is known to give another.
    pub culprit: Option<Culprit>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Culprit {
    pub pass: String,
    /// As in a `StageResult`.
    pub stage: usize,
    /// The op of the schedule that the pass applies, if it is one of those.
    pub schedule_op: Option<Position>,
    /// What goes wrong after it, if that is more than another result.
    pub fault: Option<Diagnostic>,
}
