//! The Landlock rules: nothing is writable, and only the named paths are readable.

use std::path::Path;

use landlock::{
    ABI, Access, AccessFs, AccessNet, PathBeneath, PathFd, Ruleset, RulesetAttr, RulesetCreatedAttr,
    RulesetStatus, Scope,
};
use nix::errno::Errno;

use crate::error::Error;

/// The newest rights that are asked for. The first ABI is enough, since seccomp covers what later ones added.
const NEWEST: ABI = ABI::V6;

pub fn restrict(executables: &[&Path], readable: &[&Path]) -> Result<(), Error> {
    let mut ruleset = Ruleset::default()
        .handle_access(AccessFs::from_all(NEWEST))?
        .handle_access(AccessNet::from_all(NEWEST))?
        .scope(Scope::from_all(NEWEST))?
        .create()?;
    for path in executables {
        ruleset =
            ruleset.add_rule(PathBeneath::new(PathFd::new(path)?, AccessFs::ReadFile | AccessFs::Execute))?;
    }
    for path in readable {
        ruleset = ruleset.add_rule(PathBeneath::new(PathFd::new(path)?, AccessFs::ReadFile))?;
    }
    match ruleset.restrict_self()?.ruleset {
        RulesetStatus::NotEnforced => Err(Error::NoLandlock(refusal())),
        RulesetStatus::PartiallyEnforced | RulesetStatus::FullyEnforced => Ok(()),
    }
}

/// What the kernel answers when asked for Landlock's version. The library does not tell a filter from an old kernel.
fn refusal() -> Errno {
    const VERSION: libc::c_uint = 1;
    // SAFETY: with this flag, the call reads no attributes and makes no descriptor.
    let version = unsafe { libc::syscall(libc::SYS_landlock_create_ruleset, 0usize, 0usize, VERSION) };
    Errno::result(version).err().unwrap_or(Errno::EOPNOTSUPP)
}
