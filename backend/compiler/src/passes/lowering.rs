//! A module on its way to the LLVM dialect, and the running of one step on it.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::time::Instant;

use mlirplay_api::diagnostic::Diagnostic;
use mlirplay_api::pipeline::{Pass, spell};
use mlirplay_api::view::View;
use mlirplay_protocol::compile::CompileJob;
use mlirplay_protocol::kernel::Recipe;
use mlirplay_protocol::operations::OperationCount;
use mlirplay_protocol::progress::Step;
use mlirplay_values::signature::Function;

use super::record::Record;
use super::stage::{Observer, Stage};
use super::transform_schedule::{self, Schedule};
use crate::entry::functions;
use crate::entry::linked::{self, Linked};
use crate::environment::Environment;
use crate::failure::Failure;
use crate::ir::{Builder, Module, Op, SourceLocation};
use crate::report::Report;

pub struct Lowering<'a> {
    pub job: &'a CompileJob,
    pub report: &'a Report<'a>,
    pub environment: &'a Environment,
    pub module: Module,
    /// The entry as it was when last seen as a `func.func`, under its current name.
    pub entry: Option<Function>,
    /// What the job's caller names.
    pub linked: Vec<Linked>,
    pub record: Record,
    pub has_safeguards: bool,
    /// The bounds checks are in the module.
    pub has_checks: bool,
    /// A pass has been asked for the bare-pointer convention.
    pub is_bare: bool,
    /// Where the program allocates and frees by itself, while the temporaries of bufferization are still to be freed.
    pub own_allocations: Option<HashSet<Option<SourceLocation>>>,
    /// For the contractions that have been outlined, until it is applied.
    pub automatic_schedule: Option<String>,
    /// `None` until the contractions have been counted.
    pub operations: Option<OperationCount>,
    /// Is shown the module after each step, and may end the lowering.
    pub observer: Option<Observer<'a>>,
}

pub struct Lowered {
    pub module: Module,
    pub entry: Option<Function>,
    pub linked: Vec<Linked>,
    /// With its internal steps, so that it can be run again.
    pub pipeline: String,
    /// The stock passes as they ran.
    pub stock_pipeline: String,
    /// Only if callers were asked for.
    pub recipe: Option<Recipe>,
    pub operations: OperationCount,
}

impl<'a> Lowering<'a> {
    /// A module without an entry is lowered too, for its views.
    pub fn new(
        module: Module,
        entry: Option<Function>,
        job: &'a CompileJob,
        report: &'a Report<'a>,
        environment: &'a Environment,
    ) -> Self {
        Self {
            record: Record::new(&module, job, report),
            job,
            report,
            environment,
            module,
            entry,
            linked: Vec::new(),
            has_safeguards: false,
            has_checks: false,
            is_bare: false,
            own_allocations: None,
            automatic_schedule: None,
            operations: None,
            observer: None,
        }
    }

    /// Ends the record, whether or not the lowering has succeeded.
    pub fn end(self) -> Lowered {
        let Self { report, module, entry, linked, mut record, operations, .. } = self;
        let recipe = record.end(report);
        Lowered {
            module,
            entry,
            linked,
            pipeline: spell(record.planned),
            stock_pipeline: spell(record.stock),
            recipe,
            operations: operations.unwrap_or_default(),
        }
    }

