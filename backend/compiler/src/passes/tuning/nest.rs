//! A structured op that reduces, read as loops and the accesses that they make.

use melior::ir::TypeLike;

use super::body::Body;
use crate::ir::{LinearIndex, Op, TypeExt, Value};

/// Plain loops take some 50 µs for so many points, and a kernel takes some 30 ms to compile.
pub const LARGE: u64 = 1 << 16;

pub struct Nest<'m> {
    pub op: Op<'m>,
    pub loops: Vec<Loop<'m>>,
    /// Of the tensors or memrefs that the body reads, with the output last.
    pub accesses: Vec<Access<'m>>,
    pub body: Body<'m>,
}

pub struct Loop<'m> {
    /// Its position among the op's loops.
    pub at: usize,
    pub size: Option<u64>,
    pub is_reduction: bool,
    /// An index adds it to another loop, as a convolution does with its window.
    pub slides: bool,
    /// The operands and dimensions that have its size. There is at least one.
    pub bounds: Vec<(Value<'m>, usize)>,
}

pub struct Access<'m> {
    /// Which operand of the op it is.
    pub position: usize,
    pub buffer: Value<'m>,
    pub indices: Vec<LinearIndex>,
}

impl<'m> Nest<'m> {
    /// Loops of one round are left out.
    pub fn of(op: Op<'m>) -> Option<Self> {
        let reductions = Some(op.reduction_loops()).filter(|loops| loops.contains(&true))?;
        let (body, maps, arguments) = (Body::of(op)?, op.linear_maps()?, op.arguments());
        let operands =
            op.operands().zip(maps).enumerate().filter(|(_, (operand, _))| operand.ty().is_shaped());
        let mut accesses: Vec<_> =
            operands.map(|(position, (buffer, indices))| Access { position, buffer, indices }).collect();
        let describe = |(at, is_reduction)| Loop::of(at, is_reduction, &accesses);
        let mut loops: Vec<_> = reductions.into_iter().enumerate().map(describe).collect::<Option<_>>()?;
        loops.retain(|it| it.size != Some(1));
        accesses.retain(|access| !arguments[access.position].uses().is_empty());
        Some(Self { op, loops, accesses, body })
    }

    pub fn inputs(&self) -> &[Access<'m>] {
        &self.accesses[..self.accesses.len() - 1]
    }

    pub fn output(&self) -> &Access<'m> {
        self.accesses.last().expect("the body reads its accumulator")
    }

    /// A convolution counts as one.
    pub fn is_contraction(&self) -> bool {
        self.inputs().len() > 1 && self.body.sums_products()
    }

    /// One of dynamic size may be large.
    pub fn is_large_contraction(&self) -> bool {
        self.is_contraction() && self.points().is_none_or(|points| points >= LARGE)
    }

    /// How often the body runs, if the types tell.
    pub fn points(&self) -> Option<u64> {
        self.loops.iter().try_fold(1u64, |points, it| Some(points.saturating_mul(it.size?)))
    }

    /// Whether each round of the parallel loops has an element of the output to itself, and reads along every reduction.
    pub fn is_regular(&self) -> bool {
        let is_regular = |it: &Loop| match it.is_reduction {
            true => !self.output().follows(it) && self.inputs().iter().any(|input| input.follows(it)),
            false => self.output().indices.iter().any(|index| index.as_loop() == Some(it.at)),
        };
        self.loops.iter().all(is_regular) && self.loops.iter().any(|it| it.is_reduction)
    }
}

impl<'m> Loop<'m> {
    fn of(at: usize, is_reduction: bool, accesses: &[Access<'m>]) -> Option<Self> {
        let dimensions =
            || accesses.iter().flat_map(|it| (0..).zip(&it.indices).map(|index| (it.buffer, index)));
        let direct = dimensions().filter(|(_, (_, index))| index.as_loop() == Some(at));
        let bounds: Vec<_> = direct.map(|(buffer, (dimension, _))| (buffer, dimension)).collect();
        let size = bounds.iter().find_map(|&(buffer, dimension)| buffer.ty().sizes()[dimension]);
        let slides = dimensions().any(|(_, (_, index))| index.factors[at] != 0 && index.loop_count() > 1);
        (!bounds.is_empty()).then_some(Self { at, size, is_reduction, slides, bounds })
    }

    /// Its size, or else a usual one to plan with.
    pub fn likely_size(&self) -> u64 {
        self.size.unwrap_or(match (self.slides, self.is_reduction) {
            (true, true) => 3,
            (true, false) => 64,
            (false, _) => 1024,
        })
    }
}

impl Access<'_> {
    pub fn follows(&self, along: &Loop) -> bool {
        self.indices.iter().any(|index| index.factors[along.at] != 0)
    }

    /// In elements of a memref, if its type tells.
    pub fn stride(&self, along: &Loop) -> Option<i64> {
        self.distance(|index| index.factors[along.at])
    }

    /// Where the first round accesses a memref, if its type tells.
    pub fn offset(&self) -> Option<i64> {
        self.buffer.ty().strides()?.0?.checked_add(self.distance(|index| index.constant)?)
    }

    fn distance(&self, steps: impl Fn(&LinearIndex) -> i64) -> Option<i64> {
        let terms = self.indices.iter().map(steps).zip(self.buffer.ty().strides()?.1);
        terms
            .filter(|&(steps, _)| steps != 0)
            .try_fold(0i64, |sum, (steps, stride)| sum.checked_add(steps.checked_mul(stride?)?))
    }

    /// A dynamic stride of the last dimension is 1 more often than not.
    pub fn likely_stride(&self, along: &Loop) -> Option<i64> {
        let (last, outer) = self.indices.split_last()?;
        self.stride(along)
            .or(outer.iter().all(|index| index.factors[along.at] == 0).then(|| last.factors[along.at]))
    }
}
