//! Finds the last use of each value. Without that, a loop that inserts into a tensor would copy it every time.

use std::collections::HashSet;

use crate::ir::{Block, Op};

/// Ops that run at most one of their regions, and that one once.
const CONDITIONALS: [&str; 3] = ["affine.if", "scf.if", "scf.index_switch"];
/// Ops that run each of their regions once.
const WRAPPERS: [&str; 3] = ["memref.alloca_scope", "scf.execute_region", "vector.mask"];

pub fn mark_last_uses(function: &mut Op) {
    let mut used = HashSet::new();
    for region in &mut function.regions {
        visit_region(region, &mut HashSet::new(), &mut used);
    }
}

/// `own` has the values that are defined anew whenever this code runs again. `used` has those that later code reads.
fn visit_region(region: &mut [Block], own: &mut HashSet<u32>, used: &mut HashSet<u32>) {
    let is_straight = region.len() == 1;
    for block in region {
        if is_straight {
            let defined = block.arguments.iter().chain(block.ops.iter().flat_map(|op| &op.results));
            own.extend(defined.filter(|value| !value.ty.is_number()).map(|value| value.register.index));
        }
        for op in block.ops.iter_mut().rev() {
            // Branches may come back to any block, so nothing is known to be last among them.
            if is_straight { visit(op, own, used) } else { visit(op, &mut HashSet::new(), used) }
        }
    }
}

fn visit(op: &mut Op, own: &mut HashSet<u32>, used: &mut HashSet<u32>) {
    let mut in_branches = Vec::new();
    for region in &mut op.regions {
        if CONDITIONALS.contains(&op.name) {
            let first_seen = newly_used(region, used);
            visit_region(region, own, used);
            first_seen.iter().for_each(|index| _ = used.remove(index));
            in_branches.extend(first_seen);
        } else if WRAPPERS.contains(&op.name) {
            visit_region(region, own, used);
        } else {
            visit_region(region, &mut HashSet::new(), used);
        }
    }
    used.extend(in_branches);
    // The first of two uses by one op must leave the value for the second, in whichever order they are read.
    let mut repeated = HashSet::new();
    let mut first_seen = HashSet::new();
    for operand in op.operands.iter().filter(|operand| !operand.ty.is_number()) {
        let index = operand.register.index;
        if used.insert(index) {
            first_seen.insert(index)
        } else {
            repeated.insert(index)
        };
    }
    for register in op.operands.iter_mut().map(|operand| &mut operand.register) {
        let index = &register.index;
        register.is_last_use = own.contains(index) && first_seen.contains(index) && !repeated.contains(index);
    }
}

fn newly_used(region: &[Block], used: &HashSet<u32>) -> Vec<u32> {
    let mut found = Vec::new();
    for op in region.iter().flat_map(|block| &block.ops) {
        op.walk(&mut |op| {
            let shared = op.operands.iter().filter(|operand| !operand.ty.is_number());
            found.extend(shared.map(|operand| operand.register.index).filter(|index| !used.contains(index)));
        });
    }
    found
}
