//! What a lowering did: the pipeline that ran, and the stages if they are wanted.

use std::time::Duration;

use mlirplay_api::pipeline::{Pass, spell};
use mlirplay_api::view::View;
use mlirplay_protocol::compile::{CompileJob, CompileNote};
use mlirplay_protocol::kernel::Recipe;
use mlirplay_protocol::progress::{Progress, Snapshot, Step};

use crate::ir::Module;
use crate::report::Report;

#[derive(Default)]
pub struct Record {
    /// The passes and internal steps as a pipeline names them, before they are adapted to the target.
    pub planned: Vec<Pass>,
    /// The passes as they ran, with stand-ins for internal steps.
    pub stock: Vec<String>,
    /// The safeguards have held something back from a stock pass.
    pub has_withheld: bool,
    /// The steps that have started and not finished, outermost first.
    running: Vec<Step>,
    /// How many have finished.
    pub finished: usize,
    pub shows_stages: bool,
    /// The module after the last internal step and the length of `stock` then, if callers are wanted.
    stock_start: Option<(String, usize)>,
}

impl Record {
    pub fn new(module: &Module, job: &CompileJob, report: &Report) -> Self {
        let record = Self {
            shows_stages: job.wants(View::Stages),
            stock_start: job.wants(View::Callers).then(|| (module.listing().text, 0)),
            ..Self::default()
        };
        record.show_module(module, report);
        record.show(Progress::Parsed { difference: take_difference("the parser", report) }, report);
        record
    }

    /// A pass that an internal step runs is not listed: naming that step runs it again.
    pub fn plan(&mut self, pass: Pass, report: &Report) {
        if !self.is_inside_step() {
            self.show(Progress::Planned(pass.to_string()), report);
            self.planned.push(pass);
        }
    }

    pub fn is_inside_step(&self) -> bool {
        !self.running.is_empty()
    }

    pub fn start(&mut self, step: Step, report: &Report) {
        self.stock.extend(step.stock.clone());
        self.show(Progress::Started(step.clone()), report);
        self.running.push(step);
    }

    pub fn show_schedule(&self, text: &str, report: &Report) {
        self.show(Progress::Schedule(text.to_owned()), report);
    }

    pub fn finish(&mut self, time: Duration, module: &Module, report: &Report) {
        let step = self.running.pop().expect("a step has started");
        // An internal step is no stock pass, whatever was withheld from it.
        let difference = take_difference(&step.pass, report).filter(|_| !step.internal);
        self.has_withheld |= difference.is_some();
        if let Some(start) = self.stock_start.as_mut().filter(|_| step.internal || difference.is_some()) {
            *start = (module.listing().text, self.stock.len());
        }
        self.show_finished(time, difference, Some(module), report);
    }

    /// What the safeguards have withheld is told of the whole pass. The module is needed if the stages are shown.
    pub fn finish_schedule_op(&mut self, time: Duration, module: Option<&Module>, report: &Report) {
        self.running.pop();
        self.show_finished(time, None, module, report);
    }

    fn show_finished(
        &mut self,
        time: Duration,
        difference: Option<String>,
        module: Option<&Module>,
        report: &Report,
    ) {
        self.finished += 1;
        module.into_iter().for_each(|module| self.show_module(module, report));
        self.show(Progress::Finished { difference, time_ns: time.as_nanos() as u64 }, report);
    }

    /// The recipe is there if callers are wanted.
    pub fn end(&mut self, report: &Report) -> Option<Recipe> {
        self.show(Progress::Ended, report);
        self.stock_start.take().map(|(mlir, from)| Recipe { mlir, pipeline: spell(&self.stock[from..]) })
    }

    fn show(&self, progress: Progress, report: &Report) {
        if self.shows_stages {
            report.note(CompileNote::Lowering(progress));
        }
    }

    fn show_module(&self, module: &Module, report: &Report) {
        if self.shows_stages {
            let op_count = module.root().descendants().len() as u64;
            self.show(Progress::Printed(Snapshot { listing: module.listing(), op_count }), report);
        }
    }
}

/// Says what the safeguards have held back from `step`, if anything.
fn take_difference(step: &str, report: &Report) -> Option<String> {
    let listed = report.mlir.take_withheld().join(" and ");
    (!listed.is_empty())
        .then(|| format!("Unlike in stock tools, {step} runs without {listed}, which can change a result."))
}
