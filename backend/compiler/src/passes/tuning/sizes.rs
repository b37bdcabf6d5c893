//! Follows a dynamic size back to a constant or to an argument of the entry, through calls too.

use std::collections::HashMap;

use mlirplay_protocol::operations::Size;

use crate::ir::{Op, TypeExt, Value};

/// Calls can multiply the ops to look at, and chains of values can be long.
const MOST_STEPS: u32 = 1 << 20;

pub struct Tracer<'m> {
    entry: Op<'m>,
    functions: HashMap<String, Op<'m>>,
    steps_left: u32,
}

impl<'m> Tracer<'m> {
    pub fn new(entry: Op<'m>) -> Self {
        let symbols = entry.parent().into_iter().flat_map(Op::children);
        let functions = symbols.filter_map(|op| Some((op.symbol()?.into_owned(), op))).collect();
        Self { entry, functions, steps_left: MOST_STEPS }
    }

    /// `None` once the search has taken too long.
    pub fn step(&mut self) -> Option<()> {
        self.steps_left = self.steps_left.checked_sub(1)?;
        Some(())
    }

    pub fn callee(&self, call: Op) -> Option<Op<'m>> {
        self.functions.get(&*call.text("callee")?).copied()
    }

    /// `calls` lead from the entry to the function that has `shaped`.
    pub fn size(&mut self, shaped: Value<'m>, dimension: usize, calls: &[Op<'m>]) -> Option<Size> {
        // Without a dimension, the value is the size itself.
        let (mut value, mut dimension, mut calls) = (shaped, Some(dimension), calls.to_vec());
        loop {
            self.step()?;
            let sizes = value.ty().sizes();
            if let Some(size) = dimension.and_then(|at| *sizes.get(at)?) {
                return Some(Size::Static(size));
            }
            let Some(op) = value.definition() else {
                let call = calls.pop();
                let function = call.map_or(Some(self.entry), |call| self.callee(call))?;
                let argument = function.arguments().iter().position(|&it| it == value)?;
                let Some(call) = call else {
                    return Some(Size::Argument { argument, dimension: dimension? });
                };
                value = call.operand(argument);
                continue;
            };
            let result = op.results().position(|it| it == value)?;
            (value, dimension) = match (op.name(), dimension) {
                ("arith.constant", None) => return Some(Size::Static(constant(value)?.try_into().ok()?)),
                ("arith.index_cast", None) if [op.operand(0), value].iter().all(is_wide) => {
                    (op.operand(0), None)
                }
                ("tensor.dim" | "memref.dim", None) => {
                    (op.operand(0), Some(constant(op.operand(1))?.try_into().ok()?))
                }
                (
                    "tensor.cast" | "memref.cast" | "bufferization.to_tensor" | "bufferization.to_buffer",
                    _,
                ) => (op.operand(0), dimension),
                ("tensor.empty" | "memref.alloc" | "memref.alloca", Some(at)) => {
                    (op.operand(sizes.get(..at)?.iter().filter(|it| it.is_none()).count()), None)
                }
                ("func.call", _) => {
                    calls.push(op);
                    let callee = self.callee(op).filter(|callee| callee.blocks().len() == 1)?;
                    (callee.children().pop()?.operands().nth(result)?, dimension)
                }
                // A structured op's results have the sizes of its last operands.
                _ if !op.reduction_loops().is_empty() => {
                    (op.operand(op.operands().count() - op.results().count() + result), dimension)
                }
                _ => return None,
            };
        }
    }
}

fn is_wide(value: &Value) -> bool {
    value.ty().integer_bits().is_none_or(|bits| bits >= 32)
}

pub fn constant(value: Value) -> Option<i64> {
    value.definition().filter(|op| op.name() == "arith.constant")?.integer("value")
}
