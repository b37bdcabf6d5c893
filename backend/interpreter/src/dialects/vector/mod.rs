//! `vector`: values of a fixed shape. A scalable one has the length that the target gives it.

mod accesses;
mod masks;
mod print;
mod reductions;
mod shuffles;
mod transfers;

pub use accesses::Contiguous;

use super::shared::elementwise::{float_op, map};
use crate::ir::Op;
use crate::resolver::{Resolved, Resolver, action, unknown};

pub fn resolve(resolver: &mut Resolver, op: &Op) -> Resolved {
    let mask = resolver.mask.take();
    match op.mnemonic() {
        "vscale" if resolver.vscale == 0 => unknown(op),
        "vscale" => {
            let (result, vscale) = (op.result(), resolver.vscale);
            action(move |m| {
                m.set_index(result, vscale);
                Ok(())
            })
        }
        "fma" => {
            let float = float_op(resolver, op);
            map(op, move |m, [a, b, c]| float.fma(m, a, b, c))
        }
        "print" => print::resolve(op),
        "constant_mask" | "create_mask" | "mask" => masks::resolve(resolver, op),
        "contract" | "multi_reduction" | "outerproduct" | "reduction" | "scan" => {
            reductions::resolve(op, mask)
        }
        "transfer_read" | "transfer_write" => transfers::resolve(op, mask),
        "compressstore" | "expandload" | "gather" | "load" | "maskedload" | "maskedstore" | "scatter"
        | "store" | "type_cast" => accesses::resolve(op, mask),
        _ => shuffles::resolve(op, resolver.vscale),
    }
}
