//! What each line of a program computed, at the end of a run or at one step of it.
//!
//! A step is an op that has finished, or the start of a call, an iteration or a block. They are numbered from 1.

use serde::{Deserialize, Serialize};

use crate::display::{Style, styled};
use crate::value::Value;

/// The step to show. A place that the run never reaches stands for the nearest one that it does.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Pause {
    Step(u64),
    /// Counts the steps on that line, from 1.
    Visit {
        line: u32,
        visit: u64,
    },
    /// The first step on `line` after the step `since` at which the loops, outermost first, are in these iterations.
    Iteration {
        line: u32,
        since: u64,
        iterations: Vec<u64>,
    },
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(default)]
pub struct ValueTrace {
    /// Those that have been computed, in the order of the source.
    pub values: Vec<TracedValue>,
    /// How many the whole run takes.
    pub steps: u64,
    /// Only at a pause or a fault.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub position: Option<TracePosition>,
    /// The lines whose ops never ran.
    pub unreached: Vec<u32>,
    /// The line that first made a NaN out of numbers. A constant or an argument counts only if a result has one too.
    pub first_nan: Option<u32>,
    pub first_nan_step: Option<u64>,
    /// The same for an infinity.
    pub first_inf: Option<u32>,
    pub first_inf_step: Option<u64>,
    /// Where the run ends in undefined behaviour, or in an assertion that fails.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fault_line: Option<u32>,
    /// The last step before it, or the one that made the undefined value. Without a pause, this step is shown.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fault_step: Option<u64>,
    /// Why there are no values, or only those of the run's start.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub remark: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct TracedValue {
    /// As the source has it, with its `%`.
    pub name: String,
    pub line: u32,
    /// How often it has been computed.
    pub count: u64,
    /// A memref has the elements that it holds now. An element that is undefined reads `undef`.
    pub last: Value,
    /// The least and the greatest of all its elements, even if `last` is cut.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub range: Option<[String; 2]>,
    #[serde(default)]
    pub nans: u64,
    #[serde(default)]
    pub undefined: u64,
    /// It is left over from an earlier iteration or another call.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub stale: bool,
    /// It is a memref that has been freed, and `last` is what it held then.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub freed: bool,
    /// The op at fault takes it, or something that was computed from it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub led_to_fault: bool,
    /// What its `loc(…)` stands for, such as `model.py:12`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub origin: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct TracePosition {
    pub step: u64,
    pub line: u32,
    /// Which of the steps on that line it is, from 1.
    pub visit: u64,
    pub visits: u64,
    /// The calls and loops that it is inside of, outermost first.
    pub frames: Vec<TraceFrame>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct TraceFrame {
    pub line: u32,
    /// The loop's op, or the function that is called.
    pub name: String,
    /// From 0. A call has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub iteration: Option<u64>,
    /// How many iterations a loop takes. One with several dimensions, as in `linalg`, has a size for each.
    pub sizes: Vec<u64>,
    /// The last step before it, and the step at which it is finished.
    pub since: u64,
    pub until: u64,
}

const BRIEF_DIGITS: u8 = 4;

impl TracedValue {
    /// A number, or a shape and a range: `[2×3] 1 NaN, -0.5 … 4`.
    pub fn brief(&self) -> String {
        let Value { shape, elements, ty, .. } = &self.last;
        if shape.is_empty() {
            return elements.join("");
        }
        // One that is rounded to a whole number would pass for exact.
        let short = |text: &str| {
            let rounded =
                ty.element.as_ref().map(|element| styled(text, element, Style::Digits(BRIEF_DIGITS)));
            rounded.filter(|it| it.len() < text.len() && it.contains(['.', 'e'])).unwrap_or(text.to_owned())
        };
        let range = self.range.as_ref().map(|[least, greatest]| match least == greatest {
            true => short(least),
            false if short(least) == short(greatest) => format!("{least} … {greatest}"),
            false => format!("{} … {}", short(least), short(greatest)),
        });
        let counts = [(self.nans, "NaN"), (self.undefined, "undefined")];
        let counts =
            counts.iter().filter(|(count, _)| *count > 0).map(|(count, kind)| format!("{count} {kind}"));
        let empty = shape.contains(&0).then(|| "empty".to_owned());
        let facts: Vec<String> = counts.chain(range).chain(empty).collect();
        let sizes: Vec<String> = shape.iter().map(u64::to_string).collect();
        format!("[{}] {}", sizes.join("×"), facts.join(", ")).trim_end().to_owned()
    }

    /// Whether it holds a NaN or something undefined.
    pub fn is_suspect(&self) -> bool {
        self.nans + self.undefined > 0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn brief(ty: &str, shape: &[u64], range: Option<[&str; 2]>, nans: u64) -> String {
        let last = Value::new(ty, shape.to_vec(), vec!["0.12345678".to_owned()].into());
        let json = serde_json::json!({"name": "%x", "line": 1, "count": 1, "last": last, "range": range, "nans": nans});
        serde_json::from_value::<TracedValue>(json).unwrap().brief()
    }

    #[test]
    fn a_number_is_whole_and_a_range_is_rounded() {
        assert_eq!(brief("f32", &[], None, 0), "0.12345678");
        assert_eq!(
            brief("tensor<2x3xf32>", &[2, 3], Some(["0.12345678", "inf"]), 2),
            "[2×3] 2 NaN, 0.1235 … inf"
        );
        assert_eq!(brief("tensor<2xi32>", &[2], Some(["123456", "123456"]), 0), "[2] 123456");
        assert_eq!(brief("tensor<2xf32>", &[2], Some(["1.00001", "263641.5"]), 0), "[2] 1.00001 … 263641.5");
        assert_eq!(brief("tensor<0xf32>", &[0], None, 0), "[0] empty");
        assert_eq!(brief("vector<2xi256>", &[2], None, 0), "[2]");
    }
}
