//! `cf`: branches and assertions, and the terminators of every dialect.

use super::shared::constant::{number_at, numbers_of};
use crate::ir::{Block, Op, Register, Value};
use crate::machine::{Exit, Machine};
use crate::resolver::{Resolved, Resolver, action, registers, unknown};
use crate::stop::Flow;

/// The terminators that hand their operands to the op around them.
const YIELDS: [&str; 13] = [
    "affine.yield",
    "func.return",
    "linalg.yield",
    "llvm.return",
    "memref.alloca_scope.return",
    "memref.atomic_yield",
    "scf.condition",
    "scf.forall.in_parallel",
    "scf.reduce",
    "scf.reduce.return",
    "scf.yield",
    "tensor.yield",
    "vector.yield",
];

struct Edge {
    block: usize,
    from: Vec<Register>,
    to: Vec<Register>,
}

impl Edge {
    fn follow(&self, m: &mut Machine) -> Flow<usize> {
        m.assign(&self.from, &self.to);
        Ok(self.block)
    }
}

pub fn resolve(_: &mut Resolver, op: &Op) -> Resolved {
    if op.mnemonic() != "assert" {
        return unknown(op);
    }
    let (condition, message) = (op.operand(0), format!("assertion failed: {}", op.text("msg").trim_end()));
    action(move |m| if m.condition(condition)? { Ok(()) } else { m.fault(&message) })
}

pub fn exit(op: &Op, region: &[Block]) -> Resolved<Exit> {
    Ok(match op.name {
        name if YIELDS.contains(&name) => Exit::Yield(registers(&op.operands)),
        "ub.unreachable" => {
            Exit::Branch(Box::new(|m| m.fault("the program reached code that is marked as unreachable")))
        }
        "cf.br" => {
            let edges = edges(op, &op.operands, region);
            Exit::Branch(Box::new(move |m| edges[0].follow(m)))
        }
        "cf.cond_br" => {
            let (condition, edges) = (op.operand(0), edges(op, &op.operands[1..], region));
            Exit::Branch(Box::new(move |m| edges[usize::from(!m.condition(condition)?)].follow(m)))
        }
        "cf.switch" => {
            let (flag, edges) = (op.operand(0), edges(op, &op.operands[1..], region));
            let case =
                |at| Ok(number_at(&*numbers_of(op, "case_values")?, at, op.operands[0].ty.bits()).word);
            let cases = (0..edges.len() - 1).map(case).collect::<Resolved<Vec<_>>>()?;
            Exit::Branch(Box::new(move |m| {
                m.spend(cases.len() as i64 / 8)?;
                let flag = m.decisive(flag, "decides this branch")?.word;
                edges[cases.iter().position(|&case| case == flag).map_or(0, |at| at + 1)].follow(m)
            }))
        }
        _ => return unknown(op),
    })
}

/// The operands go to the successors in order.
fn edges(op: &Op, mut operands: &[Value], region: &[Block]) -> Vec<Edge> {
    let edge = |&block: &usize| {
        let to = registers(&region[block].arguments);
        Edge {
            block,
            from: registers(operands.split_off(..to.len()).expect("each argument has an operand")),
            to,
        }
    };
    op.successors.iter().map(edge).collect()
}
