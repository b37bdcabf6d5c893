//! From the kernel's module and clang's translation to one program.

use mlirplay_api::diagnostic::{Diagnostic, Severity};
use mlirplay_api::event::Status;
use mlirplay_callers::review::{self, CallerText, Contract};
use mlirplay_protocol::caller::{BoundFunction, CallerJob};
use mlirplay_protocol::compile::CompileNote;
use mlirplay_protocol::translation::Translation;
use mlirplay_values::layout::Abi;
use mlirplay_values::prototype::Symbol;
use mlirplay_values::signature::{Function, Signature};

use super::binding::Binder;
use crate::failure::Failure;
use crate::llvm::program::Program;
use crate::llvm::{Backend, Machine, Module};
use crate::output::compiled::External;
use crate::output::generator::Generator;
use crate::output::signature::signature;
use crate::passes::Lowered;

/// How many functions are looked at to explain an error of clang's.
const MOST_EXPLAINED: usize = 64;

pub struct Linker<'a> {
    pub generator: &'a Generator<'a>,
    pub machine: &'a Machine,
    pub caller: &'a CallerJob,
    pub lowered: &'a Lowered,
    /// All that the source defines, as it has them.
    pub functions: &'a [Function],
    pub entry: &'a Function,
}

pub struct LinkedProgram {
    pub module: Module,
    /// Of a `main` that takes and returns nothing.
    pub signature: Signature,
    pub bound: Vec<BoundFunction>,
    pub externals: Vec<External>,
}

impl Linker<'_> {
    /// `explain` words an error of LLVM's.
    pub fn link(
        &self,
        kernel: Module,
        backend: &Backend,
        explain: &dyn Fn(String) -> Failure,
    ) -> Result<LinkedProgram, Failure> {
        let (report, text) = (self.generator.report, CallerText::new(&self.caller.caller));
        let lost = || {
            Failure::new(
                Status::InternalError,
                Diagnostic::error("clang's translation of the caller cannot be read"),
            )
        };
        let ask = self.generator.environment.translation.as_ref().ok_or_else(lost)?;
        let translation = Translation::decode(&ask()).map_err(|_| lost())?;
        report.activity("linking the caller");
        let said = review::clang_diagnostics(&translation.messages, &text);
        if translation.bitcode.is_empty() {
            return Err(self.refusal(&translation, said, &kernel, &text));
        }
        said.into_iter().for_each(|warning| report.say(warning));

        let mut program =
            Program::new(kernel, self.machine.parse(&translation.bitcode).ok_or_else(lost)?, self.machine);
        let binder = Binder::new(
            self.generator,
            self.machine,
            self.lowered,
            self.functions,
            &text,
            self.caller.is_checked,
        );
        let bindings = binder.bind_all(&translation.functions, &mut program);
        report.note(CompileNote::Declarations(bindings.declarations));
        if bindings.diagnostics.iter().any(|it| it.severity == Severity::Error) {
            return Err(Failure { status: Status::CompileError, diagnostics: bindings.diagnostics });
        }
        bindings.diagnostics.into_iter().for_each(|warning| report.say(warning));

        let kernels_main = program.kernel.definition("main");
        if program.callers_main().is_none()
            && kernels_main.is_none_or(|it| !it.parameters().is_empty() && !text.exports("main"))
        {
            let help = "Its `main` runs in place of the entry. A @main of the source's that takes no arguments does too.";
            return Err(Failure::compile_error(
                Diagnostic::error("the caller has no `main`").in_caller(None).with_help(help.to_owned()),
            ));
        }
        let external = |(name, position)| External { name, position, is_callers: true };
        let externals = program.callers_externals(&text).into_iter().map(external).collect();
        report.activity("optimising LLVM IR");
        let kernels_main = kernels_main.filter(|it| it.parameters().is_empty());
        let module = program.link(kernels_main, &text, self.caller.is_checked, backend).map_err(explain)?;

        let main = Function {
            name: "main".to_owned(),
            public: true,
            line: 0,
            arguments: Vec::new(),
            results: Vec::new(),
        };
        let signature = Signature {
            function: main.clone(),
            bufferized: main,
            abi: Abi::of(self.caller.target),
            sparse: None,
        };
        Ok(LinkedProgram { module, signature, bound: bindings.bound, externals })
    }

    /// `said` is what clang has against the caller.
    fn refusal(
        &self,
        translation: &Translation,
        mut said: Vec<Diagnostic>,
        kernel: &Module,
        text: &CallerText,
    ) -> Failure {
        let named = self.lowered.linked.iter().filter(|it| it.has_body && it.written.name != "main");
        let mut called: Vec<_> =
            named.map(|it| (&it.written, &it.current, it.is_llvm_func)).take(MOST_EXPLAINED).collect();
        called.push((self.entry, self.lowered.entry.as_ref().unwrap_or(self.entry), false));
        let signed = |(written, current, is_llvm_func): (&Function, &Function, bool)| {
            let compiled = kernel.definition(&current.name);
            Some((
                signature(written, current.clone(), compiled, self.lowered, self.caller.target).ok()?,
                is_llvm_func,
            ))
        };
        let signatures: Vec<_> = called.into_iter().filter_map(signed).collect();
        // The usual way to call each comes first.
        let mut contracts = Vec::new();
        for (signature, is_llvm_func) in &signatures {
            let has_wrapper = kernel.definition(&Symbol::Wrapper.name(&signature.bufferized.name)).is_some();
            let can_be_wrapped = !is_llvm_func && !signature.abi.bare_pointers;
            let symbols = can_be_wrapped.then_some(Symbol::Wrapper).into_iter().chain([Symbol::Plain]);
            contracts
                .extend(symbols.map(|symbol| Contract::new(signature, symbol, can_be_wrapped, has_wrapper)));
        }
        let known = review::execution_engine(text, contracts.first())
            .or_else(|| review::missing_cpp_library(&translation.messages, text, self.caller.target));
        if let Some(error) = known {
            return Failure::unsupported(error);
        }
        for error in &mut said {
            contracts.iter().for_each(|contract| review::declare(error, contract, text));
        }
        if !said.iter().any(|it| it.severity == Severity::Error) {
            said.push(Diagnostic::error("clang cannot compile the caller").in_caller(None));
        }
        Failure { status: Status::CompileError, diagnostics: said }
    }
}
