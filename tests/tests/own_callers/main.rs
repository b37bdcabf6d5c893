//! The user's own caller in C or C++ runs, and its mistakes are explained on their lines.
//!
//! In these callers, `// <-` marks the line that the error must be on, and `// note` one that a note must be on.

mod declarations;
mod kernels;
mod reaching;
mod result_pointer;
mod running;
mod shown;
mod symbols;
mod watching;

use mlirplay_api::caller::{CallerLanguage, CallerSource};
use mlirplay_api::diagnostic::{Diagnostic, FixedField, Severity};
use mlirplay_api::event::Status;
use mlirplay_api::request::RunRequest;
use mlirplay_api::snippet::Outcome;
use mlirplay_targets::Target;
use mlirplay_tests::Server;

const PRELUDE: &str = "#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
typedef struct { float *allocated, *aligned; intptr_t offset, sizes[1], strides[1]; } Row;
typedef struct { float *allocated, *aligned; intptr_t offset, sizes[2], strides[2]; } Grid;
";

fn with_caller(source: &str, language: CallerLanguage, caller: &str) -> RunRequest {
    let caller = Some(CallerSource { language, source: format!("{PRELUDE}{caller}") });
    RunRequest { caller, targets: Target::ALL.into(), ..RunRequest::new(source) }
}

/// On every target.
fn c(source: &str, caller: &str) -> RunRequest {
    with_caller(source, CallerLanguage::C, caller)
}

fn cpp(source: &str, caller: &str) -> RunRequest {
    on(&[Target::X86_64], with_caller(source, CallerLanguage::Cpp, caller))
}

fn on(targets: &[Target], request: RunRequest) -> RunRequest {
    RunRequest { targets: targets.into(), ..request }
}

fn unchecked(request: RunRequest) -> RunRequest {
    request.with_options(|options| options.checked = false)
}

fn text(request: &RunRequest) -> &str {
    &request.caller.as_ref().unwrap().source
}

async fn outcomes(server: &Server, request: &RunRequest) -> Vec<Outcome> {
    let all = Outcome::collect(&server.run(request).await);
    assert_eq!(all.len(), request.targets.len());
    all
}

async fn assert_prints(server: &Server, request: RunRequest, expected: &str) {
    for Outcome { target, status, diagnostics, stdout, .. } in outcomes(server, &request).await {
        assert_eq!(
            (status, diagnostics, stdout.trim_end()),
            (Status::Ok, vec![], expected),
            "{target}: {}",
            text(&request)
        );
    }
}

/// Returns the error of each target.
async fn assert_fails(
    server: &Server,
    request: &RunRequest,
    status: Status,
    words: &[&str],
) -> Vec<Diagnostic> {
    let marked = |mark| text(request).lines().position(|line| line.ends_with(mark)).map(|at| at as u32 + 1);
    let mut errors = Vec::new();
    for outcome in outcomes(server, request).await {
        let context = format!("{}: {}\n{:#?}", outcome.target, text(request), outcome.diagnostics);
        assert_eq!(outcome.status, status, "{context}");
        let error = outcome.error().unwrap();
        assert_eq!(error.line.filter(|_| error.is_in_caller()), marked("// <-"), "{context}");
        let said = format!("{} {}", error.message, error.help.as_deref().unwrap_or_default());
        words.iter().for_each(|word| assert!(said.contains(word), "lacks {word}: {context}"));
        let is_note = |it: &Diagnostic| {
            it.severity == Severity::Note && it.is_in_caller() && it.line == marked("// note")
        };
        assert!(marked("// note").is_none() || outcome.diagnostics.iter().any(is_note), "{context}");
        errors.push(error.clone());
    }
    errors
}

fn fixed(request: &RunRequest, error: &Diagnostic) -> RunRequest {
    let (mut request, fix) =
        (request.clone(), error.fix.as_ref().unwrap_or_else(|| panic!("no fix: {error:#?}")));
    let field = match fix.field {
        FixedField::Caller => &mut request.caller.as_mut().unwrap().source,
        _ => &mut request.source,
    };
    *field = fix.apply(field).unwrap();
    request
}

/// The fix alone makes the caller print `expected`.
async fn assert_mended(server: &Server, request: RunRequest, words: &[&str], expected: &str) {
    let errors = assert_fails(server, &request, Status::CompileError, words).await;
    for (error, &target) in errors.iter().zip(&request.targets) {
        assert_prints(server, on(&[target], fixed(&request, error)), expected).await;
    }
}
