//! Runs lld in this process, between two files in memory.

use std::ffi::{CString, c_char, c_void};
use std::fs::File;
use std::io::{self, Read, Seek, Write};

use nix::unistd::{dup, dup2_stdout};

use super::symbols::LinkError;
use crate::descriptors::{memory_file, path_of};

unsafe extern "C" {
    fn mlirplay_lld(
        arguments: *const *const c_char,
        count: usize,
        complain: unsafe extern "C" fn(context: *mut c_void, text: *const u8, length: usize),
        context: *mut c_void,
    ) -> bool;
    safe fn mlirplay_flush_llvm_output();
}

/// Sends on what LLVM has buffered for standard output.
pub fn flush_output() {
    mlirplay_flush_llvm_output();
}

/// The files are made ahead, because a confined process may make none.
pub struct Lld {
    input: File,
    output: File,
}

impl Lld {
    pub fn new() -> io::Result<Self> {
        Ok(Self { input: memory_file()?, output: memory_file()? })
    }

    /// `command` names the linker, and holds the flags for its target.
    pub fn link<'a>(
        &mut self,
        command: impl Iterator<Item = &'a str>,
        object: &[u8],
    ) -> Result<Vec<u8>, LinkError> {
        for file in [&mut self.input, &mut self.output] {
            file.set_len(0)?;
            file.rewind()?;
        }
        self.input.write_all(object)?;
        let input = path_of(&self.input);
        let shared =
            ["-shared", "-Bsymbolic", "--threads=1", "--fatal-warnings", "--strip-all", "-o", "-", &input];
        let command = command.map(CString::new).chain(shared.map(CString::new));
        let command = command.collect::<Result<Vec<_>, _>>()?;
        let pointers: Vec<_> = command.iter().map(|word| word.as_ptr()).collect();

        // Standard output is the only one that lld writes without making a temporary file beside it.
        flush_output();
        let stdout = dup(io::stdout())?;
        dup2_stdout(&self.output)?;
        let mut messages = String::new();
        // SAFETY: the pointers are to C strings that outlive the call, and `append` gets the `String` it expects.
        let linked =
            unsafe { mlirplay_lld(pointers.as_ptr(), pointers.len(), append, (&raw mut messages).cast()) };
        flush_output();
        dup2_stdout(stdout)?;

        if !linked {
            return Err(LinkError::Other(messages.replace(&input, "the program")));
        }
        let mut code = Vec::new();
        self.output.rewind()?;
        self.output.read_to_end(&mut code)?;
        Ok(code)
    }
}

unsafe extern "C" fn append(context: *mut c_void, text: *const u8, length: usize) {
    // SAFETY: `link` passes a `String` as the context, and the glue passes the bytes of a live `std::string`.
    let (messages, text) =
        unsafe { (&mut *context.cast::<String>(), std::slice::from_raw_parts(text, length)) };
    messages.push_str(&String::from_utf8_lossy(text));
}
