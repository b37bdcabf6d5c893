//! Interprets one module: the source, or a stage of its lowering.

use mlirplay_api::diagnostic::Diagnostic;
use mlirplay_interpreter::ir::Location;
use mlirplay_interpreter::{Architecture, BUDGET, Fault, Program, Stop, Unfinished, Unknown};
use mlirplay_protocol::interpret::{InterpretJob, InterpretedCall, ProgramFault, Purpose};
use mlirplay_values::cancellation::Cancellation;
use mlirplay_values::layout::Abi;
use mlirplay_values::limits::Limits;
use mlirplay_values::signature::{Function, Signature};
use mlirplay_values::{arguments, marshal};

use crate::entry::{boundary, functions};
use crate::ir::{Module, SourceLocation, export};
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
    pub report: &'a Report<'a>,
    /// The entry as the source has it.
    pub written: &'a Function,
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
}

impl Interpreter<'_> {
    /// For the reference. `after_pass` made the module, unless it is the source.
    pub fn run(
        &self,
        module: &Module,
        entry: &str,
        after_pass: Option<&str>,
    ) -> Result<InterpretedCall, NotRun> {
        let budgets = if self.job.purpose == Purpose::LenientReference { BUDGETS_PER_REPLAY } else { 1 };
        let call = self.call(module, entry, budgets)?;
        Ok(InterpretedCall { after_pass: after_pass.map(str::to_owned), ..call })
    }

    pub fn replay(&self, module: &Module, entry: &str) -> Result<InterpretedCall, NotRun> {
        self.call(module, entry, BUDGETS_PER_REPLAY)
    }

    fn call(&self, module: &Module, entry: &str, budgets: i64) -> Result<InterpretedCall, NotRun> {
        let Self { job, limits, .. } = *self;
        let function = functions::find(module.root(), entry).ok_or(NotRun::OtherTypes)?;
        let abi = job.compiled.as_ref().map_or(Abi::of(job.compile.target), |compiled| compiled.abi);
        let vscale = job.compile.target.vscale_bits.map(|bits| i64::from(job.vlen / bits));
        let architecture = Architecture { index_bits: abi.index_bytes as u32 * 8, vscale };
        let symbols = export(function.parent().expect("a function is in a module"), architecture);
        let is_lenient = job.purpose == Purpose::LenientReference;
        let program = Program::resolve(symbols, entry, architecture, is_lenient).map_err(NotRun::Unknown)?;

        let signature = self.signature(functions::describe(function, &self.report.source), abi)?;
        let texts = job.args.clone().unwrap_or_else(|| arguments::made_up(signature.shown()));
        let read =
            marshal::read_arguments(&signature, (&texts, &job.files), limits, &Cancellation::default());
        let arguments: Vec<_> =
            read.map_err(|_| NotRun::BadArguments)?.into_iter().map(|(it, _)| it).collect();
        let steps = if job.thorough { THOROUGH_STEPS } else { BUDGET * budgets };
        let ending = match program.run(&signature, &arguments, steps, limits) {
            Ok(expected) => Ok(expected),
            Err(Unfinished { stop: Stop::Fault(fault), stdout }) => {
                Err(ProgramFault { diagnostics: self.explain(fault), stdout })
            }
            Err(Unfinished { stop: Stop::Budget, .. }) => return Err(NotRun::Budget),
            Err(Unfinished { stop: Stop::Unsupported(reason), .. }) => {
                return Err(NotRun::Unsupported(reason));
            }
        };
        Ok(InterpretedCall { signature, after_pass: None, ending })
    }

    /// `current` is the entry as the module has it.
    fn signature(&self, current: Function, abi: Abi) -> Result<Signature, NotRun> {
        let can_pass = boundary::check(self.written, &current).is_ok();
        let signature = boundary::signature(self.written, current, abi);
        match &self.job.compiled {
            Some(compiled) if compiled.function == signature.function => Ok(compiled.clone()),
            None if can_pass => Ok(signature),
            _ => Err(NotRun::OtherTypes),
        }
    }

    fn explain(&self, Fault { location, message, help, notes }: Fault) -> Vec<Diagnostic> {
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
