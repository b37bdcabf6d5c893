//! Why a job ends without code.

use mlirplay_api::diagnostic::Diagnostic;
use mlirplay_api::event::Status;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Failure {
    pub status: Status,
    /// At least one is an error.
    pub diagnostics: Vec<Diagnostic>,
}

impl Failure {
    pub fn new(status: Status, why: Diagnostic) -> Self {
        Self { status, diagnostics: vec![why] }
    }

    /// The program or the pipeline is wrong.
    pub fn compile_error(why: Diagnostic) -> Self {
        Self::new(Status::CompileError, why)
    }

    /// The program may be right, but cannot run here.
    pub fn unsupported(why: Diagnostic) -> Self {
        Self::new(Status::Unsupported, why)
    }
}
