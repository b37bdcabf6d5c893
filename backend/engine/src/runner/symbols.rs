//! What a program can link against on each target, and what to say when it cannot.

use mlirplay_api::diagnostic::Diagnostic;
use mlirplay_api::event::Status;
use mlirplay_compiler::{External, Failure};
use mlirplay_targets::{Capability, Target};
use mlirplay_values::spelling::nearest;
use object::{Object, ObjectSection, ObjectSymbol};

use super::embedded;

const WRAPPER_PREFIX: &str = "_mlir_ciface_";
const MAX_REPORTED: usize = 20;

#[derive(Debug)]
pub enum LinkError {
    Missing(Vec<String>),
    /// On wasm32, a function is declared with a type that the runtime's cannot be adapted to.
    Mismatch {
        name: String,
        declared: String,
        actual: String,
    },
    Other(String),
}

impl<E: std::error::Error> From<E> for LinkError {
    fn from(error: E) -> Self {
        Self::Other(error.to_string())
    }
}

/// The libc functions that the runtime replaces.
pub fn wrapped() -> impl Iterator<Item = &'static str> {
    env!("WRAPPED_SYMBOLS").split(' ')
}

/// The runtime's name for what a program calls `name`.
pub fn runtime_name(name: &str) -> String {
    if wrapped().any(|wrapped| wrapped == name) { format!("__wrap_{name}") } else { name.to_owned() }
}

/// In ascending order.
pub fn provided(target: Target) -> impl Iterator<Item = &'static str> {
    embedded::runtime(target).symbols.lines()
}

pub struct Import<'a> {
    pub name: &'a str,
    /// It may be missing, and is null then.
    pub is_weak: bool,
}

pub fn elf_imports(object: &[u8]) -> Result<Vec<Import<'_>>, LinkError> {
    let file = object::File::parse(object).map_err(|error| LinkError::Other(error.to_string()))?;
    let undefined = file.symbols().filter(ObjectSymbol::is_undefined);
    let imports =
        undefined.filter_map(|symbol| Some(Import { name: symbol.name().ok()?, is_weak: symbol.is_weak() }));
    // Linkers define that one themselves.
    Ok(imports.filter(|import| !["", "_GLOBAL_OFFSET_TABLE_"].contains(&import.name)).collect())
}

/// What an ELF object takes once loaded, zeroed globals included. A wasm object spells its zeros out.
pub fn loaded_bytes(object: &[u8]) -> u64 {
    let Ok(file) = object::File::parse(object) else { return object.len() as u64 };
    file.sections().map(|section| section.size()).fold(0, u64::saturating_add)
}

pub fn check_elf_imports(object: &[u8], exists: impl Fn(&str) -> bool) -> Result<(), LinkError> {
    let missing = elf_imports(object)?.into_iter().filter(|import| !import.is_weak && !exists(import.name));
    let missing: Vec<_> = missing.map(|import| import.name.to_owned()).collect();
    if missing.is_empty() { Ok(()) } else { Err(LinkError::Missing(missing)) }
}

impl LinkError {
    pub fn explain(self, target: Target, externals: &[External]) -> Failure {
        let find = |name: &str| externals.iter().find(|external| external.name == name);
        let declaration = |name: &str| find(name).or_else(|| find(name.strip_prefix(WRAPPER_PREFIX)?));
        let place = |diagnostic: Diagnostic, name: &str| match declaration(name) {
            Some(external) if external.is_callers => diagnostic.in_caller(external.position),
            other => diagnostic.at(other.and_then(|external| external.position)),
        };
        match self {
            Self::Missing(names) => {
                let explain = |name: &String| {
                    let (status, diagnostic) = match declaration(name) {
                        Some(external) if external.is_callers => explain_missing_in_caller(name, target),
                        other => explain_missing(name, other.is_some(), target),
                    };
                    (status, place(diagnostic, name))
                };
                let (statuses, diagnostics): (Vec<_>, _) =
                    names.iter().take(MAX_REPORTED).map(explain).unzip();
                let is_the_target = statuses.iter().all(|status| *status == Status::Unsupported);
                Failure {
                    status: if is_the_target { Status::Unsupported } else { Status::CompileError },
                    diagnostics,
                }
            }
            Self::Mismatch { name, declared, actual } => {
                let message =
                    format!("@{name} is declared as {declared}, but on {} it is {actual}", target.label);
                let help = "WebAssembly checks the type of every call. Pointers, `index` and `size_t` are i32 \
                            there, and variadic arguments travel behind one pointer.";
                Failure::unsupported(place(Diagnostic::error(message), &name).with_help(help.to_owned()))
            }
            Self::Other(message) => {
                Failure::compile_error(Diagnostic::error(format!("linking failed: {}", message.trim())))
            }
        }
    }
}

/// For a name that a header declares. The compiler has explained those that the caller declares itself.
fn explain_missing_in_caller(name: &str, target: Target) -> (Status, Diagnostic) {
    let is_of_cpp = ["_Z", "__cxa_"].iter().any(|start| name.starts_with(start));
    let others = Target::labels("and", |other| {
        other != target
            && (is_of_cpp && other.has(Capability::CppLibrary) || provided(other).any(|it| it == name))
    });
    if others.is_empty() {
        let help =
            "A caller can use libc, libm, libstdc++ and MLIR's runner utilities, and no other library.";
        return (
            Status::CompileError,
            Diagnostic::error(format!("undefined symbol `{name}`")).with_help(help.to_owned()),
        );
    }
    let what = if is_of_cpp { "the standard library of C++".to_owned() } else { format!("`{name}`") };
    let diagnostic = Diagnostic::error(format!("{what} is not available on {}", target.label));
    (Status::Unsupported, diagnostic.with_help(format!("It exists on {others}.")))
}

fn explain_missing(name: &str, is_declared: bool, target: Target) -> (Status, Diagnostic) {
    let has = |target: Target, name: &str| provided(target).any(|provided| provided == name);
    let others = Target::labels("and", |other| other != target && has(other, name));
    let label = target.label;
    if !is_declared {
        let diagnostic =
            Diagnostic::error(format!("the code refers to `{name}`, which no library on {label} has"));
        let help =
            "The name comes from inline assembly, or is a helper that LLVM calls for an unusual operation.";
        return (Status::Unsupported, diagnostic.with_help(help.to_owned()));
    }
    if !others.is_empty() {
        let diagnostic = Diagnostic::error(format!("@{name} is not available on {label}"));
        return (Status::Unsupported, diagnostic.with_help(format!("It exists on {others}.")));
    }
    let plain = name.strip_prefix(WRAPPER_PREFIX).unwrap_or(name);
    let public = provided(target).filter(|name| !name.contains("mlirplay") && !name.starts_with("__"));
    let help = if has(target, plain) {
        format!(
            "`llvm.emit_c_interface` makes the call go to `{name}`. Without it, the call goes to `{plain}`, which exists."
        )
    } else if let Some(meant) = nearest(plain, public) {
        format!("Did you mean @{meant}?")
    } else {
        "Give it a body, here or in a caller. A program can call libc, libm and MLIR's runner utilities, and no other library."
            .to_owned()
    };
    let message = format!(
        "undefined symbol @{plain}: it is declared, but neither the source nor the runtime defines it"
    );
    let message = if has(target, plain) { format!("undefined symbol @{name}") } else { message };
    (Status::CompileError, Diagnostic::error(message).with_help(help))
}
