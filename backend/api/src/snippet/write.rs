//! Writes snippet files, and the expectations that a run fulfilled.

use std::fmt;

use mlirplay_values::types::BufferKind;
use mlirplay_values::value::Value;

use super::expectation::expectation_key;
use super::file::Snippet;
use super::header::{self, FORMAT_VERSION, SnippetError, without_bom, write_entry, write_lines};
use super::{Claim, Expectation, Outcome};
use crate::event::Status;
use crate::options::{Declaration, Options};
use crate::request::RunRequest;

impl fmt::Display for Snippet {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.write(f, RunRequest::new(""))
    }
}

impl Snippet {
    /// The text that a share's id is made from. It has its own default for `checked`, since ids must never change.
    pub fn identity(request: &RunRequest) -> String {
        let (mut text, default) =
            (String::new(), RunRequest::new("").with_options(|options| options.checked = false));
        Self::new(request.clone()).write(&mut text, default).expect("a string takes any text");
        text
    }

    /// Leaves out what is as in `default`, so a request keeps its text when a release adds a field.
    fn write(&self, f: &mut impl fmt::Write, default: RunRequest) -> fmt::Result {
        let RunRequest { source, entry, args, targets, options, views, caller, files: _ } = &self.request;
        let targets_text: Vec<_> = targets.iter().map(|target| target.name()).collect();
        let views_text: Vec<_> = views.iter().map(|view| view.name()).collect();

        let mut entries = vec![
            ("title", self.title.clone()),
            ("description", self.description.clone()),
            ("entry", entry.clone()),
            ("args", args.as_ref().is_some_and(Vec::is_empty).then(|| "none".to_owned())),
        ];
        entries.extend(args.iter().flatten().map(|arg| ("arg", Some(arg.clone()))));
        entries.push(("targets", (*targets != default.targets).then(|| targets_text.join(" "))));
        for Declaration { name, get, .. } in Options::DECLARATIONS {
            entries.push((name, get(options).filter(|_| get(options) != get(&default.options))));
        }
        entries.extend([
            ("views", (*views != default.views).then(|| views_text.join(" "))),
            ("tolerance", self.tolerance.map(|tolerance| format!("{tolerance:e}"))),
        ]);

        writeln!(f, "// mlirplay {FORMAT_VERSION}")?;
        for (key, value) in entries {
            value.map_or(Ok(()), |value| write_entry(f, key, &value))?;
        }
        if let Some(caller) = caller {
            write_entry(f, "caller_language", caller.language.name())?;
            let write = if caller.source.contains('\n') { write_lines } else { write_entry };
            write(f, "caller", &caller.source)?;
        }
        self.expected.iter().try_for_each(|expectation| write!(f, "{expectation}"))?;
        write!(f, "\n{source}")
    }
}

/// Writes its lines of a header, with their line ends.
impl fmt::Display for Expectation {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (key, value) = self.key_and_value();
        write_entry(f, &key, value)
    }
}

impl Snippet {
    /// Replaces the expectations with what a run gave, unless the server failed.
    pub fn expect(&mut self, outcomes: &[Outcome]) {
        let outcomes = outcomes.iter().filter(|outcome| outcome.status != Status::InternalError);
        self.expect_claims(outcomes.map(|outcome| (outcome, claims_fulfilled_by(outcome))).collect());
    }

    /// Targets share their lines if they claim the same, or values within the tolerance.
    pub(super) fn expect_claims(&mut self, fulfilled: Vec<(&Outcome, Vec<Claim>)>) {
        let are_alike = |(a, b): (&Claim, &Claim)| {
            a == b
                || matches!(a, Claim::Result(_) | Claim::Argument(..) | Claim::Output(_)) && a.has_key_of(b)
        };
        let mut groups: Vec<(Vec<Claim>, Vec<_>)> = Vec::new();
        for (outcome, claims) in fulfilled {
            let agrees = |theirs: &[Claim]| {
                theirs.len() == claims.len()
                    && theirs.iter().zip(&claims).all(are_alike)
                    && self.check_claims(theirs.iter().collect(), outcome).is_empty()
            };
            match groups.iter_mut().find(|(theirs, _)| agrees(theirs)) {
                Some((_, targets)) => targets.push(outcome.target),
                None => groups.push((claims, vec![outcome.target])),
            }
        }
        self.expected.clear();
        for (claims, on) in groups {
            let on =
                if self.request.targets.iter().all(|target| on.contains(target)) { Vec::new() } else { on };
            self.expected.extend(claims.into_iter().map(|claim| Expectation { on: on.clone(), claim }));
        }
    }

    /// `file` with this snippet's expectations in place of its own, and every other line as it was.
    pub fn write_expectations_into(&self, file: &str) -> Result<String, SnippetError> {
        let file = without_bom(file);
        // After a lone `\r`, a `\n` would not be a line of its own.
        let newline = if file.contains('\r') { "\r\n" } else { "\n" };
        let expected: String = self.expected.iter().map(Expectation::to_string).collect();
        let Some(header) = header::read(file)? else {
            return Ok(format!("// mlirplay {FORMAT_VERSION}\n{expected}\n").replace('\n', newline) + file);
        };
        let mut rewritten = String::new();
        let mut kept_from = 0;
        for entry in header.entries.iter().filter(|entry| expectation_key(&entry.key).is_some()) {
            rewritten.push_str(&file[kept_from..entry.bytes.start]);
            kept_from = entry.bytes.end;
        }
        rewritten.push_str(&file[kept_from..header.bytes.end]);
        if !rewritten.ends_with(['\n', '\r']) {
            rewritten.push_str(newline);
        }
        Ok([&rewritten, &expected.replace('\n', newline), newline, &file[header.source_from..]].concat())
    }
}

/// What was cut short is left out, since it cannot be written down in full.
pub(super) fn claims_fulfilled_by(outcome: &Outcome) -> Vec<Claim> {
    let mut claims = Vec::new();
    if !outcome.results.iter().any(|value| value.cut) {
        claims.extend(outcome.results.iter().map(|value| Claim::Result(value.literal())));
    }
    // Of the arguments, only a memref can be changed by the call.
    let writable = |(_, value): &(usize, &Value)| value.ty.buffer == Some(BufferKind::Memref) && !value.cut;
    let memrefs = outcome.arguments.iter().enumerate().filter(writable);
    claims.extend(memrefs.map(|(index, value)| Claim::Argument(index, value.literal())));
    let complete = !outcome.output_cut && !matches!(outcome.status, Status::OutputLimit | Status::Timeout);
    if complete && !outcome.stdout.trim().is_empty() {
        let lines: Vec<_> = outcome.stdout.trim_end().lines().map(str::trim_end).collect();
        claims.push(Claim::Output(lines.join("\n")));
    }
    if outcome.status != Status::Ok || claims.is_empty() {
        claims.insert(0, Claim::Status(Some(outcome.status)));
    }
    if let Some(error) = outcome.error() {
        let claim = if error.is_in_caller() { Claim::CallerLine } else { Claim::Line };
        claims.extend(error.line.map(|line| claim(line.to_string())));
    }
    claims
}
