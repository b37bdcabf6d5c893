//! The sparsifier skips the elements for which a kernel's sparse operands store nothing. That is right only if the
//! kernel would write a zero there, or leave its output as it was: `0 == 0` and `output * 0` do neither.
//!
//! Upstream: <https://github.com/llvm/llvm-project/issues/218097> is about ops that it has no rule for. No report is known of the skipped zeros.

use std::collections::HashMap;

use melior::ir::TypeLike;

use crate::ir::{Builder, Op, TypeExt, Value};
use crate::passes::{Action, InternalPass, Predicate};

pub static PASS: InternalPass = InternalPass {
    name: "densify-kernels",
    reason: "The sparsifier would skip zeros that this kernel does something with, so it runs on dense copies.",
    predicate: Predicate::ops(&["linalg.generic"]).that(must_visit_zeros),
    stand_in: None,
    action: Action::Rewrite(densify),
};

/// The ops of one operand that the sparsifier knows to map 0 to 0, without their dialect.
const KEEP_ZERO: [&str; 25] = [
    "abs",
    "absf",
    "absi",
    "bitcast",
    "ceil",
    "expm1",
    "extf",
    "extsi",
    "extui",
    "floor",
    "fptosi",
    "fptoui",
    "im",
    "index_cast",
    "log1p",
    "neg",
    "negf",
    "re",
    "sin",
    "sitofp",
    "sqrt",
    "tanh",
    "truncf",
    "trunci",
    "uitofp",
];

/// What a value of the kernel is where no sparse operand stores an element.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Term {
    Zero,
    /// The element that a dense output had before.
    Output,
    Other,
    /// It comes from a comparison that holds of two zeros.
    TrueOfZeros,
    /// It comes from an op on a zero that the sparsifier has no rule for.
    Unknown,
}

fn must_visit_zeros(kernel: Op) -> bool {
    if !kernel.operands().any(|operand| operand.ty().is_sparse()) || kernel.results().count() != 1 {
        return false;
    }
    let body = kernel.children();
    // These ops say themselves what an absent element means.
    if body.iter().any(|op| op.dialect() == "sparse_tensor") {
        return false;
    }
    let arguments = kernel.arguments();
    let output = arguments[arguments.len() - 1];
    let mut terms = HashMap::from([(output, Term::Output)]);
    let sparse = arguments.iter().zip(kernel.operands()).filter(|(_, operand)| operand.ty().is_sparse());
    terms.extend(sparse.map(|(&argument, _)| (argument, Term::Zero)));
    let mut operands = Vec::new();
    for &op in &body {
        operands = op.operands().map(|value| terms.get(&value).copied().unwrap_or(Term::Other)).collect();
        terms.extend(op.results().map(|result| (result, evaluate(op, &operands))));
    }
    let yielded = operands[0];
    if kernel.result().ty().is_sparse() {
        return matches!(yielded, Term::TrueOfZeros | Term::Unknown);
    }
    if !output.uses().is_empty() {
        return yielded != Term::Output;
    }
    // An output that is not read is filled with zeros first, but a reduction may then have to overwrite an element.
    let reduces = kernel.attribute("iterator_types").is_some_and(|it| it.to_string().contains("reduction"));
    reduces || yielded != Term::Zero
}

fn evaluate(op: Op, operands: &[Term]) -> Term {
    use Term::*;
    if let Some(&inherited) = operands.iter().find(|term| matches!(term, TrueOfZeros | Unknown)) {
        return inherited;
    }
    let mnemonic = op.name().split_once('.').map_or("", |(_, mnemonic)| mnemonic);
    match (mnemonic, operands) {
        _ if !operands.contains(&Zero) => Other,
        (_, [Zero]) if KEEP_ZERO.contains(&mnemonic) => Zero,
        ("mul" | "mulf" | "muli" | "andi", _) => Zero,
        ("add" | "addf" | "addi" | "ori" | "xori", &[Zero, other] | &[other, Zero])
        | ("sub" | "subf" | "subi", &[other, Zero]) => other,
        ("sub" | "subf" | "subi", _) => Other,
        ("div" | "divf" | "divsi" | "divui" | "shli" | "shrsi" | "shrui", [Zero, Other])
            if is_nonzero_constant(op.operand(1)) =>
        {
            Zero
        }
        ("cmpf" | "cmpi", [Zero, Zero]) if holds_of_equals(op) => TrueOfZeros,
        ("cmpf" | "cmpi", [Zero, Zero]) => Zero,
        ("cmpf" | "cmpi", _) => Other,
        _ => Unknown,
    }
}

fn is_nonzero_constant(value: Value) -> bool {
    value.definition().is_some_and(|op| match op.name() {
        "arith.constant" if value.ty().is_float() => op.float("value").is_some_and(|it| it != 0.0),
        "arith.constant" => op.integer("value").is_some_and(|it| it != 0),
        name => name == "complex.constant",
    })
}

fn holds_of_equals(comparison: Op) -> bool {
    // MLIR's numbers for eq, le and ge in each of their flavours, and for `ord` and `true`.
    let holding: &[i64] =
        if comparison.name() == "arith.cmpi" { &[0, 3, 5, 7, 9] } else { &[1, 3, 5, 7, 8, 10, 12, 15] };
    comparison.integer("predicate").is_some_and(|predicate| holding.contains(&predicate))
}

fn densify(kernel: Op, builder: Builder) {
    let dense = |value: Value| builder.dense_tensor(value.ty(), value.ty().element());
    for (at, operand) in kernel.operands().enumerate().filter(|(_, operand)| operand.ty().is_sparse()) {
        kernel.set_operand(at, builder.cast("sparse_tensor.convert", operand, dense(operand)));
    }
    let (result, ty) = (kernel.result(), kernel.result().ty());
    if ty.is_sparse() {
        result.retype(dense(result), |dense| builder.after(kernel).cast("sparse_tensor.convert", dense, ty));
    }
}

#[cfg(test)]
mod tests {
    use super::PASS;
    use crate::testing::{assert_ignores, assert_rewrites};

    fn kernel(op: &str) -> String {
        format!(
            r#"#sparse = #sparse_tensor.encoding<{{ map = (i) -> (i : compressed) }}>
            #same = affine_map<(i) -> (i)>
            func.func @f(%x: tensor<4xf32, #sparse>, %out: tensor<4xf32>) -> tensor<4xf32> {{
              %r = linalg.generic {{indexing_maps = [#same, #same], iterator_types = ["parallel"]}}
                ins(%x : tensor<4xf32, #sparse>) outs(%out : tensor<4xf32>) {{
                ^bb0(%a: f32, %b: f32): %y = {op} %a : f32  linalg.yield %y : f32
              }} -> tensor<4xf32>
              return %r : tensor<4xf32>
            }}"#
        )
    }

    #[test]
    fn only_a_kernel_that_changes_zeros_gets_a_dense_copy() {
        assert_rewrites(&PASS, &kernel("math.exp"), &["sparse_tensor.convert", "linalg.generic"]);
        assert_ignores(&PASS, &kernel("math.sin"));
    }
}
