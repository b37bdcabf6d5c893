//! The nearest name to a misspelt op, value or symbol.

use std::collections::BTreeSet;

use mlirplay_model::diagnostic::{Diagnostic, Edit, Fix, FixedField};
use mlirplay_model::spelling::nearest;

use crate::compiler::mlir::{Module, Op, Place};
use crate::compiler::report::Report;
use crate::compiler::source::Source;

pub fn explain(error: Diagnostic, place: Place, unverified: Option<&Module>, report: &Report) -> Diagnostic {
    let source = &report.source;
    let offset = source.offset(place);
    // The generic form has the name in quotes.
    let offset = offset + usize::from(source.text[offset..].starts_with('"'));
    let name = source.name_at(offset);
    let is_unknown_op = name.starts_with(char::is_alphabetic)
        && error.message.contains(&format!("'{name}'"))
        && !["", "builtin.", "func."]
            .iter()
            .any(|dialect| report.mlir.context.is_registered_operation(&format!("{dialect}{name}")));
    if is_unknown_op {
        return explain_op(error, offset, report);
    }
    let meant = match unverified {
        None if name.starts_with('%') => nearest_value(name, source).map(|meant| (offset, meant)),
        None => None,
        Some(module) => nearest_symbol(place, module, source),
    };
    match meant {
        Some((offset, meant)) => suggest(error, offset, &meant, source),
        None => error,
    }
}

fn explain_op(error: Diagnostic, offset: usize, report: &Report) -> Diagnostic {
    let (name, known) = (report.source.name_at(offset), report.mlir.op_names());
    let known = || known.iter().map(String::as_str);
    let (dialect, mnemonic) = name.split_once('.').unwrap_or(("", name));
    let siblings: Vec<&str> = known().filter_map(|op| op.strip_prefix(dialect)?.strip_prefix('.')).collect();
    let is_known_dialect = dialect.is_empty() || !siblings.is_empty();
    let in_same_dialect = nearest(mnemonic, siblings).map(|meant| format!("{dialect}.{meant}"));
    let in_other_dialect = || {
        let everyday = ["func", "arith", "math", "memref", "tensor", "scf", "cf", "vector", "linalg"];
        everyday
            .into_iter()
            .find_map(|dialect| known().find(|op| op.split_once('.') == Some((dialect, mnemonic))))
    };
    let moved = in_other_dialect().filter(|_| is_known_dialect);
    match in_same_dialect.as_deref().or(moved).or_else(|| nearest(name, known())) {
        Some(meant) => suggest(error, offset, meant, &report.source),
        None if is_known_dialect => error,
        None => Diagnostic { message: format!("{name} cannot run: `{dialect}` is no dialect of MLIR 22"), ..error }.with_help(format!(
            "Written in the generic form, as in `\"{name}\"(%x) : (i32) -> i32`, it can be rewritten by PDL patterns in \
             a nested `module @patterns`."
        )),
    }
}

/// A name that occurs once, where it is used, was never defined.
fn nearest_value(name: &str, source: &Source) -> Option<String> {
    let all: Vec<&str> =
        source.code().filter(|&(_, byte)| byte == b'%').map(|(at, _)| source.name_at(at)).collect();
    let is_numbered = name[1..].starts_with(|first: char| first.is_ascii_digit());
    let is_undefined =
        all.iter().filter(|other| **other == name).count() == 1 && name.len() > 3 && !is_numbered;
    is_undefined.then(|| nearest(name, all.into_iter().collect::<BTreeSet<_>>()))?.map(str::to_owned)
}

fn nearest_symbol(place: Place, module: &Module, source: &Source) -> Option<(usize, String)> {
    let symbols = module.root().descendants().into_iter().filter_map(Op::symbol);
    let defined: Vec<String> = symbols.map(|name| format!("@{name}")).collect();
    let line = source.line(place.line);
    let mut references = source.text[line.clone()].match_indices('@').map(|(at, _)| line.start + at);
    let undefined = references.find(|&at| !defined.iter().any(|name| name == source.name_at(at)))?;
    nearest(source.name_at(undefined), defined.iter().map(String::as_str))
        .map(|meant| (undefined, meant.to_owned()))
}

fn suggest(error: Diagnostic, start: usize, meant: &str, source: &Source) -> Diagnostic {
    let edit = Edit { start, end: start + source.name_at(start).len(), text: meant.to_owned() };
    let fix = Fix { title: format!("Change to {meant}"), field: FixedField::Source, edits: vec![edit] };
    error.with_help(format!("Did you mean `{meant}`?")).with_fix(fix)
}
