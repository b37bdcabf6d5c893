//! The worker that becomes IREE's converter, and the way in which the other workers ask for one.
//!
//! IREE has an LLVM of its own, which cannot share a process with ours.

use std::convert::Infallible;
use std::ffi::CString;
use std::fs::File;
use std::io::{Seek, Write};
use std::os::fd::OwnedFd;
use std::path::Path;

use anyhow::{Context, Result};
use bytesize::MIB;
use mlirplay_protocol::convert::{Conversion, Converted};
use mlirplay_protocol::process::{CONVERTER_LIBRARY, CONVERTER_PROGRAM};
use mlirplay_sandbox::Budget;
use nix::unistd::{dup2_stdin, execve};

use crate::channel::{Channel, exit};
use crate::descriptors::{self, memory_file, path_of};
use crate::host::{HOST_LIBRARIES, HOST_LOADER};

/// What the converter maps before it has read anything. Nearly all is its library.
pub const CONVERTER_BYTES: u64 = 448 * MIB;

/// Confines this process, waits for a conversion, and turns into the `iree-opt` in `folder`.
pub fn become_converter(
    folder: &Path,
    budget: Budget,
    gate_out: OwnedFd,
    channel: &mut Channel,
) -> Result<Infallible> {
    let (program, library) = (folder.join(CONVERTER_PROGRAM), folder.join(CONVERTER_LIBRARY));
    let (opened, mut input) =
        (File::open(&library).context("cannot open the converter's library")?, memory_file()?);
    nix::fcntl::fcntl(&opened, nix::fcntl::FcntlArg::F_SETFD(nix::fcntl::FdFlag::empty()))?;
    let (executables, readable) = ([&program, Path::new(HOST_LOADER)], [&library, Path::new(HOST_LIBRARIES)]);
    mlirplay_sandbox::confine_converter(&budget, &executables, &readable, |gate| {
        descriptors::send(&gate_out, gate)
    })?;
    drop(gate_out);

    let conversion = Conversion::decode(&channel.receive()?.1)?;
    input.write_all(&conversion.input)?;
    input.rewind()?;
    dup2_stdin(input)?;
    let mut command = vec![CString::new(program.as_os_str().as_encoded_bytes())?];
    for flag in conversion.task.flags() {
        command.push(CString::new(flag)?);
    }
    // The loader may not ask where the program lies, and so would not find the library beside it.
    let environment = [CString::new(format!("LD_PRELOAD={}", path_of(&opened)))?];
    execve(&command[0], &command, &environment).context("cannot start the converter")
}

/// Asks the server for a conversion, and waits for it.
pub fn ask(channel: &mut Channel, conversion: &Conversion) -> Converted {
    channel.send(&conversion.encode());
    // Without an answer, the server has cancelled the job.
    let answer = channel.receive().ok().and_then(|(kind, payload)| Converted::decode(kind, &payload).ok());
    answer.unwrap_or_else(|| exit(1))
}
