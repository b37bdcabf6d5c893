//! What a lowering did, for the reported pipeline and the stages.

use std::time::Duration;

use mlirplay_model::compile::{CompileJob, CompileNote};
use mlirplay_model::event::{Listing, Pipeline, Stage};
use mlirplay_model::pipeline::{Pass, spell};
use mlirplay_model::request::View;

use super::Internal;
use crate::compiler::mlir::{Module, SOURCE_FILE};
use crate::compiler::report::Report;

/// A module, and the stock pipeline that takes it the rest of the way.
pub struct Recipe {
    pub mlir: String,
    pub pipeline: String,
}

#[derive(Default)]
pub struct Record {
    /// As asked for, before they were adapted to the target.
    planned: Vec<Pass>,
    /// As they ran, with stand-ins for internal steps.
    stock: Vec<String>,
    /// What the stock command leaves out.
    remarks: Vec<String>,
    /// The module as parsed and the stages, if they are wanted.
    shown: Option<(Listing, Vec<Stage>)>,
    /// The module after the last internal step and the length of `stock` then, if callers are wanted.
    stock_start: Option<(String, usize)>,
}

impl Record {
    pub fn new(module: &Module, job: &CompileJob) -> Self {
        Self {
            shown: job.wants(View::Stages).then(|| (module.listing(), Vec::new())),
            stock_start: job.wants(View::Callers).then(|| (module.listing().text, 0)),
            ..Self::default()
        }
    }

    pub fn plan(&mut self, pass: &Pass) {
        self.planned.push(pass.clone());
    }

    pub fn into_planned(self) -> Vec<Pass> {
        self.planned
    }

    pub fn pass(&mut self, spelled: String, reason: &str, time: Duration, module: &Module) {
        self.stage(&spelled, false, reason, time, module);
        self.stock.push(spelled);
    }

    /// The pass has no stage, but the stock command should fail in it too.
    pub fn failed(&mut self, spelled: String) {
        self.stock.push(spelled);
    }

    pub fn internal(&mut self, step: &Internal, time: Duration, module: &Module) {
        self.stage(step.name, true, step.reason, time, module);
        self.stock.extend(step.stand_in.map(str::to_owned));
        self.remarks.push(format!("# Stock tools lack the step {}. {}\n", step.name, step.reason));
        if let Some(start) = &mut self.stock_start {
            *start = (module.listing().text, self.stock.len());
        }
    }

    fn stage(&mut self, pass: &str, internal: bool, reason: &str, time: Duration, module: &Module) {
        let Some((input, stages)) = &mut self.shown else { return };
        let Listing { text, source_lines } = module.listing();
        stages.push(Stage {
            pass: pass.to_owned(),
            changed: text != *stages.last().map_or(&input.text, |last| &last.ir),
            ir: text,
            source_lines,
            internal,
            reason: reason.to_owned(),
            op_count: module.root().descendants().len() as u64,
            time_ns: time.as_nanos() as u64,
        });
    }

    /// Sends the stages if they are wanted, and returns the pipeline's text.
    pub fn publish(self, report: &mut Report) -> (String, Option<Recipe>) {
        let text = spell(&self.stock);
        if let Some((input, stages)) = self.shown {
            let quoted = shlex::try_quote(&text).unwrap_or_default();
            let command = format!(
                "{}mlir-opt {SOURCE_FILE} --pass-pipeline={quoted} |\n  mlir-translate --mlir-to-llvmir",
                self.remarks.concat()
            );
            report.note(CompileNote::Pipeline(Pipeline { text: text.clone(), command, input }));
            stages.into_iter().for_each(|stage| report.note(CompileNote::Stage(stage)));
        }
        let recipe =
            self.stock_start.map(|(mlir, from)| Recipe { mlir, pipeline: spell(&self.stock[from..]) });
        (text, recipe)
    }
}
