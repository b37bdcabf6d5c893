//! Finds what each name of the caller's stands for in the source, and has its declaration judged.

use mlirplay_api::caller::CallerDeclaration;
use mlirplay_api::diagnostic::{Diagnostic, Severity};
use mlirplay_callers::review::{self, CallerText, Contract, Declaration};
use mlirplay_protocol::caller::BoundFunction;
use mlirplay_protocol::compile::Locations;
use mlirplay_protocol::kernel::ADAPTER;
use mlirplay_protocol::translation::{CFunction, CParameter, Passing};
use mlirplay_values::prototype::{Prototype, Symbol, quoted};
use mlirplay_values::signature::{Function, Signature};

use super::wrapper_request;
use crate::entry::linked::Linked;
use crate::llvm::program::Program;
use crate::llvm::{Machine, Shim, Value, probe};
use crate::output::generator::Generator;
use crate::output::routes::{MOST_LANES, MOST_PIECES};
use crate::output::signature::signature;
use crate::passes::Lowered;

#[derive(Default)]
pub struct Bindings {
    pub bound: Vec<BoundFunction>,
    pub declarations: Vec<CallerDeclaration>,
    pub diagnostics: Vec<Diagnostic>,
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
                self.found.diagnostics.push(self.unresolved(function, program));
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
        let Some(signature) = self.signature(function, linked, program).filter(|_| !real.is_variadic())
        else {
            return declaration.into_iter().for_each(|declaration| program.bind(declaration, real));
        };
        let if_result_is_last = exported
            .map_or_else(|| self.judge(function, linked, (&signature, symbol), real, program), |_| None);
        if let Some(declaration) = declaration {
            // A generated caller masks what it reads.
            let trusting = Some(declaration).filter(|_| self.is_checked && !linked.is_exported);
            let number = self.found.bound.len();
            let shim = program.shim(&Shim {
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
            if let Some((signature, real)) =
                self.signature(function, linked, program).zip(program.kernel.function(&name))
            {
                self.judge(function, linked, (&signature, symbol), real, program);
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
    fn signature(&mut self, function: &CFunction, linked: &Linked, program: &Program) -> Option<Signature> {
        let compiled = program.kernel.function(&linked.current.name);
        match signature(&linked.written, linked.current.clone(), compiled, self.lowered, self.machine.target)
        {
            Ok(signature) => return Some(signature),
            Err(failure) => self.leave_unchecked(function, &failure.diagnostics[0].message),
        }
        None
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
        linked: &Linked,
        (signature, symbol): (&Signature, Symbol),
        real: Value,
        program: &Program,
    ) -> Option<Diagnostic> {
        let has_wrapper = program.kernel.function(&Symbol::Wrapper.name(&linked.current.name)).is_some();
        let contract = Contract::new(signature, symbol, !linked.is_llvm_func, has_wrapper);
        let model = program.caller.function(&function.model).filter(|_| !real.is_variadic())?;
        let Some([real, declared]) =
            locate(self.machine, real, &Prototype::new(signature, symbol, signature.abi), model, function)
        else {
            self.leave_unchecked(
                function,
                &format!("it has more than {MOST_PIECES} pieces, or {MOST_LANES} lanes"),
            );
            return None;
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

    fn unresolved(&self, function: &CFunction, program: &Program) -> Diagnostic {
        if function.name != function.symbol
            && (self.resolve(&function.name, true).is_some() || self.is_in_library(&function.name))
        {
            return review::mangled(function, self.text);
        }
        let symbols = self
            .functions
            .iter()
            .flat_map(|it| [Symbol::Wrapper, Symbol::Plain].map(|symbol| symbol.name(&it.name)));
        // The lowering has dropped what the caller does not name, so the source says which have a wrapper.
        let has_wrappers =
            self.generator.job.source.contains("emit_c_interface") || function.name.starts_with("_mlir");
        let is_offered = |name: &String| {
            has_wrappers || !name.starts_with("_mlir") || program.kernel.definition(name).is_some()
        };
        review::undefined(function, self.text, &symbols.filter(is_offered).collect::<Vec<_>>())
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

/// Where the pieces of the function travel, and where those of the declaration's model do. `None` if they are too many to probe.
fn locate(
    machine: &Machine,
    real: Value,
    prototype: &Prototype,
    model: Value,
    function: &CFunction,
) -> Option<[Locations; 2]> {
    let count =
        |operand: &CParameter| if let Passing::Pieces(pieces) = &operand.passing { pieces.len() } else { 1 };
    let (parameters, result) =
        (function.parameters.iter().map(count).sum::<usize>(), count(&function.result));
    let own = if function.result.passing == Passing::Reference {
        [parameters + 1, 0]
    } else {
        [parameters, result]
    };
    // Probing takes a millisecond for each piece, and most declarations have the very type of their function.
    if real.is_called_like(model) {
        let [parameters, results] =
            own.map(|count| (1..=count).map(|at| vec![format!("operand {at}")]).collect::<Vec<_>>());
        let numbered = Locations { hidden_pointer: None, parameters, results };
        return Some([numbered.clone(), numbered]);
    }
    let pieces = || prototype.parameter_pieces().chain(prototype.result_pieces());
    let own_bytes = function
        .parameters
        .iter()
        .chain([&function.result])
        .filter(|it| matches!(it.passing, Passing::Pieces(_)))
        .map(|it| it.ty.size);
    let lanes = pieces().map(|piece| piece.lanes).sum::<u64>().max(own_bytes.sum());
    (pieces().count().max(parameters) <= MOST_PIECES && lanes <= MOST_LANES)
        .then(|| [probe::locate(machine, real, prototype), probe::locate_pieces(machine, model, own)])
}
