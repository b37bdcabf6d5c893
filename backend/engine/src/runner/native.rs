//! The host's build of the guest's runtime, loaded as a shared library.

use std::ffi::{CStr, CString, c_void};
use std::mem::transmute;

use anyhow::{Result, bail, ensure};
use mlirplay_protocol::running::Fault;
use mlirplay_targets::Target;

use super::embedded;
use crate::descriptors::{path_of, sealed_file};

/// Handles from `dlopen`, which are never closed.
#[derive(Clone, Copy)]
pub struct NativeRuntime {
    runtime: usize,
    cpp_library: usize,
}

impl NativeRuntime {
    pub fn load() -> Result<Self> {
        let file = sealed_file(embedded::runtime(Target::HOST).binary)?;
        let path = CString::new(path_of(&file))?;
        // SAFETY: the library is our own, and has no constructors. Global, so that a program's `dlsym` finds it.
        let handle = unsafe { libc::dlopen(path.as_ptr(), libc::RTLD_NOW | libc::RTLD_GLOBAL) };
        if handle.is_null() {
            // SAFETY: after a failure, `dlerror` returns a C string.
            let reason = unsafe { CStr::from_ptr(libc::dlerror()) };
            bail!("cannot load the host's runtime: {}", reason.to_string_lossy());
        }
        // SAFETY: the worker itself links the library, so this loads nothing.
        let cpp_library =
            unsafe { libc::dlopen(c"libstdc++.so.6".as_ptr(), libc::RTLD_NOW | libc::RTLD_NOLOAD) };
        ensure!(!cpp_library.is_null(), "the worker does not link libstdc++.so.6");
        Ok(Self { runtime: handle as usize, cpp_library: cpp_library as usize })
    }

    /// Looks in the runtime, libc, libm, libgcc and libstdc++, and not in the worker itself.
    pub fn address(self, name: &str) -> Option<usize> {
        let name = CString::new(name).ok()?;
        let find = |handle: usize| {
            // SAFETY: the handles are open, and the name is a C string.
            let address = unsafe { libc::dlsym(handle as *mut c_void, name.as_ptr()) };
            (!address.is_null()).then_some(address as usize)
        };
        // The library itself uses the worker's copy of a variable such as `std::cout`, if the worker has one.
        find(self.runtime).or_else(|| find(self.cpp_library).and_then(|_| find(libc::RTLD_DEFAULT as usize)))
    }

    fn function(self, name: &str) -> usize {
        self.address(name).unwrap_or_else(|| panic!("the runtime lacks {name}"))
    }

    fn call(self, name: &str) {
        // SAFETY: the callers below name functions of type `void (void)`.
        unsafe { transmute::<usize, extern "C" fn()>(self.function(name))() }
    }

    pub fn rehearse(self) {
        self.call("mlirplay_rehearse");
    }

    pub fn prepare_output(self) {
        self.call("mlirplay_prepare_output");
    }

    pub fn flush(self) {
        self.call("mlirplay_flush");
    }

    pub fn mute(self, muted: bool) {
        // SAFETY: the type is the one in core.h.
        unsafe { transmute::<usize, extern "C" fn(bool)>(self.function("mlirplay_mute"))(muted) }
    }

    /// Reports the fault after what the program has printed, and ends the run.
    pub fn fault(self, fault: Fault, detail: u64) -> ! {
        // SAFETY: the type is the one in core.h.
        unsafe {
            transmute::<usize, extern "C" fn(u64, u64) -> !>(self.function("mlirplay_fault"))(
                fault as u64,
                detail,
            )
        }
    }

    /// # Safety
    ///
    /// This runs user code, after which nothing in the process can be relied on. The process must be confined.
    pub unsafe fn run(self, [init, call, fini]: [u64; 3], load_ns: u64) -> ! {
        self.call("mlirplay_prepare");
        // SAFETY: the type is the one in core.h, with the function pointers as integers.
        let run = unsafe {
            transmute::<usize, extern "C" fn(u64, u64, u64, u64) -> !>(self.function("mlirplay_run"))
        };
        run(init, call, fini, load_ns)
    }
}
