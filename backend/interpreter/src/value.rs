//! What a register holds.

use std::rc::Rc;

use crate::array::Array;
use crate::ir::{Location, Type};
use crate::layout::Layout;
use crate::memory::Memref;
use crate::monitor::Monitor;
use crate::scalar::Scalar;
use crate::stop::Flow;

#[derive(Clone, Debug, Default)]
pub enum Value {
    /// Before its definition, and after its last use.
    #[default]
    Absent,
    Number(Scalar),
    Array(Rc<Array>),
    Memref(Rc<Memref>),
    /// A position in the program's list of functions.
    Function(usize),
    Aggregate(Rc<Vec<Value>>),
    /// A tensor that `bufferization.dealloc_tensor` has freed there.
    Freed(Location),
    /// A poison of a type that has no numbers to carry it.
    Poison(Scalar),
}

/// The shape of a value that can be an element: a number, a complex number or a vector.
#[derive(Clone)]
pub struct Element {
    /// `None` for a number.
    lanes: Option<Vec<i64>>,
    pub parts: i64,
}

/// A tensor or a memref, for the ops that take either.
pub enum Buffer {
    Tensor(Rc<Array>),
    Memref(Rc<Memref>),
}

impl From<Scalar> for Value {
    fn from(scalar: Scalar) -> Self {
        Self::Number(scalar)
    }
}

impl From<Array> for Value {
    fn from(array: Array) -> Self {
        Self::Array(array.into())
    }
}

impl From<Rc<Array>> for Value {
    fn from(array: Rc<Array>) -> Self {
        Self::Array(array)
    }
}

impl From<Memref> for Value {
    fn from(memref: Memref) -> Self {
        Self::Memref(memref.into())
    }
}

impl Value {
    /// Those of a number or an array.
    #[inline]
    pub fn numbers(&self) -> &[Scalar] {
        match self {
            Self::Number(scalar) => std::slice::from_ref(scalar),
            Self::Array(array) => &array.numbers,
            _ => unreachable!("the type has numbers"),
        }
    }
}

impl Element {
    /// That of the type, or of what it holds if it is a tensor or a memref.
    pub fn of(ty: &Type) -> Self {
        let element = ty.element();
        Self { lanes: (!element.is_number()).then(|| element.lanes()), parts: element.parts() }
    }

    #[inline]
    pub fn build(
        &self,
        monitor: &mut Monitor,
        mut part: impl FnMut(&mut Monitor, i64) -> Flow<Scalar>,
    ) -> Flow<Value> {
        let Some(lanes) = &self.lanes else { return Ok(part(monitor, 0)?.into()) };
        let parts = if lanes.is_empty() { self.parts } else { 1 };
        Ok(Array::generate(monitor, lanes, parts, |monitor, at| part(monitor, at as i64))?.into())
    }
}

/// The array, to be changed. It is copied unless nothing else holds it.
#[inline]
pub fn unshared<'a>(monitor: &mut Monitor, array: &'a mut Rc<Array>) -> Flow<&'a mut Array> {
    if Rc::strong_count(array) > 1 {
        monitor.spend(array.numbers.len() as i64 * crate::array::STEPS_PER_NUMBER)?;
    }
    Ok(Rc::make_mut(array))
}

impl Buffer {
    #[inline]
    pub fn layout(&self) -> &Layout {
        match self {
            Self::Tensor(array) => &array.layout,
            Self::Memref(memref) => &memref.layout,
        }
    }

    /// One number of the element at `position`, which must be in bounds.
    #[inline]
    pub fn read(&self, monitor: &mut Monitor, position: i64, part: i64) -> Flow<Scalar> {
        let number = match self {
            Self::Tensor(array) => array.numbers[(position * array.parts + part) as usize],
            Self::Memref(memref) => memref.get(monitor, position, part)?,
        };
        Ok(monitor.read(number))
    }

    #[inline]
    pub fn write(&mut self, monitor: &mut Monitor, position: i64, part: i64, number: Scalar) -> Flow {
        match self {
            Self::Tensor(array) => {
                let array = unshared(monitor, array)?;
                array.numbers[(position * array.parts + part) as usize] = number;
                Ok(())
            }
            Self::Memref(memref) => memref.set(monitor, position, part, number),
        }
    }

    #[inline]
    pub fn load(&self, monitor: &mut Monitor, position: i64, element: &Element) -> Flow<Value> {
        element.build(monitor, |monitor, part| self.read(monitor, position, part))
    }

    #[inline]
    pub fn store(&mut self, monitor: &mut Monitor, position: i64, element: &Value) -> Flow {
        if let Value::Number(number) = element {
            return self.write(monitor, position, 0, *number);
        }
        monitor.spend(element.numbers().len() as i64)?;
        (0..)
            .zip(element.numbers())
            .try_for_each(|(part, &number)| self.write(monitor, position, part, number))
    }

    /// The elements in row-major order, as they are.
    pub fn contents(&self, monitor: &mut Monitor) -> Flow<Rc<Array>> {
        match self {
            Self::Tensor(array) => Ok(array.clone()),
            Self::Memref(memref) => Ok(memref.contents(monitor)?.into()),
        }
    }
}

impl From<Buffer> for Value {
    fn from(buffer: Buffer) -> Self {
        match buffer {
            Buffer::Tensor(array) => Self::Array(array),
            Buffer::Memref(memref) => Self::Memref(memref),
        }
    }
}
