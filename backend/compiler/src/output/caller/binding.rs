//! Finds what each name of the caller's stands for in the source, and has its declaration judged.

use mlirplay_api::caller::CallerDeclaration;
use mlirplay_api::diagnostic::{Diagnostic, Severity};
use mlirplay_callers::review::{self, CallerText, Contract, Declaration};
use mlirplay_protocol::caller::BoundFunction;
use mlirplay_protocol::kernel::ADAPTER;
use mlirplay_protocol::translation::CFunction;
use mlirplay_values::prototype::{Prototype, Symbol, quoted};
use mlirplay_values::signature::{Function, Signature};
use mlirplay_values::types::Type;

use super::locations::locate;
use super::wrapper_request;
use crate::entry::linked::Linked;
use crate::llvm::program::Program;
use crate::llvm::wrapper_types::{self, Recovered};
use crate::llvm::{Machine, Shim, Value};
use crate::output::generator::Generator;
use crate::output::routes::{MOST_LANES, MOST_PIECES};
use crate::output::signature::signature;
use crate::passes::Lowered;
use crate::passes::workarounds::bare_results;

#[derive(Default)]
pub struct Bindings {
    pub bound: Vec<BoundFunction>,
    pub declarations: Vec<CallerDeclaration>,
    pub diagnostics: Vec<Diagnostic>,
}

/// How one symbol of a function is called.
struct Model {
    signature: Signature,
    symbol: Symbol,
    // As in a `Contract`.
    can_be_wrapped: bool,
    knows_elements: bool,
}

pub struct Binder<'a> {
    generator: &'a Generator<'a>,
    machine: &'a Machine,
    lowered: &'a Lowered,
    functions: &'a [Function],
    text: &'a CallerText<'a>,
    is_checked: bool,
    found: Bindings,
}

impl<'a> Binder<'a> {
    pub fn new(
        generator: &'a Generator<'a>,
        machine: &'a Machine,
        lowered: &'a Lowered,
        functions: &'a [Function],
        text: &'a CallerText<'a>,
        is_checked: bool,
    ) -> Self {
        Self { generator, machine, lowered, functions, text, is_checked, found: Bindings::default() }
    }

    pub fn bind_all(mut self, declared: &[CFunction], program: &mut Program) -> Bindings {
        for function in declared {
            if function.is_defined {
                self.check_callback(function, program)
            } else {
                self.bind(function, program)
            }
        }
        // The C library's own variables are declared in its headers, and are not the kernel's.
        for declaration in program.caller.variables().into_iter().filter(|it| it.is_declaration()) {
            let name = declaration.name();
            let definition =
                program.kernel.variable(&name).filter(|it| !it.is_declaration() && !it.is_local());
            if let Some(definition) =
                definition.filter(|_| self.text.has_word(&name) && !self.is_in_library(&name))
            {
                program.bind(declaration, definition);
            }
        }
        self.found
    }

    /// The function that a symbol names, and which of its two that is.
    fn resolve(&self, symbol: &str, has_body: bool) -> Option<(&'a Linked, Symbol)> {
        let candidates = || self.lowered.linked.iter().filter(|it| it.has_body == has_body);
        let named = |name: &str| {
            // A generated caller's kernel has `_` after a name that a library has too.
            let is_renamed = |it: &&Linked| {
                it.is_exported
                    && name
                        .strip_prefix(&*it.written.name)
                        .is_some_and(|rest| rest.bytes().all(|byte| byte == b'_'))
            };
            candidates().find(is_renamed).or_else(|| candidates().find(|it| it.written.name == name))
        };
        let wrapped = || Some((named(symbol.strip_prefix(&Symbol::Wrapper.name(""))?)?, Symbol::Wrapper));
        named(symbol).map(|linked| (linked, Symbol::Plain)).or_else(wrapped)
    }

    fn is_in_library(&self, symbol: &str) -> bool {
        self.generator
            .environment
            .library_symbols
            .get(&self.machine.target)
            .is_some_and(|all| all.binary_search(&symbol).is_ok())
    }

