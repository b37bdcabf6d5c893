//! Ops that only say something to another compiler.

use crate::ir::{Builder, Op};
use crate::passes::{Action, InternalPass, Predicate};

pub static PASS: InternalPass = InternalPass {
    name: "drop-annotations",
    reason: "Barriers, shardings and symbolic sizes change no value, and a composite is a call of its decomposition.",
    predicate: Predicate::ops(&[
        "stablehlo.composite",
        "stablehlo.custom_call",
        "stablehlo.optimization_barrier",
        "sdy.sharding_constraint",
        "torch.bind_symbolic_shape",
    ])
    .that(|op| op.text("call_target_name").is_none_or(|target| PLACEMENTS.contains(&&*target))),
    stand_in: None,
    action: Action::Rewrite(drop),
};

const PLACEMENTS: [&str; 4] =
    ["Sharding", "annotate_device_placement", "LayoutConstraint", "xla.sdy.FuncResultSharding"];

fn drop<'m>(op: Op<'m>, builder: Builder<'m>) {
    let mut values: Vec<_> = op.operands().collect();
    if let Some(decomposition) = op.reference("decomposition") {
        let results: Vec<_> = op.results().map(|result| result.ty()).collect();
        values = builder.call(&decomposition, &values, &results).results().collect();
    }
    builder.replace_all(op, values);
}
