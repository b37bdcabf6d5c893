//! Lists of indices that an op gives partly as attributes and partly as operands.

use crate::ir::{AffineMap, Op, Register, Type, Value};
use crate::layout::{Layout, Slice};
use crate::machine::Machine;
use crate::monitor::Monitor;
use crate::resolver::registers;
use crate::stop::Flow;

/// In an attribute: the next operand stands here.
const DYNAMIC: i64 = i64::MIN;

pub struct Mixed {
    fixed: Vec<Option<i64>>,
    operands: Vec<Register>,
}

impl Mixed {
    pub fn new(op: &Op, attribute: &str, operands: &[Value]) -> Self {
        let fixed = op.integers(attribute).into_iter().map(|it| (it != DYNAMIC).then_some(it)).collect();
        Self { fixed, operands: registers(operands) }
    }

    /// The shape of a type, with an operand for each `?`.
    pub fn shape(ty: &Type, operands: &[Value]) -> Self {
        Self { fixed: ty.shape().unwrap_or_default(), operands: registers(operands) }
    }

    pub fn values(&self, m: &mut Machine) -> Flow<Vec<i64>> {
        m.spend(2 + self.fixed.len() as i64)?;
        let mut operands = self.operands.iter();
        let value = |fixed: &Option<i64>| match fixed {
            Some(fixed) => Ok(*fixed),
            None => m.index(*operands.next().expect("there is one for each")),
        };
        self.fixed.iter().map(value).collect()
    }

    pub fn sizes(&self, m: &mut Machine) -> Flow<Vec<i64>> {
        let sizes = self.values(m)?;
        check_sizes(m, &sizes)?;
        Ok(sizes)
    }
}

pub fn check_sizes(monitor: &Monitor, sizes: &[i64]) -> Flow {
    sizes
        .iter()
        .find(|size| **size < 0)
        .map_or(Ok(()), |size| monitor.fault(format!("a size is negative: {size}")))
}

/// The offsets, sizes and strides of an op such as `memref.subview`, which are its last three lists of operands.
pub struct Slicing {
    offsets: Mixed,
    sizes: Mixed,
    steps: Mixed,
}

impl Slicing {
    pub fn of(op: &Op) -> Self {
        let [.., offsets, sizes, steps] = op.segments()[..] else { unreachable!("the op has three lists") };
        Self {
            offsets: Mixed::new(op, "static_offsets", offsets),
            sizes: Mixed::new(op, "static_sizes", sizes),
            steps: Mixed::new(op, "static_strides", steps),
        }
    }

    pub fn values(&self, m: &mut Machine) -> Flow<Slice> {
        Ok(Slice {
            offsets: self.offsets.values(m)?,
            sizes: self.sizes.sizes(m)?,
            steps: self.steps.values(m)?,
        })
    }

    /// The part of `whole` that it selects, with only the `kept` dimensions.
    pub fn select(&self, m: &mut Machine, whole: &Layout, kept: &[usize]) -> Flow<Layout> {
        let slice = self.values(m)?;
        Ok(whole.slice(m, &slice)?.permuted(kept))
    }

    /// The dimensions that remain in a type which may have dropped some of size 1. Of several, `suits` picks by
    /// the dimension and its position in the type.
    pub fn kept_in(&self, ty: &Type, suits: impl Fn(usize, usize) -> bool) -> Vec<usize> {
        let (sizes, shape) = (&self.sizes.fixed, ty.shape().unwrap_or_default());
        let mut kept = Vec::new();
        for (at, size) in sizes.iter().enumerate() {
            let is_needed = *size != Some(1) || sizes.len() - at == shape.len() - kept.len();
            let is_followed_by_one = sizes.get(at + 1) == Some(&Some(1));
            if is_needed
                || shape.get(kept.len()) == Some(size) && (suits(at, kept.len()) || !is_followed_by_one)
            {
                kept.push(at);
            }
        }
        kept
    }

    pub fn fixed_step(&self, at: usize) -> Option<i64> {
        self.steps.fixed[at]
    }
}

/// An affine map with its operands.
pub struct Applied {
    pub map: AffineMap,
    operands: Vec<Register>,
}

impl Applied {
    pub fn new(map: AffineMap, operands: &[Value]) -> Self {
        Self { operands: registers(&operands[..map.inputs]), map }
    }

    pub fn values(&self, m: &mut Machine) -> Flow<Vec<i64>> {
        let inputs = m.indices(&self.operands)?;
        evaluate(m, &self.map, &inputs)
    }

    pub fn operands(&self) -> &[Register] {
        &self.operands
    }
}

pub fn evaluate(m: &mut Machine, map: &AffineMap, inputs: &[i64]) -> Flow<Vec<i64>> {
    m.spend(3 + map.results.len() as i64)?;
    let results = map.results.iter().map(|result| result.evaluate(inputs)).collect::<Result<_, _>>();
    results.or_else(|divisor| {
        m.fault(format!("an affine expression divides by {divisor}, which must be positive"))
    })
}
