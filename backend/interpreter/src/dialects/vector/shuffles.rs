//! The ops that only move lanes.

use num_bigint::BigUint;

use crate::array::Array;
use crate::dialects::shared::operands::Mixed;
use crate::dialects::tensor;
use crate::ir::{Op, Type};
use crate::layout::{Layout, count};
use crate::machine::Machine;
use crate::monitor::Monitor;
use crate::resolver::{Resolved, action, registers, unknown};
use crate::scalar::Scalar;
use crate::stop::Flow;
use crate::value::{Element, Value, unshared};

/// An op whose result has, at each position, the lane that `lane` makes of the numbers of its first `N` operands.
fn by_lane<const N: usize>(
    op: &Op,
    lane: impl Fn(&mut Monitor, [&[Scalar]; N], usize) -> Flow<Scalar> + 'static,
) -> Resolved {
    let (operands, result, element) = (op.inputs::<N>(), op.result(), Element::of(&op.results[0].ty));
    action(move |m| {
        let values = operands.map(|operand| m.get(operand).clone());
        let value = element
            .build(m, |monitor, at| lane(monitor, values.each_ref().map(Value::numbers), at as usize))?;
        m.give(result, value)
    })
}

/// An op whose result has the lanes of its operand that `part` selects.
fn selecting(op: &Op, result: usize, part: Layout) -> Resolved {
    let (source, shape, result) = (op.operand(0), op.results[result].ty.lanes(), op.results[result].register);
    action(move |m| {
        let source = match m.get(source).clone() {
            Value::Array(array) => array,
            number => Array::filled(m, &[], number.numbers())?.into(),
        };
        source.gather(m, &part, &shape).and_then(|vector| m.give(result, vector))
    })
}

/// An op that puts its first operand into that part of its second.
fn overwriting(op: &Op, part: Layout) -> Resolved {
    let ([source, target], result) = (op.inputs(), op.result());
    action(move |m| {
        let (source, mut target) = (m.array(source)?, m.take_array(target)?);
        unshared(m, &mut target)?.scatter(m, &part, &source.numbers)?;
        m.give(result, target)
    })
}

pub fn resolve(op: &Op, vscale: i64) -> Resolved {
    let shape_of = |at: usize| op.operands.get(at).map(|it| it.ty.lanes()).unwrap_or_default();
    let (source, shape) =
        (Layout::row_major(&shape_of(0)), op.results.first().map(|it| it.ty.lanes()).unwrap_or_default());
    match op.mnemonic() {
        "step" => {
            let bits = op.results[0].ty.bits();
            by_lane(op, move |_, [], at| Ok(Scalar::integer(at as i64, bits)))
        }
        "shape_cast" => by_lane(op, |_, [source], at| Ok(source[at])),
        "interleave" => by_lane(op, |_, sides: [_; 2], at| Ok(sides[at % 2][at / 2])),
        "deinterleave" => {
            let half = |offset| Layout { offset, sizes: vec![count(&shape)], strides: vec![2] };
            crate::dialects::shared::elementwise::both(selecting(op, 0, half(0)), selecting(op, 1, half(1)))
        }
        "shuffle" => {
            let (mask, row) = (op.integers("mask"), count(&shape[1..]) as usize);
            by_lane(op, move |monitor, [first, second], at| {
                let Ok(chosen) = usize::try_from(mask[at / row]) else {
                    return Ok(monitor.poison("the mask of this shuffle has -1 for that lane"));
                };
                let lane = chosen * row + at % row;
                Ok(first.get(lane).copied().unwrap_or_else(|| second[lane - first.len()]))
            })
        }
        "broadcast" => {
            let repeats = source
                .sizes
                .iter()
                .zip(&source.strides)
                .map(|(&size, &stride)| if size == 1 { 0 } else { stride });
            let strides = std::iter::repeat_n(0, shape.len() - source.sizes.len()).chain(repeats).collect();
            selecting(op, 0, Layout { offset: 0, sizes: shape, strides })
        }
        "transpose" => selecting(op, 0, source.permuted(&op.dimensions("permutation"))),
        "extract_strided_slice" => selecting(
            op,
            0,
            Layout { offset: source.position(&op.integers("offsets")), sizes: shape, ..source },
        ),
        "insert_strided_slice" => {
            let whole = Layout::row_major(&shape);
            let strides = whole.strides[shape.len() - source.sizes.len()..].to_vec();
            overwriting(
                op,
                Layout { offset: whole.position(&op.integers("offsets")), sizes: source.sizes, strides },
            )
        }
        name @ ("scalable.extract" | "scalable.insert") => {
            let part = if name == "scalable.extract" { &op.results[0].ty } else { &op.operands[0].ty };
            let is_scalable = matches!(&**part, Type::Vector { scalable, .. } if scalable.contains(&true));
            let offset = op.integer("pos") * if is_scalable { vscale } else { 1 };
            let part = Layout { offset, ..Layout::row_major(&part.lanes()) };
            if offset + part.sizes[0] > shape[0].max(source.sizes[0]) {
                action(move |m| {
                    m.fault(format!("out-of-bounds access: {} lanes from lane {offset}", part.sizes[0]))
                })
            } else if name == "scalable.extract" {
                selecting(op, 0, part)
            } else {
                overwriting(op, part)
            }
        }
        "from_elements" => tensor::from_elements(op, 1),
        "to_elements" => {
            let (source, results) = (op.operand(0), registers(&op.results));
            action(move |m| {
                m.spend(results.len() as i64)?;
                results
                    .iter()
                    .zip(&m.array(source)?.numbers)
                    .try_for_each(|(&result, &lane)| m.give(result, lane))
            })
        }
        "extract" => extract(op, source),
        "insert" => insert(op, Layout::row_major(&shape)),
        "bitcast" => bitcast(op),
        _ => unknown(op),
    }
}