    fn bind(&mut self, function: &CFunction, program: &mut Program) {
        let declaration = program
            .caller
            .function(&function.symbol)
            .filter(|it| it.is_declaration() && !it.users().is_empty());
        let exported =
            self.lowered.linked.iter().find(|it| it.is_exported).filter(|_| function.symbol == ADAPTER);
        let resolved =
            exported.map(|it| (it, Symbol::Plain)).or_else(|| self.resolve(&function.symbol, true));
        let Some((linked, symbol)) = resolved else {
            if declaration.is_some_and(|it| !it.is_weak_import()) && !self.is_in_library(&function.symbol) {
                self.found.diagnostics.push(self.unresolved(function));
            }
            return;
        };
        let Some(real) =
            program.kernel.definition(&symbol.name(&linked.current.name)).filter(|it| !it.is_local())
        else {
            self.found
                .diagnostics
                .extend(declaration.map(|_| self.unlinkable(function, linked, symbol, program)));
            return;
        };
        let modelled =
            self.recover(linked, real, program).or_else(|| self.model(function, linked, symbol, program));
        let Some(model) = modelled.filter(|_| self.has_fixed_parameters(function, real)) else {
            return declaration.into_iter().for_each(|declaration| program.bind(declaration, real));
        };
        let if_result_is_last =
            if exported.is_some() { Vec::new() } else { self.judge(function, &model, real, program) };
        self.warn_of_bare_results(function, &model.signature);
        let Model { signature, symbol, .. } = model;
        if let Some(declaration) = declaration {
            // A generated caller masks what it reads.
            let trusting = Some(declaration).filter(|_| self.is_checked && !linked.is_exported);
            let number = self.found.bound.len();
            let may_be_reversed = !if_result_is_last.is_empty();
            let shim = program.shim(&Shim {
                may_be_reversed,
                function: real,
                signature: &signature,
                symbol,
                number,
                declaration: trusting,
            });
            let definition = if exported.is_some() { program.adapter(shim, &signature) } else { shim };
            program.bind(declaration, definition);
            self.found.bound.push(BoundFunction {
                symbol: function.symbol.clone(),
                signature,
                if_result_is_last,
            });
        }
    }

    /// `Program` links these by their names.
    fn check_callback(&mut self, function: &CFunction, program: &Program) {
        let Some((linked, symbol)) =
            self.resolve(&function.symbol, false).or_else(|| self.resolve(&function.name, false))
        else {
            return;
        };
        let is_called = |symbol: &Symbol| {
            program.kernel.function(&symbol.name(&linked.current.name)).is_some_and(Value::is_declaration)
        };
        let Some(called) = [Symbol::Wrapper, Symbol::Plain].into_iter().find(is_called) else { return };
        let name = called.name(&linked.current.name);
        if function.symbol == name {
            if let Some((model, real)) =
                self.model(function, linked, symbol, program).zip(program.kernel.function(&name))
                && self.has_fixed_parameters(function, real)
            {
                self.judge(function, &model, real, program);
            }
        } else if program.caller.definition(&name).is_none() && !self.is_in_library(&name) {
            let error = if function.name == name {
                review::mangled(function, self.text)
            } else {
                review::misnamed_callback(function, self.text, &name)
            };
            self.found.diagnostics.push(error);
        }
    }

    /// Warns if the function has types that the playground has no model of.
    fn model(
        &mut self,
        function: &CFunction,
        linked: &Linked,
        symbol: Symbol,
        program: &Program,
    ) -> Option<Model> {
        let compiled = program.kernel.function(&linked.current.name);
        let found =
            signature(&linked.written, linked.current.clone(), compiled, self.lowered, self.machine.target);
        let signature = found
            .inspect_err(|failure| self.leave_unchecked(function, &failure.diagnostics[0].message))
            .ok()?;
        Some(Model { signature, symbol, can_be_wrapped: !linked.is_llvm_func, knows_elements: true })
    }

    /// For a wrapper that the source itself has, as an `llvm.func`.
    fn recover(&self, linked: &Linked, real: Value, program: &Program) -> Option<Model> {
        let name =
            linked.current.name.strip_prefix(&Symbol::Wrapper.name("")).filter(|_| linked.is_llvm_func)?;
        let plain = program.kernel.definition(name)?;
        let Recovered { function, knows_elements } = wrapper_types::recover(real, &linked.written, plain)?;
        let signature =
            signature(&function, function.clone(), Some(plain), self.lowered, self.machine.target).ok()?;
        Some(Model { signature, symbol: Symbol::Wrapper, can_be_wrapped: true, knows_elements })
    }

