//! Writes the schedule of a module's kernels, for people to read and edit.

use mlirplay_targets::VectorRegisters;

use super::kernel::{Kernel, Role, spell};
use super::tiles::Tiles;
use crate::ir::TypeExt;
use melior::ir::TypeLike;
use mlirplay_api::event::CONTRACTION_SCHEDULE;

const OP: &str = "!transform.any_op";
const LOOP: &str = "!transform.op<\"scf.for\">";
const SHORT_LOOP: u64 = 32;

#[derive(Clone)]
pub struct Outlined {
    pub name: String,
    pub kernel: Kernel,
    /// The op of the source, in words.
    pub origin: String,
}

/// The lines of one named sequence.
struct Sequence<'k> {
    kernel: &'k Kernel,
    lines: Vec<String>,
}

pub fn write(outlined: &[Outlined], target: &str, registers: &VectorRegisters) -> String {
    let mut main = Vec::new();
    for Outlined { name, .. } in outlined {
        main.push(format!(
            "%{name} = transform.structured.match ops{{[\"func.func\"]}} attributes {{sym_name = \"{name}\"}} in %root\n  : ({OP}) -> {OP}"
        ));
        main.push(include(&format!("schedule_{name}"), name));
    }
    let mut sequences = Vec::new();
    for Outlined { name, kernel, origin } in outlined {
        let loops = kernel
            .loops
            .iter()
            .enumerate()
            .map(|(at, it)| format!("{} = {}", kernel.loop_name(at), spell(it.size)));
        let mut sequence = Sequence { kernel, lines: Vec::new() };
        match kernel.loops_of(Role::Column).next() {
            Some(column) => sequence.outer_product(column, &Tiles::new(kernel, column, registers)),
            None => sequence.dot(),
        }
        let heading =
            format!("  // {origin}, with the loops\n  // {}.\n", loops.collect::<Vec<_>>().join(", "));
        sequences
            .push(heading + &named(&format!("schedule_{name}"), "%function", "consumed", &sequence.lines));
    }
    sequences.push(named("__transform_main", "%root", "readonly", &main));
    let has_vectors = outlined.iter().any(|it| it.kernel.loops_of(Role::Column).next().is_some());
    sequences.extend(has_vectors.then(|| include_str!("vectorize.mlir").to_owned()));
    format!(
        "// In the source, this module replaces the automatic schedule. It starts after\n\
         // the step outline-contractions has moved each contraction into a function.\n\
         // The sizes are for {target}, with {} vector registers of {} bits.\n\
         {CONTRACTION_SCHEDULE} attributes {{transform.with_named_sequence}} {{\n{}}}\n",
        registers.count,
        registers.bytes * 8,
        sequences.join("\n")
    )
}

fn named(name: &str, parameter: &str, effect: &str, lines: &[String]) -> String {
    let body: String = lines.iter().flat_map(|it| it.lines()).map(|line| format!("    {line}\n")).collect();
    format!(
        "  transform.named_sequence @{name}({parameter}: {OP} {{transform.{effect}}}) {{\n{body}    transform.yield\n  }}\n"
    )
}

fn include(sequence: &str, handle: &str) -> String {
    format!("transform.include @{sequence} failures(propagate) (%{handle}) : ({OP}) -> ()")
}

