//! Turns what the converter prints on its standard error into diagnostics.

use mlirplay_api::diagnostic::Diagnostic;
use mlirplay_api::event::Status;
use mlirplay_protocol::convert::ConverterTask;
use regex_lite::Regex;

use crate::failure::Failure;
use crate::hints;
use crate::ir::{SOURCE_FILE, SourceLocation};
use crate::report::Report;

/// The file that the converter's input is said to be in.
pub const STANDARD_INPUT: &str = "<stdin>";

pub fn explain(printed: &str, task: ConverterTask, report: &Report) -> Failure {
    let is_parsing = matches!(task, ConverterTask::Read | ConverterTask::ReadPortable);
    // After that, the converter's input is a printed module, whose own lines mean nothing to the user.
    let file = if is_parsing { STANDARD_INPUT } else { SOURCE_FILE };
    let place = Regex::new(&format!(r#"{file}"?:(\d+):(\d+)"#)).expect("it is well-formed");
    let locate = |line: &str| {
        let found = place.captures(line)?;
        Some(SourceLocation { line: found[1].parse().ok()?, byte: found[2].parse().ok()? })
            .filter(|it| it.line > 0)
    };
    let errors = printed.lines().filter(|line| !line.starts_with(' '));
    let diagnostic = |line: &str| {
        let message = line.split_once(": error: ")?.1;
        let message =
            message.strip_prefix("loc(").and_then(|it| it.split_once("): ")).map_or(message, |it| it.1);
        let at = locate(line).filter(|at| !report.source.line(at.line).is_empty());
        let diagnostic = match message.strip_prefix("failed to legalize operation '") {
            Some(rest) if rest.starts_with("torch.constant") || rest.starts_with("torch.prim.") => {
                let (line, name) = printed.lines().find_map(|line| {
                    Some((line, line.split_once("= \"torch.aten.")?.1.split('"').next()?))
                })?;
                return Some(
                    unconvertible(&format!("torch.aten.{name}"), locate(line), report)
                        .at(report.position(locate(line))),
                );
            }
            Some(rest) => unconvertible(rest.split('\'').next()?, at, report),
            None if is_parsing => Diagnostic::error(message).with_help(advice(message)),
            None => Diagnostic::error(format!("the converter refuses this: {message}")),
        };
        Some(diagnostic.at(report.position(at)))
    };
    let mut diagnostics: Vec<_> = errors.filter_map(diagnostic).collect();
    if diagnostics.is_empty() {
        let said = printed.lines().find(|line| line.contains("error")).unwrap_or("it does not say why");
        diagnostics.push(Diagnostic::error(format!("the converter failed: {said}")));
    }
    Failure { status: if is_parsing { Status::CompileError } else { Status::Unsupported }, diagnostics }
}

/// `name` may be that of an op which the converter has made of the one that was written.
fn unconvertible(name: &str, at: Option<SourceLocation>, report: &Report) -> Diagnostic {
    let written = at.map(|at| report.source.operator_name_at(at)).filter(|written| !written.is_empty());
    let message = match written {
        Some(written) if written != name && name != "torch.operator" => {
            format!("this {written} cannot run: the converter cannot lower its {name}")
        }
        _ => format!(
            "this {} cannot run: the converter cannot lower it with these types and attributes",
            written.unwrap_or(name)
        ),
    };
    Diagnostic::error(message)
}

fn advice(message: &str) -> Option<String> {
    hints::export_advice(message.strip_prefix("Dialect `")?.split('\'').next()?)
}
