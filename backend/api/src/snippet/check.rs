//! Holds a run against a snippet's expectations.

use mlirplay_targets::Target;
use mlirplay_values::arguments;
use mlirplay_values::compare::Tolerance;
use mlirplay_values::layout::Abi;
use mlirplay_values::limits::Limits;
use mlirplay_values::number::parts;
use mlirplay_values::types::{Buffer, BufferKind, Element, Scalar, Slot, Type};
use mlirplay_values::value::Value;

use super::expectation::claims_on;
use super::file::{DEFAULT_TOLERANCE, Snippet};
use super::{Claim, Difference, Outcome, ValueId};
use crate::diagnostic::DiagnosedFile;
use crate::event::Status;
use crate::verification::Verification;

impl Snippet {
    /// Empty if the outcome is what the header expects of its target.
    pub fn check(&self, outcome: &Outcome) -> Vec<Difference> {
        self.check_claims(claims_on(outcome.target, &self.expected), outcome)
    }

    /// Whether the outcome holds values or output, of which the header says nothing.
    pub fn expects_only_status(&self, outcome: &Outcome) -> bool {
        let has_more =
            !outcome.results.is_empty() || !outcome.arguments.is_empty() || !outcome.stdout.is_empty();
        let is_about_more = |claim: &&Claim| {
            matches!(claim, Claim::Result(_) | Claim::Argument(..) | Claim::Output(_) | Claim::Prints(_))
        };
        has_more && !claims_on(outcome.target, &self.expected).iter().any(is_about_more)
    }

    pub(super) fn check_claims(&self, claims: Vec<&Claim>, outcome: &Outcome) -> Vec<Difference> {
        if let Some(expected) = expected_statuses(&claims).into_iter().find(|&it| it != outcome.status) {
            return vec![Difference::Status { expected, got: outcome.status }];
        }
        if outcome.status == Status::InternalError {
            return vec![Difference::Other("mlirplay itself failed, so nothing was checked".to_owned())];
        }
        let tolerance = Tolerance { relative: self.tolerance.unwrap_or(DEFAULT_TOLERANCE) };
        let unless = |holds: bool, words: String| (!holds).then_some(Difference::Other(words));
        let mut results = 0;
        let mut differences = Vec::new();
        for claim in claims {
            differences.extend(match claim {
                Claim::Status(_) => None,
                Claim::Result(text) => {
                    results += 1;
                    check_value(ValueId::Result(results - 1), text, outcome, tolerance)
                }
                Claim::Argument(index, text) => {
                    check_value(ValueId::Argument(*index), text, outcome, tolerance)
                }
                Claim::Output(text) => Difference::of_output(text, &outcome.stdout, tolerance),
                Claim::Prints(text) => {
                    let printed = single_spaced(&outcome.stdout).contains(&single_spaced(text));
                    unless(printed, format!("the output does not hold `{text}`"))
                }
                Claim::Mentions(text) => {
                    unless(mentions(outcome, text), format!("no diagnostic mentions `{text}`"))
                }
                Claim::Line(line) => {
                    let is_hit = points_at(outcome, None, &self.request.source, line);
                    unless(is_hit, format!("no diagnostic is on the line `{line}`"))
                }
                Claim::CallerLine(line) => {
                    let caller = self.request.caller.as_ref().map_or("", |caller| &caller.source);
                    let is_hit = points_at(outcome, Some(DiagnosedFile::Caller), caller, line);
                    unless(is_hit, format!("no diagnostic is on the caller's line `{line}`"))
                }
                Claim::Verified(kind) => {
                    let Verification { verified, remark, .. } = &outcome.verification;
                    let (got, why) =
                        (verified.map_or("nothing", Into::into), remark.as_deref().unwrap_or_default());
                    unless(got == kind, format!("verified: expected {kind}, got {got}. {why}"))
                }
                Claim::Pass(pass) => {
                    let is_named = outcome.diagnostics.iter().any(|it| it.pass.as_ref() == Some(pass));
                    unless(is_named, format!("no diagnostic blames the pass `{pass}`"))
                }
                Claim::NoDiagnostics => {
                    unless(outcome.diagnostics.is_empty(), "expected no diagnostic".to_owned())
                }
            });
        }
        if results > 0 && outcome.results.len() > results {
            differences.push(Difference::of_counts("results", results, outcome.results.len()));
        }
        differences
    }
}

