//! Where the elements of a tensor, a vector or a memref lie. Slices and permutations are layouts of the same elements.

use crate::monitor::Monitor;
use crate::stop::Flow;

/// Counted in elements.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Layout {
    pub offset: i64,
    pub sizes: Vec<i64>,
    pub strides: Vec<i64>,
}

/// A strided part of each dimension.
pub struct Slice {
    pub offsets: Vec<i64>,
    pub sizes: Vec<i64>,
    pub steps: Vec<i64>,
}

/// It saturates, so that an absurd shape uses up the budget instead of overflowing.
pub fn count(sizes: &[i64]) -> i64 {
    sizes.iter().fold(1, |product, &size| product.saturating_mul(size))
}

/// Such as `2x3`.
pub fn spell(sizes: &[i64]) -> String {
    let sizes: Vec<_> = sizes.iter().map(i64::to_string).collect();
    if sizes.is_empty() { "rank 0".to_owned() } else { sizes.join("x") }
}

/// Steps to the next index in row-major order. False after the last, when the index is all zeros again.
#[inline]
pub fn advance(index: &mut [i64], sizes: &[i64]) -> bool {
    for (position, &size) in index.iter_mut().zip(sizes).rev() {
        *position += 1;
        if *position < size {
            return true;
        }
        *position = 0;
    }
    false
}

/// Visits each index of a shape, in row-major order.
#[inline]
pub fn for_each_index(sizes: &[i64], mut visit: impl FnMut(&[i64]) -> Flow) -> Flow {
    let (mut index, mut has_more) = (vec![0; sizes.len()], !sizes.contains(&0));
    while has_more {
        visit(&index)?;
        has_more = advance(&mut index, sizes);
    }
    Ok(())
}

#[inline]
pub fn check_index(monitor: &Monitor, index: i64, size: i64) -> Flow {
    if (0..size).contains(&index) {
        Ok(())
    } else {
        monitor.fault(format!("out-of-bounds access: index {index} in a dimension of size {size}"))
    }
}

pub fn check_same_shape(monitor: &Monitor, a: &[i64], b: &[i64]) -> Flow {
    if a == b {
        Ok(())
    } else {
        monitor.fault(format!("the sizes do not match: {} and {}", spell(a), spell(b)))
    }
}

/// `declared` is the shape of a type, which may be unranked.
pub fn check_type(monitor: &Monitor, sizes: &[i64], declared: &Option<Vec<Option<i64>>>) -> Flow {
    let Some(declared) = declared else { return Ok(()) };
    let agrees = |(fixed, size): (&Option<i64>, &i64)| fixed.is_none_or(|fixed| fixed == *size);
    if declared.len() == sizes.len() && declared.iter().zip(sizes).all(agrees) {
        return Ok(());
    }
    let declared: Vec<_> =
        declared.iter().map(|size| size.map_or("?".to_owned(), |it| it.to_string())).collect();
    monitor.fault(format!(
        "the sizes do not match: {} at run time, and [{}] in the type",
        spell(sizes),
        declared.join(", ")
    ))
}

impl Layout {
    pub fn row_major(sizes: &[i64]) -> Self {
        let strides = (1..=sizes.len()).map(|inner| count(&sizes[inner..])).collect();
        Self { offset: 0, sizes: sizes.to_vec(), strides }
    }

    /// The index need not be in bounds, and may leave out the last dimensions.
    #[inline]
    pub fn position(&self, index: &[i64]) -> i64 {
        index
            .iter()
            .zip(&self.strides)
            .fold(self.offset, |sum, (at, stride)| sum.wrapping_add(at.wrapping_mul(*stride)))
    }

    pub fn checked_position(&self, monitor: &Monitor, index: &[i64]) -> Flow<i64> {
        index.iter().zip(&self.sizes).try_for_each(|(&at, &size)| check_index(monitor, at, size))?;
        Ok(self.position(index))
    }

    pub fn for_each_position(&self, mut visit: impl FnMut(i64) -> Flow) -> Flow {
        let (Some((&length, rows)), Some(&step)) = (self.sizes.split_last(), self.strides.last()) else {
            return visit(self.offset);
        };
        if length == 0 {
            return Ok(());
        }
        for_each_index(rows, |row| {
            let start = self.position(row);
            (0..length).try_for_each(|at| visit(start.wrapping_add(at.wrapping_mul(step))))
        })
    }

    /// Dimension `i` of the result is dimension `order[i]` of this one. Those that are not named stay at index 0.
    pub fn permuted(&self, order: &[usize]) -> Self {
        let pick = |list: &[i64]| order.iter().map(|&at| list[at]).collect();
        Self { offset: self.offset, sizes: pick(&self.sizes), strides: pick(&self.strides) }
    }

    /// An empty slice touches nothing, so it may lie anywhere.
    pub fn slice(&self, monitor: &Monitor, slice: &Slice) -> Flow<Self> {
        let dimensions = slice.offsets.iter().zip(&slice.sizes).zip(&slice.steps).zip(&self.sizes);
        for (((&offset, &size), &step), &whole) in dimensions.filter(|_| !slice.sizes.contains(&0)) {
            let last = offset.saturating_add((size - 1).saturating_mul(step));
            if let Some(outside) = [offset, last].into_iter().find(|index| !(0..whole).contains(index)) {
                return monitor.fault(format!(
                    "out-of-bounds access: a slice of {size} from {offset} reaches index {outside} in a dimension of size {whole}"
                ));
            }
        }
        let strides = self.strides.iter().zip(&slice.steps).map(|(stride, step)| stride.wrapping_mul(*step));
        Ok(Self {
            offset: self.position(&slice.offsets),
            sizes: slice.sizes.clone(),
            strides: strides.collect(),
        })
    }

    /// Whether the elements lie in row-major order without gaps. A dimension of size 1 may have any stride.
    pub fn is_contiguous(&self) -> bool {
        let dense = Self::row_major(&self.sizes).strides;
        self.sizes.contains(&0)
            || (0..dense.len()).all(|at| self.sizes[at] == 1 || self.strides[at] == dense[at])
    }
}
