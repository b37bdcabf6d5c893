//! Warns of a function that returns memory from its own stack.

use std::collections::HashSet;

use melior::ir::TypeLike;
use mlirplay_api::diagnostic::Diagnostic;

use crate::ir::{Op, Value};
use crate::report::Report;

pub fn warn(root: Op, report: &Report) {
    for alloca in root.descendants().into_iter().filter(|op| op.name() == "memref.alloca") {
        let Some(exit) = escape(alloca.result()) else { continue };
        let line =
            alloca.location().map(|location| format!(" on line {}", location.line)).unwrap_or_default();
        let message =
            format!("this returns the memref.alloca{line}, whose memory is gone once the function returns");
        let help = "Whatever is read from it afterwards is right only by luck. Use memref.alloc.".to_owned();
        report.say(Diagnostic::warning(message).at(report.position(exit.location())).with_help(help));
    }
}

/// The `return` that the buffer, or a view of it, may reach.
fn escape(buffer: Value) -> Option<Op> {
    let mut seen = HashSet::from([buffer]);
    let mut aliases = vec![buffer];
    while let Some(alias) = aliases.pop() {
        for (user, at) in alias.uses() {
            if user.name() == "func.return" {
                return Some(user);
            }
            aliases
                .extend(flows_to(user, at).into_iter().filter(|&next| is_memref(next) && seen.insert(next)));
        }
    }
    None
}

/// The values that may be the same memory as operand `at` of `user`.
fn flows_to(user: Op, at: usize) -> Vec<Value> {
    let results_of_parent = |position| user.parent().and_then(|parent| parent.results().nth(position));
    match user.name() {
        // The first region of scf.while gives its results, so the second only feeds that.
        "scf.yield" if user.parent().is_some_and(|parent| parent.name() == "scf.while") => {
            user.parent().and_then(|parent| parent.arguments().get(at).copied()).into_iter().collect()
        }
        "scf.yield" | "affine.yield" | "memref.alloca_scope.return" => {
            results_of_parent(at).into_iter().collect()
        }
        "scf.condition" => results_of_parent(at - 1).into_iter().collect(),
        // What a loop carries comes last among both its operands and its block's arguments.
        "scf.for" | "affine.for" | "scf.while" => {
            let from_end = user.operands().count() - at;
            user.arguments().into_iter().rev().nth(from_end - 1).into_iter().collect()
        }
        "cf.br" | "cf.cond_br" => user.successor_argument(at).into_iter().collect(),
        "arith.select" | "builtin.unrealized_conversion_cast" | "vector.type_cast" => {
            user.results().collect()
        }
        "memref.realloc" => Vec::new(),
        _ if user.dialect() == "memref" && at == 0 && user.name() != "memref.load" => {
            user.results().collect()
        }
        _ => Vec::new(),
    }
}

fn is_memref(value: Value) -> bool {
    value.ty().is_mem_ref() || value.ty().is_unranked_mem_ref()
}