fn points_at(outcome: &Outcome, file: Option<DiagnosedFile>, text: &str, line: &str) -> bool {
    let mut reported = outcome.diagnostics.iter().filter(|it| it.file == file).filter_map(|it| it.line);
    let text_of = |number: u32| text.lines().nth(number.checked_sub(1)? as usize);
    match line.parse::<u32>() {
        Ok(expected) => reported.any(|number| number == expected),
        Err(_) => reported.filter_map(text_of).any(|text| text.contains(line)),
    }
}

/// The run must end with each of them: none for `any`, and `ok` if no claim names a status.
pub(super) fn expected_statuses(claims: &[&Claim]) -> Vec<Status> {
    let mut stated = claims
        .iter()
        .filter_map(|claim| if let Claim::Status(status) = claim { Some(*status) } else { None })
        .peekable();
    if stated.peek().is_none() { vec![Status::Ok] } else { stated.flatten().collect() }
}

fn single_spaced(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn mentions(outcome: &Outcome, words: &str) -> bool {
    let words = words.to_lowercase();
    let mut texts = outcome.diagnostics.iter().flat_map(|it| [Some(&it.message), it.help.as_ref()]).flatten();
    texts.any(|text| text.to_lowercase().contains(&words))
}

fn check_value(place: ValueId, text: &str, outcome: &Outcome, tolerance: Tolerance) -> Option<Difference> {
    let got = match place {
        ValueId::Result(index) => outcome.results.get(index),
        ValueId::Argument(index) => outcome.arguments.get(index),
    };
    let fault = |words: String| Some(Difference::Other(format!("{place}: {words}")));
    match got {
        None => fault("the run gave none".to_owned()),
        Some(got) if got.cut => fault("it was cut at --max-elements, so it cannot be checked".to_owned()),
        Some(got) => match expected_value(text, got, outcome.target) {
            Ok(expected) => Difference::of_values(place, &expected, got, tolerance),
            Err(cause) => fault(format!("the expected value is no {}: {cause}", got.ty)),
        },
    }
}

/// Reads `text` with the elements of `like`, but with a shape of its own, so that a wrong shape shows.
fn expected_value(text: &str, like: &Value, target: Target) -> Result<Value, String> {
    let Some(element) = like.ty.element.clone() else {
        // The leaves of a struct, an array or a pointer are compared as they are shown.
        let words = |text: &str| text.replace(|c: char| c.is_whitespace() || "{}[]".contains(c), "");
        let is_same = words(text) == words(&like.literal());
        return if is_same { Ok(like.clone()) } else { Err(format!("the run gave {}", like.literal())) };
    };
    let element = match element {
        Element::Vector { scalar, .. } => Element::Scalar(scalar),
        element => element,
    };
    let value = Value { ty: like.ty.clone(), ..read_unranked(text, element.clone(), target)? };
    let widest = match element {
        Element::Complex(_) => Element::Complex(Scalar::F64),
        _ => Element::Scalar(Scalar::F64),
    };
    // Rounded to the type, a number below its range would be an expected 0, and pass against 0.
    if matches!(element.scalar(), Scalar::Small(_) | Scalar::F16 | Scalar::Bf16 | Scalar::F32)
        && let Ok(written) = read_unranked(text, widest, target)
    {
        let is_zero = |number: &str| number.trim_start_matches('-') == "0";
        for (written, rounded) in written.elements.iter().zip(value.elements.iter()) {
            if parts(&written).zip(parts(&rounded)).any(|(from, to)| is_zero(to) && !is_zero(from)) {
                return Err(format!("`{written}` is too small for {element}; write 0 if that is meant"));
            }
        }
    }
    Ok(value)
}

fn read_unranked(text: &str, element: Element, target: Target) -> Result<Value, String> {
    let buffer = Buffer { kind: BufferKind::Tensor, shape: None, element, layout: None };
    let slot = Slot::new("it".to_owned(), buffer.to_string(), Type::Buffer(buffer));
    let abi = Abi { target, index_bytes: 8, bare_pointers: false };
    let limits = Limits { elements: u64::MAX, ..Limits::default() };
    arguments::value(&slot, text, abi, &limits).map_err(|error| error.cause)
}
