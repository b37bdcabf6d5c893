//! Why a process could not be confined.

use std::io;

/// The step of confinement that failed.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot set the resource limit {0:?}: {1}")]
    Limit(nix::sys::resource::Resource, nix::Error),
    #[error("cannot give up privileges: {0}")]
    Privileges(nix::Error),
    #[error(
        "Landlock is not available; it needs Linux 5.13 or later, with `landlock` in the `lsm=` boot parameter"
    )]
    NoLandlock,
    #[error("cannot apply the Landlock rules: {0}")]
    Landlock(#[from] landlock::RulesetError),
    #[error("cannot allow a path: {0}")]
    Path(#[from] landlock::PathFdError),
    #[error("cannot install a seccomp filter: {0}")]
    Seccomp(#[from] seccompiler::Error),
    #[error("cannot install the seccomp filter that limits threads: {0}")]
    Gate(io::Error),
}
