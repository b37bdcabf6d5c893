//! Finds a smaller case that is still miscompiled, as far as the interpreter can tell.
//!
//! The `edits` of a case are tried in order. One is kept if the program still does nothing undefined, and the same pass
//! still changes its result. The server then compiles it, and asks for the next.

mod edits;
mod rewrite;

use std::cell::OnceCell;
use std::ops::ControlFlow;

use mlirplay_api::debugging::CaseSize;
use mlirplay_api::options::Options;
use mlirplay_api::pipeline::{self, Pass, pass_name, spell};
use mlirplay_protocol::compile::{CompileJob, CompileNote};
use mlirplay_protocol::interpret::{InterpretJob, TraceOrder};
use mlirplay_protocol::reduce::{Case, ReduceOrder, Reduced};

use super::stage::{self, Interpreter};
use crate::compiler::Compiler;
use crate::converter::first_foreign_op;
use crate::entry::functions;
use crate::ir::{Module, Op};
use edits::{Edit, ProgramEdit};
use rewrite::{Observed, Rewriter};

/// A constant with more would be harder to read than the ops that it replaces.
const MOST_FROZEN_ELEMENTS: u64 = 64;

/// Compared in this order: whether it needs an import, its passes, their options, its ops, and their operands and values.
type Cost = [usize; 5];

/// A case while it is edited.
struct Draft {
    module: Module,
    passes: Vec<Pass>,
    args: Vec<String>,
}

struct Reducer<'a> {
    compiler: &'a Compiler,
    interpreter: &'a Interpreter<'a>,
    culprit: Option<&'a str>,
    current: Draft,
    observed: OnceCell<Observed>,
}

pub fn next_case(
    compiler: &Compiler,
    interpreter: &Interpreter,
    module: &Module,
    order: &ReduceOrder,
    send: &dyn Fn(CompileNote),
) -> Reduced {
    let Interpreter { job, written, .. } = interpreter;
    let current = Draft {
        module: module.duplicate(),
        passes: passes_of(job),
        args: job.args.clone().unwrap_or_default(),
    };
    let reducer = Reducer {
        compiler,
        interpreter,
        culprit: order.culprit.as_deref(),
        current,
        observed: OnceCell::new(),
    };
    let edits = match functions::find(module.root(), &written.name) {
        Some(entry) if !reducer.needs_import(module) => {
            edits::all(module.root(), entry, written.results.len(), &reducer.current.passes)
        }
        _ => vec![Edit::ApplyFirstPass],
    };
    let cost = reducer.cost(&reducer.current);
    let smaller = edits.iter().enumerate().skip(order.first_edit).find_map(|(number, edit)| {
        send(CompileNote::Trying(number));
        let draft = reducer.apply(edit).filter(|it| reducer.cost(it) < cost && it.module.verify());
        let case = draft.map(|draft| reducer.case(draft)).filter(|case| reducer.is_miscompiled(case, &cost));
        compiler.mlir.take_messages();
        case
    });
    Reduced { size: reducer.current.size(), smaller }
}

fn passes_of(job: &InterpretJob) -> Vec<Pass> {
    job.compile.options.own_pipeline().and_then(|text| pipeline::parse(text).ok()).unwrap_or_default()
}

impl Draft {
    fn size(&self) -> CaseSize {
        CaseSize { ops: self.module.root().descendants().len() - 1, passes: self.passes.len() }
    }
}