/// Where a part starts, or the poison that an index out of bounds gives.
fn start_of(m: &mut Machine, layout: &Layout, position: &Mixed) -> Flow<Result<usize, Scalar>> {
    let index = position.values(m)?;
    Ok(match index.iter().zip(&layout.sizes).find(|(index, size)| !(0..**size).contains(index)) {
        Some((index, size)) => {
            Err(m.poison(format!("out-of-bounds access: index {index} in a dimension of size {size}")))
        }
        None => Ok(layout.position(&index) as usize),
    })
}

fn extract(op: &Op, layout: Layout) -> Resolved {
    let (source, result, element) = (op.operand(0), op.result(), Element::of(&op.results[0].ty));
    let position = Mixed::new(op, "static_position", &op.operands[1..]);
    action(move |m| {
        let (source, start) = (m.array(source)?, start_of(m, &layout, &position)?);
        let part = element.build(m, |_, at| {
            Ok(start.map_or_else(|poison| poison, |start| source.numbers[start + at as usize]))
        })?;
        m.give(result, part)
    })
}

fn insert(op: &Op, layout: Layout) -> Resolved {
    let ([part, target], result) = (op.inputs(), op.result());
    let position = Mixed::new(op, "static_position", &op.operands[2..]);
    action(move |m| {
        let (part, mut target, start) =
            (m.get(part).clone(), m.take_array(target)?, start_of(m, &layout, &position)?);
        let lanes = &mut unshared(m, &mut target)?.numbers;
        m.spend(if start.is_ok() { part.numbers().len() } else { lanes.len() } as i64)?;
        match start {
            Ok(start) => lanes[start..][..part.numbers().len()].copy_from_slice(part.numbers()),
            Err(poison) => lanes.fill(poison),
        }
        m.give(result, target)
    })
}

/// The lanes are packed from the lowest bit up, as on every target here.
fn bitcast(op: &Op) -> Resolved {
    let [from, to] = [&op.operands[0], &op.results[0]].map(|it| it.ty.bits() as usize);
    if op.operands[0].ty.number() == op.results[0].ty.number() {
        return by_lane(op, |_, [source], at| Ok(source[at]));
    }
    by_lane(op, move |monitor, [source], at| {
        let covered = &source[at * to / from..=((at + 1) * to - 1) / from];
        monitor.spend(10 * covered.len() as i64)?;
        let joined =
            covered.iter().rev().fold(BigUint::ZERO, |high, lane| high << from | lane.big(from as u32));
        let bits = (joined >> (at * to % from)) % (BigUint::from(1u8) << to);
        Ok(Scalar::from_big(bits, to as u32).depending_on(covered))
    })
}
