//! Traces the values of the source, by the names that it gives them.

use std::ops::ControlFlow;
use std::rc::Rc;

use mlirplay_interpreter::trace::{Probes, Tracer};
use mlirplay_interpreter::{BUDGET, Mode, Stop};
use mlirplay_protocol::interpret::TraceOrder;
use mlirplay_values::trace::ValueTrace;

use super::probes::{self, Route};
use super::stage::{Interpreter, NotRun};
use crate::ir::Module;

/// A probe may make an op read what it would have left alone, so a run that fits one budget gets some more.
const STEPS: i64 = BUDGET * 3 / 2;

impl Interpreter<'_> {
    /// `module` is the source, which gets the probes.
    pub fn trace(&self, module: &Module, order: &TraceOrder) -> Result<ValueTrace, NotRun> {
        let source = &self.report.source;
        let direct = self.check_meaning(module).and_then(|()| {
            self.trace_module(
                module,
                &self.written.name,
                probes::insert(module, source, Route::Direct).into(),
                order,
            )
        });
        let Err(mut not_run) = direct else { return direct };
        if !not_run.may_pass_with_lowering() {
            return Err(not_run);
        }
        let Some(module) = self.read_for_lowering() else { return Err(not_run) };
        let (probes, mut traced) = (Rc::new(probes::insert(&module, source, Route::Lowered)), None);
        self.visit_stages(module, |stage| {
            match stage.pass.map(|_| self.trace_module(stage.module, stage.entry, probes.clone(), order)) {
                Some(Ok(trace)) => traced = Some(trace),
                Some(Err(other)) if !other.may_pass_with_lowering() => not_run.update(other),
                _ => return ControlFlow::Continue(()),
            }
            ControlFlow::Break(())
        });
        traced.ok_or(not_run)
    }

    fn trace_module(
        &self,
        module: &Module,
        entry: &str,
        probes: Rc<Probes>,
        order: &TraceOrder,
    ) -> Result<ValueTrace, NotRun> {
        let (_, prepared) = self.prepare(module, entry, Mode::Traced)?;
        let tracer = Tracer {
            probes,
            symbols: &prepared.export(),
            program: &|| prepared.resolve().expect("it has been resolved before"),
            call: self.call_of(&prepared, STEPS),
            elements: order.elements,
            whole_line: order.whole_line,
        };
        let (trace, stop) = tracer.trace(order.pause.as_ref());
        let not_run = match stop {
            Some(Stop::Budget) => NotRun::Budget,
            Some(Stop::Unsupported(reason)) => NotRun::Unsupported(reason),
            Some(Stop::Fault(_)) | None => return Ok(trace),
        };
        if trace.steps == 0 {
            return Err(not_run);
        }
        let remark =
            format!("These are the values of the run's start: the interpreter {}.", not_run.reason(self.job));
        Ok(ValueTrace { remark: Some(remark), ..trace })
    }
}
