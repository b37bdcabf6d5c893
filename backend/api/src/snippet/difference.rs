//! The ways in which a run can depart from what was expected or recorded.

use std::fmt;

use mlirplay_values::cell::coordinates;
use mlirplay_values::compare::{self, Comparison, Tolerance};
use mlirplay_values::value::Value;

use crate::event::Status;

const CELLS_LISTED: usize = 8;
const CHARACTERS_QUOTED: usize = 160;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValueId {
    Result(usize),
    Argument(usize),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Difference {
    Status {
        expected: Status,
        got: Status,
    },
    /// `cells` index the elements of both values.
    Cells {
        place: ValueId,
        expected: Box<Value>,
        got: Box<Value>,
        cells: Vec<usize>,
    },
    /// The first line that differs, from 1. `None` is the end of the output.
    Output {
        line: usize,
        expected: Option<String>,
        got: Option<String>,
    },
    /// A shape or a count.
    Fact {
        subject: String,
        expected: String,
        got: String,
    },
    /// Anything else, in words.
    Other(String),
}

impl Difference {
    /// Compares the elements that both values hold.
    pub(super) fn of_values(
        place: ValueId,
        expected: &Value,
        got: &Value,
        tolerance: Tolerance,
    ) -> Option<Self> {
        let known = expected.elements.len().min(got.elements.len());
        let start = |value: &Value| {
            let mut start = Box::new(value.clone());
            start.elements.truncate(known);
            start
        };
        let (expected, got) = (start(expected), start(got));
        match compare::differences(&expected, &got, tolerance) {
            Comparison::Same => None,
            Comparison::Cells(cells) => Some(Self::Cells { place, expected, got, cells }),
            Comparison::Shape => {
                let (expected, got) = (format!("shape {:?}", expected.shape), format!("{:?}", got.shape));
                Some(Self::Fact { subject: place.to_string(), expected, got })
            }
        }
    }

    pub(super) fn of_counts(what: &str, expected: usize, got: usize) -> Self {
        Self::Fact {
            subject: format!("number of {what}"),
            expected: expected.to_string(),
            got: got.to_string(),
        }
    }

    pub(super) fn of_output(expected: &str, got: &str, tolerance: Tolerance) -> Option<Self> {
        if compare::same_output(expected, got, tolerance) {
            return None;
        }
        let (mut expected, mut got) = (expected.lines(), got.lines());
        let pairs = std::iter::repeat_with(|| (expected.next(), got.next()));
        let (line, (expected, got)) = (1..).zip(pairs).find(|(_, pair)| match *pair {
            (Some(expected), Some(got)) => !compare::same_output(expected, got, tolerance),
            _ => true,
        })?;
        Some(Self::Output { line, expected: expected.map(str::to_owned), got: got.map(str::to_owned) })
    }
}

impl fmt::Display for ValueId {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Result(index) => write!(f, "result {index}"),
            Self::Argument(index) => write!(f, "argument {index}"),
        }
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.between(["expected", "got"]))
    }
}

impl Difference {
    /// With these words before what was expected, and before what was got.
    pub fn between(&self, [first, second]: [&str; 2]) -> String {
        let pair = |expected: &str, got: &str| format!("{first} {expected}, {second} {got}");
        match self {
            Self::Status { expected, got } => format!("status: {}", pair(expected.name(), got.name())),
            Self::Cells { place, expected, got, .. } if got.shape.is_empty() => {
                format!("{place}: {}", pair(&expected.elements.join(""), &got.elements.join("")))
            }
            Self::Cells { place, expected, got, cells } => {
                let verb = if cells.len() == 1 { "differs" } else { "differ" };
                let listed = cells.iter().take(CELLS_LISTED).map(|&cell| {
                    let index = coordinates(cell as u64, &got.shape);
                    format!("\n  {index:?}: {}", pair(&expected.elements.at(cell), &got.elements.at(cell)))
                });
                let (listed, more) =
                    (listed.collect::<String>(), if cells.len() > CELLS_LISTED { "\n  …" } else { "" });
                format!("{place}: {} of {} elements {verb}{listed}{more}", cells.len(), got.elements.len())
            }
            Self::Output { line, expected, got } => {
                let (second, width) = (format!("{second}:"), first.len() + 1);
                format!(
                    "output, line {line}:\n  {first}: {}\n  {second:width$} {}",
                    quoted(expected),
                    quoted(got)
                )
            }
            Self::Fact { subject, expected, got } => format!("{subject}: {}", pair(expected, got)),
            Self::Other(text) => text.clone(),
        }
    }
}

fn quoted(line: &Option<String>) -> String {
    match line {
        Some(line) if line.chars().nth(CHARACTERS_QUOTED).is_some() => format!("{line:.CHARACTERS_QUOTED$}…"),
        Some(line) => line.clone(),
        None => "(nothing more)".to_owned(),
    }
}
