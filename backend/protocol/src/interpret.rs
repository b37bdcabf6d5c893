//! What the interpreter in a worker is asked, and what it answers.

use mlirplay_api::diagnostic::Diagnostic;
use mlirplay_values::expected::Expected;
use mlirplay_values::files::Files;
use mlirplay_values::signature::Signature;
use mlirplay_values::trace::{Pause, ValueTrace};
use serde::{Deserialize, Serialize};

use crate::compile::CompileJob;
use crate::reduce::{ReduceOrder, Reduced};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct InterpretJob {
    /// The program, and the lowering whose stages count.
    pub compile: CompileJob,
    pub args: Option<Vec<String>>,
    pub files: Files,
    pub vlen: u32,
    /// It has no budget, and goes on until the server stops it.
    pub thorough: bool,
    /// How the compiled code is called, if that is known yet. A pipeline can change the types, and the width of `index`.
    pub compiled: Option<Signature>,
    pub purpose: Purpose,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Purpose {
    Reference,
    /// It runs each stage of the lowering too, and sends a `Replay` after each.
    Replay,
    /// Every op on floats may be reordered, fused and approximated, whatever its flags.
    LenientReference,
    Trace(TraceOrder),
    Reduce(ReduceOrder),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TraceOrder {
    pub pause: Option<Pause>,
    /// How many elements the values may have together.
    pub elements: u64,
    /// The values of this line are sent whole besides.
    pub whole_line: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Interpretation {
    Ran(Box<InterpretedCall>),
    Traced(Box<ValueTrace>),
    Reduced(Box<Reduced>),
    /// The reason follows "the interpreter".
    GaveUp {
        reason: String,
        is_over_budget: bool,
    },
    /// It has to be told how the compiled code is called.
    NeedsSignature,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct InterpretedCall {
    pub signature: Signature,
    /// The pass after which it first knew every op. `None` if it ran the source.
    pub after_pass: Option<String>,
    pub ending: Result<Expected, ProgramFault>,
}

/// Undefined behaviour, or an assertion that failed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ProgramFault {
    /// An error, and its notes.
    pub diagnostics: Vec<Diagnostic>,
    /// What was printed before.
    pub stdout: String,
}
