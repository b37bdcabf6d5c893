//! The ways to make a case smaller, from the boldest to the finest. None needs to keep its meaning: each is tried.

use std::ops::Range;

use mlirplay_api::pipeline::Pass;

use crate::ir::Op;

/// They simplify in ways that no edit of a single op does.
const CLEANING_PASSES: [&str; 4] = ["cse", "inline{default-pipeline=}", "remove-dead-values", "canonicalize"];

/// An op is named by its position among the [`removable`] ones.
pub enum Edit {
    DropPasses(Range<usize>),
    DropOption {
        pass: usize,
        word: usize,
    },
    /// The module after the first pass takes the source's place.
    ApplyFirstPass,
    Program(ProgramEdit),
}

pub enum ProgramEdit {
    DropUncalled,
    DropResult(usize),
    DropArgument(usize),
    Clean(&'static str),
    /// Erases those of these ops whose results are not used.
    Erase(Range<usize>),
    /// Replaces these ops by constants with the values that they had.
    Freeze(Range<usize>),
    /// Gives an op's users one of its operands.
    Forward {
        op: usize,
        operand: usize,
    },
    /// Takes a value out of those that a loop or a conditional carries.
    DropCarried {
        op: usize,
        position: usize,
    },
    /// Replaces a loop or a conditional by one run of a region.
    Unwrap {
        op: usize,
        region: usize,
    },
}

/// All ops but terminators, and those that hold the entry, in the order of the text.
pub fn removable<'m>(owner: Op<'m>, entry: Op<'m>) -> Vec<Op<'m>> {
    let mut ops = Vec::new();
    for block in owner.blocks() {
        for (at, &op) in block.ops.iter().enumerate() {
            let is_terminator = at + 1 == block.ops.len() && owner.name() != "builtin.module";
            let holds_entry = op == entry || entry.ancestors().any(|outer| outer == op);
            ops.extend((!is_terminator && !holds_entry).then_some(op));
            ops.extend(removable(op, entry));
        }
    }
    ops
}

pub fn all(root: Op, entry: Op, results: usize, passes: &[Pass]) -> Vec<Edit> {
    use ProgramEdit::*;

    let ops = removable(root, entry);
    let options = passes
        .iter()
        .enumerate()
        .flat_map(|(pass, it)| (0..it.option_words().len()).map(move |word| Edit::DropOption { pass, word }));
    let forwards = ops.iter().enumerate().rev().filter(|(_, it)| it.results().next().is_some());
    let forwards =
        forwards.flat_map(|(op, it)| (0..it.operands().count()).map(move |operand| Forward { op, operand }));
    let unwraps = ops.iter().enumerate().flat_map(|(op, it)| {
        it.blocks()
            .into_iter()
            .filter(|block| block.is_entry)
            .map(move |block| Unwrap { op, region: block.region })
    });
    let carried = ops.iter().enumerate().filter(|(_, it)| it.dialect() == "scf").flat_map(|(op, it)| {
        (0..it.results().count() + it.operands().count())
            .rev()
            .map(move |position| DropCarried { op, position })
    });
    let program = (0..results)
        .rev()
        .map(DropResult)
        .chain(CLEANING_PASSES.map(Clean))
        .chain(chunks(ops.len()).map(Erase))
        .chain(forwards)
        .chain(carried)
        .chain(chunks(ops.len()).map(Freeze))
        .chain(unwraps)
        .chain((0..entry.arguments().len()).rev().map(DropArgument));
    [Edit::Program(DropUncalled)]
        .into_iter()
        .chain(chunks(passes.len()).map(Edit::DropPasses))
        .chain(options)
        .chain(program.map(Edit::Program))
        .chain([Edit::ApplyFirstPass])
        .collect()
}

/// The whole, its halves, its quarters and so on, each from the end, where fewer things depend on them.
fn chunks(length: usize) -> impl Iterator<Item = Range<usize>> {
    let sizes =
        std::iter::successors((length > 0).then_some(length), |&size| (size > 1).then(|| size.div_ceil(2)));
    sizes.flat_map(move |size| {
        (0..length).step_by(size).rev().map(move |start| start..length.min(start + size))
    })
}
