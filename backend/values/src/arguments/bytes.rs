//! An argument as it lies in memory, produced a window at a time so that a large one is never held whole.

use std::ops::Range;

use super::numbers::Contents;
use super::{Argument, Storage};
use crate::cancellation::{Cancellation, Cancelled};

/// A uniform value with cells up to this size is written by repeating one cell.
const REPEATED_CELL_BYTES: u64 = 4096;

impl Argument {
    /// The size of its buffer, or of the value itself.
    pub fn bytes(&self) -> u64 {
        self.cells().saturating_mul(self.cell.size)
    }

    /// The whole buffer in memory order, with what a view skips, and zeros in the gaps of a layout.
    pub fn storage_elements(&self, cancellation: &Cancellation) -> Result<Vec<String>, Cancelled> {
        let (bytes, cell) = (self.read(0..self.bytes(), cancellation)?, self.cell);
        let lanes = |bytes| (0..cell.lanes).map(move |lane| cell.text(lane, |part| cell.read(bytes, part)));
        Ok(bytes.chunks_exact(cell.size.max(1) as usize).flat_map(lanes).collect())
    }

    pub fn read(&self, range: Range<u64>, cancellation: &Cancellation) -> Result<Vec<u8>, Cancelled> {
        let mut window = vec![0; (range.end - range.start) as usize];
        self.write(range.start, &mut window, cancellation)?;
        Ok(window)
    }

    /// Fills a zeroed `window` with the bytes from `start` on.
    pub(crate) fn write(
        &self,
        start: u64,
        window: &mut [u8],
        cancellation: &Cancellation,
    ) -> Result<(), Cancelled> {
        let (cell, size, parts) = (self.cell, self.cell.size.max(1), self.cell.parts());
        let scattered = self.storage.as_ref().filter(|storage| !self.is_whole_source(storage));
        let has_gaps = scattered.is_some_and(|storage| !storage.is_contiguous());
        if self.source.is_uniform() && !has_gaps && size <= REPEATED_CELL_BYTES {
            let mut one = vec![0; size as usize];
            (0..parts).for_each(|part| cell.write(&mut one, 0, part, self.source.part(part, cell)));
            one.rotate_left((start % size) as usize);
            window.iter_mut().zip(one.iter().cycle()).for_each(|(byte, &bits)| *byte = bits);
            return Ok(());
        }

        if let (Contents::Stored(array), None) = (&self.source, scattered) {
            window.copy_from_slice(&array.data[start as usize..][..window.len()]);
            return Ok(());
        }
        let end = start + window.len() as u64;
        let mut put = |position: u64, from: u64| {
            let at = position * size;
            let is_inside = start <= at && at + size <= end;
            if is_inside && parts == 1 {
                let number = self.source.part(from, cell).to_le_bytes();
                return window[(at - start) as usize..][..size as usize]
                    .copy_from_slice(&number[..size as usize]);
            }
            let wanted = if is_inside { 0..parts } else { cell.parts_in(start.saturating_sub(at)..end - at) };
            for part in wanted {
                let number = self.source.part(from * parts + part, cell);
                cell.write(window, at as i64 - start as i64, part, number);
            }
        };
        let mut positions = start / size..end.div_ceil(size);
        let Some(storage) = scattered else {
            return positions.try_for_each(|position| cancellation.check().map(|()| put(position, position)));
        };
        let view = self.view.as_ref().map(Storage::without_unit_dimensions);
        let origin = |at| view.as_ref().map_or(at, |view| view.position(at));
        storage.visit(positions, cancellation, |position, at| put(position, origin(at)))
    }

    fn cells(&self) -> u64 {
        self.storage.as_ref().map_or(1, |storage| storage.cells)
    }
}
