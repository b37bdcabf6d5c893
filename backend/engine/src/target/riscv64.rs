//! RISC-V: one worker links a shared library, and another, which became QEMU while it waited, loads it.

use std::convert::Infallible;
use std::ffi::CString;
use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use mlirplay_model::target::Target;
use mlirplay_model::worker::STACK_BYTES;
use mlirplay_sandbox::Budget;
use nix::unistd::{dup2, execve};

use super::Backend;
use super::lld::Lld;
use super::symbols::{LinkError, check_elf_imports, provided, wrapped};
use crate::descriptors::{self, memory_file, path_of, sealed_file};

/// What QEMU maps for itself: its libraries, its cache of translated code, and the guest's stack.
pub const QEMU_BYTES: u64 = 320 << 20;

const QEMU: &str = "/usr/bin/qemu-riscv64";
const HOST_LOADER: &str = "/lib64/ld-linux-x86-64.so.2";
const HOST_LIBRARIES: &str = "/usr/lib/x86_64-linux-gnu";
const GUEST_ROOT: &str = "/usr/riscv64-linux-gnu";
const RUNTIME: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/riscv64/runtime"));
const REHEARSAL: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/riscv64/rehearsal"));

pub struct Linker {
    lld: Lld,
    provided: Vec<&'static str>,
}

impl Linker {
    pub fn new() -> io::Result<Self> {
        Ok(Self { lld: Lld::new()?, provided: provided(Target::Riscv64).collect() })
    }
}

impl Backend for Linker {
    /// Imports are checked against a list, which is far quicker than having lld read libc.
    fn link(&mut self, object: &[u8]) -> Result<Vec<u8>, LinkError> {
        check_elf_imports(object, |name| self.provided.binary_search(&name).is_ok())?;
        let wraps: Vec<_> = wrapped().map(|name| format!("--wrap={name}")).collect();
        // Two segments instead of four, since QEMU is slow to map each.
        let command = ["ld.lld", "--no-rosegment", "-znorelro", "--no-relax"];
        self.lld.link(command.into_iter().chain(wraps.iter().map(String::as_str)), object)
    }

    fn rehearse(&mut self, _: &[u8]) {}

    fn run(self: Box<Self>, _: &[u8]) -> Result<()> {
        Ok(())
    }
}

/// Turns this process into a confined QEMU, in which `runtime/platform/emulated.c` waits for code.
pub fn emulate(vlen: u32, budget: Budget, mut gate_out: OwnedFd) -> Result<Infallible> {
    let guest_libraries = Path::new(GUEST_ROOT).join("lib");
    let needed = [
        (QEMU.into(), "qemu-user"),
        (guest_libraries.join("libc.so.6"), "libc6-riscv64-cross"),
        (guest_libraries.join("libgcc_s.so.1"), "libgcc-s1-riscv64-cross"),
    ];
    for (path, package) in needed {
        ensure!(path.exists(), "{} is missing; install the package {package}", path.display());
    }

    let (rehearsal, runtime, code) = (sealed_file(REHEARSAL)?, sealed_file(RUNTIME)?, memory_file()?);
    let executables = [QEMU, HOST_LOADER].map(Path::new);
    let folders = [Path::new(HOST_LIBRARIES), &guest_libraries];
    mlirplay_sandbox::confine_emulator(&budget, &executables, &folders, |gate| {
        descriptors::send(&gate_out, gate)
    })?;
    dup2(code, &mut gate_out)?;
    assert_eq!([gate_out.as_raw_fd(), rehearsal.as_raw_fd()], [4, 5], "the guest expects its files there");

    let cpu = format!("rv64,v=true,vext_spec=v1.0,vlen={vlen}");
    let (stack, program) = (STACK_BYTES.to_string(), path_of(&runtime));
    let command = [QEMU, "-cpu", &cpu, "-s", &stack, "-L", GUEST_ROOT, &program];
    let command = command.into_iter().map(CString::new).collect::<Result<Vec<_>, _>>()?;
    execve::<_, CString>(&command[0], &command, &[]).context("cannot start QEMU")
}