    pub fn disabled_workaround(&self) -> Option<&'a str> {
        self.environment.disabled_workaround.as_deref()
    }

    pub fn root(&self) -> Op<'_> {
        self.module.root()
    }

    pub fn entry_op(&self) -> Option<Op<'_>> {
        functions::find(self.root(), &self.entry.as_ref()?.name)
    }

    /// The functions that are called from outside: the entry, and those that a caller names.
    pub fn entry_names(&self) -> Vec<&str> {
        let linked = self.linked.iter().filter(|it| it.has_body).map(|it| &it.current);
        let others = linked.filter(|it| self.entry.as_ref().is_none_or(|entry| entry.name != it.name));
        self.entry.iter().chain(others).map(|function| function.name.as_str()).collect()
    }

    pub fn entry_ops(&self) -> Vec<Op<'_>> {
        let names: HashSet<_> = self.entry_names().into_iter().collect();
        let mut found = functions::definitions(self.root());
        found.retain(|function| function.symbol().is_some_and(|name| names.contains(&*name)));
        found
    }

    /// Builds in front of `op`.
    pub fn builder<'m>(&'m self, op: Op<'m>) -> Builder<'m> {
        Builder::at(&self.module, op)
    }

    /// Adds an item to the pipeline that users are shown, and can run again.
    pub fn list(&mut self, pass: Pass) {
        self.record.plan(pass, self.report);
    }

    /// Runs a stock pass exactly as it is given. `reason` is empty for one of the user's own.
    pub fn run_stock(&mut self, pass: &Pass, reason: &str) -> Result<(), Failure> {
        self.report.activity(format!("running the pass {}", pass.name));
        // Our own choices are verified once, at the end, unless each step is to be shown.
        let verify = reason.is_empty() || self.job.wants(View::Stages);
        let spelled = pass.to_string();
        let step = Step {
            pass: spelled.clone(),
            reason: reason.to_owned(),
            internal: false,
            stock: Some(spelled.clone()),
            schedule_line: None,
        };
        self.run_step(step, |Self { report, module, record, observer, entry, .. }| {
            if pass.name == transform_schedule::PASS_NAME {
                let entry = entry.as_ref().map(|entry| &*entry.name).filter(|_| !report.is_muted.get());
                return Schedule::new(&spelled, report, record, observer.zip(entry)).apply(module);
            }
            report.require(
                report.mlir.passes.run(&spelled, module, verify),
                &format!("the pass {} failed", pass.name),
            )
        })
    }

    pub fn run_internal(
        &mut self,
        name: &str,
        reason: &str,
        stand_in: Option<String>,
        run: impl FnOnce(&mut Self) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        self.report.activity(format!("running the step {name}"));
        let (pass, reason) = (name.to_owned(), reason.to_owned());
        self.run_step(Step { pass, reason, internal: true, stock: stand_in, schedule_line: None }, run)
    }

    /// A step that fails stays unfinished in the record, as does one that aborts the worker.
    fn run_step(
        &mut self,
        step: Step,
        run: impl FnOnce(&mut Self) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        let pass = step.pass.clone();
        self.record.start(step, self.report);
        let started = Instant::now();
        run(self)?;
        self.record.finish(started.elapsed(), &self.module, self.report);
        self.report.relay();
        if let Some(function) = self.entry_op().filter(|function| function.name() == "func.func") {
            self.entry = Some(functions::describe(function, &self.report.source));
        }
        linked::refresh(&mut self.linked, self.module.root(), &self.report.source);
        // A step that runs stock passes is done only after the last of them.
        if self.record.is_inside_step() { Ok(()) } else { self.show_stage(Some(&pass)) }
    }

    pub fn show_stage(&self, pass: Option<&str>) -> Result<(), Failure> {
        let (Some(observe), Some(entry), false) = (self.observer, &self.entry, self.report.is_muted.get())
        else {
            return Ok(());
        };
        // An internal step may leave work for the stock passes that follow it.
        if !self.module.verify() {
            self.report.mlir.take_messages();
            return Ok(());
        }
        match observe(Stage {
            module: &self.module,
            entry: &entry.name,
            pass,
            schedule_op: None,
            items: self.record.planned.len(),
            number: self.record.finished,
        }) {
            ControlFlow::Continue(()) => Ok(()),
            ControlFlow::Break(()) => {
                Err(Failure::compile_error(Diagnostic::error("the observer has seen enough")))
            }
        }
    }

    /// Goes on lowering without reporting it. If that succeeds, the answer is the record of the attempt.
    pub fn try_out(&mut self, attempt: impl FnOnce(&mut Self) -> Result<(), Failure>) -> Option<Record> {
        let shown = std::mem::take(&mut self.record);
        self.report.is_muted.set(true);
        let outcome = attempt(self);
        self.report.is_muted.set(false);
        let tried = std::mem::replace(&mut self.record, shown);
        outcome.ok().map(|()| tried)
    }
}
