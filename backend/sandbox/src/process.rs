//! Resource limits and privileges.

use std::time::Duration;

use nix::errno::Errno;
use nix::sys::prctl;
use nix::sys::resource::{Resource, getrlimit, setrlimit};

use crate::error::Error;

const OPEN_FILES: u64 = 32;
/// Not 0: since 8.2, QEMU sends its guest's SIGABRT as a real-time signal, which has to be queued. What the user's other
/// processes have queued counts too.
const QUEUED_SIGNALS: u64 = 256;

#[derive(Clone, Copy, Debug)]
pub struct Budget {
    /// All that the process may map, including what it has mapped already.
    pub address_space_bytes: u64,
    pub stack_bytes: u64,
    pub file_bytes: u64,
    /// Ends a process whose supervisor has stopped watching the clock.
    pub processor_time: Duration,
}

pub fn limit(budget: &Budget) -> Result<(), Error> {
    let limits = [
        // Not RLIMIT_DATA, at which QEMU hangs.
        (Resource::RLIMIT_AS, budget.address_space_bytes),
        (Resource::RLIMIT_STACK, budget.stack_bytes),
        (Resource::RLIMIT_FSIZE, budget.file_bytes),
        (Resource::RLIMIT_CPU, budget.processor_time.as_secs().saturating_add(1)),
        (Resource::RLIMIT_NOFILE, OPEN_FILES),
        (Resource::RLIMIT_CORE, 0),
        // Queued signals are kernel memory, which is charged to the whole user.
        (Resource::RLIMIT_SIGPENDING, QUEUED_SIGNALS),
    ];
    for (resource, wanted) in limits {
        let lowered =
            getrlimit(resource).and_then(|(_, hard)| setrlimit(resource, wanted.min(hard), wanted.min(hard)));
        lowered.map_err(|error| Error::Limit(resource, error))?;
    }
    Ok(())
}

pub fn give_up_privileges() -> Result<(), Error> {
    // A core handler on a pipe ignores RLIMIT_CORE, but not this.
    prctl::set_dumpable(false)
        .and_then(|()| prctl::set_no_new_privs())
        .and_then(|()| drop_capabilities())
        .map_err(Error::Privileges)
}

/// Makes a server that was started as root no more dangerous than another.
fn drop_capabilities() -> nix::Result<()> {
    const VERSION_3: u32 = 0x2008_0522;
    let (header, empty_sets) = ([VERSION_3, 0], [0u32; 6]);
    // SAFETY: `capset` reads a header of two words, and for this version two structs of three words.
    Errno::result(unsafe { libc::syscall(libc::SYS_capset, header.as_ptr(), empty_sets.as_ptr()) }).map(drop)
}
