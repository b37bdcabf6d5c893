//! Emulated targets: one worker links a shared library, and another, which became QEMU while it waited, loads it.

use std::convert::Infallible;
use std::ffi::CString;
use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use bytesize::MIB;
use mlirplay_protocol::process::{CODE_DESCRIPTOR, REHEARSAL_DESCRIPTOR, STACK_BYTES};
use mlirplay_sandbox::Budget;
use mlirplay_targets::{Qemu, Target};
use nix::unistd::{dup2, execve};

use super::backend::Backend;
use super::embedded;
use super::lld::Lld;
use super::symbols::{LinkError, check_elf_imports, provided, wrapped};
use crate::descriptors::{self, memory_file, path_of, sealed_file};
use crate::host::{HOST_LIBRARIES, HOST_LOADER};

/// What QEMU maps for itself: its libraries, its cache of translated code, and the guest's stack.
pub const QEMU_BYTES: u64 = 320 * MIB;

const PROGRAMS: &str = "/usr/bin";

pub struct Linker {
    lld: Lld,
    provided: Vec<&'static str>,
    flags: &'static [&'static str],
}

impl Linker {
    pub fn new(target: Target, qemu: &Qemu) -> io::Result<Self> {
        Ok(Self { lld: Lld::new()?, provided: provided(target).collect(), flags: qemu.linker_flags })
    }
}

impl Backend for Linker {
    /// Imports are checked against a list, which is far quicker than having lld read libc.
    fn link(&mut self, object: &[u8]) -> Result<Vec<u8>, LinkError> {
        check_elf_imports(object, |name| self.provided.binary_search(&name).is_ok())?;
        let wraps: Vec<_> = wrapped().map(|name| format!("--wrap={name}")).collect();
        // Two segments instead of four, since QEMU is slow to map each.
        let command = ["ld.lld", "--no-rosegment", "-znorelro"].into_iter().chain(self.flags.iter().copied());
        self.lld.link(command.chain(wraps.iter().map(String::as_str)), object)
    }

    fn rehearse(&mut self, _: &[u8]) {}

    fn run(self: Box<Self>, _: &[u8]) -> Result<()> {
        Ok(())
    }
}

/// `None` if no instruction depends on it, or if QEMU is missing.
pub fn version(target: Target) -> Option<[u32; 3]> {
    let qemu = target.qemu().filter(|qemu| !qemu.wrong_instructions.is_empty())?;
    let said = Command::new(Path::new(PROGRAMS).join(qemu.executable)).arg("--version").output().ok()?.stdout;
    // As in `qemu-aarch64 version 7.2.22 (Debian …)`.
    let numbers = str::from_utf8(&said).ok()?.split_whitespace().nth(2)?.split('.').map(|it| it.parse().ok());
    numbers.collect::<Option<Vec<u32>>>()?.try_into().ok()
}

/// Turns this process into a confined QEMU, in which `runtime/platform/emulated.c` waits for code.
pub fn emulate(target: Target, vlen: u32, budget: Budget, mut gate_out: OwnedFd) -> Result<Infallible> {
    let Qemu { executable, cpu, debian_architecture, sysroot, .. } =
        target.qemu().context("the target is not emulated")?;
    let (qemu, guest_libraries) = (format!("{PROGRAMS}/{executable}"), Path::new(sysroot).join("lib"));
    let needed = [
        (qemu.clone().into(), "qemu-user".to_owned()),
        (guest_libraries.join("libc.so.6"), format!("libc6-{debian_architecture}-cross")),
        (guest_libraries.join("libgcc_s.so.1"), format!("libgcc-s1-{debian_architecture}-cross")),
    ];
    for (path, package) in needed {
        ensure!(path.exists(), "{} is missing; install the package {package}", path.display());
    }

    let embedded = embedded::runtime(target);
    let (rehearsal, runtime, code) =
        (sealed_file(embedded.rehearsal)?, sealed_file(embedded.binary)?, memory_file()?);
    let executables = [&qemu, HOST_LOADER].map(Path::new);
    let folders = [Path::new(HOST_LIBRARIES), &guest_libraries];
    mlirplay_sandbox::confine_emulator(&budget, &executables, &folders, |gate| {
        descriptors::send(&gate_out, gate)
    })?;
    dup2(code, &mut gate_out)?;
    assert_eq!(
        [gate_out.as_raw_fd(), rehearsal.as_raw_fd()],
        [CODE_DESCRIPTOR, REHEARSAL_DESCRIPTOR],
        "the guest expects its files there"
    );

    let (stack, program) = (STACK_BYTES.to_string(), path_of(&runtime));
    let command = [&qemu, "-cpu", &cpu(vlen), "-s", &stack, "-L", sysroot, &program];
    let command = command.into_iter().map(CString::new).collect::<Result<Vec<_>, _>>()?;
    execve::<_, CString>(&command[0], &command, &[]).context("cannot start QEMU")
}
