//! Confines the calling process, for good and without privileges.
//!
//! Landlock decides which files it may open, seccomp which system calls it may make, and resource limits
//! how much it may use. Call these functions while the process has one thread.

mod error;
mod files;
mod gate;
mod process;
mod syscalls;

pub use error::Error;

use std::io;
use std::os::fd::OwnedFd;
use std::path::Path;

pub use gate::Gate;
pub use process::Budget;

/// Leaves what compiling and linking need: no file but the open ones, no socket, no new process or thread.
pub fn confine_compiler(budget: &Budget) -> Result<(), Error> {
    process::give_up_privileges()?;
    files::restrict(&[], &[])?;
    process::limit(budget)?;
    syscalls::allow(&[syscalls::PROGRAM, syscalls::FILES, syscalls::COMPILER])
}

/// Leaves what clang needs: reading the files below `folders`, and nothing else that a compiler has.
pub fn confine_clang(budget: &Budget, folders: &[&Path]) -> Result<(), Error> {
    process::give_up_privileges()?;
    files::restrict(&[], folders)?;
    process::limit(budget)?;
    syscalls::allow(&[syscalls::PROGRAM, syscalls::FILES, syscalls::CLANG])
}

/// Follows [`confine_compiler`] before user code runs, and takes away every call that names a path.
pub fn tighten() -> Result<(), Error> {
    syscalls::allow(&[syscalls::PROGRAM])
}

/// Leaves what QEMU needs to start: it may run `executables`, and read below `folders`.
///
/// `hand_over` must pass the descriptor to a process that tends it as a [`Gate`]. The gate lets this process
/// `execve` once and start one thread, both of which QEMU does before it runs any guest code.
pub fn confine_emulator(
    budget: &Budget,
    executables: &[&Path],
    folders: &[&Path],
    hand_over: impl FnOnce(OwnedFd) -> io::Result<()>,
) -> Result<(), Error> {
    confine_behind_gate(budget, executables, folders, hand_over)?;
    syscalls::allow(&[syscalls::PROGRAM, syscalls::FILES, syscalls::STARTING, syscalls::EMULATOR])
}

/// As [`confine_emulator`], for a program that reads its standard input, prints, and starts no thread.
pub fn confine_converter(
    budget: &Budget,
    executables: &[&Path],
    readable: &[&Path],
    hand_over: impl FnOnce(OwnedFd) -> io::Result<()>,
) -> Result<(), Error> {
    confine_behind_gate(budget, executables, readable, hand_over)?;
    syscalls::allow(&[syscalls::PROGRAM, syscalls::FILES, syscalls::STARTING])
}

fn confine_behind_gate(
    budget: &Budget,
    executables: &[&Path],
    readable: &[&Path],
    hand_over: impl FnOnce(OwnedFd) -> io::Result<()>,
) -> Result<(), Error> {
    process::give_up_privileges()?;
    // Before the limits: the kernel counts all of a user's descriptors in flight against the sender's limit.
    gate::install().and_then(hand_over).map_err(Error::Gate)?;
    files::restrict(executables, readable)?;
    process::limit(budget)
}