impl Reducer<'_> {
    /// Stock tools could not read it, or would not give it the same meaning.
    fn needs_import(&self, module: &Module) -> bool {
        first_foreign_op(module).is_some() || self.interpreter.check_meaning(module).is_err()
    }

    /// Every edit that is kept lowers this, so a reduction ends.
    fn cost(&self, draft: &Draft) -> Cost {
        let edges = |op: &Op| op.operands().count() + op.defined_values().len();
        let (ops, options) =
            (draft.module.root().descendants(), draft.passes.iter().map(|it| it.option_words().len()));
        let needs_import = usize::from(self.needs_import(&draft.module));
        [needs_import, draft.passes.len(), options.sum(), ops.len(), ops.iter().map(edges).sum()]
    }

    fn apply(&self, edit: &Edit) -> Option<Draft> {
        let Interpreter { report, written, job, .. } = self.interpreter;
        let (mut module, mut passes, mut args) =
            (self.current.module.duplicate(), self.current.passes.clone(), self.current.args.clone());
        match edit {
            Edit::DropPasses(range) => {
                let names_culprit = |passes: &[Pass]| passes.iter().any(|it| Some(&*it.name) == self.culprit);
                passes.drain(range.clone());
                // The automatic pipeline would only put it back.
                (names_culprit(&passes) == names_culprit(&self.current.passes)).then_some(())?;
            }
            Edit::DropOption { pass, word } => {
                let mut words = passes[*pass].option_words();
                words.remove(*word);
                passes[*pass].options = words.join(" ");
            }
            Edit::ApplyFirstPass if self.needs_import(&module) => {
                module = self.first_stage(|it, _| !self.needs_import(it))?
            }
            Edit::ApplyFirstPass => {
                let first = self
                    .culprit
                    .and(passes.first())
                    .filter(|it| Some(&*it.name) != self.culprit)?
                    .name
                    .clone();
                module = self.first_stage(|_, pass| pass == first)?;
                passes.remove(0);
            }
            Edit::Program(edit) => {
                report.mlir.set_safeguards(true, job.compile.target);
                let observed = || self.observed.get_or_init(|| self.observe());
                module =
                    Rewriter { report, entry: &written.name, observed: &observed }.apply(edit, module)?;
                if let ProgramEdit::DropArgument(at) = *edit {
                    (at < args.len()).then(|| args.remove(at))?;
                }
            }
        }
        Some(Draft { module, passes, args })
    }

    /// `is_wanted` gets each stage's module, and the name of the pass that has made it.
    fn first_stage(&self, is_wanted: impl Fn(&Module, &str) -> bool) -> Option<Module> {
        let mut found = None;
        self.interpreter.visit_stages(self.interpreter.read_for_lowering()?, |stage| {
            let pass = stage.pass.filter(|_| stage.schedule_op.is_none());
            if pass.is_some_and(|pass| is_wanted(stage.module, &pass_name(pass))) {
                found = Some(stage.module.duplicate());
            }
            if found.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        found
    }

    fn observe(&self) -> Observed {
        let elements = MOST_FROZEN_ELEMENTS * self.current.size().ops as u64;
        let order = TraceOrder { pause: None, elements, whole_line: None };
        let values =
            self.interpreter.trace(&self.current.module.duplicate(), &order).unwrap_or_default().values;
        let small = values
            .into_iter()
            .filter(|it| it.last.elements.len() as u64 <= MOST_FROZEN_ELEMENTS && !it.is_suspect());
        small.map(|it| ((it.line, it.name), it.last)).collect()
    }

    fn case(&self, draft: Draft) -> Case {
        let pipeline = self.interpreter.job.compile.options.own_pipeline().map(|_| spell(&draft.passes));
        let written = &self.interpreter.report.source;
        let schedule = written.contraction_schedule().map_or("", |bytes| &written.text[bytes]);
        Case {
            source: draft.module.listing().text + schedule,
            size: draft.size(),
            args: draft.args,
            pipeline,
        }
    }

    fn is_miscompiled(&self, case: &Case, cost: &Cost) -> bool {
        let Interpreter { job, limits, .. } = self.interpreter;
        let options =
            Options { pipeline: case.pipeline.clone(), section: None, ..job.compile.options.clone() };
        let compile = CompileJob { source: case.source.clone(), options, ..job.compile.clone() };
        let trial = InterpretJob { compile, args: Some(case.args.clone()), ..(*job).clone() };
        let judge = |interpreter: &Interpreter, module| {
            // The text can bring back what was removed, as the parser does the body of a named `linalg` op.
            let parsed = Draft { module, passes: passes_of(interpreter.job), args: Vec::new() };
            (self.cost(&parsed) < *cost).then_some(())?;
            let reference = interpreter.reference(&parsed.module).ok().filter(|call| call.ending.is_ok())?;
            let found = || interpreter.replay(&reference, &drop).culprit.map(|it| pass_name(&it.pass));
            Some(self.culprit.is_none_or(|culprit| found().as_deref() == Some(culprit)))
        };
        stage::open(self.compiler, &trial, limits, judge).flatten().unwrap_or(false)
    }
}
