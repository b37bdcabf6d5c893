//! From the buffers of a sparse tensor to a dense value. A program wrote them, so every position is checked.

use super::levels::{Buffer, Format, Levels};
use crate::cell::product;
use crate::number::Format as NumberFormat;
use crate::types::{Element, Slot};
use crate::value::Value;

struct Walk<'a> {
    levels: &'a Levels,
    buffers: Vec<(Buffer, &'a Value)>,
    level_sizes: &'a [u64],
    shape: &'a [u64],
    dense: Vec<String>,
    /// How many more positions there can be.
    steps: u64,
}

impl Levels {
    /// `None` if the pieces do not fit together.
    pub(super) fn load(&self, slot: &Slot, pieces: &mut [Value], limit: u64) -> Option<Value> {
        let (specifier, buffers) = pieces.split_last_mut()?;
        let numbers: Vec<u64> =
            specifier.elements.iter().map(|text| text.parse().ok()).collect::<Option<_>>()?;
        let (level_sizes, lengths) = numbers.split_at_checked(self.0.len())?;
        for (buffer, &length) in buffers.iter_mut().zip(lengths) {
            buffer.shape = vec![length.min(product(&buffer.shape))];
            buffer.elements.truncate(usize::try_from(length).ok()?);
            buffer.cut = !buffer.is_whole();
        }
        let mut shape = vec![1u64; self.0.iter().map(|level| level.dimension + 1).max()?];
        for (level, &size) in self.0.iter().zip(level_sizes) {
            shape[level.dimension] = shape[level.dimension].checked_mul(size)?;
        }
        let changed = buffers.iter().any(|buffer| buffer.changed);
        // A buffer that was cut may lack any element.
        let count = if buffers.iter().any(|buffer| buffer.cut) { 0 } else { product(&shape).min(limit) };
        let (element, _) = slot.ty.numeric()?;
        let zero = match (element, NumberFormat::widest(element.scalar())) {
            (Element::Complex(_), _) => "(0,0)".to_owned(),
            (_, format) => format.text(0),
        };
        let stored: u64 = buffers.iter().map(|buffer| buffer.elements.len() as u64).sum();
        let mut walk = Walk {
            levels: self,
            buffers: self.buffers().into_iter().zip(&*buffers).collect(),
            level_sizes,
            shape: &shape,
            dense: vec![zero; count as usize],
            steps: (stored + count + 1) * self.0.len() as u64,
        };
        if count > 0 {
            walk.visit(0, 0, &mut vec![0; shape.len()])?;
        }
        let elements = walk.dense.into();
        Some(Value { changed, ..Value::new(slot, shape, elements) })
    }
}

impl Walk<'_> {
    fn text(&self, buffer: Buffer, at: u64) -> Option<String> {
        let (_, value) = self.buffers.iter().find(|(own, _)| *own == buffer)?;
        Some(value.elements.get(usize::try_from(at).ok()?)?.into_owned())
    }

    /// Positions and coordinates are unsigned, in types that print as signed.
    fn number(&self, buffer: Buffer, at: u64) -> Option<u64> {
        let (_, value) = self.buffers.iter().find(|(own, _)| *own == buffer)?;
        let format = NumberFormat::widest(value.ty.element.as_ref()?.scalar());
        format.parse(&self.text(buffer, at)?).ok()?.try_into().ok()
    }

    /// Fills in what lies under `parent`, a position of the level before.
    fn visit(&mut self, at: usize, parent: u64, index: &mut [u64]) -> Option<()> {
        let Some(&level) = self.levels.0.get(at) else {
            let place = index
                .iter()
                .zip(self.shape)
                .fold(0u64, |place, (at, &size)| place.saturating_mul(size).saturating_add(*at));
            let text = self.text(Buffer::Values, parent)?;
            if let Some(element) = usize::try_from(place).ok().and_then(|place| self.dense.get_mut(place)) {
                *element = text;
            }
            return Some(());
        };
        let bounds = |first: u64| {
            Some(self.number(Buffer::Positions(at), first)?..self.number(Buffer::Positions(at), first + 1)?)
        };
        let each = |count: u64| Some(parent.checked_mul(count)?..(parent + 1).checked_mul(count)?);
        let positions = match level.format {
            Format::Dense => each(self.level_sizes[at]),
            Format::Compressed => bounds(parent),
            Format::Loose => bounds(parent.checked_mul(2)?),
            Format::Singleton => each(1),
            Format::Structured(count) => each(count),
        }?;
        let (first, shared) = self.levels.interleaving(at);
        for position in positions.clone() {
            self.steps = self.steps.checked_sub(1)?;
            let coordinate = match level.format {
                Format::Dense => position - positions.start,
                _ => self.number(
                    Buffer::Coordinates(first),
                    position.checked_mul(shared as u64)? + (at - first) as u64,
                )?,
            };
            let distance =
                (coordinate < self.level_sizes[at]).then(|| coordinate.checked_mul(level.step()))??;
            index[level.dimension] += distance;
            self.visit(at + 1, position, index)?;
            index[level.dimension] -= distance;
        }
        Some(())
    }
}
