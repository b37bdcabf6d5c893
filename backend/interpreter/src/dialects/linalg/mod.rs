//! `linalg`. The structured ops, named or generic, are all a region that runs at each point of their indexing maps.

mod packing;
mod softmax;
mod structured;

use crate::ir::Op;
use crate::resolver::{Resolved, Resolver, action, unknown};

pub fn resolve(resolver: &mut Resolver, op: &Op) -> Resolved {
    match op.mnemonic() {
        "index" => {
            // The op around it sets the result, before each run of its region.
            resolver.loop_indices.push((op.integer("dim") as usize, op.result()));
            action(|_| Ok(()))
        }
        "pack" | "unpack" => packing::resolve(op),
        "softmax" => softmax::resolve(op),
        _ if op.has("indexing_maps") => structured::resolve(resolver, op),
        _ => unknown(op),
    }
}
