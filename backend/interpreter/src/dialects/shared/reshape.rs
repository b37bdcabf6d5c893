//! The shapes of `reshape`, `expand_shape` and `collapse_shape`, for tensors and memrefs alike.

use super::operands::{Mixed, check_sizes};
use crate::ir::{Op, Register};
use crate::layout::{check_type, count, spell};
use crate::machine::Machine;
use crate::stop::Flow;

pub struct Reshape {
    kind: Kind,
    /// The dimensions of the longer shape that make up each of the shorter one.
    pub groups: Vec<Vec<usize>>,
    declared: Option<Vec<Option<i64>>>,
}

enum Kind {
    Collapse,
    Expand(Mixed),
    /// A buffer holds the sizes, as integers of this width.
    Free(Register, u32),
}

impl Reshape {
    pub fn of(op: &Op) -> Self {
        let kind = match op.mnemonic() {
            "collapse_shape" => Kind::Collapse,
            "expand_shape" => Kind::Expand(Mixed::new(op, "static_output_shape", &op.operands[1..])),
            _ => Kind::Free(op.operand(1), op.operands[1].ty.bits()),
        };
        let group = |list: Vec<i64>| list.into_iter().map(|at| at as usize).collect();
        let groups = op.list("reassociation").iter().map(|list| group(list.integers())).collect();
        Self { kind, groups, declared: op.results[0].ty.shape() }
    }

    fn collapse(&self, sizes: &[i64]) -> Vec<i64> {
        self.groups
            .iter()
            .map(|group| count(&group.iter().map(|&at| sizes[at]).collect::<Vec<_>>()))
            .collect()
    }

    /// The result's sizes, for a source of these.
    pub fn sizes(&self, m: &mut Machine, source: &[i64]) -> Flow<Vec<i64>> {
        let sizes = match &self.kind {
            Kind::Collapse => self.collapse(source),
            Kind::Expand(sizes) => sizes.sizes(m)?,
            Kind::Free(shape, bits) => {
                let shape = m.buffer(*shape)?.contents(m)?;
                let size = |&number| {
                    let number = m.read(number);
                    m.decide(&number, "is a size here").map(|()| number.signed((*bits).min(64)))
                };
                shape.numbers.iter().map(size).collect::<Flow<_>>()?
            }
        };
        check_sizes(m, &sizes)?;
        if count(&sizes) != count(source)
            || matches!(self.kind, Kind::Expand(_)) && self.collapse(&sizes) != source
        {
            return m.fault(format!(
                "the sizes do not match: {} cannot be reshaped to {}",
                spell(source),
                spell(&sizes)
            ));
        }
        check_type(m, &sizes, &self.declared)?;
        Ok(sizes)
    }
}
