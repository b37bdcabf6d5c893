//! Words what the guest has seen a caller do wrong with a descriptor or a buffer.

use mlirplay_api::diagnostic::{Diagnostic, Position};
use mlirplay_protocol::caller::BoundFunction;
use mlirplay_protocol::watch::{Misuse, MisuseKind};
use mlirplay_values::prototype::quoted;
use mlirplay_values::types::{Slot, Type};

/// A field that is this large is more likely an address, or was never set.
const IMPLAUSIBLE: u64 = 1 << 24;
const TWO_POINTERS: &str = "`allocated` is what `malloc` returned, and is only for `free`. The elements start at \
                            `aligned + offset`. The two pointers are equal only by luck.";
const OWNED_ONCE: &str = "A result may be a view of an argument or of another result. Compare their `allocated` \
                          pointers, and free each block once.";

/// The memory that a misuse is about.
struct Subject {
    /// As in `%x of @scale`.
    name: String,
    slot: Option<Slot>,
    /// The same for the slot that [`Misuse::detail`] names.
    other: String,
}

/// The error and its notes. `position` is where the caller is.
pub fn explain_misuse(
    misuse: Misuse,
    position: Option<Position>,
    bound: &[BoundFunction],
) -> Vec<Diagnostic> {
    let function = usize::try_from(misuse.function).ok().and_then(|at| bound.get(at));
    let subject = subject(misuse, function);
    let (message, help) = word(misuse, &subject);
    if misuse.kind.is_warning() {
        return vec![Diagnostic::warning(message).in_caller(misuse.earlier).with_help(help)];
    }
    let error = Diagnostic::error(message).in_caller(position).with_help(help);

    if let (Some(function), MisuseKind::ResultIsLast) = (function, misuse.kind) {
        let line = misuse.earlier.map(|at| at.line);
        let chosen = function
            .if_result_is_last
            .iter()
            .find(|it| it.line == line)
            .or(function.if_result_is_last.first());
        let error = chosen.cloned().unwrap_or_else(|| error.in_caller(misuse.earlier));
        let note = format!(
            "in this call, the first pointer leads to the caller's data, and {} is blank",
            subject.name
        );
        return vec![error, Diagnostic::note(note).in_caller(misuse.earlier)];
    }
    let was_freed = matches!(
        misuse.kind,
        MisuseKind::PassesFreed | MisuseKind::UseAfterFree | MisuseKind::FreesShared | MisuseKind::FreesTwice
    );
    let earlier = misuse.earlier.filter(|at| Some(at.line) != position.map(|it| it.line));
    let note = earlier.map(|at| {
        Diagnostic::note(if was_freed { "it was freed here" } else { "this call returned it" }).in_caller(at)
    });
    [error].into_iter().chain(note).collect()
}

fn subject(misuse: Misuse, function: Option<&BoundFunction>) -> Subject {
    let (arguments, results) = function.map(|it| it.signature.passed()).unwrap_or_default();
    let slot = |number: u64| arguments.iter().chain(&results).nth(usize::try_from(number).ok()?);
    let name = |number: u64| {
        let is_only_result = results.len() == 1 && number == arguments.len() as u64;
        slot(number).map(|it| if is_only_result { "the result".to_owned() } else { it.name.clone() })
    };
    let full = name(misuse.slot)
        .zip(function)
        .map(|(name, it)| format!("{name} of @{}", quoted(&it.signature.function.name)));
    Subject {
        name: full.unwrap_or_else(|| "a buffer".to_owned()),
        slot: slot(misuse.slot).cloned(),
        other: name(misuse.detail).unwrap_or_else(|| "an earlier result".to_owned()),
    }
}

