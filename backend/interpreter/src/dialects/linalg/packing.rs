//! `linalg.pack` and `linalg.unpack`: between a tensor and its tiles.

use crate::array::Array;
use crate::dialects::shared::operands::Mixed;
use crate::ir::Op;
use crate::layout::{Layout, for_each_index, spell};
use crate::machine::Machine;
use crate::resolver::{Resolved, action, unknown};
use crate::stop::Flow;
use crate::value::unshared;

struct Tiling {
    /// For each outer dimension of the packed tensor, the dimension of the plain one. It is empty for the identity.
    order: Vec<usize>,
    /// For each inner dimension, likewise.
    tiled: Vec<usize>,
    sizes: Mixed,
}

impl Tiling {
    /// Visits the packed tensor in order, with the position of each element in the plain one, or `None` for padding.
    fn visit(
        &self,
        m: &mut Machine,
        plain: &Layout,
        packed: &[i64],
        mut visit: impl FnMut(&mut Machine, Option<i64>) -> Flow,
    ) -> Flow {
        let (sizes, rank) = (self.sizes.sizes(m)?, plain.sizes.len());
        let mut scales = vec![1; rank];
        self.tiled.iter().zip(&sizes).for_each(|(&dimension, &size)| scales[dimension] = size);
        let outer = |at: usize| self.order.get(at).copied().unwrap_or(at);
        let covers = |at: usize| packed[at].saturating_mul(scales[outer(at)]) >= plain.sizes[outer(at)];
        if packed[rank..] != sizes || !(0..rank).all(covers) {
            let [packed, plain, sizes] = [packed, &plain.sizes, &sizes].map(spell);
            return m.fault(format!("the sizes do not match: {packed} is not {plain} in tiles of {sizes}"));
        }
        let mut index = vec![0; rank];
        for_each_index(packed, |at| {
            m.spend(2)?;
            (0..rank).for_each(|own| index[outer(own)] = at[own] * scales[outer(own)]);
            self.tiled.iter().zip(&at[rank..]).for_each(|(&dimension, inner)| index[dimension] += inner);
            let is_inside = index.iter().zip(&plain.sizes).all(|(index, size)| index < size);
            visit(m, is_inside.then(|| plain.position(&index)))
        })
    }
}

pub fn resolve(op: &Op) -> Resolved {
    if op.results.is_empty() {
        return unknown(op);
    }
    let ([source, target], result, is_pack) = (op.inputs(), op.result(), op.mnemonic() == "pack");
    let padding = if is_pack { op.segments()[2].first().map(|it| it.register) } else { None };
    let sizes = Mixed::new(op, "static_inner_tiles", &op.operands[2 + usize::from(padding.is_some())..]);
    let tiling =
        Tiling { order: op.dimensions("outer_dims_perm"), tiled: op.dimensions("inner_dims_pos"), sizes };
    if is_pack {
        return action(move |m| {
            let (source, target) = (m.array(source)?, m.array(target)?);
            let mut packed = Array::with_room(m, target.shape(), source.parts)?;
            tiling.visit(m, &source.layout, target.shape(), |m, position| {
                packed.numbers.extend(match (position, padding) {
                    (Some(position), _) => source.element(position),
                    (None, Some(padding)) => m.get(padding).numbers(),
                    (None, None) => {
                        return m.fault(
                            "the sizes do not match: a tile is not full, and there is no padding value",
                        );
                    }
                });
                Ok(())
            })?;
            m.give(result, packed)
        });
    }
    action(move |m| {
        let (source, mut target) = (m.array(source)?, m.take_array(target)?);
        let (layout, plain, mut next) = (target.layout.clone(), unshared(m, &mut target)?, 0..);
        tiling.visit(m, &layout, source.shape(), |_, position| {
            if let (Some(from), Some(to)) = (next.next(), position) {
                plain.element_mut(to).copy_from_slice(source.element(from));
            }
            Ok(())
        })?;
        m.give(result, target)
    })
}
