//! Lays the elements of a value out in rows and columns, one slice at a time.

use mlirplay_values::value::Value;

/// A longer list is wrapped, so that its indices can be read off as row plus column.
const LONGEST_ROW: usize = 16;
const WRAPPED_ROW: usize = 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Plane {
    /// The position of its first element.
    pub start: usize,
    /// How many of its elements have arrived.
    pub length: usize,
    pub columns: usize,
    pub rank: usize,
}

impl Plane {
    /// `slice` has an index for each dimension before the last two.
    pub fn new(value: &Value, slice: &[u64]) -> Self {
        let present = value.elements.len();
        let at_most_present = |count: u64| count.min(present as u64) as usize;
        let (outer, inner) = value.shape.split_at(value.shape.len().saturating_sub(2));
        let size = inner.iter().fold(1, |size: u64, &extent| size.saturating_mul(extent));
        let number =
            |number: u64, (&extent, &at): (&u64, &u64)| number.saturating_mul(extent).saturating_add(at);
        let start = at_most_present(outer.iter().zip(slice).fold(0, number).saturating_mul(size));
        let columns = match *inner {
            [length] if length > LONGEST_ROW as u64 => WRAPPED_ROW,
            [.., columns] => at_most_present(columns).max(1),
            [] => 1,
        };
        Self { start, length: at_most_present(size).min(present - start), columns, rank: value.shape.len() }
    }

    pub fn rows(self) -> usize {
        self.length.div_ceil(self.columns)
    }

    pub fn position(self, row: usize, column: usize) -> Option<usize> {
        Some(row * self.columns + column)
            .filter(|&offset| offset < self.length)
            .map(|offset| self.start + offset)
    }

    /// The row and the column of an element.
    pub fn locate(self, position: usize) -> Option<(usize, usize)> {
        let offset = position.checked_sub(self.start).filter(|&offset| offset < self.length)?;
        Some((offset / self.columns, offset % self.columns))
    }

    fn is_wrapped(self) -> bool {
        self.rank == 1 && self.rows() > 1
    }

    pub fn has_row_labels(self) -> bool {
        self.rank > 1 || self.is_wrapped()
    }

    pub fn row_label(self, row: usize) -> String {
        if self.is_wrapped() { row * self.columns } else { row }.to_string()
    }

    pub fn column_label(self, column: usize) -> String {
        if self.is_wrapped() { format!("+{column}") } else { column.to_string() }
    }
}

/// The index in each dimension of the element at `position`.
pub fn coordinates(shape: &[u64], position: usize) -> Vec<u64> {
    let mut rest = position as u64;
    let mut index = vec![0; shape.len()];
    for (at, &size) in index.iter_mut().zip(shape).rev() {
        (*at, rest) = (rest % size.max(1), rest / size.max(1));
    }
    index
}
