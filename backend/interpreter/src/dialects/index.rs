//! `index`: integers of the target's width.

use super::shared::constant;
use super::shared::elementwise::{integer, integer_cast};
use crate::integer::{IntegerOp, Operation};
use crate::ir::Op;
use crate::resolver::{Resolved, Resolver, action, unknown};

pub fn resolve(_: &mut Resolver, op: &Op) -> Resolved {
    let (name, result) = (op.mnemonic(), op.result());
    let operation = match name {
        "constant" | "bool.constant" => return constant::resolve(op),
        "casts" | "castu" => return integer_cast(op, name == "casts"),
        "sizeof" => {
            return action(move |m| {
                m.set_index(result, m.index_bits.into());
                Ok(())
            });
        }
        "cmp" => {
            let predicate = op.keywords("pred").pop().expect("it has one");
            return integer(op, IntegerOp::comparison(predicate, op.operands[0].ty.bits()));
        }
        "add" => Operation::Add,
        "sub" => Operation::Sub,
        "mul" => Operation::Mul,
        "and" => Operation::And,
        "or" => Operation::Or,
        "xor" => Operation::Xor,
        "shl" => Operation::Shl,
        "shrs" | "shru" => Operation::Shr,
        "divs" | "divu" => Operation::Div,
        "ceildivs" | "ceildivu" => Operation::CeilDiv,
        "floordivs" => Operation::FloorDiv,
        "rems" | "remu" => Operation::Rem,
        "maxs" | "maxu" => Operation::Max,
        "mins" | "minu" => Operation::Min,
        _ => return unknown(op),
    };
    integer(op, IntegerOp::new(operation, op.operands[0].ty.bits(), !name.ends_with('u')))
}
