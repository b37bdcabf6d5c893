//! Drops what the entry never calls, since the converter refuses a whole module for one op.

use crate::converter::DIALECTS;
use crate::entry::functions;
use crate::ir::Op;
use crate::passes::{Action, InternalPass, OpIndex, Predicate};

pub static PASS: InternalPass = InternalPass {
    name: "drop-uncalled-functions",
    reason: "Only what the entry reaches needs to be converted.",
    predicate: Predicate::search(uncalled),
    stand_in: None,
    action: Action::Rewrite(|function, builder| builder.erase(function)),
};

fn uncalled<'m>(index: &OpIndex<'m>) -> Vec<Op<'m>> {
    let is_import = Predicate::dialects(&DIALECTS).first_in(index).is_some();
    let has_addresses = Predicate::ops(&["func.constant", "llvm.mlir.addressof"]).first_in(index).is_some();
    let entries =
        Some(index.lowering.entry_names()).filter(|it| !it.is_empty() && is_import && !has_addresses);
    entries.map(|entries| functions::uncalled(index.ops(), &entries)).unwrap_or_default()
}
