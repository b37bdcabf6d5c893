//! The last run of a trace: goes to the pause, and describes each value at the one step that is shown of it.

use std::rc::Rc;

use mlirplay_values::cell::Cell;
use mlirplay_values::trace::TracedValue;

use super::describe::describe;
use super::probes::Probes;
use super::progress::Progress;
use crate::memory::Memref;
use crate::monitor::Monitor;
use crate::observer::{Observer, Operands};
use crate::program::BUDGET;
use crate::stop::{Flow, Stop};
use crate::value::Value;

pub struct Capture {
    probes: Rc<Probes>,
    cells: Rc<[Option<Cell>]>,
    /// How many elements are shown of each watched value.
    allowances: Vec<u64>,
    /// How things stand at the pause.
    goal: Progress,
    step: u64,
    described: Vec<Option<TracedValue>>,
    /// These may change until the pause.
    memrefs: Vec<(usize, Rc<Memref>)>,
}

impl Capture {
    pub fn new(probes: Rc<Probes>, cells: Rc<[Option<Cell>]>, allowances: Vec<u64>, goal: Progress) -> Self {
        Self {
            described: vec![None; probes.values.len()],
            probes,
            cells,
            allowances,
            goal,
            step: 0,
            memrefs: Vec::new(),
        }
    }

    /// An item for each watched value.
    pub fn finish(&mut self) -> Vec<Option<TracedValue>> {
        std::mem::take(&mut self.described)
    }

    fn describe(&mut self, watched: usize, value: &Value) {
        let Some(cell) = self.cells[watched] else { return };
        let contents;
        let (numbers, sizes) = match value {
            Value::Number(number) => (std::slice::from_ref(number), &[][..]),
            Value::Array(array) => (&array.numbers[..], array.shape()),
            Value::Memref(memref) => {
                // A view that reaches past its buffer has nothing to show.
                let Ok(array) = memref.contents(&mut Monitor::new(BUDGET)) else { return };
                contents = array;
                (&contents.numbers[..], contents.shape())
            }
            _ => return,
        };
        let own = &self.probes.values[watched];
        let count = self.goal.counts[own.probe];
        self.described[watched] =
            Some(describe(own, cell, count, (numbers, sizes), self.allowances[watched]));
    }

    fn describe_memrefs(&mut self) {
        let memrefs = std::mem::take(&mut self.memrefs);
        // Several may view one allocation.
        let freed: Vec<bool> = memrefs.iter().map(|(_, memref)| memref.allocation.has_ended()).collect();
        for ((watched, memref), is_freed) in memrefs.into_iter().zip(freed) {
            memref.allocation.revive();
            self.describe(watched, &Value::Memref(memref));
            self.described[watched].iter_mut().for_each(|value| value.freed = is_freed);
        }
    }
}

impl Observer for Capture {
    fn probe(&mut self, number: usize, operands: Operands, _: &mut Monitor) -> Flow {
        if !self.probes.probes[number].is_step() {
            return Ok(());
        }
        self.step += 1;
        if self.step == self.goal.latest[number].step {
            let probes = self.probes.clone();
            let named = probes.probes[number].operands.iter().copied().zip(operands);
            for (watched, value) in named.filter(|&(watched, _)| probes.values[watched].probe == number) {
                match value {
                    Value::Memref(memref) if probes.values[watched].is_memref => {
                        memref.allocation.keep_for_showing();
                        self.memrefs.push((watched, memref.clone()));
                    }
                    _ => self.describe(watched, value),
                }
            }
        }
        if self.step < self.goal.step {
            return Ok(());
        }
        self.describe_memrefs();
        Err(Stop::Budget.into())
    }
}
