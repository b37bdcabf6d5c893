//! What the guest reports about a caller's calls. `runtime/boundary.c` and the files that it calls send these.

use mlirplay_api::diagnostic::Position;

/// How many calls have their descriptors reported, and the largest frame that is.
pub const MAX_RECORDED_CALLS: u64 = 8;
pub const MAX_RECORDED_BYTES: u64 = 1 << 14;
/// In a plan, a `?`, or the rank of an unranked memref.
pub const DYNAMIC: i64 = i64::MIN + 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::FromRepr, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "SCREAMING_SNAKE_CASE")]
pub enum MisuseKind {
    // Of an argument's descriptor.
    /// `aligned` is null, or was never set.
    NoData,
    /// The room for the result holds what looks like the input, and the last argument is blank.
    ResultIsLast,
    /// The pointer to that room is null.
    NoRoom,
    Rank,
    Offset,
    Size,
    Stride,
    /// It describes more bytes than its heap block has.
    PastTheBlock,
    /// Its `aligned` is the `allocated` of an earlier result.
    PassesAllocated,
    PassesFreed,
    // Of a result.
    DeadStack,
    /// The rest of its register is not as C expects.
    NotExtended,
    /// It has replaced a descriptor of the caller's own buffer, and nothing has read it.
    NeverRead,
    /// The caller reads the element `got` from `aligned`, which the result does not have.
    OutsideResult,
    ReadsAllocated,
    ReadsGlobalAllocated,
    UseAfterFree,
    FreesAligned,
    FreesGlobal,
    /// It shares the buffer of an argument that is not from `malloc`.
    FreesBorrowed,
    /// It shares a buffer that has been freed already.
    FreesShared,
    FreesTwice,
    /// The pointer is into the stack, or into the middle of a block.
    FreesUnallocated,
}

impl MisuseKind {
    /// Any other ends the run.
    pub fn is_warning(self) -> bool {
        matches!(self, Self::NotExtended | Self::NeverRead)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Misuse {
    pub kind: MisuseKind,
    /// The bound function and its slot, if the memory is known to have crossed a call.
    pub function: u64,
    pub slot: u64,
    /// The dimension of a size or a stride, the slot whose buffer an alias shares, or whether an extension is signed.
    pub detail: u64,
    pub got: i64,
    pub wanted: i64,
    /// Where the memory was freed, or else where it was returned.
    pub earlier: Option<Position>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::FromRepr, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "SCREAMING_SNAKE_CASE")]
pub enum Part {
    /// The frame of the arguments, with which a call's reports start.
    Arguments,
    Results,
    /// The ranked descriptor behind an unranked slot.
    Ranked,
}

/// Bytes that have crossed a call.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Recorded {
    pub call: u64,
    pub function: u64,
    pub part: Part,
    pub slot: u64,
    pub position: Option<Position>,
    pub bytes: Vec<u8>,
}

/// A position in the caller as one word, which its code stores before whatever may go wrong.
pub fn pack(Position { line, column }: Position) -> u64 {
    u64::from(line) << 32 | u64::from(column)
}

pub fn unpack(word: u64) -> Option<Position> {
    let (line, column) = ((word >> 32) as u32, word as u32);
    (line > 0).then_some(Position { line, column: column.max(1) })
}
