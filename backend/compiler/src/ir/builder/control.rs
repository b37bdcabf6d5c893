//! Creates loops and conditionals, and moves the code of a region to where it is needed.

use melior::dialect::scf;
use melior::ir::operation::OperationBuilder;
use melior::ir::{Block, BlockLike, Region, RegionLike};

use super::{Builder, unwrapped};
use crate::ir::op::{Op, Value};
use crate::ir::types::{DYNAMIC, Type, TypeExt};

/// Is given the indices and the values that the loops carry, and returns those for the next round.
type LoopBody<'a, 'm> = &'a dyn Fn(Builder<'m>, &[Value<'m>], &[Value<'m>]) -> Vec<Value<'m>>;

impl<'m> Builder<'m> {
    /// An op with a region for each list of argument types. [`Self::fill`] must complete them.
    pub(super) fn with_regions(
        self,
        name: &str,
        operands: &[Value],
        results: &[Type],
        regions: &[&[Type]],
    ) -> Op<'m> {
        let region = |types: &&[Type]| {
            let (region, arguments) = (Region::new(), types.iter().map(|&ty| (ty, self.location)));
            // A builder needs an anchor, so the block starts with a terminator, which is then replaced.
            region
                .append_block(Block::new(&arguments.collect::<Vec<_>>()))
                .append_operation(scf::r#yield(&[], self.location));
            region
        };
        let op = OperationBuilder::new(name, self.location)
            .add_operands(&unwrapped(operands))
            .add_results(results);
        self.insert(
            op.add_regions_vec(regions.iter().map(region).collect()).build().expect("no type is inferred"),
        )
    }

    /// `body` is given the region's arguments, and returns the operands of its terminator.
    pub(super) fn fill(
        self,
        op: Op<'m>,
        region: usize,
        terminator: &str,
        body: impl FnOnce(Self, Vec<Value<'m>>) -> Vec<Value<'m>>,
    ) {
        let inside = Self { anchor: op.region_ops(region)[0], ..self };
        inside.op(terminator, &body(inside, op.region_arguments(region)), &[], &[]);
        self.erase(inside.anchor);
    }

    /// An `scf.for` in steps of 1. `body` is given the counter and the values that the loop carries, and returns those
    /// for the next round.
    pub fn for_range(
        self,
        [start, end]: [Value<'m>; 2],
        initial: &[Value<'m>],
        body: impl FnOnce(Self, Value<'m>, &[Value<'m>]) -> Vec<Value<'m>>,
    ) -> Vec<Value<'m>> {
        let types: Vec<_> = initial.iter().map(|value| value.ty()).collect();
        let operands = [&[start, end, self.index(1)], initial].concat();
        let repeated =
            self.with_regions("scf.for", &operands, &types, &[&[&[start.ty()], &types[..]].concat()]);
        self.fill(repeated, 0, "scf.yield", |inside, arguments| body(inside, arguments[0], &arguments[1..]));
        repeated.results().collect()
    }

    /// A loop from 0 for each of the sizes, one inside the other.
    pub fn for_each_index(
        self,
        sizes: &[Value<'m>],
        initial: &[Value<'m>],
        body: LoopBody<'_, 'm>,
    ) -> Vec<Value<'m>> {
        let Some((&size, inner)) = sizes.split_first() else { return body(self, &[], initial) };
        self.for_range([self.index(0), size], initial, |inside, outer, carried| {
            inside.for_each_index(inner, carried, &|inside, rest, carried| {
                body(inside, &[&[outer], rest].concat(), carried)
            })
        })
    }

    /// A loop over the lanes of a one-dimensional vector type.
    pub fn for_each_lane<const N: usize>(
        self,
        vector: Type,
        initial: [Value<'m>; N],
        body: impl FnOnce(Self, Value<'m>, [Value<'m>; N]) -> [Value<'m>; N],
    ) -> [Value<'m>; N] {
        let mut end = self.index(vector.lanes()[0].count);
        if vector.is_scalable() {
            end = self.binary("arith.muli", end, self.value("vector.vscale", &[], end.ty(), &[]));
        }
        let results = self.for_range([self.index(0), end], &initial, |inside, lane, carried| {
            body(inside, lane, std::array::from_fn(|at| carried[at])).into()
        });
        std::array::from_fn(|at| results[at])
    }

    /// An `scf.if` that gives what `then` builds, or else `otherwise`.
    pub fn if_else(
        self,
        condition: Value<'m>,
        then: impl FnOnce(Self) -> Vec<Value<'m>>,
        otherwise: &[Value<'m>],
    ) -> Vec<Value<'m>> {
        let types: Vec<_> = otherwise.iter().map(|value| value.ty()).collect();
        let choice = self.with_regions("scf.if", &[condition], &types, &[&[], &[]]);
        self.fill(choice, 0, "scf.yield", |inside, _| then(inside));
        self.fill(choice, 1, "scf.yield", |_, _| otherwise.to_vec());
        choice.results().collect()
    }

    /// An `scf.if` without results that runs what `then` builds, or else the op, which moves into it.
    pub fn instead_of(self, op: Op<'m>, condition: Value<'m>, then: impl FnOnce(Self)) {
        let choice = self.with_regions("scf.if", &[condition], &[], &[&[], &[]]);
        then(Self { anchor: choice.region_ops(0)[0], ..self });
        op.move_before(choice.region_ops(1)[0]);
    }

    /// An `scf.index_switch` on `0..count`, of which the last is the default.
    pub fn switch(
        self,
        choice: Value<'m>,
        count: usize,
        results: &[Type],
        case: impl Fn(Self, usize) -> Vec<Value<'m>>,
    ) -> Vec<Value<'m>> {
        let switch = self.with_regions("scf.index_switch", &[choice], results, &vec![&[][..]; count]);
        switch.set_attribute("cases", self.i64_array(0..count as i64 - 1));
        // The default is the first region.
        (0..count)
            .for_each(|at| self.fill(switch, (at + 1) % count, "scf.yield", |inside, _| case(inside, at)));
        switch.results().collect()
    }

    /// Moves the ops of a region with one block here, and returns what its terminator was given.
    pub fn inline_region(self, op: Op<'m>, region: usize, arguments: &[Value<'m>]) -> Vec<Value<'m>> {
        op.region_arguments(region)
            .into_iter()
            .zip(arguments)
            .for_each(|(old, &new)| self.replace_uses(old, new));
        let ops = op.region_ops(region);
        let (terminator, body) = ops.split_last().expect("a block has a terminator");
        body.iter().for_each(|op| op.move_before(self.anchor));
        terminator.operands().collect()
    }

    pub fn extract_lane(self, vector: Value, lane: Value) -> Value<'m> {
        self.value(
            "vector.extract",
            &[vector, lane],
            vector.ty().scalar(),
            &[("static_position", self.i64_array([DYNAMIC]))],
        )
    }

    pub fn insert_lane(self, element: Value, vector: Value, lane: Value) -> Value<'m> {
        self.value(
            "vector.insert",
            &[element, vector, lane],
            vector.ty(),
            &[("static_position", self.i64_array([DYNAMIC]))],
        )
    }
}
