//! How a caller spells an argument: as a list of numbers, or as a loop.

use bytesize::MIB;
use mlirplay_values::arguments::Argument;
use mlirplay_values::cancellation::{Cancellation, Cancelled};
use mlirplay_values::cell::little_endian;

use crate::interface::Item;

/// The most words that a caller lists, in all.
pub const MOST_LISTED: u64 = 1 << 18;
/// Longer buffers are filled by a loop, if one will do.
const ALWAYS_LISTED: u64 = 64;
/// How much of a buffer is looked at in one go.
const WINDOW_BYTES: u64 = MIB;

pub enum Data {
    Listed(Vec<u8>),
    /// One element, and how many there are of it.
    Repeated(Vec<u8>, u64),
    /// 0, 1, 2 and so on.
    Counting(u64),
}

impl Data {
    /// Adds the words that it lists to `listed`. `None` if that passes [`MOST_LISTED`].
    pub fn new(
        argument: &Argument,
        item: &Item,
        listed: &mut u64,
        cancellation: &Cancellation,
    ) -> Result<Option<Self>, Cancelled> {
        let (form, size) = (&item.form, item.form.extent.size.max(1));
        let count = argument.bytes() / size;
        let mut list = |bytes: u64| {
            *listed += bytes / form.word.bytes() as u64;
            (*listed <= MOST_LISTED).then(|| argument.read(0..bytes, cancellation)).transpose()
        };
        let every_cell = |holds: &dyn Fn(u64, &[u8]) -> bool| {
            let cells = WINDOW_BYTES.div_ceil(size);
            for first in (0..count).step_by(cells as usize) {
                let window = argument.read(first * size..(first + cells).min(count) * size, cancellation)?;
                if !(first..).zip(window.chunks(size as usize)).all(|(at, cell)| holds(at, cell)) {
                    return Ok(false);
                }
            }
            Ok::<_, Cancelled>(true)
        };
        if count > ALWAYS_LISTED {
            let first = argument.read(0..size, cancellation)?;
            if every_cell(&|_, cell| cell == first)? {
                return Ok(list(size)?.map(|cell| Self::Repeated(cell, count)));
            }
            let can_count = form.is_scalar() && form.bits >= 32 && !form.is_odd();
            if can_count && every_cell(&|at, cell| form.word.format().count(at) == Some(little_endian(cell)))?
            {
                return Ok(Some(Self::Counting(count)));
            }
        }
        Ok(list(argument.bytes())?.map(Self::Listed))
    }
}
