//! What a worker says about each step of a lowering, for the view `stages`.

use mlirplay_api::event::Listing;
use serde::{Deserialize, Serialize};

/// A `difference` says what the safeguards held back from the parser or from a stock pass.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Progress {
    /// Comes before each `Parsed` and `Finished`, until the views outgrow their limit.
    Printed(Snapshot),
    Parsed {
        difference: Option<String>,
    },
    /// The next item of the `pipeline` event's `with_internal`.
    Planned(String),
    /// An internal step may start and finish stock passes before it finishes itself.
    Started(Step),
    /// The transform schedule that the running step has written, and applies.
    Schedule(String),
    Finished {
        difference: Option<String>,
        time_ns: u64,
    },
    Ended,
}

/// The module at one moment.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Snapshot {
    pub listing: Listing,
    pub op_count: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Step {
    pub pass: String,
    pub reason: String,
    pub internal: bool,
    /// What stands for it in the `pipeline` event's `text`.
    pub stock: Option<String>,
    /// It is an op of a transform schedule, and runs inside the pass that applies that.
    pub schedule_line: Option<u32>,
}
