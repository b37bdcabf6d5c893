//! On the host, the object is loaded into the worker itself, by LLVM's LLJIT.

use std::ffi::{CStr, CString};
use std::ptr::null_mut;
use std::time::Instant;

use anyhow::{Result, anyhow};
use llvm_sys::core::LLVMCreateMemoryBufferWithMemoryRangeCopy;
use llvm_sys::error::{LLVMDisposeErrorMessage, LLVMErrorRef, LLVMGetErrorMessage};
use llvm_sys::orc2::lljit::*;
use llvm_sys::orc2::*;
use mlirplay_protocol::compile::{CALL_SYMBOL, FINI_SYMBOL, INIT_SYMBOL};

use super::backend::{Backend, load_with};
use super::native::NativeRuntime;
use super::symbols::{LinkError, check_elf_imports, elf_imports, runtime_name};

pub struct Jit {
    runtime: NativeRuntime,
    /// An empty JIT, made while the worker waited.
    ready: Option<Lljit>,
}

impl Jit {
    pub fn new(runtime: NativeRuntime) -> Self {
        Self { runtime, ready: None }
    }

    /// Returns the addresses of the constructors, the trampoline and the destructors.
    fn load(&mut self, object: &[u8]) -> Result<[u64; 3]> {
        let lljit = self.ready.take().map_or_else(Lljit::new, Ok)?;
        let imports = elf_imports(object).map_err(|error| anyhow!("{error:?}"))?;
        let resolve = |name| (name, self.runtime.address(&runtime_name(name)).unwrap_or(0) as u64);
        lljit.define(imports.iter().map(|import| resolve(import.name)))?;
        lljit.add(object)?;
        Ok([lljit.look_up(INIT_SYMBOL)?, lljit.look_up(CALL_SYMBOL)?, lljit.look_up(FINI_SYMBOL)?])
    }
}

impl Backend for Jit {
    fn link(&mut self, object: &[u8]) -> Result<Vec<u8>, LinkError> {
        check_elf_imports(object, |name| self.runtime.address(&runtime_name(name)).is_some())?;
        Ok(object.to_vec())
    }

    fn rehearse(&mut self, code: &[u8]) {
        self.load(code).ok();
        self.runtime.rehearse();
        self.ready = Lljit::new().ok();
    }

    fn run(mut self: Box<Self>, code: &[u8]) -> Result<()> {
        let start = Instant::now();
        let symbols = load_with(|| self.load(code))?;
        mlirplay_sandbox::tighten()?;
        // SAFETY: the process is confined, and serves no other job.
        unsafe { self.runtime.run(symbols, start.elapsed().as_nanos() as u64) }
    }
}

/// It is never disposed of: its code is needed until the process ends.
struct Lljit(LLVMOrcLLJITRef);

impl Lljit {
    fn new() -> Result<Self> {
        let mut jit = null_mut();
        // SAFETY: a null builder asks for the host's defaults, and `jit` is valid for writing.
        check(unsafe { LLVMOrcCreateLLJIT(&mut jit, null_mut()) })?;
        let lljit = Self(jit);
        // SAFETY: the library is live. It comes with an `atexit` of its own, which would clash with the runtime's.
        check(unsafe { LLVMOrcJITDylibClear(lljit.library()) })?;
        Ok(lljit)
    }

    fn define<'a>(&self, symbols: impl Iterator<Item = (&'a str, u64)>) -> Result<()> {
        let mut pairs = Vec::new();
        for (name, address) in symbols {
            let exported = LLVMJITSymbolGenericFlags::LLVMJITSymbolGenericFlagsExported as u8;
            let flags = LLVMJITSymbolFlags { GenericFlags: exported, TargetFlags: 0 };
            // SAFETY: the JIT is live, and it copies the C string.
            let name = unsafe { LLVMOrcLLJITMangleAndIntern(self.0, CString::new(name)?.as_ptr()) };
            pairs.push(LLVMOrcCSymbolMapPair {
                Name: name,
                Sym: LLVMJITEvaluatedSymbol { Address: address, Flags: flags },
            });
        }
        // SAFETY: the unit takes over the interned names, and the library takes over the unit.
        check(unsafe {
            LLVMOrcJITDylibDefine(self.library(), LLVMOrcAbsoluteSymbols(pairs.as_mut_ptr(), pairs.len()))
        })
    }

    fn add(&self, object: &[u8]) -> Result<()> {
        // SAFETY: the buffer copies `object`, and the JIT takes over the buffer.
        check(unsafe {
            let name = c"the program".as_ptr();
            let buffer =
                LLVMCreateMemoryBufferWithMemoryRangeCopy(object.as_ptr().cast(), object.len(), name);
            LLVMOrcLLJITAddObjectFile(self.0, self.library(), buffer)
        })
    }

    /// The first look-up links the object. It runs none of its code.
    fn look_up(&self, name: &str) -> Result<u64> {
        let (name, mut address) = (CString::new(name)?, 0);
        // SAFETY: the JIT is live, the name is a C string, and `address` is valid for writing.
        check(unsafe { LLVMOrcLLJITLookup(self.0, &mut address, name.as_ptr()) })?;
        Ok(address)
    }

    fn library(&self) -> LLVMOrcJITDylibRef {
        // SAFETY: the JIT is live.
        unsafe { LLVMOrcLLJITGetMainJITDylib(self.0) }
    }
}

fn check(error: LLVMErrorRef) -> Result<()> {
    if error.is_null() {
        return Ok(());
    }
    // SAFETY: the error comes fresh from LLVM; taking its message consumes it, and the message is freed once.
    unsafe {
        let text = LLVMGetErrorMessage(error);
        let message = CStr::from_ptr(text).to_string_lossy().into_owned();
        LLVMDisposeErrorMessage(text);
        Err(anyhow!(message))
    }
}
