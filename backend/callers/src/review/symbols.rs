//! Explains a function of the caller's whose name links to nothing.

use mlirplay_api::diagnostic::{Diagnostic, Fix};
use mlirplay_protocol::translation::CFunction;
use mlirplay_values::prototype::{Symbol, quoted};
use mlirplay_values::spelling::nearest;

use super::text::{CallerText, insert, replace};

pub const WRAPPER_ADVICE: &str =
    "MLIR makes the wrapper only for a function with `attributes {llvm.emit_c_interface}`.";

fn error(function: &CFunction, text: &CallerText, message: String) -> Diagnostic {
    Diagnostic::error(message).in_caller(text.position(function.at))
}

/// For C++ that has the name of one of the source's functions.
pub fn mangled(function: &CFunction, text: &CallerText) -> Diagnostic {
    let CFunction { name, symbol, .. } = function;
    let message = format!("`{name}` lacks `extern \"C\"`, so the linker knows it as `{symbol}`");
    let help = "C++ adds the types of a function's parameters to its symbol, and MLIR does not.";
    let is_extern = text.slice(&function.header).is_some_and(|header| header.starts_with("extern "));
    let edit = function.start.map(|start| {
        if is_extern { insert(start + "extern".len(), " \"C\"") } else { insert(start, "extern \"C\" ") }
    });
    error(function, text, message)
        .with_help(help.to_owned())
        .with_fix(text.fix("Add extern \"C\"", Vec::from_iter(edit)))
}

/// `obstacle` says why the source's function `name` can have no wrapper. Otherwise `fix` asks for one.
pub fn no_wrapper(
    function: &CFunction,
    text: &CallerText,
    name: &str,
    obstacle: Option<&str>,
    fix: Option<Fix>,
) -> Diagnostic {
    let message = format!("there is no `{}`: @{} has no C wrapper", function.symbol, quoted(name));
    let help = match obstacle {
        Some(obstacle) => format!("{obstacle} Call `{name}` itself."),
        None => format!("{WRAPPER_ADVICE} The pass `llvm-request-c-wrappers` gives that to every function."),
    };
    error(function, text, message).with_help(help).with_fix(fix.filter(|_| obstacle.is_none()))
}

/// For a definition of the caller's that the source calls as `called`, with or without the wrapper's prefix.
pub fn misnamed_callback(function: &CFunction, text: &CallerText, called: &str) -> Diagnostic {
    let message = format!("the source calls `{called}`, and this defines `{}`", function.symbol);
    let help = if called == Symbol::Wrapper.name(&function.symbol) {
        "With `llvm.emit_c_interface` on a declaration, MLIR calls the wrapper's name, and passes each descriptor by pointer."
    } else {
        "MLIR calls the wrapper's name only if its declaration has `attributes {llvm.emit_c_interface}`."
    };
    error(function, text, message).with_help(help.to_owned())
}

/// `symbols` are those that the source offers.
pub fn undefined(function: &CFunction, text: &CallerText, symbols: &[String]) -> Diagnostic {
    let name = &function.name;
    let message = format!(
        "undefined symbol `{name}`: it is declared, but neither the caller, the source nor a library defines it"
    );
    let meant = nearest(name, symbols.iter().map(String::as_str));
    let help = match meant {
        Some(meant) => format!("Did you mean `{meant}`?"),
        None if symbols.is_empty() => "The source has no function with a body.".to_owned(),
        None => format!(
            "The source has {}.",
            symbols.iter().take(12).map(|it| format!("`{it}`")).collect::<Vec<_>>().join(", ")
        ),
    };
    let rename = |meant: &str| {
        let own = function
            .at
            .map(|at| at..at + name.len())
            .filter(|range| text.text.get(range.clone()) == Some(name))?;
        let ranges = function.calls.iter().filter_map(|call| call.callee.as_ref()).chain([&own]);
        text.fix(&format!("Call {meant}"), ranges.map(|range| replace(range, meant)).collect())
    };
    error(function, text, message).with_help(help).with_fix(meant.and_then(rename))
}
