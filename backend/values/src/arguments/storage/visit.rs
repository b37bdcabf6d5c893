//! Finds the elements that lie in one part of a strided buffer, without looking at the others.

use std::cmp::Reverse;
use std::ops::Range;

use super::Storage;
use crate::cancellation::{Cancellation, Cancelled};

/// A dimension, turned so that it runs forwards through memory.
struct Axis {
    size: u64,
    stride: u64,
    /// What one step adds to the element's row-major number.
    step: i64,
    /// How far the axes after it reach together.
    inner_reach: u64,
}

struct Walk<'a, F> {
    window: Range<u64>,
    cancellation: &'a Cancellation,
    visit: F,
}

impl Storage {
    /// Calls `visit` with the position and the row-major number of each element that lies in `window`. Of the
    /// elements that a stride of 0 puts in one place, only the first is visited.
    pub(in crate::arguments) fn visit(
        &self,
        window: Range<u64>,
        cancellation: &Cancellation,
        visit: impl FnMut(u64, u64),
    ) -> Result<(), Cancelled> {
        if self.count() == 0 {
            return Ok(());
        }
        let (mut axes, mut position, mut number, mut step) = (Vec::new(), self.offset, 0, 1);
        for (&size, &stride) in self.sizes.iter().zip(&self.strides).rev() {
            let last = size as i64 - 1;
            if stride < 0 {
                (position, number) = (position + last * stride, number + last * step);
            }
            if last > 0 && stride != 0 {
                axes.push(Axis {
                    size,
                    stride: stride.unsigned_abs(),
                    step: step * stride.signum(),
                    inner_reach: 0,
                });
            }
            step *= size as i64;
        }
        axes.sort_by_key(|axis| Reverse(axis.stride));
        let mut reach = 0;
        for axis in axes.iter_mut().rev() {
            axis.inner_reach = reach;
            reach += (axis.size - 1) * axis.stride;
        }
        Walk { window, cancellation, visit }.descend(&axes, position as u64, number)
    }
}

impl<F: FnMut(u64, u64)> Walk<'_, F> {
    fn descend(&mut self, axes: &[Axis], position: u64, number: i64) -> Result<(), Cancelled> {
        self.cancellation.check()?;
        let Some((axis, inner)) = axes.split_first() else {
            if self.window.contains(&position) {
                (self.visit)(position, number as u64);
            }
            return Ok(());
        };
        let first = self.window.start.saturating_sub(position + axis.inner_reach).div_ceil(axis.stride);
        let end = self.window.end.saturating_sub(position).div_ceil(axis.stride).min(axis.size);
        (first..end).try_for_each(|index| {
            self.descend(inner, position + index * axis.stride, number + index as i64 * axis.step)
        })
    }
}
