//! Compiles samples, so that a job finds passes built, tables filled and pages mapped.

use mlirplay_model::compile::CompileJob;
use mlirplay_model::limits::Limits;
use mlirplay_model::request::RunRequest;
use mlirplay_model::target::Target;

use super::Compiler;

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

    /// Takes the page faults of a fresh fork, a piece at a time. False when there is no such step.
    pub fn warm_up(&self, target: Target, step: usize) -> bool {
        let Some(&sample) = SAMPLES.get(step) else { return false };
        let job = CompileJob::new(&RunRequest::new(sample), target);
        let mut notes = Vec::new();
        let compiled = self.compile(&job, Limits::default().nesting, &mut |note| notes.push(note));
        assert!(compiled.is_ok(), "sample {step} does not compile for {target}: {notes:?}");
        true
    }
}
