//! Tensors, vectors and complex numbers: values that are made of several numbers.

use crate::layout::{Layout, count};
use crate::monitor::Monitor;
use crate::scalar::Scalar;
use crate::stop::Flow;

/// What it costs to make room for one number, which is mostly the kernel's work.
pub const STEPS_PER_NUMBER: i64 = 2;
/// What any op costs that makes an array, for its allocations.
const STEPS_PER_ARRAY: i64 = 12;

#[derive(Clone, Debug)]
pub struct Array {
    /// Row-major. A complex number has no dimension.
    pub layout: Layout,
    /// How many numbers each element has. In a tensor, an element may be a vector.
    pub parts: i64,
    pub numbers: Vec<Scalar>,
}

impl Array {
    /// An array that is still to get its numbers, which have been paid for.
    pub fn with_room(monitor: &mut Monitor, shape: &[i64], parts: i64) -> Flow<Self> {
        let length = count(shape).saturating_mul(parts);
        monitor.spend(length.saturating_mul(STEPS_PER_NUMBER).saturating_add(STEPS_PER_ARRAY))?;
        Ok(Self { layout: Layout::row_major(shape), parts, numbers: Vec::with_capacity(length as usize) })
    }

    /// Every element is `element`.
    pub fn filled(monitor: &mut Monitor, shape: &[i64], element: &[Scalar]) -> Flow<Self> {
        let mut array = Self::with_room(monitor, shape, element.len() as i64)?;
        array.numbers.extend(element.iter().cycle().take(count(shape) as usize * element.len()));
        Ok(array)
    }

    /// Every number is what `make` gives for its position.
    pub fn generate(
        monitor: &mut Monitor,
        shape: &[i64],
        parts: i64,
        mut make: impl FnMut(&mut Monitor, usize) -> Flow<Scalar>,
    ) -> Flow<Self> {
        let mut array = Self::with_room(monitor, shape, parts)?;
        for at in 0..(count(shape) * parts) as usize {
            array.numbers.push(make(monitor, at)?);
        }
        Ok(array)
    }

    pub fn shape(&self) -> &[i64] {
        &self.layout.sizes
    }

    pub fn element(&self, position: i64) -> &[Scalar] {
        &self.numbers[(position * self.parts) as usize..][..self.parts as usize]
    }

    pub fn element_mut(&mut self, position: i64) -> &mut [Scalar] {
        &mut self.numbers[(position * self.parts) as usize..][..self.parts as usize]
    }

    /// The elements that `part` selects, in a shape that has as many.
    pub fn gather(&self, monitor: &mut Monitor, part: &Layout, shape: &[i64]) -> Flow<Self> {
        let mut gathered = Self::with_room(monitor, shape, self.parts)?;
        part.for_each_position(|position| {
            gathered.numbers.extend_from_slice(self.element(position));
            Ok(())
        })?;
        Ok(gathered)
    }

    /// Overwrites the elements that `part` selects.
    pub fn scatter(&mut self, monitor: &mut Monitor, part: &Layout, numbers: &[Scalar]) -> Flow {
        monitor.spend(numbers.len() as i64 + STEPS_PER_ARRAY)?;
        let mut elements = numbers.chunks(self.parts as usize);
        part.for_each_position(|position| {
            self.element_mut(position).copy_from_slice(elements.next().expect("the shapes were compared"));
            Ok(())
        })
    }
}
