//! From text to a verified module.

use mlirplay_api::diagnostic::{Diagnostic, Severity};
use mlirplay_api::event::Status;

use super::dangling;
use crate::failure::Failure;
use crate::hints;
use crate::ir::{Module, SOURCE_FILE};
use crate::report::Report;

pub fn parse(report: &Report, nesting_limit: u32) -> Result<Module, Failure> {
    report.activity("parsing");
    report.source.screen(nesting_limit).map_err(Failure::compile_error)?;
    match Module::parse(report.mlir.context, &report.source.for_parser(), SOURCE_FILE) {
        Some(module) if module.verify() => {
            report.relay();
            dangling::warn(module.root(), report);
            Ok(module)
        }
        unverified => Err(explain(unverified.as_ref(), report)),
    }
}

fn explain(unverified: Option<&Module>, report: &Report) -> Failure {
    let mut diagnostics = Vec::new();
    for message in report.mlir.take_messages() {
        let location = message.location.filter(|_| message.severity == Severity::Error);
        let diagnostic = report.diagnostic(message);
        match location {
            Some(location) => diagnostics.extend(hints::explain(diagnostic, location, unverified, report)),
            None => diagnostics.push(diagnostic),
        }
    }
    if !diagnostics.iter().any(|it| it.severity == Severity::Error) {
        diagnostics.push(Diagnostic::error("the source is not valid MLIR"));
    }
    Failure { status: Status::CompileError, diagnostics }
}
