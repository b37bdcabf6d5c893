//! `vector.transfer_read` and `vector.transfer_write`.

use super::masks::Masks;
use crate::array::Array;
use crate::ir::{Op, Register};
use crate::layout::{Layout, for_each_index};
use crate::machine::Machine;
use crate::resolver::{Resolved, action, registers};
use crate::stop::Flow;

struct Transfer {
    start: Vec<Register>,
    /// The dimensions of the vector that are not those of the buffer's elements.
    shape: Vec<i64>,
    /// For each, the buffer's dimension that it runs along, or `None` if it repeats one element.
    along: Vec<Option<usize>>,
    in_bounds: Vec<bool>,
    /// Takes a lane to its bit. A mask's dimensions are in the buffer's order, and it has none that repeats.
    to_mask: Layout,
    masks: Vec<Register>,
}

impl Transfer {
    /// Visits each lane with the position of its element, or `None` if it is masked off or may be out of bounds and is.
    fn visit(
        &self,
        m: &mut Machine,
        layout: &Layout,
        mut visit: impl FnMut(&mut Machine, Option<i64>) -> Flow,
    ) -> Flow {
        let (start, masks) = (m.indices(&self.start)?, Masks::read(m, self.masks.iter().copied())?);
        let mut index = start.clone();
        m.spend(20)?;
        for_each_index(&self.shape, |lane| {
            m.spend(2)?;
            let mut is_wanted = masks.is_on(m, self.to_mask.position(lane) as usize)?;
            for ((along, at), is_promised) in self.along.iter().zip(lane).zip(&self.in_bounds) {
                if let Some(along) = *along {
                    index[along] = start[along].saturating_add(*at);
                    is_wanted &= *is_promised || index[along] < layout.sizes[along];
                }
            }
            let position = is_wanted.then(|| layout.checked_position(m, &index)).transpose()?;
            visit(m, position)
        })
    }
}

pub fn resolve(op: &Op, outer_mask: Option<Register>) -> Resolved {
    let (lists, is_read) = (op.segments(), op.mnemonic() == "transfer_read");
    let (buffer, start, vector) = if is_read {
        (&lists[0][0], lists[1], &op.results[0])
    } else {
        (&lists[1][0], lists[2], &lists[0][0])
    };
    let along: Vec<_> = op.map("permutation_map").results.iter().map(|result| result.input()).collect();
    let (lanes, parts) = (vector.ty.lanes(), buffer.ty.element().parts());
    let shape = lanes[..along.len()].to_vec();
    let mut to_mask = Layout { offset: 0, sizes: Vec::new(), strides: vec![0; along.len()] };
    for at in (0..along.len()).filter(|&at| along[at].is_some()) {
        to_mask.strides[at] =
            (0..along.len()).filter(|&other| along[other] > along[at]).map(|other| shape[other]).product();
    }
    if crate::layout::count(&shape).saturating_mul(parts) != vector.ty.parts()
        || buffer.ty.bits() != vector.ty.bits()
    {
        return crate::resolver::unknown(op);
    }
    let transfer = Transfer {
        start: registers(start),
        in_bounds: op.integers("in_bounds").into_iter().map(|flag| flag != 0).collect(),
        masks: registers(lists[3]).into_iter().chain(outer_mask).collect(),
        shape,
        along,
        to_mask,
    };
    let (buffer, vector) = (buffer.register, vector.register);
    if is_read {
        let padding = lists[2][0].register;
        return action(move |m| {
            let (buffer, padding, mut read) =
                (m.buffer(buffer)?, m.get(padding).clone(), Array::with_room(m, &lanes, 1)?);
            transfer.visit(m, buffer.layout(), |m, position| match position {
                Some(position) => (0..parts)
                    .try_for_each(|part| buffer.read(m, position, part).map(|it| read.numbers.push(it))),
                None => {
                    read.numbers.extend(padding.numbers());
                    Ok(())
                }
            })?;
            m.give(vector, read)
        });
    }
    let result = op.results.first().map(|result| result.register);
    action(move |m| {
        let (vector, mut buffer) = (m.array(vector)?, m.take_buffer(buffer)?);
        let mut elements = vector.numbers.chunks(parts as usize);
        transfer.visit(m, &buffer.layout().clone(), |m, position| {
            let Some((numbers, position)) = elements.next().zip(position) else { return Ok(()) };
            (0..).zip(numbers).try_for_each(|(part, &number)| buffer.write(m, position, part, number))
        })?;
        result.map_or(Ok(()), |result| m.give(result, buffer))
    })
}
