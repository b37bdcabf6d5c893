//! One step of shrinking a miscompiled program. The worker finds a smaller case, and the server confirms it.

use mlirplay_api::debugging::CaseSize;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ReduceOrder {
    /// The edits of a case are numbered. Those before this one have been tried.
    pub first_edit: usize,
    /// The pass after which the interpreter must still get another result. `None` if only compiled code shows the fault.
    pub culprit: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Reduced {
    /// That of the case that the worker was given.
    pub size: CaseSize,
    /// `None` if no edit that was left gives one.
    pub smaller: Option<Case>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Case {
    pub source: String,
    pub args: Vec<String>,
    pub pipeline: Option<String>,
    pub size: CaseSize,
}
