//! What a lowering did, for the reported pipeline and the stages.

use std::time::Duration;

use mlirplay_model::compile::{CompileJob, CompileNote};
use mlirplay_model::event::{Listing, Pipeline, Stage};
use mlirplay_model::pipeline::{Pass, spell};
use mlirplay_model::request::View;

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
    /// `withheld` is what the safeguards kept from the parser.
    pub fn new(module: &Module, job: &CompileJob, withheld: &[String]) -> Self {
        Self {
            remarks: difference("the parser", withheld)
                .map(|said| format!("# {said}\n"))
                .into_iter()
                .collect(),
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

    pub fn pass(
        &mut self,
        spelled: String,
        reason: &str,
        withheld: &[String],
        time: Duration,
        module: &Module,
    ) {
        self.stock.push(spelled.clone());
        match difference(&spelled, withheld) {
            None => self.stage(&spelled, false, reason, time, module),
            Some(said) => {
                self.stage(&spelled, true, &format!("{reason} {said}"), time, module);
                self.leave_stock(&said, module);
            }
        }
    }

    /// The pass has no stage, but the stock command should fail in it too.
    pub fn failed(&mut self, spelled: String) {
        self.stock.push(spelled);
    }

    pub fn internal(
        &mut self,
        name: &str,
        reason: &str,
        stand_in: Option<String>,
        time: Duration,
        module: &Module,
    ) {
        self.stage(name, true, reason, time, module);
        self.stock.extend(stand_in);
        self.leave_stock(&format!("Stock tools lack the step {name}. {reason}"), module);
    }

    /// Notes that stock tools would not have come to this module.
    fn leave_stock(&mut self, remark: &str, module: &Module) {
        self.remarks.push(format!("# {remark}\n"));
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
            failed: false,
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
            let pipeline = Pipeline { text: text.clone(), with_internal: text.clone(), command, input };
            report.note(CompileNote::Pipeline(pipeline));
            stages.into_iter().for_each(|stage| report.note(CompileNote::Stage(stage)));
        }
        let recipe =
            self.stock_start.map(|(mlir, from)| Recipe { mlir, pipeline: spell(&self.stock[from..]) });
        (text, recipe)
    }
}

/// Says how a step differed from stock MLIR's, if it did.
fn difference(step: &str, withheld: &[String]) -> Option<String> {
    let listed = withheld.join(" and ");
    (!listed.is_empty())
        .then(|| format!("Unlike in stock tools, {step} runs without {listed}, which can change a result."))
}
