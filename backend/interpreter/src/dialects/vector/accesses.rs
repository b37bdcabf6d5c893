//! Loads and stores of lanes: contiguous, masked, compressed and scattered.

use std::collections::HashSet;

use super::masks::Masks;
use crate::array::Array;
use crate::dialects::shared::access;
use crate::ir::{Op, Register, Type};
use crate::layout::{Layout, check_index, count, for_each_index};
use crate::machine::Machine;
use crate::memory::Memref;
use crate::resolver::{Resolved, action, registers};
use crate::scalar::Scalar;
use crate::stop::Flow;
use crate::value::{Buffer, unshared};

/// A vector whose dimensions run along the last ones of a buffer of numbers.
pub struct Contiguous {
    shape: Vec<i64>,
}

impl Contiguous {
    /// `None` if the value is simply an element of the buffer.
    pub fn of(buffer: &Type, value: &Type) -> Option<Self> {
        (buffer.element().is_number() && !value.is_number()).then(|| Self { shape: value.lanes() })
    }

    /// The position of a lane's element. A dimension that the buffer lacks has size 1.
    fn position(&self, m: &Machine, layout: &Layout, start: &[i64], lane: &[i64]) -> Flow<i64> {
        let mut position = layout.offset;
        for back in 1..=start.len().max(lane.len()) {
            let from_end =
                |list: &[i64], default| list.len().checked_sub(back).map_or(default, |at| list[at]);
            let index = from_end(start, 0).saturating_add(from_end(lane, 0));
            check_index(m, index, from_end(&layout.sizes, 1))?;
            position = position.wrapping_add(index.wrapping_mul(from_end(&layout.strides, 0)));
        }
        Ok(position)
    }

    pub fn load(&self, m: &mut Machine, buffer: &Buffer, start: &[i64]) -> Flow<Array> {
        let mut vector = Array::with_room(m, &self.shape, 1)?;
        for_each_index(&self.shape, |lane| {
            let position = self.position(m, buffer.layout(), start, lane)?;
            buffer.read(m, position, 0).map(|number| vector.numbers.push(number))
        })?;
        Ok(vector)
    }

    pub fn store(&self, m: &mut Machine, buffer: &mut Buffer, start: &[i64], numbers: &[Scalar]) -> Flow {
        m.spend(2 * numbers.len() as i64 + 6)?;
        let mut numbers = numbers.iter();
        for_each_index(&self.shape, |lane| {
            let position = self.position(m, buffer.layout(), start, lane)?;
            buffer.write(m, position, 0, *numbers.next().expect("there is one for each lane"))
        })
    }
}

pub fn resolve(op: &Op, outer_mask: Option<Register>) -> Resolved {
    match op.mnemonic() {
        "load" => {
            let Some(lanes) = Contiguous::of(&op.operands[0].ty, &op.results[0].ty) else {
                return access::load(op);
            };
            let (source, start, result) = (op.operand(0), registers(&op.operands[1..]), op.result());
            action(move |m| {
                let (buffer, start) = (m.buffer(source)?, m.indices(&start)?);
                lanes.load(m, &buffer, &start).and_then(|vector| m.give(result, vector))
            })
        }
        "store" => {
            let Some(lanes) = Contiguous::of(&op.operands[1].ty, &op.operands[0].ty) else {
                return access::store(op);
            };
            let ([vector, target], start) = (op.inputs(), registers(&op.operands[2..]));
            action(move |m| {
                let (vector, mut buffer, start) = (m.array(vector)?, m.buffer(target)?, m.indices(&start)?);
                lanes.store(m, &mut buffer, &start, &vector.numbers)
            })
        }
        "type_cast" => {
            let (source, result, ty) = (op.operand(0), op.result(), &op.results[0].ty);
            let (layout, parts) = (
                Layout::row_major(&Vec::from_iter(ty.shape().into_iter().flatten().flatten())),
                ty.element().parts(),
            );
            action(move |m| m.give(result, Memref { parts, ..m.memref(source)?.with_layout(layout.clone()) }))
        }
        _ => masked(op, outer_mask),
    }
}

/// For the operands `buffer, indices…, offsets?, mask, vector`. The vector is what is stored, or what a load gives for
/// the lanes that are masked off.
fn masked(op: &Op, outer_mask: Option<Register>) -> Resolved {
    let (name, buffer, rank) = (op.mnemonic(), op.operand(0), op.operands[0].ty.rank());
    let (start, rest) = (registers(&op.operands[1..=rank]), &op.operands[1 + rank..]);
    let [ref offsets @ .., ref mask, ref vector] = *rest else {
        unreachable!("the op has a mask and a vector")
    };
    let offsets = offsets.first().map(|it| (it.register, it.ty.bits().min(64)));
    let (lanes, mask, vector) = (Contiguous { shape: vector.ty.lanes() }, mask.register, vector.register);
    let (is_load, is_compressed) =
        (name.ends_with("load") || name == "gather", matches!(name, "expandload" | "compressstore"));
    let result = op.results.first().map(|it| it.register);
    action(move |m| {
        let (mut buffer, start, masks) = (
            m.take_buffer(buffer)?,
            m.indices(&start)?,
            Masks::read(m, [mask].into_iter().chain(outer_mask))?,
        );
        let offsets =
            offsets.map(|(register, bits)| m.array(register).map(|offsets| (offsets, bits))).transpose()?;
        let mut vector = m.array(vector)?;
        m.spend(3 * vector.numbers.len() as i64 + 20)?;
        let (mut number, mut packed, mut written) = (0, 0, HashSet::new());
        for_each_index(&lanes.shape, |lane| {
            let at = std::mem::replace(&mut number, 0);
            number = at + 1;
            packed *= i64::from(lane.last() != Some(&0));
            if !masks.is_on(m, at)? {
                return Ok(());
            }
            let position = if let Some((offsets, bits)) = &offsets {
                m.decide(&offsets.numbers[at], "is an index here")?;
                scattered_position(m, buffer.layout(), &start, offsets.numbers[at].signed(*bits))?
            } else if is_compressed {
                packed += 1;
                lanes.position(
                    m,
                    buffer.layout(),
                    &start,
                    &[&lane[..lane.len() - 1], &[packed - 1]].concat(),
                )?
            } else {
                lanes.position(m, buffer.layout(), &start, lane)?
            };
            if is_load {
                unshared(m, &mut vector)?.numbers[at] = buffer.read(m, position, 0)?;
                Ok(())
            } else if offsets.is_some() && !written.insert(position) {
                m.fault("two lanes of this scatter have the same index")
            } else {
                buffer.write(m, position, 0, vector.numbers[at])
            }
        })?;
        result.map_or(Ok(()), |result| if is_load { m.give(result, vector) } else { m.give(result, buffer) })
    })
}

/// In contiguous memory an offset may reach into other rows, as those that vectorizing makes do.
fn scattered_position(m: &Machine, layout: &Layout, start: &[i64], offset: i64) -> Flow<i64> {
    if !layout.is_contiguous() {
        return Contiguous { shape: Vec::new() }.position(m, layout, start, &[offset]);
    }
    let index = Layout::row_major(&layout.sizes).position(start).saturating_add(offset);
    check_index(m, index, count(&layout.sizes))?;
    Ok(layout.offset + index)
}
