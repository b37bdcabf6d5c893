//! Holds one run against another: a fresh one against a recording, or one target against the next.

use mlirplay_values::compare::{self, Rest, Tolerance};

use super::{Difference, Outcome, ValueId};
use crate::event::SCHEDULING_STEP;

/// How a run compares with another. It is reproduced in full only if both lists are empty.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Reproduction {
    pub differences: Vec<Difference>,
    /// What could be compared only in part, such as `the first 100 of 400 elements of result 0`.
    pub partial: Vec<String>,
    /// If the automatic schedule's rounding explains all the differences: how large they are, in a sentence.
    pub rounding: Option<String>,
}

impl Outcome {
    /// Compares exactly, as far as both outcomes are known.
    pub fn reproduction(&self, fresh: &Self) -> Reproduction {
        let (mut differences, mut partial) = (Vec::new(), Vec::new());
        if self.status != fresh.status {
            differences.push(Difference::Status { expected: self.status, got: fresh.status });
            return Reproduction { differences, partial, rounding: None };
        }
        let lists = [
            ("results", ValueId::Result as fn(usize) -> ValueId, &self.results, &fresh.results),
            ("arguments", ValueId::Argument, &self.arguments, &fresh.arguments),
        ];
        for (what, place, recorded, fresh) in lists {
            if recorded.len() != fresh.len() {
                differences.push(Difference::of_counts(what, recorded.len(), fresh.len()));
            }
            for (index, (recorded, fresh)) in recorded.iter().zip(fresh).enumerate() {
                let (place, extent) = (place(index), compare::extent(recorded, fresh));
                if let Some(difference) = Difference::of_values(place, recorded, fresh, Tolerance::EXACT) {
                    differences.push(difference);
                    continue;
                }
                match compare::rest(recorded, fresh) {
                    Rest::Same => {}
                    Rest::Unknown => partial.push(format!("{extent} of {place}")),
                    Rest::Differs => differences.push(Difference::Other(format!(
                        "{place}: {extent} are the same, but the checksum of the rest is not"
                    ))),
                }
            }
        }
        let lines = self.comparable_lines(fresh);
        let start = |outcome| first_lines(outcome, lines.unwrap_or(usize::MAX));
        differences.extend(Difference::of_output(
            start(&self.stdout),
            start(&fresh.stdout),
            Tolerance::EXACT,
        ));
        partial.extend(lines.map(|lines| format!("the first {lines} lines of the output")));
        if let (Some(recorded), Some(fresh)) = (self.error(), fresh.error())
            && !compare::same_message(&recorded.message, &fresh.message)
        {
            let words = format!("error: expected `{}`, got `{}`", recorded.message, fresh.message);
            differences.push(Difference::Other(words));
        }
        let has_close_output = || {
            let tolerance = Tolerance { relative: compare::half_the_digits(f32::MANTISSA_DIGITS - 1) };
            compare::same_output(start(&self.stdout), start(&fresh.stdout), tolerance)
        };
        let is_explicable = !differences.is_empty() && [self, fresh].iter().any(|it| it.is_scheduled());
        let rounding = (is_explicable && has_close_output()).then(|| rounding(&differences)).flatten();
        Reproduction { differences, partial, rounding }
    }

    /// Whether the automatic schedule has fused products and reordered sums, each as its processor does best.
    pub fn is_scheduled(&self) -> bool {
        self.pipeline.as_ref().is_some_and(|pipeline| pipeline.contains(SCHEDULING_STEP))
    }

    /// The whole lines of the shorter output that was cut; `None` if neither was.
    fn comparable_lines(&self, other: &Self) -> Option<usize> {
        let cut = [self, other].into_iter().filter(|outcome| outcome.output_cut);
        cut.map(|outcome| outcome.stdout.matches('\n').count()).min()
    }
}

/// For runs whose outputs are close.
fn rounding(differences: &[Difference]) -> Option<String> {
    let mut largest = None;
    for difference in differences {
        match difference {
            Difference::Cells { expected, got, .. } => {
                largest = Some(compare::rounding_error(expected, got)?.max(largest.unwrap_or(0.0)));
            }
            Difference::Output { .. } => {}
            _ => return None,
        }
    }
    let size = largest.map_or("Only the last digits of the output differ".to_owned(), |error| {
        format!("No element differs by more than {error:.1e} of the largest one")
    });
    Some(format!("{size}, since the schedule for large contractions rounds them otherwise."))
}

fn first_lines(text: &str, count: usize) -> &str {
    &text[..text.split_inclusive('\n').take(count).map(str::len).sum()]
}
