//! Where the numbers of one element lie in memory, bit by bit.

use std::ops::Range;

use crate::layout::Abi;
use crate::number::{Format, mask};
use crate::types::{Element, LIMB_BITS};

/// One element of a buffer, or one value that travels alone. Its parts are its lanes, its real and imaginary
/// halves, its limbs, or itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cell {
    pub format: Format,
    pub complex: bool,
    /// Bytes, padding included.
    pub size: u64,
    pub align: u64,
    /// How many of a `Value`'s elements it makes.
    pub lanes: u64,
    row_parts: u64,
    row_bytes: u64,
}

impl Cell {
    pub fn new(element: &Element, abi: Abi) -> Self {
        let (scalar, extent) = (element.scalar(), abi.element(element));
        let row_parts = element.shape().last().copied().unwrap_or(1);
        Self {
            format: Format::new(scalar, abi),
            complex: matches!(element, Element::Complex(_)),
            size: extent.size,
            align: extent.align,
            lanes: product(element.shape()),
            row_parts,
            row_bytes: if scalar.is_wide() {
                u64::from(LIMB_BITS / 8)
            } else {
                abi.vector_row(row_parts, scalar).size
            },
        }
    }

    pub fn parts(self) -> u64 {
        self.lanes.saturating_mul(self.width())
    }

    /// How many parts make one of a `Value`'s elements.
    pub fn width(self) -> u64 {
        if self.complex { 2 } else { self.format.bits().div_ceil(LIMB_BITS).max(1).into() }
    }

    /// The highest limb may have fewer bits than the others.
    fn bits_of(self, part: u64) -> u32 {
        match self.format.bits() {
            bits @ ..=LIMB_BITS => bits,
            bits => (bits - part as u32 * LIMB_BITS).min(LIMB_BITS),
        }
    }

    /// The first byte of a part, and the part's first bit in that byte.
    fn place(self, part: u64) -> (usize, u32) {
        if part == 0 {
            return (0, 0);
        }
        let bit = part % self.row_parts * u64::from(self.format.bits());
        ((part / self.row_parts * self.row_bytes + bit / 8) as usize, (bit % 8) as u32)
    }

    /// The parts with a bit among these bytes of the cell, and perhaps the next.
    pub fn parts_in(self, bytes: Range<u64>) -> Range<u64> {
        let part_at = |byte: u64| {
            let in_row = byte % self.row_bytes * 8 / u64::from(self.format.bits());
            byte / self.row_bytes * self.row_parts + in_row.min(self.row_parts)
        };
        part_at(bytes.start)..(part_at(bytes.end) + 1).min(self.parts())
    }

    /// Sets a part's bits in a window of memory that started as zeros, so that padding stays zero. The cell
    /// begins at `origin`, and what of it lies outside the window is left out.
    pub fn write(self, window: &mut [u8], origin: i64, part: u64, number: u128) {
        let (start, shift) = self.place(part);
        let span = (shift + self.bits_of(part)).div_ceil(8) as usize;
        let spilled = number.checked_shr(128 - shift).unwrap_or(0) as u8;
        let bytes = (number << shift).to_le_bytes().into_iter().chain([spilled]).take(span);
        for (at, bits) in (origin + start as i64..).zip(bytes) {
            if let Some(byte) = usize::try_from(at).ok().and_then(|at| window.get_mut(at)) {
                *byte |= bits;
            }
        }
    }

    /// Ignores padding, which compiled code leaves undefined.
    pub fn read(self, cell: &[u8], part: u64) -> u128 {
        let (start, shift) = self.place(part);
        let bytes = &cell[start..start + (shift + self.bits_of(part)).div_ceil(8) as usize];
        let spilled = bytes.get(16).map_or(0, |&byte| u128::from(byte) << (128 - shift));
        (little_endian(bytes) >> shift | spilled) & mask(self.bits_of(part))
    }

    /// The text of a cell's `lane`, given a way to get its parts.
    pub fn text(self, lane: u64, part: impl Fn(u64) -> u128) -> String {
        let text = |at| self.format.text(part(at));
        match self.format {
            _ if self.complex => format!("({},{})", text(2 * lane), text(2 * lane + 1)),
            Format::Integer(integer) if integer.bits > LIMB_BITS => {
                integer.limbs_text((0..self.width()).map(&part))
            }
            _ => text(lane),
        }
    }
}

/// The number in the first 16 bytes.
pub fn little_endian(bytes: &[u8]) -> u128 {
    bytes.iter().take(16).rev().fold(0, |number, &byte| number << 8 | u128::from(byte))
}

/// Saturates, so that an absurd shape fails a size limit instead of overflowing.
pub fn product(shape: &[u64]) -> u64 {
    shape.iter().fold(1, |product, &size| product.saturating_mul(size))
}

/// The index of the element at a position in row-major order.
pub fn coordinates(mut position: u64, shape: &[u64]) -> Vec<u64> {
    let mut index = vec![0; shape.len()];
    for (coordinate, &size) in index.iter_mut().zip(shape).rev() {
        (*coordinate, position) = (position % size.max(1), position / size.max(1));
    }
    index
}
