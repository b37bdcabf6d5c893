//! Who owns each buffer after a call, judged from where its pointers point.

use mlirplay_api::convention::{Fate, Ownership, Region};
use mlirplay_protocol::running::Observed;
use mlirplay_values::cell::little_endian;
use mlirplay_values::layout::Role;
use mlirplay_values::marshal::{BlockKind, Descriptor};
use mlirplay_values::types::Slot;

use super::finished::FinishedCall;
use super::heap::HeapBlock;

/// What MLIR puts in `allocated` for memory that must never be freed.
const NOT_ALLOCATED: u64 = 0xdead_beef;

/// One entry for each slot that is a buffer.
pub(super) fn observe(call: &FinishedCall) -> Vec<Ownership> {
    let (arguments, results) = call.signature.passed();
    let slots = [arguments.as_slice(), &results].concat();
    let mut found: Vec<_> = call.heap_blocks().filter_map(argument).collect();
    for (number, descriptor) in call.returned.memory.results.iter().enumerate() {
        let Some(descriptor) = descriptor else { continue };
        let slot = arguments.len() + number;
        let mut ownership = match call.heap_block_at(descriptor.aligned) {
            Some(block) => {
                let verdict = match found.iter().find(|other| other.block == Some(block.region)) {
                    _ if block.is_freed() => Ownership::new(slot, Fate::Freed, FREED_RESULT),
                    Some(owner) => alias(slot, owner.slot, &slots),
                    None if block.passed.is_some() => off_heap(slot, descriptor, call.observed),
                    None => fresh(slot, descriptor, block.region, call.signature.abi.bare_pointers),
                };
                Ownership { block: Some(block.region), ..verdict }
            }
            None => off_heap(slot, descriptor, call.observed),
        };
        let inner = inner_descriptor(call, number).and_then(|address| call.heap_block_at(address));
        if inner.is_some_and(|block| block.passed.is_none()) {
            ownership.free.push(Role::Descriptor);
            ownership.explanation +=
                " The ranked descriptor is a heap block of its own: free `descriptor` last.";
        }
        found.push(ownership);
    }
    found
}

/// Where an unranked result keeps its ranked descriptor.
pub(super) fn inner_descriptor(call: &FinishedCall, result: usize) -> Option<u64> {
    let slots = &call.signature.bufferized.results;
    // Laying out the frame for each of many results would take quadratic time.
    call.signature.abi.record(&slots.get(result)?.ty)?.field(Role::Descriptor)?;
    call.cancellation.check().ok()?;
    let frame = call.signature.abi.frame(slots)?;
    let (at, record) = frame.members.get(result)?;
    let field = record.field(Role::Descriptor)?;
    let bytes = call.returned.memory.results_frame.get((at + field.offset) as usize..)?;
    Some(little_endian(bytes.get(..field.size as usize)?) as u64)
}

const FREED_RESULT: &str =
    "It points into a block that the function has already freed. Do not read or free it.";

fn argument(block: HeapBlock) -> Option<Ownership> {
    let (passed, usage) = block.passed.filter(|(passed, _)| passed.kind == BlockKind::Data)?;
    let (fate, explanation) = if usage.freed {
        (Fate::Freed, "The function freed it, so it must come from `malloc`, and is not freed again.")
    } else if usage.written {
        (Fate::Written, "The function wrote to the caller's buffer.")
    } else {
        (Fate::Unchanged, "Its bytes are as they were, and it still belongs to the caller.")
    };
    Some(Ownership { block: Some(block.region), ..Ownership::new(passed.argument?, fate, explanation) })
}

fn alias(slot: usize, owner: usize, slots: &[Slot]) -> Ownership {
    let name = &slots[owner].name;
    let explanation =
        format!("It shares the memory of {name}, and lives as long. Freeing both frees it twice.");
    Ownership { alias_of: Some(owner), ..Ownership::new(slot, Fate::Alias, explanation) }
}

fn fresh(slot: usize, descriptor: &Descriptor, block: Region, bare: bool) -> Ownership {
    let gap = descriptor.aligned - block.start;
    let (free, advice) = if bare && gap == 0 {
        (Some(Role::Aligned), "Free the pointer.".to_owned())
    } else if !bare && descriptor.allocated == block.start {
        let reading = match gap {
            0 => "which need not be the same address next time".to_owned(),
            _ => format!("{} further on", counted(gap, "byte")),
        };
        (Some(Role::Allocated), format!("Free `allocated`; read through `aligned`, {reading}."))
    } else if gap == 0 {
        (Some(Role::Aligned), "Free `aligned`: here `allocated` is not its start.".to_owned())
    } else {
        (None, "No returned pointer is its start, so it cannot be freed.".to_owned())
    };
    let explanation =
        format!("A new heap block of {}, now the caller's. {advice}", counted(block.size, "byte"));
    Ownership { free: free.into_iter().collect(), ..Ownership::new(slot, Fate::Fresh, explanation) }
}

fn off_heap(slot: usize, descriptor: &Descriptor, observed: &Observed) -> Ownership {
    let (fate, explanation) = if descriptor.allocated == NOT_ALLOCATED {
        (
            Fate::Global,
            "A global of the module, which MLIR marks with `allocated` = 0xdeadbeef. Never free it.",
        )
    } else if observed.is_in_stack(descriptor.aligned) {
        (
            Fate::DeadStack,
            "It points into the stack frame of a function that has returned. Do not read or free it.",
        )
    } else if descriptor.aligned == 0 {
        (Fate::Unknown, "Its pointer is null, so there is nothing to free.")
    } else if observed.live_count > observed.live.len() as u64 {
        (Fate::Unknown, "The call kept too many blocks alive to tell which one this is.")
    } else {
        (
            Fate::Global,
            "It points at memory that was there before the call, such as a global. Do not free it.",
        )
    };
    Ownership::new(slot, fate, explanation)
}

/// `1 byte`, `2 bytes`.
fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
