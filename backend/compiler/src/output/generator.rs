//! What every part of this phase needs at hand.

use mlirplay_protocol::compile::CompileJob;

use crate::environment::Environment;
use crate::llvm::Machines;
use crate::report::Report;

pub struct Generator<'a> {
    pub job: &'a CompileJob,
    pub report: &'a Report<'a>,
    pub machines: &'a Machines,
    pub environment: &'a Environment,
}
