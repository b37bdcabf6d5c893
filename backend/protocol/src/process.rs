//! How the workers' parent is started, and asked for workers.

use std::path::PathBuf;

use bytesize::MIB;
use mlirplay_api::options::VECTOR_LENGTHS;
use mlirplay_api::reply::InternalStep;
use mlirplay_targets::Target;
use mlirplay_values::limits::Limits;
use serde::{Deserialize, Serialize};

/// The stack of the compiler, and of a program on every target.
pub const STACK_BYTES: u64 = 32 * MIB;

/// The descriptor of a worker's socket to the server.
pub const CHANNEL_DESCRIPTOR: i32 = 3;
/// In an emulator: an empty file for the code, and the library to rehearse a call with.
pub const CODE_DESCRIPTOR: i32 = 4;
pub const REHEARSAL_DESCRIPTOR: i32 = 5;
/// The exit status of a worker that ran out of memory while compiling or loading.
pub const EXIT_OUT_OF_MEMORY: i32 = 86;

/// Where the converter and its library lie in the folder that their wheel was installed into.
pub const CONVERTER_PROGRAM: &str = "iree/compiler/_mlir_libs/iree-opt";
pub const CONVERTER_LIBRARY: &str = "iree/compiler/_mlir_libs/libIREECompiler.so";

/// The one argument of the workers' parent, as JSON.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Settings {
    pub limits: Limits,
    /// Where the compiled wasm32 runtime may be kept.
    pub cache: Option<PathBuf>,
    /// The folder of IREE's converter, if that is installed.
    pub converter: Option<PathBuf>,
    /// Whether to spend half a second at the start, and some memory, on making each job quicker.
    pub long_lived: bool,
    /// One that the compiler is to do without, to see whether it is still needed.
    pub disabled_workaround: Option<String>,
}

/// The line of JSON with which the parent says that it is ready.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Greeting {
    /// Such as `MLIR 22.1.8`.
    pub toolchain: String,
    pub internal_steps: Vec<InternalStep>,
    /// The names that [`Settings::disabled_workaround`] may have.
    pub workarounds: Vec<String>,
}

/// What a worker is forked for. The server asks the parent with one byte.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum WorkerRole {
    Inspector,
    Interpreter,
    Converter,
    /// Translates a caller for any target. It alone can read headers.
    Clang,
    /// Compiles for the target, and runs the code too unless that takes an emulator.
    Compiler(Target),
    Emulator {
        target: Target,
        vlen: u32,
    },
}

impl WorkerRole {
    pub(crate) fn all() -> impl Iterator<Item = Self> {
        let emulated = Target::ALL.into_iter().filter(|target| target.qemu().is_some());
        let emulators =
            emulated.flat_map(|target| VECTOR_LENGTHS.map(|vlen| Self::Emulator { target, vlen }));
        [Self::Inspector, Self::Interpreter, Self::Converter, Self::Clang]
            .into_iter()
            .chain(Target::ALL.map(Self::Compiler))
            .chain(emulators)
    }

    /// The role that runs code for `target`.
    pub fn runner(target: Target, vlen: u32) -> Self {
        if target.qemu().is_some() { Self::Emulator { target, vlen } } else { Self::Compiler(target) }
    }

    pub fn encode(self) -> Option<u8> {
        Self::all().zip(0..).find_map(|(role, byte)| (role == self).then_some(byte))
    }

    pub fn decode(byte: u8) -> Option<Self> {
        Self::all().nth(byte.into())
    }
}
