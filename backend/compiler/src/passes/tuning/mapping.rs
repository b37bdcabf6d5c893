//! Chooses the loop that vectors run along, and what is packed for it, by an estimate of the cycles for each point.
//!
//! The estimate is for AVX-512 on every target, so that a schedule in the source finds the same kernels on all of them.

use std::cmp::Reverse;

use super::kernel::Role;
use super::nest::{Access, Loop, Nest};
use super::tiles::{self, BLOCK_DEPTH, BLOCK_ROWS};

const VECTOR_BYTES: u64 = 64;
/// Two multiply-adds start in each cycle and take four, so eight must be independent.
const STEPS_IN_FLIGHT: u64 = 8;
/// The cycles of a point in plain loops, which wait for each sum.
const PLAIN_COST: f64 = 1.2;
/// The cycles to add up the lanes of a vector, and the elements that did not fill one.
const LANE_SUM_COST: f64 = 30.0;
/// A block that is already contiguous is packed if this many rows read it, so that it stays in the cache.
const ROWS_WORTH_PACKING: u64 = 32;

pub struct Mapping<'n, 'm> {
    /// The loops in their new order.
    pub loops: Vec<(&'n Loop<'m>, Role)>,
    /// For each access.
    pub packs: Vec<bool>,
    /// Several rows use each vector that is loaded.
    pub shares_vectors: bool,
    cost: f64,
}

impl<'n, 'm> Mapping<'n, 'm> {
    /// `None` if plain loops would be as fast.
    pub fn best(nest: &'n Nest<'m>) -> Option<Self> {
        let along = |it: &'n Loop<'m>| {
            if it.is_reduction { Self::dot(nest, it) } else { Some(Self::outer_product(nest, it)) }
        };
        let candidates = nest.loops.iter().rev().filter_map(along).filter(|it| it.cost < PLAIN_COST);
        candidates.min_by(|a, b| a.cost.total_cmp(&b.cost))
    }

    pub fn is_dot(&self) -> bool {
        self.loops.iter().all(|&(_, role)| role != Role::Column)
    }

    /// Each output is summed in the lanes of a vector. It suits an op that reads its inputs once, such as `linalg.matvec`.
    fn dot(nest: &'n Nest<'m>, along: &'n Loop<'m>) -> Option<Self> {
        let vectors: Vec<_> = nest.inputs().iter().filter(|input| input.follows(along)).collect();
        vectors.iter().all(|input| input.likely_stride(along) == Some(1)).then_some(())?;
        let role = |it: &Loop| if it.is_reduction { Role::Reduction } else { Role::Batch };
        let mut loops: Vec<_> = nest.loops.iter().map(|it| (it, role(it))).collect();
        // The longest loop is outermost, so what the others read again is small.
        loops.sort_by_key(|&(it, role)| (role, it.at == along.at, Reverse(it.likely_size())));
        let cost = vectors.len() as f64 / lanes(nest) as f64 + LANE_SUM_COST / along.likely_size() as f64;
        Some(Self { loops, packs: vec![false; nest.accesses.len()], shares_vectors: false, cost })
    }

    /// Each lane is an output of its own, and is summed in the order of the source.
    fn outer_product(nest: &'n Nest<'m>, column: &'n Loop<'m>) -> Self {
        let vectors: Vec<_> = nest.inputs().iter().filter(|input| input.follows(column)).collect();
        let others = || nest.loops.iter().filter(|it| !it.is_reduction && it.at != column.at);
        let shares_vectors = |it: &Loop| vectors.iter().all(|input| !input.follows(it));
        let loads = |it: &Loop| nest.inputs().iter().filter(|input| input.follows(it)).count();
        let dimension =
            |it: &Loop| nest.output().indices.iter().position(|index| index.as_loop() == Some(it.at));
        let merit =
            |it: &&Loop| (shares_vectors(it), it.likely_size().min(24), Reverse(loads(it)), dimension(it));
        let last_row = others().max_by_key(merit);
        let is_last_row = |it: &Loop| last_row.is_some_and(|row| row.at == it.at);
        let role = |it: &Loop| match it {
            _ if it.is_reduction => Role::Reduction,
            _ if it.at == column.at => Role::Column,
            _ if shares_vectors(it) || is_last_row(it) => Role::Row,
            _ => Role::Batch,
        };
        let mut loops: Vec<_> = nest.loops.iter().map(|it| (it, role(it))).collect();
        loops.sort_by_key(|&(it, role)| (role, is_last_row(it), dimension(it)));

        let rounds = |loops: &mut dyn Iterator<Item = &Loop>| {
            loops.map(Loop::likely_size).fold(1, u64::saturating_mul)
        };
        let rows = rounds(&mut others().filter(|it| shares_vectors(it))).min(BLOCK_ROWS);
        let depth = rounds(&mut nest.loops.iter().filter(|it| it.is_reduction)).min(BLOCK_DEPTH);
        let mut cost = arithmetic_cost(nest, last_row, column);
        let mut packs = Vec::new();
        for access in &nest.accesses {
            let is_output = access.position == nest.output().position;
            let is_scattered = access.stride(column) != Some(1);
            let is_packed =
                access.follows(column) && (is_scattered || !is_output && rows >= ROWS_WORTH_PACKING);
            // The output is also copied back.
            let copies = if is_output { 2.0 / depth as f64 } else { 1.0 / rows as f64 };
            let is_padded =
                access.follows(column) && column.size.is_none_or(|size| !size.is_multiple_of(lanes(nest)));
            cost += if is_packed || is_padded { copies * copy_cost(access, column) } else { 0.0 };
            packs.push(is_packed);
        }
        Self { loops, packs, shares_vectors: rows > 1, cost }
    }
}

fn lanes(nest: &Nest) -> u64 {
    VECTOR_BYTES / tiles::bytes(nest.body.accumulator_type())
}

/// One step of a register tile takes as long as its arithmetic or its loads, two of which start in each cycle.
fn arithmetic_cost(nest: &Nest, row: Option<&Loop>, column: &Loop) -> f64 {
    let all_vectors = column.likely_size().div_ceil(lanes(nest));
    let vectors = all_vectors.min(4);
    let rows = row.map_or(1, Loop::likely_size).min(24 / vectors);
    let loads = nest.inputs().iter().map(|input| {
        let rows = if row.is_some_and(|row| input.follows(row)) { rows } else { 1 };
        rows * if input.follows(column) { vectors } else { 1 }
    });
    let cycles = loads.sum::<u64>().max(rows * vectors).max(STEPS_IN_FLIGHT) as f64 / 2.0;
    cycles / (rows * vectors) as f64 * all_vectors as f64 / column.likely_size() as f64
}

fn copy_cost(access: &Access, column: &Loop) -> f64 {
    match access.likely_stride(column) {
        Some(1) if column.size.is_some() => 0.15,
        // A row of dynamic length is a call of `memcpy`. For every second element, LLVM shuffles whole vectors.
        Some(1 | 2) => 0.4,
        _ => 1.5,
    }
}