    /// The automatic pipeline returns `aligned`, and one of the user's own does what stock MLIR does.
    fn warn_of_bare_results(&mut self, function: &CFunction, signature: &Signature) {
        let returns_buffer =
            signature.bufferized.results.iter().any(|slot| matches!(slot.ty, Type::Buffer(_)));
        if self.is_checked
            && signature.abi.bare_pointers
            && returns_buffer
            && !self.lowered.pipeline.contains(bare_results::PASS.name)
        {
            let message = "with bare pointers, stock MLIR returns `allocated`, which is not where a global's or an aligned buffer's data is";
            let help =
                format!("Name the step {} in the pipeline, or pass the buffer in.", bare_results::PASS.name);
            self.found.diagnostics.push(
                Diagnostic::warning(message).in_caller(self.text.position(function.at)).with_help(help),
            );
        }
    }

    /// Warns if it has not.
    fn has_fixed_parameters(&mut self, function: &CFunction, real: Value) -> bool {
        if real.is_variadic() {
            self.leave_unchecked(function, "the source's function is variadic");
        }
        !real.is_variadic()
    }

    fn leave_unchecked(&mut self, function: &CFunction, reason: &str) {
        let warning = Diagnostic::warning(format!("this declaration is not checked: {reason}"));
        self.found
            .diagnostics
            .extend(self.is_checked.then(|| warning.in_caller(self.text.position(function.at))));
    }

    /// Returns what a `BoundFunction` keeps for later.
    fn judge(
        &mut self,
        function: &CFunction,
        model: &Model,
        real: Value,
        program: &Program,
    ) -> Vec<Diagnostic> {
        let &Model { ref signature, symbol, can_be_wrapped, knows_elements } = model;
        let has_wrapper =
            program.kernel.function(&Symbol::Wrapper.name(&signature.bufferized.name)).is_some();
        let mut contract = Contract::new(signature, symbol, can_be_wrapped, has_wrapper);
        contract.knows_elements = knows_elements;
        let Some(model) = program.caller.function(&function.model) else {
            return Vec::new();
        };
        let Some([real, declared]) =
            locate(self.machine, real, &Prototype::new(signature, symbol, signature.abi), model, function)
        else {
            self.leave_unchecked(
                function,
                &format!("it has more than {MOST_PIECES} pieces, or {MOST_LANES} lanes"),
            );
            return Vec::new();
        };
        let declaration = Declaration::new(function, &contract, self.text);
        let mut verdict = declaration.judge(&real, &declared);
        self.found.declarations.push(declaration.shown(verdict.diagnostics.first()));
        if let Some(error) =
            verdict.diagnostics.first_mut().filter(|_| !function.is_used && !function.is_defined)
        {
            error.severity = Severity::Warning;
        }
        self.found.diagnostics.extend(verdict.diagnostics.into_iter().filter(|_| self.is_checked));
        verdict.if_result_is_last
    }

    fn unresolved(&self, function: &CFunction) -> Diagnostic {
        if function.name != function.symbol
            && (self.resolve(&function.name, true).is_some() || self.is_in_library(&function.name))
        {
            return review::mangled(function, self.text);
        }
        let symbol = if function.name.starts_with("_mlir") { Symbol::Wrapper } else { Symbol::Plain };
        review::undefined(
            function,
            self.text,
            &self.functions.iter().map(|it| symbol.name(&it.name)).collect::<Vec<_>>(),
        )
    }

    /// For a function that the source has, but not under that symbol.
    fn unlinkable(
        &self,
        function: &CFunction,
        linked: &Linked,
        symbol: Symbol,
        program: &Program,
    ) -> Diagnostic {
        let (name, plain) = (&linked.written.name, program.kernel.definition(&linked.current.name));
        if symbol == Symbol::Plain || plain.is_none() {
            let why = if plain.is_some() {
                "has internal linkage, so only the source can call it"
            } else {
                "was removed by the pipeline"
            };
            return Diagnostic::error(format!("@{} {why}", quoted(name)))
                .in_caller(self.text.position(function.at));
        }
        let found =
            signature(&linked.written, linked.current.clone(), plain, self.lowered, self.machine.target);
        let obstacle = if linked.is_llvm_func {
            Some("MLIR wraps only a `func.func`.")
        } else {
            (self.generator.job.options.bare_pointers || found.is_ok_and(|it| it.abi.bare_pointers))
                .then_some("With bare pointers, MLIR makes none.")
        };
        review::no_wrapper(
            function,
            self.text,
            name,
            obstacle,
            wrapper_request::fix(&linked.written, &self.generator.report.source),
        )
    }
}
