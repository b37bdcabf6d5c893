//! Two requests side by side: what each gives, and how long each takes.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::request::RunRequest;
use crate::snippet::Outcome;

/// Each runs on its first target.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct CompareRequest {
    pub a: RunRequest,
    pub b: RunRequest,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Comparison {
    pub a: Side,
    pub b: Side,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Side {
    pub outcome: Outcome,
    /// For each turn, the median of its calls. The two sides take turns, and are timed only if both end `ok`.
    pub turns_ns: Vec<u64>,
}

/// The turns of one side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Spread {
    pub median: Duration,
    /// The middle half of the turns lies between these.
    pub low: Duration,
    pub high: Duration,
}

/// Quartiles of fewer turns say nothing about chance.
const FEWEST_TURNS: usize = 5;
/// A shorter call is lost in the time that it takes to read the clock.
const SHORTEST_CALL: Duration = Duration::from_nanos(200);

impl Side {
    pub fn spread(&self) -> Option<Spread> {
        let mut sorted = self.turns_ns.clone();
        sorted.sort_unstable();
        let last = sorted.len().checked_sub(1)?;
        let [low, high] = [last / 4, last - last / 4].map(|at| Duration::from_nanos(sorted[at]));
        Some(Spread {
            median: Duration::from_nanos(sorted[last / 2].midpoint(sorted[last.div_ceil(2)])),
            low,
            high,
        })
    }
}

impl Comparison {
    /// A sentence on the ratio of the medians, which claims no more than the spread allows.
    pub fn speed(&self, [a_name, b_name]: [&str; 2]) -> Option<String> {
        let (a, b) = (self.a.spread()?, self.b.spread()?);
        let ratio = b.median.as_secs_f64().max(1e-9) / a.median.as_secs_f64().max(1e-9);
        let doubt = if a.median.max(b.median) < SHORTEST_CALL {
            "both calls are too short to time"
        } else if self.a.turns_ns.len() < FEWEST_TURNS {
            "there was time for too few turns to be sure"
        } else if a.low <= b.high && b.low <= a.high {
            "that is within the spread"
        } else if ratio < 1.0 {
            return Some(format!("{b_name} is {:.2}× as fast as {a_name}", 1.0 / ratio));
        } else {
            return Some(format!("{b_name} takes {ratio:.2}× as long as {a_name}"));
        };
        Some(format!("{b_name} takes {ratio:.2}× as long as {a_name}, but {doubt}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn speed(a: &[u64], b: &[u64]) -> Option<String> {
        let outcome =
            r#"{"target":"x86_64","status":"ok","results":[],"arguments":[],"stdout":"","diagnostics":[]}"#;
        let side = |turns: &[u64]| Side {
            outcome: serde_json::from_str(outcome).unwrap(),
            turns_ns: turns.to_vec(),
        };
        Comparison { a: side(a), b: side(b) }.speed(["A", "B"])
    }

    #[test]
    fn a_ratio_is_claimed_only_beyond_the_spread() {
        let slow = [4000, 4100, 3900, 4000, 90_000];
        assert_eq!(speed(&slow, &[1000; 5]).unwrap(), "B is 4.00× as fast as A");
        assert_eq!(speed(&[1000; 5], &slow).unwrap(), "B takes 4.00× as long as A");
        assert!(
            speed(&slow, &[4050; 5]).unwrap().ends_with("1.01× as long as A, but that is within the spread")
        );
        assert!(speed(&[4000], &[1000]).unwrap().ends_with("too few turns to be sure"));
        assert!(speed(&[30; 5], &[60; 5]).unwrap().ends_with("too short to time"));
        assert_eq!(speed(&[], &[]), None);
    }
}
