//! What the user's own caller declared and passed, as text.

use std::fmt::Write;

use mlirplay_api::caller::{CallerCall, CallerDeclaration};
use mlirplay_api::convention::Diagram;
use mlirplay_api::diagnostic::Position;

use super::diagnostics::indented;
use super::loaded::Input;

pub fn declarations(declarations: &[CallerDeclaration], input: &Input) -> String {
    let mut text = String::new();
    for CallerDeclaration { symbol, line, written, right, matches } in declarations {
        let verdict = if *matches { "right" } else { "wrong" };
        _ = write!(text, "{symbol}{}, is {verdict}:\n{}", place(*line, input), indented(written));
        if !matches {
            _ = write!(text, "  It should be:\n{}", indented(right));
        }
    }
    text
}

pub fn calls(calls: &[CallerCall], input: &Input) -> String {
    let mut text = String::new();
    for CallerCall { symbol, line, arguments, results } in calls {
        _ = writeln!(text, "{symbol}{}", place(*line, input));
        text.extend(arguments.iter().chain(results).map(fields));
    }
    text
}

fn place(line: u32, input: &Input) -> String {
    if line == 0 {
        return String::new();
    }
    let located = input.locate_in_caller(Position { line, column: 1 });
    format!(", at {}:{}", located.file, located.at.line)
}

fn fields(diagram: &Diagram) -> String {
    let mut text = format!("  {}  {}\n", diagram.title, diagram.kind);
    let fields = || diagram.fields.iter().filter(|field| field.slot.is_some());
    let width = fields().map(|field| field.name.len()).max().unwrap_or(0);
    fields().for_each(|field| _ = writeln!(text, "    {:width$}  {}", field.name, field.value));
    text
}
