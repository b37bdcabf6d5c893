//! Counted loops, sequential and parallel.

use crate::ir::Register;
use crate::layout::for_each_index;
use crate::machine::{Machine, Region};
use crate::scalar::Scalar;
use crate::stop::Flow;

#[derive(Clone, Copy)]
pub struct Range {
    pub start: i128,
    pub end: i128,
    pub step: i128,
}

impl Range {
    pub fn new(
        m: &Machine,
        start: impl Into<i128>,
        end: impl Into<i128>,
        step: impl Into<i128>,
    ) -> Flow<Self> {
        let range = Self { start: start.into(), end: end.into(), step: step.into() };
        if range.step > 0 {
            Ok(range)
        } else {
            m.fault(format!("the step of this loop is {}, and must be positive", range.step))
        }
    }

    fn trips(self) -> i64 {
        let trips = (self.end - self.start).max(0).unsigned_abs().div_ceil(self.step as u128);
        trips.try_into().unwrap_or(i64::MAX)
    }
}

/// A loop that carries values from one iteration to the next.
pub struct Sequential {
    pub body: Region,
    pub initial: Vec<Register>,
    pub results: Vec<Register>,
    /// The width of the induction variable.
    pub bits: u32,
}

impl Sequential {
    pub fn run(&self, m: &mut Machine, range: Range) -> Flow {
        let (&induction, carried) = self.body.arguments().split_first().expect("a loop has a variable");
        let mut latest = &self.initial[..];
        for trip in 0..range.trips() {
            if !carried.is_empty() {
                m.assign(latest, carried);
            }
            let at = range.start + i128::from(trip) * range.step;
            m.set(induction, Scalar::integer(at as i64, self.bits));
            latest = self.body.run(m)?;
        }
        m.assign(latest, &self.results);
        Ok(())
    }
}

/// Sets the induction variables to each point in turn, in row-major order.
pub fn for_each_point(
    m: &mut Machine,
    ranges: &[Range],
    variables: &[Register],
    mut visit: impl FnMut(&mut Machine) -> Flow,
) -> Flow {
    let trips: Vec<i64> = ranges.iter().map(|range| range.trips()).collect();
    m.announce_sizes(&trips);
    for_each_index(&trips, |point| {
        for ((&variable, range), &trip) in variables.iter().zip(ranges).zip(point) {
            m.set_index(variable, (range.start + i128::from(trip) * range.step) as i64);
        }
        visit(m)
    })
}

pub fn ranges(m: &Machine, starts: &[i64], ends: &[i64], steps: &[i64]) -> Flow<Vec<Range>> {
    starts
        .iter()
        .zip(ends)
        .zip(steps)
        .map(|((&start, &end), &step)| Range::new(m, start, end, step))
        .collect()
}
