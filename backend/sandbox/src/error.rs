//! Why a process could not be confined.

use std::io;

use nix::errno::Errno;

/// The step of confinement that failed.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot set the resource limit {0:?}: {1}")]
    Limit(nix::sys::resource::Resource, nix::Error),
    #[error("cannot give up privileges: {0}")]
    Privileges(nix::Error),
    #[error("Landlock is not available: {}", why_no_landlock(*.0))]
    NoLandlock(Errno),
    #[error("cannot apply the Landlock rules: {0}")]
    Landlock(#[from] landlock::RulesetError),
    #[error("cannot allow a path: {0}")]
    Path(#[from] landlock::PathFdError),
    #[error("cannot install a seccomp filter: {0}")]
    Seccomp(#[from] seccompiler::Error),
    #[error("cannot install the seccomp filter that limits threads: {0}")]
    Gate(io::Error),
}

fn why_no_landlock(error: Errno) -> String {
    match error {
        Errno::ENOSYS => "its system calls do not exist here. Either x86-64 is emulated, as in a container on an Arm \
                          Mac, or the kernel lacks it (Linux 5.13 or later has it), or a container's seccomp profile \
                          hides it. Use an x86-64 machine, or a virtual one with a Linux kernel of its own"
            .to_owned(),
        Errno::EOPNOTSUPP => "the kernel has it turned off. Add `landlock` to the `lsm=` boot parameter".to_owned(),
        _ => format!(
            "its system calls are refused ({error}). The seccomp profile of this container or service must allow \
             landlock_create_ruleset, landlock_add_rule and landlock_restrict_self"
        ),
    }
}
