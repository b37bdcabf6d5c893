//! Follows the pass that applies a transform schedule, so that each op of it is a stage and a failure has its line.

use std::time::Instant;

use mlirplay_api::diagnostic::{Diagnostic, Position, Severity};
use mlirplay_protocol::progress::Step;

use super::record::Record;
use super::stage::{Observer, Stage};
use crate::failure::Failure;
use crate::ir::{Module, Op, SourceLocation};
use crate::report::Report;

pub const PASS_NAME: &str = "transform-interpreter";
/// Each costs time in the size of the module, and a `foreach` may apply thousands. The last stands for all the rest.
const MOST_STAGES: usize = 256;

pub struct Schedule<'a> {
    pass: &'a str,
    report: &'a Report<'a>,
    record: &'a mut Record,
    /// With the entry's name.
    observer: Option<(Observer<'a>, &'a str)>,
    /// The op that is being applied.
    current: Option<SourceLocation>,
    /// The op whose stage is not finished, and when it started.
    stage: Option<(SourceLocation, Instant)>,
    stages: usize,
    /// The op since which the module has not been valid.
    invalid_since: Option<SourceLocation>,
}

impl<'a> Schedule<'a> {
    pub fn new(
        pass: &'a str,
        report: &'a Report<'a>,
        record: &'a mut Record,
        observer: Option<(Observer<'a>, &'a str)>,
    ) -> Self {
        Self { pass, report, record, observer, current: None, stage: None, stages: 0, invalid_since: None }
    }

    pub fn apply(mut self, module: &mut Module) -> Result<(), Failure> {
        let Self { pass, report, .. } = self;
        if report.mlir.passes.run_watched(pass, module, &mut |op, root| self.start(op, root)) {
            self.finish_stage(module.root());
            return Ok(());
        }
        let mut failure = report.failure(&format!("the pass {PASS_NAME} failed"));
        let is_invalid = !module.verify();
        report.mlir.take_messages();
        if let Some(op) = self.invalid_since.filter(|_| is_invalid).or(self.current) {
            self.blame(&mut failure.diagnostics, report.source.position(op));
        }
        Err(failure)
    }

    fn start(&mut self, op: Op, root: Op) {
        let Some(at) = op.location() else { return };
        if self.stages < MOST_STAGES {
            self.finish_stage(root);
            let reason = format!("Line {} of the schedule.", at.line);
            let step = Step {
                pass: op.name().to_owned(),
                reason,
                internal: true,
                stock: None,
                schedule_line: Some(at.line),
            };
            self.record.start(step, self.report);
            (self.stage, self.stages) = (Some((at, Instant::now())), self.stages + 1);
        }
        self.current = Some(at);
        self.report.activity(format!("applying {} on line {} of the schedule", op.name(), at.line));
    }

    fn finish_stage(&mut self, root: Op) {
        let Some((at, started)) = self.stage.take() else { return };
        let time = started.elapsed();
        self.report.relay();
        let is_valid = root.verify();
        self.report.mlir.take_messages();
        self.invalid_since = self.invalid_since.or(Some(at)).filter(|_| !is_valid);

        let is_seen = self.observer.is_some() || self.record.shows_stages;
        let copy = is_seen.then(|| Module::copy_of(self.report.mlir.context, root));
        self.record.finish_schedule_op(time, copy.as_ref(), self.report);
        if let (Some((observe, entry)), Some(module), true) = (self.observer, &copy, is_valid) {
            // The pass is listed, but has not run to its end.
            let (items, number) = (self.record.planned.len().saturating_sub(1), self.record.finished);
            // A pass cannot be stopped. The observer is asked again after it.
            _ = observe(Stage { module, entry, pass: Some(self.pass), schedule_op: Some(at), items, number });
        }
    }

    /// MLIR often points at the op that could not be transformed. That becomes a note.
    fn blame(&self, diagnostics: &mut Vec<Diagnostic>, op: Position) {
        let source = &self.report.source;
        let Some(at) = diagnostics.iter().position(|it| it.severity == Severity::Error) else { return };
        let error = diagnostics[at].clone();
        if error.line.is_some_and(|line| source.text[source.line(line)].contains("transform.")) {
            return;
        }
        let note = Diagnostic {
            line: error.line,
            column: error.column,
            ..Diagnostic::note("it was applied to this op")
        };
        diagnostics.splice(at..=at, [error.at(op)].into_iter().chain(note.line.map(|_| note)));
    }
}
