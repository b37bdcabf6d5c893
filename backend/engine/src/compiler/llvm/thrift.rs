//! Gives up a little of a large program's speed, so that the time to compile it grows with its size and no faster.

use llvm_sys::prelude::LLVMModuleRef;

use super::ir::Module;

#[repr(C)]
struct Bounds {
    blocks: u32,
    loops: u32,
    inlined_levels: u32,
}

/// With more, the passes that take quadratic time begin to dominate.
const IN_A_FUNCTION: Bounds = Bounds { blocks: 400, loops: 50, inlined_levels: 16 };
const INSTRUCTIONS_IN_A_BLOCK: u32 = 512;
/// About 50 loops. Unrolling triples the time to compile, which a whole model cannot afford within the limit.
const MAX_UNROLLED_BLOCKS: u32 = 150;

unsafe extern "C" {
    fn mlirplay_bound_functions(module: LLVMModuleRef, most: &Bounds);
    fn mlirplay_bound_blocks(module: LLVMModuleRef, length: u32);
}

pub fn can_unroll(module: &Module) -> bool {
    module.block_count() <= MAX_UNROLLED_BLOCKS
}

/// For the optimiser: splits long functions, and keeps the inliner from making new ones.
pub fn bound_functions(module: &Module) {
    // SAFETY: the module is live.
    unsafe { mlirplay_bound_functions(module.0, &IN_A_FUNCTION) }
}

/// For the code generator.
pub fn bound_blocks(module: &Module) {
    // SAFETY: the module is live.
    unsafe { mlirplay_bound_blocks(module.0, INSTRUCTIONS_IN_A_BLOCK) }
}
