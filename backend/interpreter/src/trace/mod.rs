//! Tells what each line of a program computed, at the end of a run or at any step of it.
//!
//! The compiler puts `probes` around the ops of the source. They are calls, so they survive the conversion of a dialect
//! that the interpreter does not know. No step is stored: a run always goes the same way, so the program is run once to
//! `seek` the pause, once to `survey` which step last set each value, and once to `capture` the values at just those
//! steps.

mod capture;
mod describe;
mod non_finite;
mod probes;
mod progress;
mod seek;
mod survey;

pub use probes::{BlockRole, Frame, Numbers, Probe, ProbeKind, Probes, Watched};

pub use crate::observer::PROBE_PREFIX;

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use indexmap::IndexSet;
use mlirplay_values::cell::Cell;
use mlirplay_values::expected::Expected;
use mlirplay_values::layout::Abi;
use mlirplay_values::trace::{Pause, TracePosition, ValueTrace};

use crate::ir::Op;
use crate::observer::{Observer, probe_number};
use crate::program::{Call, Program, Unfinished};
use crate::stop::{Fault, Stop};
use capture::Capture;
use non_finite::Origins;
use progress::Progress;
use seek::Seek;
use survey::Survey;

/// Of each value, at least this many elements are shown.
const FEWEST_ELEMENTS: u64 = 16;
const MOST_CLUES: usize = 8;

pub struct Tracer<'a> {
    pub probes: Rc<Probes>,
    /// The module with its probes, as it is resolved.
    pub symbols: &'a [Op],
    /// Gives the program anew for each run, since a run changes its globals.
    pub program: &'a dyn Fn() -> Program,
    pub call: Call<'a>,
    /// How many elements the values may have together.
    pub elements: u64,
    /// The values of this line are shown whole besides, up to the limit of a result.
    pub whole_line: Option<u32>,
}

