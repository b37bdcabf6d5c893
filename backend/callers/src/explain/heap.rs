//! The heap blocks that are known after a call: the caller's, and those that the call left allocated.

use mlirplay_api::convention::Region;
use mlirplay_protocol::running::Allocation;
use mlirplay_values::marshal::{Block, BlockUse};

use super::finished::FinishedCall;

#[derive(Clone, Copy)]
pub(super) struct HeapBlock {
    pub region: Region,
    /// `None` if the call allocated it.
    pub passed: Option<(Block, BlockUse)>,
}

impl HeapBlock {
    pub fn is_freed(&self) -> bool {
        self.passed.is_some_and(|(_, usage)| usage.freed)
    }
}

impl FinishedCall<'_> {
    pub(super) fn heap_blocks(&self) -> impl Iterator<Item = HeapBlock> + Clone {
        let passed = |(block, usage): (&Block, &BlockUse)| HeapBlock {
            region: Region { start: block.address, size: block.size },
            passed: Some((*block, *usage)),
        };
        let made = |&Allocation { address, size }| HeapBlock {
            region: Region { start: address, size },
            passed: None,
        };
        let callers = self.returned.memory.blocks.iter().zip(&self.observed.blocks).map(passed);
        callers.chain(self.observed.live.iter().map(made))
    }

    /// An empty view may point just past its block.
    pub(super) fn heap_block_at(&self, address: u64) -> Option<HeapBlock> {
        self.heap_blocks()
            .find(|block| address.checked_sub(block.region.start).is_some_and(|at| at <= block.region.size))
    }
}
