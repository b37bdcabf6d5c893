//! The sizes of a kernel's tiles: one that fills the target's vector registers, and a block that stays in the caches.

use mlirplay_targets::VectorRegisters;

use super::kernel::{Kernel, Role};
use crate::ir::{Type, TypeExt};

/// The rows that read one packed block. More would leave the last cache, and fewer would pack more often.
pub const BLOCK_ROWS: u64 = 1024;
/// The rounds of the reductions in one block. Its packed vectors then take at most 256 KiB, and stay in the second cache.
pub const BLOCK_DEPTH: u64 = 1024;
/// Each row needs a general register for its address.
const MOST_ROWS: u64 = 8;
/// Of one vector, in the unit of [`cycles`].
const COPY_COST: u64 = 64;

pub struct Tiles {
    /// The accumulators that are in registers at once.
    pub rows: u64,
    pub columns: u64,
    /// What the last columns are padded to. It is a power of two, since LLVM takes any other vector apart in a loop.
    pub last_columns: u64,
    /// For each loop, with 0 for all of it.
    pub block: Vec<u64>,
}

pub fn bytes(number: Type) -> u64 {
    u64::from(number.integer_bits().or(number.float_bits()).unwrap_or(8) / 8)
}

impl Tiles {
    pub fn new(kernel: &Kernel, column: usize, registers: &VectorRegisters) -> Self {
        let lanes = registers.bytes / bytes(kernel.output().ty.element());
        let row = kernel.loops_of(Role::Row).next_back();
        let all = [
            row.map_or(1, |at| kernel.loops[at].likely_size),
            kernel.loops[column].likely_size.div_ceil(lanes),
        ];
        // A step also needs a register for each vector that it loads, and two for a number and its product.
        let shapes = [4, 2, 1].into_iter().filter(|&vectors| vectors <= all[1].next_power_of_two()).flat_map(
            |vectors| {
                (1..=((registers.count - vectors - 2) / vectors).min(MOST_ROWS))
                    .rev()
                    .map(move |rows| [rows, vectors])
            },
        );
        let fitting = shapes.map(|[rows, vectors]| [rows.min(all[0]), vectors]);
        let rest =
            |columns: u64| kernel.loops[column].size.map(|size| size % columns).filter(|&rest| rest > 0);
        // Inputs that are not packed anyway are copied for the sake of padding, again for each row.
        let padding = |vectors: u64| {
            let copied =
                rest(vectors * lanes).filter(|rest| !rest.is_power_of_two() && !kernel.packs_an_input());
            copied.map_or(0, |rest| all[0].saturating_mul(rest.div_ceil(lanes) * COPY_COST))
        };
        let best = fitting.min_by_key(|&tile| cycles(all, tile).saturating_add(padding(tile[1])));
        let [rows, vectors] = best.expect("one row of one vector fits");

        let (columns, mut block) = (vectors * lanes, vec![1; kernel.loops.len()]);
        block[column] = columns;
        let shares_vectors = |at: &usize| {
            kernel.inputs().iter().all(|it| !it.loops.contains(&column) || !it.loops.contains(at))
        };
        let block_rows = if row.iter().all(shares_vectors) { BLOCK_ROWS } else { rows };
        divide(kernel, Role::Row, block_rows, rows, &mut block);
        divide(kernel, Role::Reduction, BLOCK_DEPTH, 1, &mut block);
        Self {
            rows,
            columns,
            last_columns: rest(columns).map_or(lanes, |rest| rest.next_power_of_two().max(2)),
            block,
        }
    }
}

/// In sixteenths of a cycle, for one step of all the tiles that cover so many rows and vectors. A tile takes as long as its
/// arithmetic, its loads, or the wait for the step before. The loads count a little in any case, since they may miss.
fn cycles(all: [u64; 2], tile: [u64; 2]) -> u64 {
    let parts = |at: usize| {
        [(all[at] / tile[at], tile[at]), (u64::from(!all[at].is_multiple_of(tile[at])), all[at] % tile[at])]
    };
    let step = |rows: u64, vectors: u64| 8 * (rows * vectors).max(rows + vectors).max(8) + rows + 2 * vectors;
    let tiles = parts(0).into_iter().flat_map(|rows| parts(1).map(|vectors| (rows, vectors)));
    tiles
        .map(|((down, rows), (across, vectors))| {
            down.saturating_mul(across).saturating_mul(step(rows, vectors.next_power_of_two()))
        })
        .fold(0, u64::saturating_add)
}

/// Gives the loops of one role about `rounds` in all, from the innermost on, whose size is a `multiple`.
fn divide(kernel: &Kernel, role: Role, mut rounds: u64, mut multiple: u64, block: &mut [u64]) {
    for at in kernel.loops_of(role).rev() {
        let it = &kernel.loops[at];
        // Equal parts leave no short one at the end.
        let part = it.likely_size.div_ceil(it.likely_size.div_ceil(rounds)).next_multiple_of(multiple);
        block[at] = it.size.map_or(if it.is_window { 0 } else { part }, |size| size.min(part));
        (rounds, multiple) = ((rounds / part).max(1), 1);
    }
}
