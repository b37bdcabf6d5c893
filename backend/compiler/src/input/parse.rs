//! From text to a module.

use mlirplay_api::diagnostic::{Diagnostic, Severity};
use mlirplay_api::event::Status;

use crate::converter::{Converter, DIALECTS, first_foreign_op, is_valid, with_packed_booleans};
use crate::failure::Failure;
use crate::hints;
use crate::ir::{Message, Module, Op, SOURCE_FILE};
use crate::passes::prepare::apply_pdl_patterns;
use crate::report::Report;

/// `text` is the source, or a part of it on its own lines. The module is still to be given to [`verify`].
pub fn parse(text: &str, converter: Converter) -> Result<Module, Failure> {
    let report = converter.report;
    report.activity("parsing");
    let parsed = Module::parse(report.mlir.context, &with_packed_booleans(text), SOURCE_FILE);
    let mut messages = report.mlir.take_messages();
    // Its pipeline is offered.
    messages.retain(|message| !message.text.contains("external resources for 'mlir_reproducer'"));
    let foreign = match &parsed {
        // In the generic form, nothing has verified them yet. The user's patterns may mean to rewrite them.
        Some(module) if apply_pdl_patterns::patterns(module.root()).is_none() => {
            first_foreign_op(module).and_then(Op::location)
        }
        Some(_) => None,
        None => messages.iter().filter_map(|message| message.location).find(|&at| {
            report
                .source
                .op_name_at(at)
                .split_once('.')
                .is_some_and(|(dialect, _)| DIALECTS.contains(&dialect))
        }),
    };
    match (foreign, parsed) {
        (Some(at), _) => converter.read(text).map_err(|mut failure| {
            if let Some(first) = failure.diagnostics.first_mut() {
                let placed = if first.line.is_none() {
                    first.clone().at(report.source.position(at))
                } else {
                    first.clone()
                };
                *first = hints::explain_copying(placed, &report.source);
            }
            failure
        }),
        (None, Some(module)) => {
            messages.into_iter().for_each(|message| report.say(report.diagnostic(message)));
            Ok(module)
        }
        (None, None) => Err(explain(messages, None, report)),
    }
}

pub fn verify(module: Module, report: &Report) -> Result<Module, Failure> {
    if !is_valid(&module) {
        return Err(explain(report.mlir.take_messages(), Some(&module), report));
    }
    report.relay();
    Ok(module)
}

fn explain(messages: Vec<Message>, unverified: Option<&Module>, report: &Report) -> Failure {
    let mut diagnostics = Vec::new();
    for message in messages {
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