impl Sequence<'_> {
    fn add(&mut self, line: impl Into<String>) {
        self.lines.push(line.into());
    }

    /// Names every `linalg.generic` of the function.
    fn find(&mut self, handle: &str) {
        self.add(format!(
            "%{handle} = transform.structured.match ops{{[\"linalg.generic\"]}} in %function : ({OP}) -> {OP}"
        ));
    }

    /// The new loops are named after `result` and the kernel's loops, as in `%block_n`.
    fn tile(&mut self, op: &str, result: &str, sizes: &[u64]) {
        let tiled = (0..sizes.len()).filter(|&at| sizes[at] > 0);
        let loops: String =
            tiled.clone().map(|at| format!(", %{result}_{}", self.kernel.loop_name(at))).collect();
        let types = format!(", {LOOP}").repeat(tiled.count());
        self.add(format!(
            "%{result}{loops} = transform.structured.tile_using_for %{op}\n  tile_sizes {sizes:?}\n  : ({OP}) -> ({OP}{types})"
        ));
    }

    /// A size for each loop.
    fn sizes(&self, size: impl Fn(usize, Role) -> u64) -> Vec<u64> {
        self.kernel.loops.iter().enumerate().map(|(at, it)| size(at, it.role)).collect()
    }

    fn peel(&mut self, tiles: &str, at: usize) {
        self.add(format!(
            "transform.include @peel failures(propagate) (%{tiles}_{}) : ({LOOP}) -> ()",
            self.kernel.loop_name(at)
        ));
    }

    fn pad(
        &mut self,
        op: &str,
        result: &str,
        column: usize,
        multiple: u64,
        is_copied: impl Fn(usize) -> bool,
    ) {
        let operands = &self.kernel.operands;
        let zeros = operands
            .iter()
            .map(|it| it.ty.element())
            .map(|ty| format!("{} : {ty}", if ty.is_float() { "0.0" } else { "0" }));
        let copies: Vec<_> = (0..operands.len()).map(|at| u8::from(is_copied(at))).collect();
        self.add(format!(
            "%{result}:3 = transform.structured.pad %{op}\n  pad_to_multiple_of [{multiple}] {{padding_dimensions = [{column}], \
             nofold_flags = {copies:?},\n  padding_values = [{}]}}\n  : ({OP}) -> ({OP}, {OP}, {OP})",
            zeros.collect::<Vec<_>>().join(", ")
        ));
    }

    fn outer_product(&mut self, column: usize, tiles: &Tiles) {
        let kernel = self.kernel;
        let (row, output) = (kernel.loops_of(Role::Row).next_back(), kernel.operands.len() - 1);
        let packs = |at: usize| at != output && kernel.operands[at].is_packed;
        let (is_packed, size) = (kernel.packs_an_input(), kernel.loops[column].size);
        let is_padded = size.is_none_or(|size| !size.is_multiple_of(tiles.last_columns));
        self.find("op");
        self.add(format!(
            "// A block stays in the caches. Its {} columns are one vector, and so must\n// be a power of two.",
            tiles.columns
        ));
        self.tile("op", "block", &tiles.block);
        let mut op = "block";
        // Beside packing, the copy that pads the output costs less than a second kernel takes to compile.
        if size.map_or(!is_packed, |size| size > tiles.columns && !size.is_multiple_of(tiles.columns)) {
            self.peel("block", column);
            self.find("blocks");
            op = "blocks";
        }
        if is_packed || is_padded {
            self.add("// Pad the columns to whole vectors. A nofold flag packs its operand: it is\n// copied even if it needs no padding.");
            self.pad(op, "packed", column, tiles.last_columns, packs);
            op = "packed#0";
        }
        if kernel.loops_of(Role::Row).count() > 1 {
            self.tile(op, "line", &self.sizes(|at, role| u64::from(role == Role::Row && Some(at) != row)));
            op = "line";
        }
        if kernel.output().is_packed {
            self.add("// The output's columns lie apart, so they are summed in a copy.");
            self.pad(op, "copied", column, 1, |at| at == output);
            op = "copied#0";
        }
        if is_packed || is_padded || kernel.output().is_packed {
            self.add(include("allocate", "function"));
            self.find("padded");
            op = "padded";
        }
        if let Some(row) = row {
            self.add(format!(
                "// A tile of {} rows stays in registers. A size of 0 leaves a loop whole.",
                tiles.rows
            ));
            self.tile(op, "tile", &self.sizes(|at, _| if at == row { tiles.rows } else { 0 }));
            self.peel("tile", row);
            self.find("tiles");
            op = "tiles";
        }
        self.add("// One step updates one row.");
        self.tile(op, "step", &self.sizes(|at, role| u64::from(role == Role::Reduction || Some(at) == row)));
        self.mark_steps(row);
        self.add(include("vectorize", "function"));
    }

    /// Handles do not outlast canonicalization, and attributes do.
    fn mark_steps(&mut self, row: Option<usize>) {
        let kernel = self.kernel;
        let marks = row
            .map(|at| (at, "rows"))
            .into_iter()
            .chain(kernel.loops_of(Role::Reduction).map(|at| (at, "sums")));
        for (at, mark) in marks {
            self.add(format!("transform.annotate %step_{} \"{mark}\" : {LOOP}", kernel.loop_name(at)));
        }
        let short: Vec<_> = kernel
            .loops_of(Role::Reduction)
            .filter(|&at| kernel.loops[at].likely_size <= SHORT_LOOP)
            .collect();
        if !short.is_empty() {
            self.add("// LLVM would unroll a short loop, and run out of registers.");
            self.add("%rolled = transform.param.constant #llvm.loop_annotation<unroll = <disable = true>> -> !transform.any_param");
        }
        for name in short.into_iter().map(|at| kernel.loop_name(at)) {
            self.add(format!("transform.annotate %step_{name} \"llvm.loop_annotation\" = %rolled : {LOOP}, !transform.any_param"));
        }
    }

    fn dot(&mut self) {
        self.find("op");
        let mut op = "op";
        if self.kernel.loops_of(Role::Batch).next().is_some() {
            self.tile(op, "sum", &self.sizes(|_, role| u64::from(role == Role::Batch)));
            op = "sum";
        }
        self.add("// Each sum is kept in a local copy. Its addition may be reordered, so LLVM\n// spreads it over the lanes of vectors.");
        self.add(format!(
            "%local, %new = transform.structured.bufferize_to_allocation %{op}\n  \
             {{bufferize_destination_only, alloc_op = \"memref.alloca\", memcpy_op = \"linalg.copy\"}} : {OP}"
        ));
        self.add(format!(
            "transform.bufferization.one_shot_bufferize %function {{memcpy_op = \"linalg.copy\"}} : ({OP}) -> {OP}"
        ));
    }
}
