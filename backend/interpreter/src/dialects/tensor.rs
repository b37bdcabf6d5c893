//! `tensor`: values of many elements, which no op changes.

use super::shared::operands::{Mixed, Slicing, check_sizes};
use super::shared::reshape::Reshape;
use super::shared::{access, elementwise};
use crate::array::Array;
use crate::ir::{Op, Register};
use crate::layout::{Layout, Slice, check_same_shape, check_type, for_each_index};
use crate::machine::{Machine, Region};
use crate::resolver::{Resolved, Resolver, action, registers, unknown};
use crate::stop::Flow;
use crate::value::unshared;

pub fn resolve(resolver: &mut Resolver, op: &Op) -> Resolved {
    let (result, ty) = (op.result(), &op.results[0].ty);
    let (declared, parts) = (ty.shape(), ty.element().parts());
    match op.mnemonic() {
        "bitcast" => elementwise::bitcast(op),
        "dim" => access::dim(op),
        "rank" => access::rank(op),
        "extract" => access::load(op),
        "insert" => access::store(op),
        "empty" => empty(op, Mixed::shape(ty, &op.operands)),
        "cast" => {
            let source = op.operand(0);
            action(move |m| {
                let array = m.take_array(source)?;
                check_type(m, array.shape(), &declared)?;
                m.give(result, array)
            })
        }
        "splat" => {
            let (element, shape) = (op.operand(0), Mixed::shape(ty, &op.operands[1..]));
            action(move |m| {
                let (element, shape) = (m.get(element).clone(), shape.sizes(m)?);
                Array::filled(m, &shape, element.numbers()).and_then(|array| m.give(result, array))
            })
        }
        "from_elements" => from_elements(op, parts),
        "generate" => {
            let (shape, body) = (Mixed::shape(ty, &op.operands), resolver.region(&op.regions[0])?);
            action(move |m| {
                let shape = shape.sizes(m)?;
                let mut array = Array::with_room(m, &shape, parts)?;
                for_each_index(&shape, |index| push_yielded(m, &body, index, &mut array))?;
                m.give(result, array)
            })
        }
        "pad" => pad(op, resolver.region(&op.regions[0])?),
        "concat" => concat(op),
        "reshape" | "expand_shape" | "collapse_shape" => {
            let (source, reshape) = (op.operand(0), Reshape::of(op));
            action(move |m| {
                let mut array = m.take_array(source)?;
                let sizes = reshape.sizes(m, array.shape())?;
                unshared(m, &mut array)?.layout = Layout::row_major(&sizes);
                m.give(result, array)
            })
        }
        "extract_slice" => {
            let (source, slicing) = (op.operand(0), Slicing::of(op));
            let kept = slicing.kept_in(ty, |_, _| true);
            action(move |m| {
                let array = m.array(source)?;
                let part = slicing.select(m, &array.layout, &kept)?;
                array.gather(m, &part, &part.sizes).and_then(|slice| m.give(result, slice))
            })
        }
        "insert_slice" => {
            let (insertion, target) = (Insertion::of(op), op.operand(1));
            action(move |m| insertion.run(m, target, result))
        }
        "gather" => gather(op),
        "scatter" => scatter(op),
        _ => unknown(op),
    }
}

pub fn empty(op: &Op, shape: Mixed) -> Resolved {
    let (name, result, parts) = (op.name, op.result(), op.results[0].ty.element().parts());
    action(move |m| {
        let (shape, fill) = (shape.sizes(m)?, m.uninitialised(name));
        Array::generate(m, &shape, parts, |_, _| Ok(fill)).and_then(|array| m.give(result, array))
    })
}

/// For a vector too.
pub fn from_elements(op: &Op, parts: i64) -> Resolved {
    let (elements, shape, result) =
        (registers(&op.operands), Mixed::shape(&op.results[0].ty, &[]), op.result());
    action(move |m| {
        let mut array = shape.sizes(m).and_then(|shape| Array::with_room(m, &shape, parts))?;
        elements.iter().for_each(|&element| array.numbers.extend(m.get(element).numbers()));
        m.give(result, array)
    })
}

/// The work of `insert_slice` and `parallel_insert_slice`.
pub struct Insertion {
    source: Register,
    slicing: Slicing,
    kept: Vec<usize>,
}

impl Insertion {
    pub fn of(op: &Op) -> Self {
        let slicing = Slicing::of(op);
        Self { source: op.operand(0), kept: slicing.kept_in(&op.operands[0].ty, |_, _| true), slicing }
    }

    pub fn run(&self, m: &mut Machine, target: Register, result: Register) -> Flow {
        let (source, mut whole) = (m.array(self.source)?, m.take_array(target)?);
        let part = self.slicing.select(m, &whole.layout, &self.kept)?;
        check_same_shape(m, source.shape(), &part.sizes)?;
        unshared(m, &mut whole)?.scatter(m, &part, &source.numbers)?;
        m.give(result, whole)
    }
}

/// Adds the element that `body` yields for the index.
fn push_yielded(m: &mut Machine, body: &Region, index: &[i64], array: &mut Array) -> Flow {
    body.arguments().iter().zip(index).for_each(|(&argument, &at)| m.set_index(argument, at));
    let yielded = body.run(m)?[0];
    array.numbers.extend(m.get(yielded).numbers());
    Ok(())
}

