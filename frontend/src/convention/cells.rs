//! Goes between a buffer's cells, numbered in row-major order, and their positions from `aligned`.
//!
//! The numbers are a program's own claims, so the arithmetic wraps as the machine's does.

use mlirplay_api::convention::BufferMap;

/// Up to this many cells are searched one by one, which also finds those of interleaved strides.
const SEARCHED: i64 = 4096;

pub fn count(buffer: &BufferMap) -> i64 {
    buffer.sizes.iter().fold(1, |count, &size| count.saturating_mul(size))
}

pub fn index(buffer: &BufferMap, mut cell: i64) -> Vec<i64> {
    let mut index = buffer.sizes.clone();
    for at in index.iter_mut().rev() {
        (*at, cell) = (cell % (*at).max(1), cell / (*at).max(1));
    }
    index
}

pub fn number(buffer: &BufferMap, index: impl IntoIterator<Item = i64>) -> i64 {
    index.into_iter().zip(&buffer.sizes).fold(0, |cell, (at, &size)| cell.wrapping_mul(size).wrapping_add(at))
}

pub fn position(buffer: &BufferMap, cell: i64) -> i64 {
    let steps = index(buffer, cell).into_iter().zip(&buffer.strides);
    steps.fold(buffer.offset, |position, (at, &stride)| position.wrapping_add(at.wrapping_mul(stride)))
}

/// The lowest and the highest position of any cell.
pub fn reach(buffer: &BufferMap) -> (i64, i64) {
    let steps =
        buffer.sizes.iter().zip(&buffer.strides).map(|(&size, &stride)| (size - 1).saturating_mul(stride));
    let widen = |(low, high): (i64, i64), step: i64| {
        (low.saturating_add(step.min(0)), high.saturating_add(step.max(0)))
    };
    if count(buffer) == 0 { (0, -1) } else { steps.fold((buffer.offset, buffer.offset), widen) }
}

/// The first cell that lies at `wanted`.
pub fn at(buffer: &BufferMap, wanted: i64) -> Option<i64> {
    if count(buffer) <= SEARCHED {
        return (0..count(buffer)).find(|&cell| position(buffer, cell) == wanted);
    }
    let mut rest = wanted.checked_sub(reach(buffer).0).filter(|&rest| rest >= 0)?;
    let mut index = vec![None; buffer.sizes.len()];
    let width = |&axis: &usize| buffer.strides[axis].saturating_abs();
    while let Some(axis) = (0..index.len()).filter(|&axis| index[axis].is_none()).max_by_key(width) {
        let last = buffer.sizes[axis] - 1;
        let steps = rest.checked_div(width(&axis)).unwrap_or(0).min(last);
        rest -= steps * width(&axis);
        index[axis] = Some(if buffer.strides[axis] < 0 { last - steps } else { steps });
    }
    (rest == 0).then(|| number(buffer, index.into_iter().flatten()))
}
