//! Makes one edit to a module. What comes of it may not be valid, which the caller finds out.

use std::collections::HashMap;

use melior::ir::TypeLike;
use mlirplay_values::export;
use mlirplay_values::value::Value as Shown;

use super::edits::{ProgramEdit, removable};
use crate::entry::functions;
use crate::ir::{Attribute, Builder, Module, Op, TypeExt, Value};
use crate::report::Report;

/// The last value of each name on each line.
pub type Observed = HashMap<(u32, String), Shown>;

pub struct Rewriter<'a> {
    pub report: &'a Report<'a>,
    pub entry: &'a str,
    pub observed: &'a dyn Fn() -> &'a Observed,
}

impl Rewriter<'_> {
    /// `None` if the edit does not apply.
    pub fn apply(&self, edit: &ProgramEdit, mut module: Module) -> Option<Module> {
        let has_applied = match *edit {
            ProgramEdit::Clean(pass) => self.report.mlir.passes.run(pass, &mut module, true),
            ProgramEdit::DropArgument(at) => {
                module.erase_argument(|root| functions::find(root, self.entry), at)
            }
            ProgramEdit::DropCarried { op, position } => module.erase_carried(
                |root| Some(removable(root, functions::find(root, self.entry)?)[op]),
                position,
            ),
            _ => self.edit_ops(edit, &module).is_some(),
        };
        has_applied.then_some(module)
    }

    fn edit_ops(&self, edit: &ProgramEdit, module: &Module) -> Option<()> {
        let entry = functions::find(module.root(), self.entry)?;
        let ops = removable(module.root(), entry);
        let unused_before: Vec<bool> = ops.iter().map(|&op| is_unused(op)).collect();
        match edit {
            ProgramEdit::DropUncalled => functions::uncalled(&module.root().descendants(), &[self.entry])
                .into_iter()
                .for_each(|it| module.erase(it)),
            ProgramEdit::DropResult(at) => module.erase_result(entry, *at).then_some(())?,
            ProgramEdit::Erase(range) => {
                ops[range.clone()].iter().rev().filter(|&&op| is_unused(op)).for_each(|&op| module.erase(op))
            }
            ProgramEdit::Freeze(range) => {
                ops[range.clone()].iter().rev().for_each(|&op| _ = self.freeze(op, module))
            }
            ProgramEdit::Forward { op, operand } => {
                let (op, operand) = (ops[*op], ops[*op].operand(*operand));
                let result = op.results().find(|it| it.ty() == operand.ty() && !it.uses().is_empty())?;
                module.replace_uses(result, operand);
            }
            ProgramEdit::Unwrap { op, region } => unwrap(ops[*op], *region, module)?,
            ProgramEdit::Clean(_) | ProgramEdit::DropArgument(_) | ProgramEdit::DropCarried { .. } => {
                return None;
            }
        }
        // What has lost its last user goes too, which saves an edit for each.
        for (&op, was_unused) in ops.iter().zip(unused_before).rev() {
            if !was_unused && is_unused(op) && op.parent().is_some() {
                module.erase(op);
            }
        }
        Some(())
    }

    fn freeze<'m>(&self, op: Op<'m>, module: &'m Module) -> Option<()> {
        let place = op.location().filter(|_| op.operands().next().is_some())?;
        let names = self.report.source.result_names_at(place, op.results().count());
        for (result, name) in op.results().zip(names).filter(|(result, _)| !result.uses().is_empty()) {
            let value = constant(result, (self.observed)().get(&(place.line, name)), module)?;
            let constant =
                Builder::at(module, op).value("arith.constant", &[], result.ty(), &[("value", value)]);
            module.replace_uses(result, constant);
        }
        Some(())
    }
}

fn is_unused(op: Op) -> bool {
    op.results().all(|result| result.uses().is_empty())
}

/// The value that was observed, if it is small, and else zero.
fn constant(like: Value, observed: Option<&Shown>, module: &Module) -> Option<Attribute> {
    let ty = like.ty();
    let zero = if ty.scalar().is_float() { "0.0" } else { "0" };
    let text = match observed.and_then(|value| export::dense(value).ok()) {
        _ if ty.is_mem_ref() || ty.sizes().contains(&None) => return None,
        Some(text) => text,
        None if ty.is_shaped() => format!("dense<{zero}> : {ty}"),
        None => format!("{zero} : {ty}"),
    };
    module.try_attribute(&text)
}

fn unwrap<'m>(op: Op<'m>, region: usize, module: &'m Module) -> Option<()> {
    let [block] =
        <[_; 1]>::try_from(Vec::from_iter(op.blocks().into_iter().filter(|it| it.region == region))).ok()?;
    let (end, body) = block.ops.split_last().filter(|_| matches!(op.dialect(), "scf" | "affine"))?;
    let (builder, operands) = (Builder::at(module, op), Vec::from_iter(op.operands()));
    // The variables of a loop come first among the block's arguments, and what it carries comes last among its operands.
    let carried = if op.name().ends_with(".for") { op.results().count() } else { 0 };
    let (variables, carried_arguments) = block.arguments.split_at(block.arguments.len() - carried);
    for (at, &variable) in variables.iter().enumerate() {
        let start = operands.get(at).copied().filter(|it| op.dialect() == "scf" && it.ty() == variable.ty());
        module.replace_uses(
            variable,
            start.or_else(|| variable.ty().is_index().then(|| builder.constant(0, variable.ty())))?,
        );
    }
    for (&argument, &initial) in carried_arguments.iter().zip(&operands[operands.len() - carried..]) {
        module.replace_uses(argument, initial);
    }
    (end.operands().count() == op.results().count()).then_some(())?;
    body.iter().for_each(|inner| inner.move_before(op));
    builder.replace_all(op, Vec::from_iter(end.operands()));
    Some(())
}
