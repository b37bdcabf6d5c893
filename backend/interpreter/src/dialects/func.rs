//! `func`: functions and calls.

use super::runtime;
use crate::ir::{Op, Register};
use crate::machine::{Function, Machine};
use crate::resolver::{Resolved, Resolver, action, registers, unknown};
use crate::stop::Flow;
use crate::value::Value;

/// `op` is a `func.func` or an `llvm.func`.
pub fn function(resolver: &mut Resolver, op: &Op) -> Resolved<Function> {
    if op.regions[0].is_empty() {
        return runtime::external(op);
    }
    let mut registers = 0;
    op.walk(&mut |op| {
        let arguments = op.regions.iter().flatten().flat_map(|block| &block.arguments);
        registers += op.results.len() + arguments.count();
    });
    Ok(Function::Defined { body: resolver.region(&op.regions[0])?, registers })
}

pub fn resolve(resolver: &mut Resolver, op: &Op) -> Resolved {
    match op.mnemonic() {
        "call" => direct_call(resolver, op),
        "call_indirect" => {
            let (callee, arguments, results) =
                (op.operand(0), registers(&op.operands[1..]), registers(&op.results));
            action(move |m| match *m.get(callee) {
                Value::Function(function) => call(m, function, &arguments, &results),
                ref unusable => m.refuse(unusable),
            })
        }
        "constant" => {
            let (function, result) = (resolver.function(op.text("value"), op.location)?, op.result());
            action(move |m| m.give(result, Value::Function(function)))
        }
        _ => unknown(op),
    }
}

pub fn direct_call(resolver: &mut Resolver, op: &Op) -> Resolved {
    let function = resolver.function(op.text("callee"), op.location)?;
    let (arguments, results) = (registers(&op.operands), registers(&op.results));
    action(move |m| call(m, function, &arguments, &results))
}

fn call(m: &mut Machine, function: usize, arguments: &[Register], results: &[Register]) -> Flow {
    let arguments = arguments.iter().map(|&argument| m.take(argument)).collect();
    let returned = m.call(function, arguments)?;
    results.iter().zip(returned).try_for_each(|(&result, value)| m.give(result, value))
}
