//! Finds the op that first made a NaN or an infinity: its result has one, and its operands have none like it.

use std::rc::Rc;

use mlirplay_values::cell::Cell;
use mlirplay_values::expected::Expected;
use mlirplay_values::number::{Format, parts};

use super::probes::{Numbers, ProbeKind, Probes};
use super::progress::Progress;
use crate::monitor::Monitor;
use crate::observer::Operands;
use crate::scalar::Scalar;
use crate::stop::Flow;
use crate::value::Value;

/// Looking at a number takes this much less than an op does.
const NUMBERS_PER_STEP: i64 = 8;

/// As results spell them. The two infinities are told apart, since a mask of `-inf` must not hide an overflow.
const KINDS: [&str; 3] = ["nan", "inf", "-inf"];
const NAN: usize = 0;
const INFINITIES: [usize; 2] = [1, 2];

/// A bit for each of [`KINDS`].
type Kinds = u8;

/// A step, and its line.
pub type Origin = (u64, u32);

pub struct Origins {
    probes: Rc<Probes>,
    cells: Rc<[Option<Cell>]>,
    /// For the probe before each op, what its operands had.
    taken: Vec<Kinds>,
    computed: [Option<Origin>; 3],
    /// By a constant, or an argument of the entry.
    given: [Option<Origin>; 3],
}

impl Origins {
    pub fn new(probes: Rc<Probes>, cells: Rc<[Option<Cell>]>) -> Self {
        Self { taken: vec![0; probes.probes.len()], probes, cells, computed: [None; 3], given: [None; 3] }
    }

    /// `progress` is as it was before the probe.
    pub fn look(
        &mut self,
        number: usize,
        progress: &Progress,
        operands: Operands,
        monitor: &mut Monitor,
    ) -> Flow {
        let probe = &self.probes.probes[number];
        let (origins, taken) = match probe.kind {
            ProbeKind::Before { .. } => (None, 0),
            ProbeKind::After { before, numbers: Numbers::Computed } => {
                (Some(&mut self.computed), self.taken[before])
            }
            ProbeKind::After { numbers: Numbers::Constant, .. } if progress.counts[number] == 0 => {
                (Some(&mut self.given), 0)
            }
            ProbeKind::Block { .. } if progress.step == 0 => (Some(&mut self.given), 0),
            _ => return Ok(()),
        };
        let mut found = 0;
        for (&watched, value) in probe.operands.iter().zip(operands) {
            found |= self.cells[watched].map_or(Ok(0), |cell| kinds_in(value, cell.format, monitor))?;
        }
        let Some(origins) = origins else {
            self.taken[number] = found;
            return Ok(());
        };
        for (_, origin) in
            origins.iter_mut().enumerate().filter(|(kind, _)| (found & !taken) >> kind & 1 == 1)
        {
            origin.get_or_insert((progress.step + 1, probe.location.line));
        }
        Ok(())
    }

    pub fn of_nan(&self, returned: Option<&Expected>) -> Option<Origin> {
        // Unlike an infinity, which may be a mask, a NaN that is passed in is seldom meant.
        let passed = self.given[NAN].filter(|&(step, _)| step == 1);
        self.first(&[NAN], returned).map(|origin| passed.unwrap_or(origin))
    }

    pub fn of_infinity(&self, returned: Option<&Expected>) -> Option<Origin> {
        self.first(&INFINITIES, returned)
    }

    /// What a constant has is meant, and is named only if it reaches a result.
    fn first(&self, kinds: &[usize], returned: Option<&Expected>) -> Option<Origin> {
        let is_returned = |&&kind: &&usize| {
            let values = returned.into_iter().flat_map(|it| it.results.iter().chain(&it.arguments));
            values
                .flat_map(|it| it.value.elements.iter())
                .any(|text| parts(&text).any(|it| it == KINDS[kind]))
        };
        let shown =
            kinds.iter().filter(is_returned).filter_map(|&kind| self.computed[kind].or(self.given[kind]));
        shown.min().or_else(|| kinds.iter().filter_map(|&kind| self.computed[kind]).min())
    }
}

fn kinds_in(value: &Value, format: Format, monitor: &mut Monitor) -> Flow<Kinds> {
    let Format::Float(float) = format else { return Ok(0) };
    let kind = |number: Scalar| match float.value(number.word) {
        value if value.is_finite() || !number.state.is_known() => 0,
        value if value.is_nan() => 1 << NAN,
        value => 1 << INFINITIES[usize::from(value < 0.0)],
    };
    match value {
        Value::Number(number) => Ok(kind(*number)),
        Value::Array(array) => {
            monitor.spend(array.numbers.len() as i64 / NUMBERS_PER_STEP)?;
            Ok(array.numbers.iter().fold(0, |found, &number| found | kind(number)))
        }
        Value::Memref(memref) => {
            monitor.spend(crate::layout::count(&memref.layout.sizes) / NUMBERS_PER_STEP)?;
            let mut found = 0;
            // If it cannot be read, that is for the op to find.
            _ = memref.layout.for_each_position(|position| {
                (0..memref.parts)
                    .try_for_each(|part| memref.get(monitor, position, part).map(|it| found |= kind(it)))
            });
            Ok(found)
        }
        _ => Ok(0),
    }
}
