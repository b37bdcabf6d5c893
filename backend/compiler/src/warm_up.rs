//! Compiles samples, so that a job finds passes built, tables filled and pages mapped.

use mlirplay_api::options::VECTOR_LENGTHS;
use mlirplay_protocol::compile::CompileJob;
use mlirplay_protocol::interpret::{InterpretJob, Purpose};
use mlirplay_targets::Target;
use mlirplay_values::limits::Limits;

use crate::compiler::Compiler;

/// Each is short, since a job that arrives meanwhile has to wait for it. The most common code comes first.
const SAMPLES: [&str; 3] = [
    include_str!("samples/loop.mlir"),
    include_str!("samples/tensor.mlir"),
    include_str!("samples/vector.mlir"),
];

impl Compiler {
    /// What is built here is inherited by every worker.
    pub fn prepare(&self) {
        for target in Target::ALL {
            for step in 0..SAMPLES.len() {
                self.warm_up(target, step);
            }
        }
    }

    /// As [`Self::warm_up`], for a worker that is going to interpret.
    pub fn warm_up_interpreter(&self, step: usize) -> bool {
        let Some(&sample) = SAMPLES.get(step) else { return false };
        let (compile, vlen) = (CompileJob::plain(sample, Target::HOST), VECTOR_LENGTHS[0]);
        let job = InterpretJob {
            files: Default::default(),
            compile,
            args: None,
            vlen,
            thorough: false,
            compiled: None,
            purpose: Purpose::Reference,
        };
        self.interpret(&job, &Limits::default(), &drop);
        true
    }

    /// Takes the page faults of a fresh fork, a piece at a time. False when there is no such step.
    pub fn warm_up(&self, target: Target, step: usize) -> bool {
        let Some(&sample) = SAMPLES.get(step) else { return false };
        let job = CompileJob::plain(sample, target);
        if let Err(failure) = self.compile(&job, &mut drop) {
            panic!("sample {step} does not compile for {target}: {failure:?}");
        }
        true
    }
}
