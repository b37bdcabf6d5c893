//! Keeps the time to compile a whole model in proportion to its size.
//!
//! An exported model is one function of thousands of loops, on which several of LLVM's passes take quadratic time, and
//! unrolling doubles the rest. `./dev bench scaling` measures such programs.

use llvm_sys::prelude::LLVMModuleRef;

use super::ir::Module;

/// About 200 loops. Below that, stock LLVM takes well under a second.
const MOST_BLOCKS: u32 = 600;
const LOOPS_IN_A_FUNCTION: u32 = 50;

/// The views of a large program start with this.
pub const NOTICE: &str = "This program is large, so this is not what stock tools would give:
no loop was unrolled, and those of a long function were moved to NAME.outlined.
Optimisation level 3 does neither, and takes far longer.";

unsafe extern "C" {
    fn mlirplay_outline_loops(module: LLVMModuleRef, loops_each: u32);
}

/// Level 0 is quick as it is, and level 3 is for those who want LLVM's best, however long it takes.
pub fn is_large(module: &Module, opt_level: u8) -> bool {
    matches!(opt_level, 1 | 2) && module.block_count() > MOST_BLOCKS
}

pub fn outline_loops(module: &Module) {
    // SAFETY: the module is live.
    unsafe { mlirplay_outline_loops(module.raw(), LOOPS_IN_A_FUNCTION) }
}
