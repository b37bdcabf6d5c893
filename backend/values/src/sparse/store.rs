//! From a dense value to the buffers of a sparse tensor.

use super::levels::{Buffer, Format, Level, Levels, Part};
use crate::arguments::{Argument, Problem};
use crate::cell::{coordinates, product};
use crate::display::magnitude;
use crate::limits::Limits;

/// An element that is not zero: its coordinate on each level, and its text.
type Entry = (Vec<u64>, String);

impl Levels {
    /// The text of each piece, as an argument.
    pub(crate) fn store(&self, dense: &Argument, limits: &Limits) -> Result<Vec<String>, Problem> {
        let shape = dense.shape();
        if product(shape) > limits.elements {
            let limit = limits.elements;
            return Err(Problem::new(format!(
                "a sparse tensor has at most {limit} elements, zeros included (--max-elements)"
            )));
        }
        let sizes = self.sizes(shape)?;
        let value = dense.value(limits.elements);
        let kept = (0..).zip(value.elements.iter()).filter(|(_, text)| magnitude(text) != 0.0);
        let entry = |(at, text): (u64, _)| {
            let index = coordinates(at, shape);
            (self.0.iter().map(|level| level.coordinate(&index)).collect(), String::from(text))
        };
        let mut entries: Vec<Entry> = kept.map(entry).collect();
        entries.sort_unstable();

        // The entries under each position of the level that was stored last.
        let mut segments = vec![&entries[..]];
        let (mut positions, mut kept_coordinates) = (Vec::new(), Vec::new());
        for (at, level) in self.0.iter().enumerate() {
            let (mut starts, mut own, mut next) = (vec![0], Vec::new(), Vec::new());
            for segment in segments {
                let groups = segment.chunk_by(|a, b| level.is_unique && a.0[at] == b.0[at]);
                let groups =
                    complete(groups.map(|group| (group[0].0[at], group)).collect(), level.format, sizes[at])?;
                groups.into_iter().for_each(|(coordinate, group)| {
                    own.push(coordinate);
                    next.push(group);
                });
                starts.extend(std::iter::repeat_n(
                    next.len() as u64,
                    1 + usize::from(level.format == Format::Loose),
                ));
            }
            segments = next;
            positions.push(starts);
            kept_coordinates.push(own);
        }

        let numbers = |numbers: &[u64]| numbers.iter().map(u64::to_string).collect::<Vec<_>>();
        let buffers = self.buffers().into_iter().map(|buffer| match buffer {
            Buffer::Positions(level) => numbers(&positions[level]),
            Buffer::Coordinates(level) => {
                let shared = &kept_coordinates[level..][..self.interleaving(level).1];
                (0..shared[0].len())
                    .flat_map(|at| shared.iter().map(move |own| own[at].to_string()))
                    .collect()
            }
            Buffer::Values => {
                segments.iter().map(|it| it.first().map_or("0", |entry| &entry.1).to_owned()).collect()
            }
        });
        let (mut texts, lengths): (Vec<_>, Vec<_>) =
            buffers.map(|buffer| (format!("[{}]", buffer.join(",")), buffer.len() as u64)).unzip();
        texts.push(format!("{{{sizes:?}, {lengths:?}}}"));
        Ok(texts)
    }

    fn sizes(&self, shape: &[u64]) -> Result<Vec<u64>, Problem> {
        let size = |level: &Level| match (level.part, shape[level.dimension]) {
            (Part::Whole, size) => Ok(size),
            (Part::Block(block), size) if size % block == 0 => Ok(size / block),
            (Part::Block(block), size) => {
                Err(Problem::new(format!("a size of {size} is no whole number of blocks of {block}")))
            }
            (Part::WithinBlock(block), _) => Ok(block),
        };
        self.0.iter().map(size).collect()
    }
}

/// Adds the coordinates that the format stores though they have no entry.
fn complete(
    mut groups: Vec<(u64, &[Entry])>,
    format: Format,
    size: u64,
) -> Result<Vec<(u64, &[Entry])>, Problem> {
    let count = match format {
        Format::Compressed | Format::Loose => return Ok(groups),
        Format::Dense => size,
        Format::Singleton => 1,
        Format::Structured(count) => count,
    };
    let Some(missing) = (count as usize).checked_sub(groups.len()) else {
        let found = groups.len();
        return Err(Problem::new(format!(
            "its encoding has room for {count} of {size} neighbours, and {found} are not zero"
        )));
    };
    let unused =
        (0..size).filter(|coordinate| groups.binary_search_by_key(coordinate, |group| group.0).is_err());
    let added: Vec<_> = unused.take(missing).map(|coordinate| (coordinate, &[][..])).collect();
    groups.extend(added);
    groups.sort_by_key(|group| group.0);
    Ok(groups)
}
