//! Takes a module to the LLVM dialect, by the user's pipeline or by rules that look at the IR.

mod atomics;
mod bare;
mod bf16;
mod blocks;
mod branches;
mod census;
mod chains;
mod custom;
mod deallocation;
mod floats;
mod gaps;
mod leftovers;
mod libm;
mod library;
mod named;
mod narrow;
mod opening;
mod planner;
mod probes;
mod reach;
mod record;
mod resolve;
mod rules;
mod safeguards;
mod scripts;
mod sparsifier;
mod widths;
mod workarounds;

use std::time::Instant;

use mlirplay_model::compile::CompileJob;
use mlirplay_model::event::Status;
use mlirplay_model::pipeline::{Pass, spell};
use mlirplay_model::request::View;
use mlirplay_model::signature::Function;
use mlirplay_model::target::Target;
use mlirplay_model::trace::Step;

use super::functions;
use super::mlir::{Builder, Module, Op, Value};
use super::report::Report;

use census::Sign;
use deallocation::OwnAllocations;
pub use record::Recipe;
use record::Record;
pub use safeguards::cover_parser as safeguards_cover_parser;

/// A step that no stock pass does. A pipeline can name it like a pass.
///
/// `www/scripts/reference.ts` reads `name` and `reason` from these sources for the pipeline editor, so both must be
/// string literals.
pub struct Internal {
    name: &'static str,
    reason: &'static str,
    /// The stock pass that takes its place in the pipeline for stock tools.
    stand_in: Option<&'static str>,
    run: fn(&mut Lowering) -> Result<(), Status>,
}

impl Internal {
    fn as_pass(&self) -> Pass {
        Pass { name: self.name.to_owned(), options: String::new(), nesting: None }
    }
}

pub struct Lowering<'a, 'r> {
    job: &'a CompileJob,
    report: &'a mut Report<'r>,
    module: Module,
    /// The entry as it was when last seen as a `func.func`, under its current name.
    entry: Option<Function>,
    record: Record,
    has_safeguards: bool,
    /// The bounds checks are in the module.
    has_checks: bool,
    /// A pass has been asked for the bare-pointer convention.
    is_bare: bool,
    /// Set while the temporaries of bufferization are still to be freed.
    own_allocations: Option<OwnAllocations>,
}

pub struct Lowered {
    pub module: Module,
    pub entry: Option<Function>,
    /// With its internal steps, so that it can be run again.
    pub pipeline: String,
    /// The stock passes as they ran.
    pub stock_pipeline: String,
    /// Only if callers were asked for.
    pub recipe: Option<Recipe>,
}

/// A module without an entry is lowered too, for its views.
pub fn lower(
    module: Module,
    entry: Option<Function>,
    job: &CompileJob,
    report: &mut Report,
) -> Result<Lowered, Status> {
    let record = Record::new(&module, job, report);
    let mut lowering = Lowering {
        job,
        report,
        module,
        entry,
        record,
        has_safeguards: false,
        has_checks: false,
        is_bare: false,
        own_allocations: None,
    };
    let outcome = lowering.run();
    let Lowering { report, module, entry, mut record, .. } = lowering;
    let recipe = record.end(report);
    let (pipeline, stock_pipeline) = (spell(record.planned), spell(record.stock));
    outcome.map(|()| Lowered { module, entry, pipeline, stock_pipeline, recipe })
}

/// The user's pipeline. Its stock passes do what they do in stock MLIR, faults included.
fn own_pipeline(job: &CompileJob) -> Option<&str> {
    job.pipeline.as_deref().filter(|text| !text.trim().is_empty())
}

impl Lowering<'_, '_> {
    fn run(&mut self) -> Result<(), Status> {
        if safeguards::cover_parser(self.job) {
            safeguards::enable(self);
        }
        opening::run(self)?;
        match own_pipeline(self.job) {
            Some(text) => custom::run(self, text)?,
            None => planner::finish(self)?,
        }
        opening::hoist_if_nested(self)?;
        planner::close(self)?;
        if self.module.verify() {
            Ok(())
        } else {
            Err(self.report.relay_failure("the lowered module is not valid"))
        }
    }

    fn root(&self) -> Op {
        self.module.root()
    }

