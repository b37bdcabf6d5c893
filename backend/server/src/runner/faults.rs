//! Words the faults that a guest's runtime catches.

use mlirplay_api::diagnostic::Diagnostic;
use mlirplay_api::event::Status;
use mlirplay_protocol::process::STACK_BYTES;
use mlirplay_protocol::running::Fault;
use mlirplay_targets::{Capability, Target};
use mlirplay_values::size::size;

use super::job::Job;
use super::stop::Stop;

/// Addresses below this come from a null pointer and an offset.
const NULL_PAGE: u64 = 4096;
/// What MLIR puts in place of the allocated pointer of a global.
const GLOBAL_MARKER: u64 = 0xdead_beef;

pub fn explain(fault: Fault, detail: u64, job: &Job) -> Stop {
    let (message, help): (String, &str) = match fault {
        Fault::OutOfMemory => return out_of_memory(detail, job),
        Fault::IllegalInstruction => return illegal_instruction(detail, job.variant.target),
        Fault::BadAddress => bad_address(detail, job),
        Fault::Exit if job.request.caller.is_some() => (
            format!("the caller ended with status {}", detail as i64),
            "Any status but 0, from `main` or from `exit`, says that a program has failed.",
        ),
        Fault::Abort if job.request.caller.is_some() => (
            "the program aborted".into(),
            "It called `abort`, failed an `assert` or left an exception uncaught, or libc found the heap damaged. \
             The output may say which. Starting a thread throws an exception here.",
        ),
        Fault::WrongCallType if job.request.caller.is_some() => (
            "call type mismatch: the function has another type than the call says".into(),
            "WebAssembly checks the type of every call. Other machines pass whatever the registers hold.",
        ),
        Fault::Exit => (
            format!("the program called exit({}) before it returned", detail as i64),
            "There are results only once the entry returns.",
        ),
        Fault::Abort => (
            "the program aborted".into(),
            "It called `abort`, or libc found the heap damaged, as after a double free or a store out of bounds.",
        ),
        Fault::StackOverflow => return stack_overflow(),
        Fault::Division => return division(),
        Fault::Trap => (
            "the program reached a trap, or code marked as unreachable".into(),
            "LLVM also puts a trap where it can prove that a program's behaviour is undefined.",
        ),
        Fault::DoubleFree => (
            format!("double free: the memory at {detail:#x} was freed twice"),
            "Two memrefs can share one buffer, which only one of them may deallocate.",
        ),
        Fault::WrongCallType => (
            "indirect call type mismatch: the function has another type than the call says".into(),
            "WebAssembly checks the type of every indirect call. Other machines pass whatever the registers hold.",
        ),
        Fault::NoFunction => (
            "indirect call through a pointer that is null or no function's".into(),
            "On wasm32 a function pointer is an index into a table, and not an address in memory.",
        ),
        Fault::BadConversion => (
            "a float that is NaN or out of range was converted to an integer".into(),
            "The result of such a conversion is undefined in MLIR.",
        ),
        Fault::NarrowedArgument => (
            format!(
                "{} was passed as an i64 to a library function that takes 32 bits on wasm32",
                detail as i64
            ),
            "Pointers, `index` and `size_t` are 32 bits wide there.",
        ),
    };
    Stop::new(Status::Crashed, message, help)
}

/// It is a limit, so it needs no search for a guilty pass.
fn stack_overflow() -> Stop {
    let error =
        Diagnostic::error(format!("stack overflow: the program used up its {} of stack", size(STACK_BYTES)));
    let help =
        "Look for a recursion that never ends, and for a `memref.alloca` that is large or inside a loop.";
    Stop::Explained(Status::Crashed, vec![error.with_help(help.to_owned())])
}

fn out_of_memory(wanted: u64, job: &Job) -> Stop {
    let limit = job.shared.limits.memory_bytes;
    let message = format!(
        "out of memory: allocating {} would pass {}, the limit (--max-memory)",
        size(wanted),
        size(limit)
    );
    let help = if wanted > limit {
        "If that size is a surprise, look for a dimension that is negative or was never set."
    } else {
        "A buffer stays allocated until it is deallocated, also inside a loop."
    };
    Stop::new(Status::OutOfMemory, message, help)
}

fn bad_address(address: u64, job: &Job) -> (String, &'static str) {
    let place = match address {
        u64::MAX if !job.variant.target.runs_linux() => "out of bounds of its memory".to_owned(),
        u64::MAX => "through a pointer that is invalid, or misaligned for a vector".to_owned(),
        ..NULL_PAGE => format!("through a null pointer (address {address:#x})"),
        _ => format!("at {address:#x}, where it has no access"),
    };
    let help = if address.abs_diff(GLOBAL_MARKER) <= 16 {
        "0xdeadbeef stands for the allocated pointer of a global, which must not be read or deallocated."
    } else if job.variant.options.checked {
        "The checks cover memrefs, and not raw pointers or calls into C."
    } else {
        "A checked run stops at the first access out of bounds, and names its line."
    };
    (format!("invalid memory access: the program read or wrote {place}"), help)
}

fn division() -> Stop {
    let [stop, go_on] =
        [true, false].map(|traps| Target::labels("and", |it| it.has(Capability::TrapsOnDivision) == traps));
    let help =
        format!("Both are undefined in MLIR. A program stops there on {stop}, and continues on {go_on}.");
    Stop::new(Status::Crashed, "integer division by zero, or of the smallest integer by -1", help)
}

fn illegal_instruction(instruction: u64, target: Target) -> Stop {
    let Some(qemu) = target.qemu() else {
        let help = "This machine's processor lacks it, or allows it only in the kernel.";
        return Stop::new(Status::Crashed, "the program ran an illegal instruction", help);
    };
    let help = (qemu.explain_illegal)(instruction as u32).unwrap_or_else(|| {
        format!("The emulated machine is {} in user mode, with no other extension.", qemu.machine)
    });
    Stop::new(Status::Crashed, format!("the program ran an illegal instruction, {instruction:#010x}"), help)
}
