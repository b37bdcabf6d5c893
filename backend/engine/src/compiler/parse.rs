//! From text to a verified module.

use mlirplay_model::diagnostic::Severity;
use mlirplay_model::event::Status;

use super::mlir::{Module, SOURCE_FILE};
use super::report::Report;
use super::{dangling, hints};

pub fn parse(report: &mut Report, nesting_limit: u32) -> Result<Module, Status> {
    report.activity("parsing");
    report.source.screen(nesting_limit).map_err(|refusal| report.fail(Status::CompileError, refusal))?;
    match Module::parse(report.mlir.context, &report.source.for_parser(), SOURCE_FILE) {
        Some(module) if module.verify() => {
            report.relay();
            dangling::warn(module.root(), report);
            Ok(module)
        }
        unverified => Err(explain(unverified.as_ref(), report)),
    }
}

fn explain(unverified: Option<&Module>, report: &mut Report) -> Status {
    for message in report.mlir.take_messages() {
        let place = message.place.filter(|_| message.severity == Severity::Error);
        let diagnostic = report.diagnostic(message);
        let explained = match place {
            Some(place) => hints::explain(diagnostic, place, unverified, report),
            None => vec![diagnostic],
        };
        explained.into_iter().for_each(|diagnostic| report.say(diagnostic));
    }
    report.relay_failure("the source is not valid MLIR")
}