fn word(
    Misuse { kind, detail, got, wanted, .. }: Misuse,
    Subject { name, slot, other }: &Subject,
) -> (String, String) {
    let ty = slot.as_ref().map_or("", |slot| &slot.text);
    let is_identity =
        slot.as_ref().is_some_and(|it| matches!(&it.ty, Type::Buffer(buffer) if buffer.layout.is_none()));
    let ignored = |field: String| {
        format!("the descriptor of {name} has {field} = {got}, but its type `{ty}` says {wanted}")
    };
    let (message, help) = match kind {
        MisuseKind::ResultIsLast => (
            "the result pointer seems to be last, but the C wrapper takes it first".to_owned(),
            "The arguments follow it.",
        ),
        MisuseKind::NoRoom => (
            format!("the pointer to the room for {name} is null"),
            "The first parameter is the address of a variable, which the call fills in.",
        ),
        MisuseKind::Offset | MisuseKind::Size | MisuseKind::Stride
            if got.unsigned_abs() >= IMPLAUSIBLE && wanted.unsigned_abs() < IMPLAUSIBLE =>
        {
            (
                format!(
                    "what arrives as {name} is no descriptor, or not all of it is set: it has {got} as its offset, a size or a stride"
                ),
                "Pass the descriptor's own address, and fill in every field.",
            )
        }
        MisuseKind::NeverRead => (
            format!(
                "{name} is never read: this call has replaced the descriptor that led to the caller's own buffer"
            ),
            "The function allocates its result, and does not write to that buffer. Read the new `aligned` after the call.",
        ),
        MisuseKind::OutsideResult => (
            format!("this goes to element {got} from `aligned`, which is no part of {name}"),
            "An element is at `aligned + offset + Σ index·stride`, and each index is below its size.",
        ),
        MisuseKind::NoData => (
            format!("the descriptor of {name} is empty: its `aligned` is null, or was never set"),
            "Set both pointers to the data, and fill in the offset, the sizes and the strides.",
        ),
        MisuseKind::Rank => (
            format!("the unranked descriptor of {name} has the rank {got}, or points at no descriptor"),
            "It is the rank, and then a pointer to a ranked descriptor.",
        ),
        MisuseKind::Size if wanted < 0 => {
            (format!("the descriptor of {name} has sizes[{detail}] = {got}"), "A size cannot be negative.")
        }
        MisuseKind::Size => (
            ignored(format!("sizes[{detail}]")),
            "The code ignores what the type fixes. Write `?` in the type for a size that the descriptor decides.",
        ),
        MisuseKind::Offset | MisuseKind::Stride => {
            let field =
                if kind == MisuseKind::Offset { "offset".to_owned() } else { format!("strides[{detail}]") };
            let promise = if is_identity {
                "A type without a layout promises contiguous rows and the offset 0"
            } else {
                "The type fixes that"
            };
            let help = format!(
                "{promise}, so the code ignores what the descriptor says. Strides count elements, and not bytes. To pass any \
                 view, give the memref a layout such as `strided<[?, ?], offset: ?>`."
            );
            return (ignored(field), help);
        }
        MisuseKind::PastTheBlock => (
            format!("the descriptor of {name} covers {got} bytes, but its heap block has {wanted}"),
            "`malloc` counts bytes, and sizes and strides count elements.",
        ),
        MisuseKind::PassesAllocated => (
            format!("the `aligned` of {name} is the `allocated` of an earlier result, where no data is"),
            TWO_POINTERS,
        ),
        MisuseKind::PassesFreed => {
            (format!("use after free: {name} points at memory that has been freed"), OWNED_ONCE)
        }
        MisuseKind::DeadStack => (
            format!("{name} lies in the stack of a function that has returned, so its values mean nothing"),
            "Allocate it with `memref.alloc`, and not with `memref.alloca`.",
        ),
        MisuseKind::NotExtended => {
            let attribute = if detail == 0 { "llvm.zeroext" } else { "llvm.signext" };
            let help = format!(
                "C counts on the function to extend a narrow result, and MLIR's does so only if it is written as \
                 `-> ({ty} {{{attribute}}})`. This checked run goes on with {wanted}."
            );
            return (
                format!("{name} is {wanted}, but its register holds {got}, which C may read at home"),
                help,
            );
        }
        MisuseKind::ReadsAllocated => (
            format!("this goes through `allocated`, but the elements of {name} are at `aligned`"),
            TWO_POINTERS,
        ),
        MisuseKind::ReadsGlobalAllocated => (
            format!("this goes through `allocated`, but the elements of {name} are at `aligned`"),
            "It is a global, whose `allocated` is the marker 0xdeadbeef.",
        ),
        MisuseKind::UseAfterFree => (
            format!("use after free: the memory of {name} has been freed"),
            "Free a buffer after its last use, and after that of its aliases.",
        ),
        MisuseKind::FreesAligned => {
            (format!("this frees `aligned`, but the block of {name} starts at `allocated`"), TWO_POINTERS)
        }
        MisuseKind::FreesGlobal => (
            format!("this frees {name}, which is a global"),
            "It did not come from `malloc`, and is never freed. MLIR marks a global by setting `allocated` to 0xdeadbeef.",
        ),
        MisuseKind::FreesBorrowed => (
            format!("this frees {name}, which is an alias of {other}, and that did not come from `malloc`"),
            OWNED_ONCE,
        ),
        MisuseKind::FreesShared => (
            format!("double free: {name} is an alias of {other}, and their buffer is freed twice"),
            OWNED_ONCE,
        ),
        MisuseKind::FreesTwice => (
            format!("double free: {name} has been freed already"),
            "A function that deallocates an argument has freed it too.",
        ),
        MisuseKind::FreesUnallocated => (
            "this frees a pointer that `malloc` did not return".to_owned(),
            "It points into the stack, or into the middle of a block. A function that deallocates an argument frees it too.",
        ),
    };
    (message, help.to_owned())
}
