//! What is told of a run as it goes, if its values are traced.

use crate::ir::Op;
use crate::monitor::Monitor;
use crate::stop::Flow;
use crate::value::Value;

/// A call of a function with this name and a number calls the observer instead, and costs no step.
pub const PROBE_PREFIX: &str = "mlirplay.probe.";

pub type Operands<'a, 'v> = &'a mut dyn Iterator<Item = &'v Value>;

pub trait Observer {
    fn probe(&mut self, number: usize, operands: Operands, monitor: &mut Monitor) -> Flow;

    /// The op that is running is about to go through all the points of these sizes.
    fn announce_sizes(&mut self, _sizes: &[i64]) {}
}

pub fn probe_number(op: &Op) -> Option<usize> {
    op.text("callee").strip_prefix(PROBE_PREFIX).filter(|_| op.name == "func.call")?.parse().ok()
}
