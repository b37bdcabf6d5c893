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
mod narrow;
mod opening;
mod planner;
mod probes;
mod reach;
mod record;
mod resolve;
mod rules;
mod scripts;
mod sparsifier;
mod widths;
mod workarounds;

use std::time::Instant;

use mlirplay_model::compile::CompileJob;
use mlirplay_model::event::Status;
use mlirplay_model::pipeline::Pass;
use mlirplay_model::request::View;
use mlirplay_model::signature::Function;
use mlirplay_model::target::Target;

use super::functions;
use super::mlir::{Builder, Module, Op, Value};
use super::report::Report;

use census::Sign;
use deallocation::OwnAllocations;
pub use record::Recipe;
use record::Record;

/// A step that no stock pass does.
pub struct Internal {
    name: &'static str,
    reason: &'static str,
    /// The stock pass that takes its place in the reported pipeline.
    stand_in: Option<&'static str>,
    run: fn(&mut Lowering) -> Result<(), Status>,
}

pub struct Lowering<'a, 'r> {
    job: &'a CompileJob,
    report: &'a mut Report<'r>,
    module: Module,
    /// The entry as it was when last seen as a `func.func`, under its current name.
    entry: Option<Function>,
    record: Record,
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
    pub pipeline: String,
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
    let record = Record::new(&module, job, &report.mlir.take_withheld());
    let mut lowering = Lowering {
        job,
        report,
        module,
        entry,
        record,
        has_checks: false,
        is_bare: false,
        own_allocations: None,
    };
    let outcome = lowering.run();
    let Lowering { report, module, entry, record, .. } = lowering;
    let (pipeline, recipe) = record.publish(report);
    outcome.map(|()| Lowered { module, entry, pipeline, recipe })
}

/// The user's pipeline, which does what stock MLIR does, faults included.
pub fn own_pipeline(job: &CompileJob) -> Option<&str> {
    job.pipeline.as_deref().filter(|text| !text.trim().is_empty())
}

impl Lowering<'_, '_> {
    fn run(&mut self) -> Result<(), Status> {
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
        self.record.plan(pass);
        match self.job.target {
            Target::Wasm32 => narrow::run(pass, reason, self)?,
            Target::X86_64 | Target::Riscv64 => self.stock(pass, reason)?,
        }
        bare::after(pass, self)
    }

    fn stock(&mut self, pass: &Pass, reason: &str) -> Result<(), Status> {
        self.report.activity(format!("running the pass {}", pass.name));
        let started = Instant::now();
        // Our own choices are verified once, at the end, unless each step is to be shown.
        let verify = reason.is_empty() || self.job.wants(View::Stages);
        let spelled = pass.to_string();
        if !self.report.mlir.passes.run(&spelled, &mut self.module, verify) {
            self.record.failed(spelled);
            return Err(self.report.relay_failure(&format!("the pass {} failed", pass.name)));
        }
        let withheld = self.report.mlir.take_withheld();
        self.record.pass(spelled, reason, &withheld, started.elapsed(), &self.module);
        self.after_step();
        Ok(())
    }

    fn internal(&mut self, step: &Internal) -> Result<(), Status> {
        self.record_internal(step.name, step.reason, step.stand_in.map(str::to_owned), step.run)
    }

    fn record_internal(
        &mut self,
        name: &str,
        reason: &str,
        stand_in: Option<String>,
        run: impl FnOnce(&mut Self) -> Result<(), Status>,
    ) -> Result<(), Status> {
        self.report.activity(format!("running the step {name}"));
        let started = Instant::now();
        run(self)?;
        // The step is no stock pass, whatever was withheld from it.
        self.report.mlir.take_withheld();
        self.record.internal(name, reason, stand_in, started.elapsed(), &self.module);
        self.after_step();
        Ok(())
    }

    fn after_step(&mut self) {
        self.report.relay();
        if let Some(function) = self.entry_op().filter(|function| function.name() == "func.func") {
            self.entry = Some(functions::describe(function, &self.report.source));
        }
    }

    /// Goes on lowering without telling anyone. If that works, the answer is the passes that it planned.
    fn try_out(&mut self, attempt: impl FnOnce(&mut Self) -> Result<(), Status>) -> Option<Vec<Pass>> {
        let shown = std::mem::take(&mut self.record);
        self.report.muted = true;
        let outcome = attempt(self);
        self.report.muted = false;
        let tried = std::mem::replace(&mut self.record, shown);
        outcome.ok().map(|()| tried.into_planned())
    }
}
