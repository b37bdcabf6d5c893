//! Interprets one module: the source, or a stage of its lowering.

use std::cell::RefCell;
use std::ops::ControlFlow;

use mlirplay_api::diagnostic::Diagnostic;
use mlirplay_interpreter::ir::{self as plain, Location};
use mlirplay_interpreter::{Architecture, BUDGET, Call, Fault, Mode, Program, Stop, Unfinished, Unknown};
use mlirplay_protocol::compile::CompileJob;
use mlirplay_protocol::interpret::{InterpretJob, InterpretedCall, ProgramFault, Purpose};
use mlirplay_values::arguments::{self, Argument};
use mlirplay_values::cancellation::Cancellation;
use mlirplay_values::layout::Abi;
use mlirplay_values::limits::Limits;
use mlirplay_values::marshal;
use mlirplay_values::signature::{Function, Signature};

use crate::compiler::Compiler;
use crate::entry::{boundary, functions};
use crate::environment::Environment;
use crate::input::Reader;
use crate::ir::{Module, Op, SourceLocation, export};
use crate::passes::prepare::apply_pdl_patterns;
use crate::passes::workarounds::safeguards;
use crate::passes::{Lowering, Stage};
use crate::plan;
use crate::report::Report;

/// Lowering spells out in many ops what one did, so a stage that is replayed gets this many budgets.
const BUDGETS_PER_REPLAY: i64 = 8;
/// Minutes of work, and so more than the run limit is likely to allow.
const THOROUGH_STEPS: i64 = 1 << 36;
/// How the ops and types start that stay as they are, or become calls, until all is in the LLVM dialect.
const LOW_LEVEL: [&str; 8] =
    ["the function @", "the type !llvm", "the type !async", "llvm.", "async.", "ptr.", "arm_", "x86vector."];

pub struct Interpreter<'a> {
    pub job: &'a InterpretJob,
    pub limits: &'a Limits,
    pub environment: &'a Environment,
    pub report: &'a Report<'a>,
    /// The entry as the source has it.
    pub written: &'a Function,
}

/// A call of one module's entry.
pub struct Prepared<'m> {
    function: Op<'m>,
    architecture: Architecture,
    mode: Mode,
    pub signature: Signature,
    pub arguments: Vec<Argument>,
}

pub enum NotRun {
    Unknown(Unknown),
    /// The entry cannot be called with the types of the compiled one.
    OtherTypes,
    BadArguments,
    Budget,
    Unsupported(String),
}

impl NotRun {
    pub fn may_pass_with_lowering(&self) -> bool {
        match self {
            Self::Unknown(unknown) => !LOW_LEVEL.iter().any(|start| unknown.what.starts_with(start)),
            Self::OtherTypes => true,
            _ => false,
        }
    }

    /// Takes the reason of a later stage. What the user wrote is a better one than what a pass has made of it.
    pub fn update(&mut self, later: Self) {
        if !matches!((&*self, &later), (Self::Unknown(_), Self::Unknown(_) | Self::OtherTypes)) {
            *self = later;
        }
    }

    /// It follows "the interpreter".
    pub fn reason(&self, job: &InterpretJob) -> String {
        match self {
            Self::OtherTypes | Self::BadArguments => {
                "knows no stage with the types of the compiled entry".to_owned()
            }
            Self::Unknown(Unknown { what, location }) if location.line > 0 => {
                format!("does not know {what}, on line {}", location.line)
            }
            Self::Unknown(Unknown { what, .. }) => format!("does not know {what}"),
            Self::Unsupported(reason) => reason.clone(),
            Self::Budget if job.thorough => "would need more steps than any run has time for".to_owned(),
            Self::Budget => "would need more steps than its budget has".to_owned(),
        }
    }
}

impl Prepared<'_> {
    pub fn export(&self) -> Vec<plain::Op> {
        export(self.function.parent().expect("a function is in a module"), self.architecture)
    }

    pub fn resolve(&self) -> Result<Program, Unknown> {
        Program::resolve(
            self.export(),
            &self.function.symbol().unwrap_or_default(),
            self.architecture,
            self.mode,
        )
    }
}