impl Tracer<'_> {
    /// Also returns why the run ends early, if it does.
    pub fn trace(&self, pause: Option<&Pause>) -> (ValueTrace, Option<Stop>) {
        let (start, cells) = (Progress::new(self.probes.clone()), self.cells(self.call.signature.abi));
        let pause_step = pause.and_then(|pause| match pause {
            Pause::Step(step) => Some(*step.max(&1)),
            _ => self.run(Seek::new(start.clone(), pause.clone())).0.step,
        });
        let survey = |pause| {
            self.run(Survey::new(start.clone(), Origins::new(self.probes.clone(), cells.clone()), pause))
        };
        let mut surveyed = survey(pause_step);
        // An undefined value may be used long after the step that made it, and that is the step to show.
        let made_at = match &surveyed.1 {
            Err(Unfinished { stop: Stop::Fault(fault), .. }) => fault.made_after.map(|step| step + 1),
            _ => None,
        };
        if pause_step.is_none() && made_at.is_some_and(|step| step < surveyed.0.progress.step) {
            surveyed = survey(made_at);
        }
        let (survey, ending) = surveyed;
        let (returned, stop) = match ending {
            Ok(expected) => (Some(expected), None),
            Err(unfinished) => (None, Some(unfinished.stop)),
        };
        let fault = if let Some(Stop::Fault(fault)) = &stop { Some(fault) } else { None };
        let (end, shown) = (&survey.progress, survey.paused.as_ref().unwrap_or(&survey.progress));
        if end.step == 0 {
            return (ValueTrace::default(), stop);
        }

        let has_position = pause_step.is_some() || fault.is_some();
        let capture = Capture::new(self.probes.clone(), cells, self.allowances(shown), shown.clone());
        let mut values = self.run(capture).0.finish();
        let stale = shown.stale();
        for (value, watched) in values.iter_mut().zip(&self.probes.values) {
            value.iter_mut().for_each(|value| value.stale = has_position && stale[watched.probe]);
        }
        let fault_step = fault.map(|_| made_at.map_or(end.step, |step| step.min(end.step)));
        for clue in
            fault.filter(|_| Some(shown.step) == fault_step).into_iter().flat_map(|fault| self.clues(fault))
        {
            values[clue].iter_mut().for_each(|value| value.led_to_fault = true);
        }
        let position = has_position.then(|| TracePosition {
            step: shown.step,
            line: shown.line(),
            visit: shown.visits(shown.line()),
            visits: end.visits(shown.line()),
            frames: survey.frames(),
        });
        let (first_nan_step, first_nan) = survey.origins.of_nan(returned.as_ref()).unzip();
        let (first_inf_step, first_inf) = survey.origins.of_infinity(returned.as_ref()).unzip();
        let trace = ValueTrace {
            values: self.in_order(values, shown),
            steps: end.step,
            position,
            unreached: if stop.is_none() || fault.is_some() { self.unreached(end) } else { Vec::new() },
            first_nan,
            first_nan_step,
            first_inf,
            first_inf_step,
            fault_line: fault.map(|fault| fault.location.line),
            fault_step,
            remark: None,
        };
        (trace, stop)
    }

    fn run<O: Observer + 'static>(&self, observer: O) -> (O, Result<Expected, Unfinished>) {
        let shared = Rc::new(RefCell::new(observer));
        let ending = (self.program)().observe(self.call, Some(shared.clone()));
        (Rc::into_inner(shared).expect("the machine is gone").into_inner(), ending)
    }

    /// How to read each watched value. One that a pass has given another width cannot be read as it was written.
    fn cells(&self, abi: Abi) -> Rc<[Option<Cell>]> {
        let mut cells: Vec<_> =
            self.probes.values.iter().map(|it| Some(Cell::new(&it.element, abi))).collect();
        let mut check = |op: &Op| {
            let watched =
                probe_number(op).into_iter().flat_map(|number| &self.probes.probes[number].operands);
            for (&watched, operand) in watched.zip(&op.operands) {
                cells[watched]
                    .take_if(|cell| operand.ty.number().is_none_or(|it| it.bits() != cell.format.bits()));
            }
        };
        self.symbols.iter().for_each(|symbol| symbol.walk(&mut check));
        cells.into()
    }

    fn allowances(&self, shown: &Progress) -> Vec<u64> {
        let values = &self.probes.values;
        let computed = values.iter().filter(|it| shown.counts[it.probe] > 0).count().max(1);
        let on_line = values.iter().filter(|it| Some(it.line) == self.whole_line).count().max(1);
        let most = self.call.limits.elements;
        let (share, whole) = (self.elements / computed as u64, most / on_line as u64);
        let allowance =
            |it: &Watched| if Some(it.line) == self.whole_line { whole.max(share) } else { share };
        values.iter().map(|it| allowance(it).max(FEWEST_ELEMENTS).min(most)).collect()
    }

    /// The operands of the op at fault, then theirs, and so on.
    fn clues(&self, fault: &Fault) -> Vec<usize> {
        let Probes { probes, values } = &*self.probes;
        // The op of the last note has used what is undefined. It counts unless the step on show is an earlier one.
        let user = fault.notes.last().filter(|_| fault.made_after.is_none()).map(|(place, _)| *place);
        let ops = [fault.location].into_iter().chain(user);
        let ops = ops.filter_map(|place| probes.iter().find(|it| it.location == place && !it.is_step()));
        let mut clues: IndexSet<usize> = ops.flat_map(|probe| probe.inputs.iter().copied()).collect();
        for at in 0..MOST_CLUES {
            let Some(&clue) = clues.get_index(at) else { break };
            clues.extend(&probes[values[clue].probe].inputs);
        }
        clues.into_iter().take(MOST_CLUES).collect()
    }

    /// A name that stands for the arguments of several regions, as in `stablehlo.while`, is shown once.
    fn in_order<T>(&self, values: Vec<Option<T>>, shown: &Progress) -> Vec<T> {
        let mut by_name = BTreeMap::new();
        for (at, (value, watched)) in values.into_iter().zip(&self.probes.values).enumerate() {
            let (key, step) = ((watched.line, &watched.name), shown.latest[watched.probe].step);
            if let Some(value) = value.filter(|_| by_name.get(&key).is_none_or(|&(_, other, _)| other < step))
            {
                by_name.insert(key, ((watched.line, at), step, value));
            }
        }
        let mut kept: Vec<_> = by_name.into_values().collect();
        kept.sort_by_key(|&(place, ..)| place);
        kept.into_iter().map(|(.., value)| value).collect()
    }

    /// With the lines between two ops that never ran.
    fn unreached(&self, end: &Progress) -> Vec<u32> {
        let mut has_run = BTreeMap::new();
        for (probe, &count) in self.probes.probes.iter().zip(&end.counts) {
            *has_run.entry(probe.location.line).or_insert(false) |= count > 0;
        }
        let mut lines = has_run.into_iter().filter(|&(line, _)| line > 0).peekable();
        let mut unreached = Vec::new();
        while let Some((line, has_run)) = lines.next() {
            let end =
                lines.peek().filter(|(_, next_has_run)| !next_has_run).map_or(line + 1, |&(next, _)| next);
            unreached.extend((line..end).filter(|_| !has_run));
        }
        unreached
    }
}
