//! Clang's own messages as diagnostics, and the errors that the playground knows more about than clang does.

use mlirplay_api::caller::CallerLanguage;
use mlirplay_api::diagnostic::{Diagnostic, Severity};
use mlirplay_protocol::translation::ClangMessage;
use mlirplay_targets::{Capability, Target};
use mlirplay_values::prototype::{Prototype, Symbol};

use super::contract::Contract;
use super::text::{CallerText, replace};
use crate::explain::packed_call;
use crate::text::c_string;

const MOST_NOTES: usize = 6;
/// What gives away code that calls through MLIR's JIT, in C++ or through the C API.
const ENGINE_MARKS: [&str; 8] = [
    "ExecutionEngine.h",
    "mlir::ExecutionEngine",
    "ExecutionEngine::",
    "lirExecutionEngine",
    "OwningMemRef",
    "invokePacked",
    "lookupPacked",
    "->invoke(",
];

/// Clang's notes become the help.
pub fn clang_diagnostics(messages: &[ClangMessage], text: &CallerText) -> Vec<Diagnostic> {
    let groups = messages.chunk_by(|_, next| next.severity == Severity::Note);
    let diagnostic = |group: &[ClangMessage]| {
        let (first, notes) = group.split_first()?;
        let in_caller = |message: &&ClangMessage| !message.is_in_header && message.at.is_some();
        // An error within a template of the library belongs on the line that used the template.
        let place = group.iter().find(in_caller).unwrap_or(first);
        let word = |note: &ClangMessage| match text.position(note.at).filter(|_| in_caller(&note)) {
            Some(at) => format!("line {}: {}", at.line, note.text),
            None => note.text.clone(),
        };
        let help: Vec<_> = notes.iter().take(MOST_NOTES).map(word).chain(advice(first, text)).collect();
        let edits =
            first.edits.iter().map(|(range, new)| Some(replace(range.as_ref()?, new))).collect::<Option<_>>();
        Some(
            Diagnostic::new(first.severity, &first.text)
                .in_caller(text.position(place.at))
                .with_help((!help.is_empty()).then(|| help.join("\n")))
                .with_fix(edits.and_then(|edits| text.fix("Apply clang's suggestion", edits))),
        )
    };
    groups.filter_map(diagnostic).collect()
}

fn missing_header(message: &ClangMessage) -> Option<&str> {
    message.text.strip_prefix('\'')?.strip_suffix("' file not found")
}

/// The headers of C++ have no extension.
fn is_cpp_header(name: &str) -> bool {
    !name.contains(['.', '/']) || name.starts_with("mlir/ExecutionEngine/")
}

fn advice(message: &ClangMessage, text: &CallerText) -> Option<String> {
    let header = missing_header(message)?;
    Some(if text.language == CallerLanguage::C && is_cpp_header(header) {
        "That is a header of C++, and this caller is compiled as C. Choose C++ as its language.".to_owned()
    } else {
        "A caller is one file. It can include the system's headers for C and C++, and MLIR's CRunnerUtils.h and \
         RunnerUtils.h. Paste any other header in its place."
            .to_owned()
    })
}

/// The error for C++ that includes its standard library on a target that has none.
pub fn missing_cpp_library(
    messages: &[ClangMessage],
    text: &CallerText,
    target: Target,
) -> Option<Diagnostic> {
    let needs_library = |message: &&ClangMessage| {
        missing_header(message).is_some_and(is_cpp_header) || message.text.contains("exceptions disabled")
    };
    let lacks_it = text.language == CallerLanguage::Cpp && !target.has(Capability::CppLibrary);
    let message = messages.iter().find(needs_library).filter(|_| lacks_it)?;
    let others = Target::labels("and", |other| other.has(Capability::CppLibrary));
    let error =
        Diagnostic::error(format!("the standard library of C++ is not available on {}", target.label));
    Some(
        error
            .in_caller(text.position(message.at))
            .with_help(format!("It exists on {others}. A caller in C runs on every target.")),
    )
}

/// For a caller that clang has refused: the error if it uses MLIR's JIT. `contract` is that of the function it would call.
pub fn execution_engine(text: &CallerText, contract: Option<&Contract>) -> Option<Diagnostic> {
    let is_code =
        |&at: &usize| !text.text[..at].rsplit(['\n', '\r']).next().unwrap_or_default().contains("//");
    let first = |mark: &&str| text.text.match_indices(*mark).map(|(at, _)| at).take(16).find(is_code);
    let at = ENGINE_MARKS.iter().filter_map(first).min()?;
    let is_only_owning = ENGINE_MARKS.iter().filter(|mark| first(mark).is_some()).eq(&["OwningMemRef"]);
    let message = if is_only_owning {
        "`OwningMemRef` belongs to `mlir::ExecutionEngine`, whose code cannot run here: use `StridedMemRefType`"
    } else {
        "code that uses `mlir::ExecutionEngine` cannot run here: the playground compiles the source itself"
    };
    let mut help =
        "A caller declares the function and calls it directly, as the generated one does.".to_owned();
    if let Some(contract @ &Contract { signature, symbol, abi, .. }) = contract {
        let (spans, rules) = packed_call(signature, &Prototype::new(signature, symbol, abi), symbol);
        let call: String = spans.iter().map(|span| &*span.text).collect();
        let slots = spans.iter().filter(|span| !span.slots.is_empty()).map(|span| &*span.text);
        let pointers = slots
            .clone()
            .filter_map(|slot| slot.strip_prefix("&&"))
            .map(|name| format!("auto *to_{name} = &{name};\n"));
        let list = slots.map(|slot| slot.replace("&&", "&to_")).collect::<Vec<_>>().join(", ");
        let code = format!(
            "{}llvm::SmallVector<void *> slots = {{{list}}};\nllvm::Error error = engine->invokePacked({}, slots);",
            pointers.collect::<String>(),
            c_string(&contract.symbol_name())
        );
        let needs = if symbol == Symbol::Wrapper && !contract.has_wrapper {
            " That needs `llvm.emit_c_interface`."
        } else {
            ""
        };
        help = format!(
            "At home, the packed call that {} needs is:\n{call}\n{rules}{needs} In C++:\n{code}\nHere, a{}",
            contract.function(),
            &help[1..]
        );
    }
    Some(Diagnostic::error(message).in_caller(text.position(at)).with_help(help))
}
