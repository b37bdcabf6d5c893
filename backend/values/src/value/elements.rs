//! The elements of a value, which read as text however they are held.
//!
//! A `String` for each element costs some fifty times the bytes of an `i8`. So what a guest sends stays as it
//! came, and an element is formatted only when it is read.

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::cell::Cell;
use crate::number::Format;

/// In row-major order. In JSON it is an array of strings.
#[derive(Clone)]
pub struct Elements(Held);

#[derive(Clone)]
enum Held {
    Text(Vec<String>),
    Bytes(Box<Cells>),
}

/// The first `count` elements of the cells in `buffer[range]`. The values of one call share a buffer.
#[derive(Clone)]
struct Cells {
    cell: Cell,
    buffer: Arc<Vec<u8>>,
    range: Range<usize>,
    count: usize,
}

impl Elements {
    /// At most `limit` elements, from the cells in `buffer[range]`.
    pub fn from_bytes(cell: Cell, buffer: Arc<Vec<u8>>, range: Range<usize>, limit: u64) -> Self {
        let count = (range.len() as u64 / cell.size.max(1) * cell.lanes).min(limit) as usize;
        Self(Held::Bytes(Box::new(Cells { cell, buffer, range, count })))
    }

    pub fn len(&self) -> usize {
        match &self.0 {
            Held::Text(texts) => texts.len(),
            Held::Bytes(cells) => cells.count,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn get(&self, position: usize) -> Option<Cow<'_, str>> {
        match &self.0 {
            Held::Text(texts) => texts.get(position).map(Cow::from),
            Held::Bytes(cells) => (position < cells.count).then(|| cells.text(position as u64).into()),
        }
    }

    /// Their bytes, if each is a cell of its own and they are held so.
    pub fn as_cells(&self) -> Option<(Cell, &[u8])> {
        let Held::Bytes(cells) = &self.0 else { return None };
        (cells.cell.lanes == 1)
            .then(|| (cells.cell, &cells.bytes()[..cells.count * cells.cell.size as usize]))
    }

    /// The bit pattern at each position, if they are single numbers and held as bytes. Reading it takes a fraction of the
    /// time of formatting it, which matters for a million.
    pub fn as_numbers(&self) -> Option<(Format, impl Fn(usize) -> u64)> {
        let (cell, bytes) = self.as_cells().filter(|(cell, _)| cell.parts() == 1 && cell.size <= 8)?;
        let mask = u64::MAX >> (64 - cell.format.bits().max(1));
        let bits = move |at: usize| match bytes[at * cell.size as usize..][..cell.size as usize] {
            [a, b, c, d] => u32::from_le_bytes([a, b, c, d]).into(),
            ref number => number.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte)),
        };
        Some((cell.format, move |at| bits(at) & mask))
    }

    pub fn has_nan_or_infinity(&self) -> bool {
        match self.as_numbers() {
            Some((Format::Float(float), bits)) => {
                (0..self.len()).any(|at| !float.value(bits(at)).is_finite())
            }
            Some((Format::Integer(_), _)) => false,
            None => self.iter().any(|text| text.contains("nan") || text.contains("inf")),
        }
    }

    /// Panics past the end, as indexing does.
    pub fn at(&self, position: usize) -> Cow<'_, str> {
        self.get(position).expect("the value has an element at this position")
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = Cow<'_, str>> {
        (0..self.len()).map(|position| self.at(position))
    }

    pub fn join(&self, separator: &str) -> String {
        self.iter().collect::<Vec<_>>().join(separator)
    }

    /// Keeps the first `count`.
    pub fn truncate(&mut self, count: usize) {
        match &mut self.0 {
            Held::Text(texts) => texts.truncate(count),
            Held::Bytes(cells) => cells.count = cells.count.min(count),
        }
    }

    pub fn set(&mut self, position: usize, text: String) {
        let mut texts: Vec<_> = self.iter().map(Cow::into_owned).collect();
        texts[position] = text;
        *self = texts.into();
    }

    /// The positions that both have, and at which their texts differ.
    pub fn mismatches(&self, other: &Self) -> impl Iterator<Item = usize> {
        let end = match (&self.0, &other.0) {
            (Held::Bytes(a), Held::Bytes(b)) if a.cell == b.cell && a.has_bytes_of(b) => 0,
            _ => self.len().min(other.len()),
        };
        let numbers = self.as_numbers().zip(other.as_numbers()).filter(|((a, _), (b, _))| a == b);
        (0..end).filter(move |&at| match &numbers {
            // Only NaNs have one text for several patterns.
            Some(((format, a), (_, b))) => {
                a(at) != b(at) && [a(at), b(at)].iter().any(|&bits| format.ordinal(bits.into()).is_some())
            }
            None => self.at(at) != other.at(at),
        })
    }

    /// About how much memory they take.
    pub fn held_bytes(&self) -> usize {
        match &self.0 {
            Held::Text(texts) => texts.iter().map(|text| size_of::<String>() + text.len()).sum(),
            Held::Bytes(cells) => cells.range.len(),
        }
    }
}

impl Cells {
    fn bytes(&self) -> &[u8] {
        &self.buffer[self.range.clone()]
    }

    fn has_bytes_of(&self, other: &Self) -> bool {
        std::ptr::eq(self.bytes(), other.bytes()) || self.bytes() == other.bytes()
    }

    fn text(&self, position: u64) -> String {
        let cell = self.cell;
        let bytes = &self.bytes()[(position / cell.lanes * cell.size) as usize..];
        cell.text(position % cell.lanes, |part| cell.read(bytes, part))
    }
}

impl Default for Elements {
    fn default() -> Self {
        Vec::new().into()
    }
}

impl From<Vec<String>> for Elements {
    fn from(texts: Vec<String>) -> Self {
        Self(Held::Text(texts))
    }
}

impl FromIterator<String> for Elements {
    fn from_iter<I: IntoIterator<Item = String>>(texts: I) -> Self {
        Vec::from_iter(texts).into()
    }
}

impl PartialEq for Elements {
    fn eq(&self, other: &Self) -> bool {
        self.len() == other.len() && self.mismatches(other).next().is_none()
    }
}

impl Eq for Elements {}

impl<T: AsRef<str>, const N: usize> PartialEq<[T; N]> for Elements {
    fn eq(&self, texts: &[T; N]) -> bool {
        self.iter().eq(texts.iter().map(AsRef::as_ref))
    }
}

impl fmt::Debug for Elements {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}

impl Serialize for Elements {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter())
    }
}

impl<'de> Deserialize<'de> for Elements {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Vec::<String>::deserialize(deserializer).map(Self::from)
    }
}
