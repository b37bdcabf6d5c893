//! From MLIR text to an object for one target. It runs only inside a confined worker.

mod boundary;
mod codegen;
mod dangling;
mod functions;
mod hints;
mod kernel;
mod llvm;
mod lowering;
mod mlir;
mod parse;
mod report;
mod source;
mod types;
mod views;
mod warm_up;

use std::time::Instant;

use mlirplay_model::compile::{CompileJob, CompileNote};
use mlirplay_model::diagnostic::Position;
use mlirplay_model::event::{Status, Timings};
use mlirplay_model::pipeline::run_line;
use mlirplay_model::request::Inspection;
use mlirplay_model::signature::Signature;

use llvm::{Checks, Machines};
use mlir::Mlir;
use report::Report;

pub struct Compiler {
    mlir: Mlir,
    machines: Machines,
}

pub struct Compiled {
    /// Position-independent and relocatable. It exports the three symbols of `model::compile`.
    pub object: Vec<u8>,
    /// The symbols that it needs, and where the source declares them.
    pub externals: Vec<(String, Option<Position>)>,
    pub signature: Signature,
    pub pipeline: String,
    pub timings: Timings,
}

impl Compiler {
    /// Does all that every job needs done. It starts no thread, so the process can still fork.
    pub fn new() -> Self {
        Self { mlir: Mlir::new(), machines: Machines::new() }
    }

    pub fn inspect(&self, source: &str, nesting_limit: u32) -> Inspection {
        let mut diagnostics = Vec::new();
        let mut keep = |note| {
            if let CompileNote::Diagnostic(diagnostic) = note {
                diagnostics.push(diagnostic);
            }
        };
        let mut report = Report::new(&self.mlir, source, &mut keep);
        let module = parse::parse(&mut report, nesting_limit);
        let functions = module.map(|module| functions::describe_all(module.root(), &report.source));
        Inspection { functions: functions.unwrap_or_default(), diagnostics, run_line: run_line(source) }
    }

    /// Whenever it fails, it has sent a diagnostic that says why.
    pub fn compile(
        &self,
        job: &CompileJob,
        nesting_limit: u32,
        send: &mut dyn FnMut(CompileNote),
    ) -> Result<Compiled, Status> {
        let report = &mut Report::new(&self.mlir, &job.source, send);
        let mut clock = Instant::now();
        let mut lap = || std::mem::replace(&mut clock, Instant::now()).elapsed().as_nanos() as u64;

        self.mlir.set_safeguards(lowering::safeguards_cover_parser(job), job.target);
        let module = parse::parse(report, nesting_limit)?;
        let written =
            functions::choose(&functions::describe_all(module.root(), &report.source), job.entry.as_deref());
        // The views are worth having even of a module that has nothing to call.
        if let (Err((status, why)), true) = (&written, job.views.is_empty()) {
            return Err(report.fail(*status, why.clone()));
        }
        let checks = job.checked.then(|| Checks::of(module.root()));
        let parse_ns = lap();

        let lowered = lowering::lower(module, written.clone().ok(), job, report)?;
        let lower_ns = lap();

        let mut compiled = codegen::generate(lowered, written, checks, job, &self.machines, report)?;
        compiled.timings = Timings { parse_ns, lower_ns, compile_ns: lap(), ..Timings::default() };
        Ok(compiled)
    }
}