/// Reads the job's source, and gives `work` that and an interpreter for it. `None` if the compiler has to speak first:
/// about what is wrong with the source, or about the width that a data layout gives `index`.
pub fn open<T>(
    compiler: &Compiler,
    job: &InterpretJob,
    limits: &Limits,
    work: impl FnOnce(&Interpreter, Module) -> T,
) -> Option<T> {
    let (CompileJob { source, entry, options, target, .. }, environment) =
        (&job.compile, &compiler.environment);
    let report = Report::new(&compiler.mlir, source, &drop);
    // As it is written, a sum is no modulo, whatever the stock parser makes of it.
    compiler.mlir.set_safeguards(true, *target);
    let program = Reader::new(&report, environment).read(entry.as_deref(), options.section).ok()?;
    let written = functions::choose(&program.functions, entry.as_deref()).ok()?;
    let has_layout =
        program.module.root().descendants().iter().any(|op| op.attribute("dlti.dl_spec").is_some());
    (job.compiled.is_some() || !has_layout).then(|| {
        work(&Interpreter { job, limits, environment, report: &report, written: &written }, program.module)
    })
}

impl Interpreter<'_> {
    /// For the reference: runs the source, or else the first stage of its lowering whose ops are all known.
    pub fn reference(&self, source: &Module) -> Result<InterpretedCall, NotRun> {
        let budgets = if self.job.purpose == Purpose::LenientReference { BUDGETS_PER_REPLAY } else { 1 };
        let mut first =
            self.check_meaning(source).and_then(|()| self.call(source, &self.written.name, budgets));
        if first.as_ref().is_err_and(NotRun::may_pass_with_lowering)
            && let Some(module) = self.read_for_lowering()
        {
            self.visit_stages(module, |stage| {
                let Some(pass) = stage.pass else { return ControlFlow::Continue(()) };
                let outcome = self.call(stage.module, stage.entry, budgets);
                let goes_on = outcome.as_ref().is_err_and(NotRun::may_pass_with_lowering);
                match (&mut first, outcome) {
                    (Err(earlier), Err(later)) => earlier.update(later),
                    (_, outcome) => {
                        first = outcome.map(|it| InterpretedCall { after_pass: Some(pass.to_owned()), ..it })
                    }
                }
                if goes_on { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            });
        }
        first
    }

    /// The user's own patterns may give the program another meaning on purpose.
    pub fn check_meaning(&self, source: &Module) -> Result<(), NotRun> {
        apply_pdl_patterns::patterns(source.root()).map_or(Ok(()), |_| Err(NotRun::OtherTypes))
    }

    /// Parses the source as the compiler does.
    pub fn read_for_lowering(&self) -> Option<Module> {
        let (job, disabled_workaround) = (&self.job.compile, self.environment.disabled_workaround.as_deref());
        self.report.mlir.set_safeguards(safeguards::cover_parser(job, disabled_workaround), job.target);
        let read = Reader::new(self.report, self.environment).read(job.entry.as_deref(), job.options.section);
        read.ok().map(|program| program.module)
    }

    /// Lowers the module as the compiler does, and shows it to `visit` before and after each step, until that has enough.
    pub fn visit_stages(&self, module: Module, visit: impl FnMut(Stage) -> ControlFlow<()>) {
        let visit = RefCell::new(visit);
        let observer = |stage: Stage| visit.borrow_mut()(stage);
        let mut lowering = Lowering::new(
            module,
            Some(self.written.clone()),
            &self.job.compile,
            self.report,
            self.environment,
        );
        lowering.observer = Some(&observer);
        // A failure ends the visit as well as the observer can, and is the compiler's to report.
        _ = lowering.show_stage(None).and_then(|()| plan::lower(lowering));
    }

    pub fn run_stage(&self, module: &Module, entry: &str) -> Result<InterpretedCall, NotRun> {
        self.call(module, entry, BUDGETS_PER_REPLAY)
    }

    pub fn prepare<'m>(
        &self,
        module: &'m Module,
        entry: &str,
        mode: Mode,
    ) -> Result<(Program, Prepared<'m>), NotRun> {
        let Self { job, limits, .. } = *self;
        let function = functions::find(module.root(), entry).ok_or(NotRun::OtherTypes)?;
        let abi = job.compiled.as_ref().map_or(Abi::of(job.compile.target), |compiled| compiled.abi);
        let vscale = job.compile.target.vscale_bits.map(|bits| i64::from(job.vlen / bits));
        let architecture = Architecture { index_bits: abi.index_bytes as u32 * 8, vscale };
        let symbols = export(function.parent().expect("a function is in a module"), architecture);
        let program = Program::resolve(symbols, entry, architecture, mode).map_err(NotRun::Unknown)?;

        let signature = self.signature(functions::describe(function, &self.report.source), abi)?;
        let texts = job.args.clone().unwrap_or_else(|| arguments::made_up(signature.shown()));
        let read =
            marshal::read_arguments(&signature, (&texts, &job.files), limits, &Cancellation::default());
        let arguments = read.map_err(|_| NotRun::BadArguments)?.into_iter().map(|(it, _)| it).collect();
        Ok((program, Prepared { function, architecture, mode, signature, arguments }))
    }

    /// `steps` is the budget, unless the job is thorough.
    pub fn call_of<'c>(&'c self, prepared: &'c Prepared, steps: i64) -> Call<'c> {
        let steps = if self.job.thorough { THOROUGH_STEPS } else { steps };
        Call { signature: &prepared.signature, arguments: &prepared.arguments, steps, limits: self.limits }
    }

    fn call(&self, module: &Module, entry: &str, budgets: i64) -> Result<InterpretedCall, NotRun> {
        let mode = if self.job.purpose == Purpose::LenientReference { Mode::Lenient } else { Mode::Exact };
        let (program, prepared) = self.prepare(module, entry, mode)?;
        let ending = match program.run(self.call_of(&prepared, BUDGET * budgets)) {
            Ok(expected) => Ok(expected),
            Err(Unfinished { stop: Stop::Fault(fault), stdout }) => {
                Err(ProgramFault { diagnostics: self.explain(fault), stdout })
            }
            Err(Unfinished { stop: Stop::Budget, .. }) => return Err(NotRun::Budget),
            Err(Unfinished { stop: Stop::Unsupported(reason), .. }) => {
                return Err(NotRun::Unsupported(reason));
            }
        };
        Ok(InterpretedCall { signature: prepared.signature, after_pass: None, ending })
    }

    /// `current` is the entry as the module has it.
    fn signature(&self, current: Function, abi: Abi) -> Result<Signature, NotRun> {
        let can_pass = boundary::check(self.written, &current).is_ok();
        let signature = boundary::signature(self.written, current, abi);
        // A trace is of the source, whatever a pipeline makes of its types, and a reducer changes them itself.
        match self
            .job
            .compiled
            .as_ref()
            .filter(|_| !matches!(self.job.purpose, Purpose::Trace(_) | Purpose::Reduce(_)))
        {
            Some(compiled) if compiled.function == signature.function => Ok(compiled.clone()),
            None if can_pass => Ok(signature),
            _ => Err(NotRun::OtherTypes),
        }
    }

    fn explain(&self, Fault { location, message, help, notes, .. }: Fault) -> Vec<Diagnostic> {
        let position = |Location { line, byte }| {
            self.report.position((line > 0).then_some(SourceLocation { line, byte }))
        };
        let error = Diagnostic::error(message).at(position(location)).with_help(help.map(str::to_owned));
        [error]
            .into_iter()
            .chain(notes.into_iter().map(|(at, note)| Diagnostic::note(note).at(position(at))))
            .collect()
    }
}
