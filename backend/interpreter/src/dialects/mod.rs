//! The meaning of each op, dialect by dialect. `shared` has what several dialects do alike.

mod affine;
mod arith;
mod bufferization;
mod cf;
mod complex;
mod func;
mod index;
mod linalg;
mod llvm;
mod math;
mod memref;
mod runtime;
mod scf;
mod shared;
mod tensor;
mod ub;
mod vector;

pub use func::function;

use crate::ir::Op;
use crate::resolver::{Dialects, Resolved, Resolver, unknown};

pub const ALL: Dialects = Dialects { action, exit: cf::exit };

fn action(resolver: &mut Resolver, op: &Op) -> Resolved {
    let resolve = match op.name.split_once('.').unwrap_or_default().0 {
        "affine" => affine::resolve,
        "arith" => arith::resolve,
        "bufferization" => bufferization::resolve,
        "cf" => cf::resolve,
        "complex" => complex::resolve,
        "func" => func::resolve,
        "index" => index::resolve,
        "linalg" => linalg::resolve,
        "llvm" => llvm::resolve,
        "math" => math::resolve,
        "memref" => memref::resolve,
        "scf" => scf::resolve,
        "tensor" => tensor::resolve,
        "ub" => ub::resolve,
        "vector" => vector::resolve,
        _ => return unknown(op),
    };
    shared::alignment::checked(op, resolve(resolver, op)?)
}
