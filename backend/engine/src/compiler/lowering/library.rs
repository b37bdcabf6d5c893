//! Steps that concern the functions of the runtime and of libm.

use mlirplay_model::event::Status;

use super::census::{Sign, Trait};
use super::{Internal, Lowering};
use crate::compiler::mlir::{Op, TypeExt};

pub static READERS: Internal = Internal {
    name: "mark-readers",
    reason: "Bufferization takes a function without a body to write to its tensors. Those that print or compare \
             get `bufferization.access = \"read\"`.",
    stand_in: None,
    run: mark_readers,
};

pub static RENAMING: Internal = Internal {
    name: "rename-function",
    reason: "A function has the name of one in libm, and would be called in its place.",
    stand_in: None,
    run: rename_functions,
};

fn mark_readers(lowering: &mut Lowering) -> Result<(), Status> {
    for reader in lowering.find(Sign::Has(Trait::SilentReader)) {
        let count = reader.type_attribute("function_type").map_or(0, |ty| ty.signature().0.len());
        let marks = format!("[{}]", vec![r#"{bufferization.access = "read"}"#; count].join(", "));
        reader.set_attribute("arg_attrs", lowering.report.mlir.attribute(&marks));
    }
    Ok(())
}

fn rename_functions(lowering: &mut Lowering) -> Result<(), Status> {
    for function in lowering.find(Sign::Has(Trait::NamedAsInLibm)) {
        let old = function.symbol().unwrap_or_default();
        let taken: Vec<_> = lowering.root().children().into_iter().filter_map(Op::symbol).collect();
        let mut new = format!("{old}_");
        while taken.iter().any(|name| *name == new) {
            new.push('_');
        }
        function.rename(&new);
        if let Some(entry) = lowering.entry.as_mut().filter(|entry| entry.name == old) {
            entry.name = new;
        }
    }
    Ok(())
}
