//! The questions about a run that has gone wrong: what each line computed, which pass changed the result, and what the
//! smallest such program is.

use mlirplay_values::trace::Pause;
use serde::{Deserialize, Serialize};

use crate::request::RunRequest;
use crate::verification::Reference;

/// Asks for the values of a request on its first target.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct ValuesRequest {
    pub request: RunRequest,
    /// By default, the end of the run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub at: Option<Pause>,
    /// The values of this line are sent whole. Large ones on other lines are cut.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub whole_line: Option<u32>,
}

/// What the interpreter gives after each step of a lowering, for as long as it knows the ops.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(default)]
pub struct StageResults {
    pub stages: Vec<StageResult>,
    /// The stage that first differs, and that no later one puts right.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub culprit: Option<usize>,
    /// What the stages are held against. It is sent only if one differs.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reference: Option<Reference>,
    /// Why no stage has a result.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub remark: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct StageResult {
    /// Counts the `stage` events from 1. The module as parsed is 0.
    pub stage: usize,
    pub pass: String,
    pub agreement: StageAgreement,
    /// The first difference, the fault, what was not compared, or why the interpreter cannot run it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub detail: Option<String>,
    /// What it gives, if that is neither the reference nor what the stage before it gives.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub got: Option<Reference>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum StageAgreement {
    Same,
    /// Rounding that MLIR allows could explain the difference.
    Rounding,
    Differs,
    /// It does something undefined, or fails an assertion.
    Fault,
    NotRun,
}

/// A miscompiled request, made as small as the time allowed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Reduction {
    /// It is miscompiled too, and does nothing undefined.
    pub request: RunRequest,
    /// The size before, and after.
    pub sizes: [CaseSize; 2],
    /// No edit that was tried makes it smaller. Otherwise the time ran out.
    pub is_minimal: bool,
    /// For bash or zsh: prints the wrong number with stock tools alone. There is none if they do not show the fault.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub command: Option<String>,
    /// Markdown for an issue: the IR, the command, the version, and what was expected and got.
    pub report: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct CaseSize {
    pub ops: usize,
    pub passes: usize,
}

impl StageAgreement {
    pub fn is_wrong(self) -> bool {
        matches!(self, Self::Differs | Self::Fault)
    }

    pub fn words(self) -> &'static str {
        match self {
            Self::Same => "same result",
            Self::Rounding => "same up to rounding",
            Self::Differs => "wrong result",
            Self::Fault => "faults",
            Self::NotRun => "not run",
        }
    }
}

impl Reduction {
    pub fn summary(&self) -> String {
        let [before, after] = self.sizes.map(|CaseSize { ops, passes }| {
            format!(
                "{ops} op{} and {passes} pass{}",
                if ops == 1 { "" } else { "s" },
                if passes == 1 { "" } else { "es" }
            )
        });
        let ending = if self.is_minimal { "" } else { ", when the time ran out (--reduce-timeout)" };
        format!("Reduced from {before} to {after}{ending}.")
    }
}
