//! Where a buffer argument's elements lie in its memory.

mod visit;

use super::error::Problem;
use crate::cell::product;
use crate::layout::Abi;
use crate::types::{Buffer, Strided};

/// A descriptor's numbers and the length of the buffer under it, all counted in the buffer's elements.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Storage {
    pub cells: u64,
    pub offset: i64,
    pub sizes: Vec<u64>,
    pub strides: Vec<i64>,
}

impl Storage {
    /// The least memory that holds these sizes in this layout. What the layout leaves open is row-major.
    pub(crate) fn for_layout(sizes: &[u64], layout: Option<&Strided>) -> Result<Self, Problem> {
        let mut storage = Self::completing(sizes, layout);
        let (lowest, highest) = storage.reach().unwrap_or((0, -1));
        if lowest < 0 {
            return Err(Problem::new(
                "with these sizes the type's layout reaches before the start of its buffer",
            ));
        }
        storage.cells = u64::try_from(highest + 1).unwrap_or(u64::MAX);
        Ok(storage)
    }

    /// Chooses the layout's dynamic strides and offset so that nothing overlaps. `cells` is left at 0.
    pub(super) fn completing(sizes: &[u64], layout: Option<&Strided>) -> Self {
        let fixed = |dimension: usize| layout.and_then(|layout| *layout.strides.get(dimension)?);
        let reach = |dimension: usize, stride: i64| {
            i64::try_from(sizes[dimension].saturating_sub(1)).unwrap_or(i64::MAX).saturating_mul(stride)
        };
        let mut strides: Vec<_> = (0..sizes.len()).map(|dimension| fixed(dimension).unwrap_or(0)).collect();
        let reaches: Vec<_> = strides.iter().enumerate().map(|(at, &stride)| reach(at, stride)).collect();
        let mut span = reaches.iter().fold(1i64, |span, reach| span.saturating_add(reach.saturating_abs()));
        for dimension in (0..sizes.len()).rev().filter(|&dimension| fixed(dimension).is_none()) {
            strides[dimension] = span;
            span = span.saturating_add(reach(dimension, span));
        }
        let backwards = reaches.iter().fold(0i64, |total, &reach| total.saturating_sub(reach.min(0)));
        let offset = layout.and_then(|layout| layout.offset).unwrap_or(backwards);
        Self { cells: 0, offset, sizes: sizes.to_vec(), strides }
    }

    pub(super) fn count(&self) -> u64 {
        product(&self.sizes)
    }

    /// The position of the value's element `at`, counted in row-major order.
    pub(super) fn position(&self, mut at: u64) -> u64 {
        let mut position = self.offset;
        for (&size, &stride) in self.sizes.iter().zip(&self.strides).rev() {
            position += (at % size) as i64 * stride;
            at /= size;
        }
        position as u64
    }

    /// The same elements in the same places, for which `position` is quicker.
    pub(super) fn without_unit_dimensions(&self) -> Self {
        let dimensions = self.sizes.iter().copied().zip(self.strides.iter().copied());
        let (sizes, strides) = dimensions.filter(|&(size, _)| size != 1).unzip();
        Self { sizes, strides, ..*self }
    }

    /// The lowest and the highest position; `None` without elements.
    pub(super) fn reach(&self) -> Option<(i128, i128)> {
        let (mut lowest, mut highest) = (i128::from(self.offset), i128::from(self.offset));
        for (&size, &stride) in self.sizes.iter().zip(&self.strides) {
            let step = i128::from(size.checked_sub(1)?) * i128::from(stride);
            lowest = lowest.saturating_add(step.min(0));
            highest = highest.saturating_add(step.max(0)).min(u64::MAX.into());
        }
        Some((lowest, highest))
    }

    pub(super) fn is_contiguous(&self) -> bool {
        self.offset == 0 && self.strides == Self::completing(&self.sizes, None).strides
    }

    /// False only if no two elements share a position.
    pub(super) fn may_overlap(&self) -> bool {
        let steps = self.strides.iter().map(|stride| stride.unsigned_abs()).zip(self.sizes.iter().copied());
        let mut steps: Vec<_> = steps.filter(|&(_, size)| size > 1).collect();
        steps.sort_unstable();
        let widen = |span: u64, &(stride, size): &(u64, u64)| {
            (stride >= span).then(|| span.saturating_add(stride.saturating_mul(size - 1)))
        };
        steps.iter().try_fold(1, widen).is_none()
    }

    /// This view as a descriptor of `buffer`'s type. Compiled code ignores what the type fixes, so it must agree.
    pub(super) fn fitted_to(&self, buffer: &Buffer) -> Result<Self, Problem> {
        let row_major = Self::completing(&self.sizes, None).strides.into_iter().map(Some).collect();
        let identity = Strided { offset: Some(0), strides: row_major };
        let layout = buffer.layout.as_ref().unwrap_or(&identity);
        let mut dimensions = self.sizes.iter().zip(&self.strides).zip(&layout.strides);
        let agrees = layout.offset.is_none_or(|offset| offset == self.offset)
            && dimensions.all(|((&size, &stride), fixed)| size <= 1 || fixed.is_none_or(|n| n == stride));
        if agrees || buffer.shape.is_none() {
            return Ok(self.clone());
        }
        let open = Strided { offset: None, strides: vec![None; self.sizes.len()] };
        let cause = format!(
            "the view has offset {} and strides {:?}, which contradicts the type's layout, {layout}",
            self.offset, self.strides
        );
        Err(Problem::new(cause).help(format!(
            "Code for a static layout ignores the offset and strides that it is handed. To take any view, declare {}.",
            Buffer { layout: Some(open), ..buffer.clone() }
        )))
    }

    pub(super) fn check_index_range(&self, abi: Abi) -> Result<(), Problem> {
        let bits = 8 * abi.index_bytes.min(8);
        let sizes = self.sizes.iter().copied().chain([self.cells]);
        let signed = self.strides.iter().chain([&self.offset]).map(|number| number.unsigned_abs());
        match sizes.chain(signed).find(|number| number >> (bits - 1) != 0) {
            Some(number) => {
                Err(Problem::new(format!("its descriptor needs {number}, too much for a {bits}-bit index")))
            }
            None => Ok(()),
        }
    }
}
