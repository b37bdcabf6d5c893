//! The nearest name to a misspelt op, value or symbol.

use mlirplay_api::diagnostic::{Diagnostic, Edit, Fix, FixedField};
use mlirplay_values::spelling::all_nearest;

use super::op_names;
use crate::ir::{Module, Op, SourceLocation};
use crate::report::Report;
use crate::source::SourceText;

/// More would be a list to read through, and no hint.
const MAX_SUGGESTED: usize = 4;

pub fn explain(
    error: Diagnostic,
    location: SourceLocation,
    unverified: Option<&Module>,
    report: &Report,
) -> Diagnostic {
    let source = &report.source;
    let offset = source.offset(location);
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
        None if name.starts_with('%') => Some((offset, nearest_values(name, source))),
        None => None,
        Some(module) => nearest_symbols(location, module, source),
    };
    let (offset, meant) = meant.unwrap_or_default();
    suggest(error, offset, &meant, source)
}

fn explain_op(error: Diagnostic, offset: usize, report: &Report) -> Diagnostic {
    let (name, known) = (report.source.name_at(offset), report.mlir.op_names());
    let dialect = name.split_once('.').map_or("", |(dialect, _)| dialect);
    let is_known_dialect =
        dialect.is_empty() || known.iter().any(|op| op.starts_with(&format!("{dialect}.")));
    let meant = op_names::meant(name, &report.source.text[offset..], &known, is_known_dialect);
    if is_known_dialect || !meant.is_empty() {
        let mut error = suggest(error, offset, &meant, &report.source);
        error.fix.take_if(|_| !op_names::is_slip(name, &meant[0]));
        return error;
    }
    let help = export_advice(dialect).unwrap_or_else(|| {
        format!(
            "Written in the generic form, as in `\"{name}\"(%x) : (i32) -> i32`, it can be rewritten by PDL patterns in \
             a nested `module @patterns`."
        )
    });
    let message = format!("{name} cannot run: `{dialect}` is no dialect of MLIR 22");
    Diagnostic { message, ..error }.with_help(help)
}

/// For the dialects of front ends whose programs can run in another form.
pub fn export_advice(dialect: &str) -> Option<String> {
    let advice = match dialect {
        "mhlo" => "MHLO is not read. Most of its ops are those of StableHLO, with `stablehlo.` for `mhlo.`.",
        "sdy" => "A program here runs on one device. Export it without a mesh or shardings.",
        "onnx" => "This is onnx-mlir's dialect. What `iree-import-onnx` prints for the same model runs.",
        "tf" | "tfl" | "tf_executor" => "Export the model as StableHLO or TOSA, which run.",
        _ => return None,
    };
    Some(advice.to_owned())
}

/// A name that occurs once, where it is used, was never defined.
fn nearest_values(name: &str, source: &SourceText) -> Vec<String> {
    let all: Vec<&str> =
        source.code().filter(|&(_, byte)| byte == b'%').map(|(at, _)| source.name_at(at)).collect();
    let is_numbered = name[1..].starts_with(|first: char| first.is_ascii_digit());
    let is_undefined =
        all.iter().filter(|other| **other == name).count() == 1 && name.len() > 3 && !is_numbered;
    all_nearest(name, all.into_iter().filter(|_| is_undefined)).into_iter().map(str::to_owned).collect()
}

fn nearest_symbols(
    location: SourceLocation,
    module: &Module,
    source: &SourceText,
) -> Option<(usize, Vec<String>)> {
    let symbols = module.root().descendants().into_iter().filter_map(Op::symbol);
    let defined: Vec<String> = symbols.map(|name| format!("@{name}")).collect();
    let line = source.line(location.line);
    let mut references = source.text[line.clone()].match_indices('@').map(|(at, _)| line.start + at);
    let undefined = references.find(|&at| !defined.iter().any(|name| name == source.name_at(at)))?;
    let meant = all_nearest(source.name_at(undefined), defined.iter().map(String::as_str));
    Some((undefined, meant.into_iter().map(str::to_owned).collect()))
}

/// Where several names are as likely, a fix would be a guess at what the program means, so there is none.
fn suggest(error: Diagnostic, start: usize, meant: &[String], source: &SourceText) -> Diagnostic {
    let quoted: Vec<String> = meant.iter().take(MAX_SUGGESTED).map(|name| format!("`{name}`")).collect();
    let help = format!("Did you mean {}?", quoted.join(" or "));
    match meant {
        [] => error,
        [only] => {
            let edit = Edit { start, end: start + source.name_at(start).len(), text: only.clone() };
            let fix =
                Fix { title: format!("Change to {only}"), field: FixedField::Source, edits: vec![edit] };
            error.with_help(help).with_fix(fix)
        }
        _ => error.with_help(help),
    }
}