fn pad(op: &Op, body: Region) -> Resolved {
    let (source, result, declared) = (op.operand(0), op.result(), op.results[0].ty.shape());
    let (low, high) =
        (Mixed::new(op, "static_low", op.segments()[1]), Mixed::new(op, "static_high", op.segments()[2]));
    action(move |m| {
        let (source, low, high) = (m.array(source)?, low.values(m)?, high.values(m)?);
        if let Some(amount) = low.iter().chain(&high).find(|amount| **amount < 0) {
            return m
                .fault(format!("out-of-bounds access: the padding is {amount}, and must not be negative"));
        }
        let padded = |at: usize| source.shape()[at].saturating_add(low[at]).saturating_add(high[at]);
        let shape: Vec<i64> = (0..low.len()).map(padded).collect();
        check_type(m, &shape, &declared)?;
        let (mut array, shift) = (Array::with_room(m, &shape, source.parts)?, source.layout.position(&low));
        for_each_index(&shape, |index| {
            if (0..index.len()).any(|at| !(0..source.shape()[at]).contains(&(index[at] - low[at]))) {
                return push_yielded(m, &body, index, &mut array);
            }
            array.numbers.extend(source.element(source.layout.position(index).wrapping_sub(shift)));
            m.spend(1)
        })?;
        m.give(result, array)
    })
}

fn concat(op: &Op) -> Resolved {
    let (inputs, along, result) = (registers(&op.operands), op.integer("dim") as usize, op.result());
    let declared = op.results[0].ty.shape();
    action(move |m| {
        let inputs = inputs.iter().map(|&input| m.array(input)).collect::<Flow<Vec<_>>>()?;
        let mut shape = inputs[0].shape().to_vec();
        for input in &inputs {
            shape[along] = input.shape()[along];
            check_same_shape(m, &shape, input.shape())?;
        }
        shape[along] = inputs.iter().fold(0, |sum, input| sum.saturating_add(input.shape()[along]));
        check_sizes(m, &shape)?;
        check_type(m, &shape, &declared)?;
        let mut joined = Array::generate(m, &shape, inputs[0].parts, |_, _| Ok(Default::default()))?;
        let mut part = joined.layout.clone();
        for input in &inputs {
            part.sizes[along] = input.shape()[along];
            joined.scatter(m, &part, &input.numbers)?;
            part.offset += part.sizes[along] * part.strides[along];
        }
        m.give(result, joined)
    })
}

/// The slices of `whole` that the rows of `indices` name. Each has size 1 in the `indexed` dimensions.
fn indexed_slices(
    m: &mut Machine,
    whole: &Layout,
    indices: &Array,
    bits: u32,
    indexed: &[usize],
) -> Flow<Vec<Layout>> {
    let rank = whole.sizes.len();
    let slice_at = |coordinates: &[_]| {
        m.spend(20)?;
        let mut slice = Slice { offsets: vec![0; rank], sizes: whole.sizes.clone(), steps: vec![1; rank] };
        for (&dimension, &coordinate) in indexed.iter().zip(coordinates) {
            let coordinate = m.read(coordinate);
            m.decide(&coordinate, "is an index here")?;
            (slice.offsets[dimension], slice.sizes[dimension]) = (coordinate.signed(bits.min(64)), 1);
        }
        whole.slice(m, &slice)
    };
    indices.numbers.chunks(indexed.len()).map(slice_at).collect()
}

/// The shape of all those slices together, in a type of this rank.
fn gathered_shape(whole: &[i64], indices: &[i64], indexed: &[usize], rank: usize) -> Vec<i64> {
    let leading = &indices[..indices.len() - 1];
    let keeps_all = rank == leading.len() + whole.len();
    let size = |(at, &size)| if indexed.contains(&at) { keeps_all.then_some(1) } else { Some(size) };
    leading.iter().copied().chain(whole.iter().enumerate().filter_map(size)).collect()
}

fn gather(op: &Op) -> Resolved {
    let ([source, indices], result, indexed) = (op.inputs(), op.result(), op.dimensions("gather_dims"));
    let (bits, rank) = (op.operands[1].ty.bits(), op.results[0].ty.rank());
    action(move |m| {
        let (source, indices) = (m.array(source)?, m.array(indices)?);
        let shape = gathered_shape(source.shape(), indices.shape(), &indexed, rank);
        let mut gathered = Array::with_room(m, &shape, source.parts)?;
        for part in indexed_slices(m, &source.layout, &indices, bits, &indexed)? {
            gathered.numbers.extend(source.gather(m, &part, &part.sizes)?.numbers);
        }
        m.give(result, gathered)
    })
}

fn scatter(op: &Op) -> Resolved {
    let ([source, target, indices], result, indexed) =
        (op.inputs(), op.result(), op.dimensions("scatter_dims"));
    let bits = op.operands[2].ty.bits();
    action(move |m| {
        let (source, indices, mut whole) = (m.array(source)?, m.array(indices)?, m.take_array(target)?);
        let shape = gathered_shape(whole.shape(), indices.shape(), &indexed, source.shape().len());
        check_same_shape(m, source.shape(), &shape)?;
        let parts = indexed_slices(m, &whole.layout, &indices, bits, &indexed)?;
        let mut written = std::collections::HashSet::new();
        for (part, numbers) in
            parts.iter().zip(source.numbers.chunks((source.numbers.len() / parts.len().max(1)).max(1)))
        {
            if !written.insert(part.offset) {
                return m.fault("two of these indices are the same, and a scatter needs unique ones");
            }
            unshared(m, &mut whole)?.scatter(m, part, numbers)?;
        }
        m.give(result, whole)
    })
}
