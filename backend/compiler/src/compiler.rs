//! The library's two questions: what does a source hold, and what does it compile to.

use std::cell::RefCell;
use std::time::Instant;

use mlirplay_api::event::Timings;
use mlirplay_api::pipeline::{reproducer_pipeline, run_line};
use mlirplay_api::reply::InternalStep;
use mlirplay_api::request::{Disassembly, InspectRequest, Inspection};
use mlirplay_protocol::compile::{CompileJob, CompileNote};

use crate::converter::Converter;
use crate::entry::{functions, linked};
use crate::environment::Environment;
use crate::failure::Failure;
use crate::input::{self, Program, Reader};
use crate::ir::Mlir;
use crate::llvm::{self, Machines};
use crate::output::{Compiled, Generator};
use crate::passes::workarounds::safeguards;
use crate::passes::{self, Lowering};
use crate::plan;
use crate::report::Report;

pub struct Compiler {
    pub(crate) mlir: Mlir,
    pub(crate) machines: Machines,
    pub environment: Environment,
}

impl Compiler {
    /// Does all that every job needs done. It starts no thread, so the process can still fork.
    pub fn new(environment: Environment) -> Self {
        Self { mlir: Mlir::new(), machines: Machines::new(), environment }
    }

    /// What a pipeline can name besides MLIR's own passes.
    pub fn internal_steps() -> Vec<InternalStep> {
        passes::all()
            .map(|pass| InternalStep { name: pass.name.to_owned(), reason: pass.reason.to_owned() })
            .collect()
    }

    /// The names that [`Environment::disabled_workaround`] can have.
    pub fn workarounds() -> Vec<String> {
        let in_mlir = passes::workarounds::ALL.iter().map(|pass| pass.name);
        in_mlir.chain(llvm::workaround_names()).map(str::to_owned).collect()
    }

    pub fn inspect(&self, request: &InspectRequest) -> Inspection {
        let source = &request.source;
        let diagnostics = RefCell::new(Vec::new());
        let keep = |note| {
            if let CompileNote::Diagnostic(diagnostic) = note {
                diagnostics.borrow_mut().push(diagnostic);
            }
        };
        let report = Report::new(&self.mlir, source, &keep);
        let mut reader = Reader::new(&report, &self.environment);
        let functions = match reader.read(request.entry.as_deref(), request.section) {
            Ok(program) => program.functions,
            Err(failure) => {
                diagnostics.borrow_mut().extend(report.abridged(failure).diagnostics);
                Vec::new()
            }
        };
        let (sections, run_line) =
            (reader.sections(), run_line(source).or_else(|| reproducer_pipeline(source)));
        let section = reader.chosen.filter(|_| !sections.is_empty()).map(|number| number as u32);
        Inspection { functions, diagnostics: diagnostics.take(), run_line, sections, section }
    }

    pub fn disassemble(&self, bytecode: &[u8]) -> Result<Disassembly, Failure> {
        let report = Report::new(&self.mlir, "", &drop);
        input::disassemble(bytecode, Converter { environment: &self.environment, report: &report })
            .map_err(|failure| report.abridged(failure))
    }

    pub fn compile(&self, job: &CompileJob, send: &mut dyn FnMut(CompileNote)) -> Result<Compiled, Failure> {
        let send = RefCell::new(send);
        let send = |note| send.borrow_mut()(note);
        let report = Report::new(&self.mlir, &job.source, &send);
        self.run_phases(job, &report).map_err(|failure| report.abridged(failure))
    }

    fn run_phases(&self, job: &CompileJob, report: &Report) -> Result<Compiled, Failure> {
        let mut clock = Instant::now();
        let mut lap = || std::mem::replace(&mut clock, Instant::now()).elapsed().as_nanos() as u64;
        let disabled_workaround = self.environment.disabled_workaround.as_deref();

        self.mlir.set_safeguards(safeguards::cover_parser(job, disabled_workaround), job.target);
        let mut reader = Reader::new(report, &self.environment);
        let read = reader.read(job.entry.as_deref(), job.options.section);
        reader
            .remark()
            .filter(|_| job.options.section.is_none())
            .into_iter()
            .for_each(|note| report.say(note));
        let Program { module, functions } = read?;
        let written = functions::choose(&functions, job.entry.as_deref());
        // The views are worth having even of a module that has nothing to call.
        if let (Err(failure), true) = (&written, job.views.is_empty()) {
            return Err(failure.clone());
        }
        let parse_ns = lap();

        let linked = linked::find(module.root(), &functions, job, &report.source);
        let lowering = Lowering::new(module, written.clone().ok(), job, report, &self.environment);
        let lowered = plan::lower(Lowering { linked, ..lowering })?;
        let lower_ns = lap();

        let generator = Generator { job, report, machines: &self.machines, environment: &self.environment };
        let mut compiled = generator.generate(lowered, written, &functions)?;
        compiled.timings = Timings { parse_ns, lower_ns, compile_ns: lap(), ..Timings::default() };
        Ok(compiled)
    }
}