    fn find(&self, sign: Sign) -> Vec<Op> {
        let ops = self.root().descendants().into_iter();
        match sign {
            Sign::Op(name) => ops.filter(|op| op.name() == name).collect(),
            Sign::Where(names, test) => ops.filter(|&op| names.contains(&op.name()) && test(op)).collect(),
            Sign::Dialect(_) | Sign::Has(_) => planner::take_census(self).find(sign).collect(),
        }
    }

    /// Replaces each op that shows `sign` by the value that `build` makes in front of it.
    fn replace_each(&mut self, sign: Sign, build: fn(Op, Builder) -> Value) -> Result<(), Status> {
        for op in self.find(sign) {
            op.replace_with(build(op, self.before(op)));
        }
        Ok(())
    }

    fn entry_op(&self) -> Option<Op> {
        functions::find(self.root(), &self.entry.as_ref()?.name)
    }

    fn before(&self, anchor: Op) -> Builder {
        Builder::before(self.report.mlir.context, anchor)
    }

    fn after(&self, anchor: Op) -> Builder {
        Builder::after(self.report.mlir.context, anchor)
    }

    /// Runs a stock pass as the target needs it. `reason` is empty for the user's own.
    fn pass(&mut self, pass: &Pass, reason: &str) -> Result<(), Status> {
        if probes::are_completed_by(pass, self.record.planned.last()) {
            self.has_checks = true;
        }
        match self.job.target {
            Target::Wasm32 => narrow::run(pass, reason, self)?,
            Target::X86_64 | Target::Riscv64 => {
                self.record.plan(pass.clone(), self.report);
                self.stock(pass, reason)?;
            }
        }
        bare::after(pass, self)
    }

    fn stock(&mut self, pass: &Pass, reason: &str) -> Result<(), Status> {
        self.report.activity(format!("running the pass {}", pass.name));
        // Our own choices are verified once, at the end, unless each step is to be shown.
        let verify = reason.is_empty() || self.job.wants(View::Stages);
        let spelled = pass.to_string();
        let stock = Some(spelled.clone());
        let step = Step { pass: spelled.clone(), reason: reason.to_owned(), internal: false, stock };
        self.recorded(step, |lowering| {
            if lowering.report.mlir.passes.run(&spelled, &mut lowering.module, verify) {
                Ok(())
            } else {
                Err(lowering.report.relay_failure(&format!("the pass {} failed", pass.name)))
            }
        })
    }

    fn internal(&mut self, step: &Internal) -> Result<(), Status> {
        self.internal_as(step, step.run)
    }

    /// Does `run` under the name of `step`.
    fn internal_as(
        &mut self,
        step: &Internal,
        run: impl FnOnce(&mut Self) -> Result<(), Status>,
    ) -> Result<(), Status> {
        self.record.plan(step.as_pass(), self.report);
        self.record_internal(step.name, step.reason, step.stand_in.map(str::to_owned), run)
    }

    fn record_internal(
        &mut self,
        name: &str,
        reason: &str,
        stand_in: Option<String>,
        run: impl FnOnce(&mut Self) -> Result<(), Status>,
    ) -> Result<(), Status> {
        self.report.activity(format!("running the step {name}"));
        let step = Step { pass: name.to_owned(), reason: reason.to_owned(), internal: true, stock: stand_in };
        self.recorded(step, run)
    }

    /// A step that fails stays unfinished in the record, as does one that aborts the worker.
    fn recorded(
        &mut self,
        step: Step,
        run: impl FnOnce(&mut Self) -> Result<(), Status>,
    ) -> Result<(), Status> {
        self.record.start(step, self.report);
        let started = Instant::now();
        run(self)?;
        self.record.finish(started.elapsed(), &self.module, self.report);
        self.report.relay();
        if let Some(function) = self.entry_op().filter(|function| function.name() == "func.func") {
            self.entry = Some(functions::describe(function, &self.report.source));
        }
        Ok(())
    }

    /// Goes on lowering without telling anyone. If that works, the answer is the record of it.
    fn try_out(&mut self, attempt: impl FnOnce(&mut Self) -> Result<(), Status>) -> Option<Record> {
        let shown = std::mem::take(&mut self.record);
        self.report.muted = true;
        let outcome = attempt(self);
        self.report.muted = false;
        let tried = std::mem::replace(&mut self.record, shown);
        outcome.ok().map(|()| tried)
    }
}
