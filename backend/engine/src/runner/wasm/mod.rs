//! WebAssembly: the program is linked as a shared library, and runs in wasmtime beside a runtime that holds libc.

mod host;
mod imports;
mod library;
mod precompiled;

use std::num::NonZero;
use std::path::Path;
use std::time::Instant;

use anyhow::{Result, anyhow};
use mlirplay_protocol::compile::{CALL_SYMBOL, FINI_SYMBOL, INIT_SYMBOL};
use mlirplay_protocol::process::STACK_BYTES;
use mlirplay_protocol::running::Fault;
use mlirplay_targets::Target;
use mlirplay_values::limits::Limits;
use wasmtime::{Config, Engine, Instance, InstancePre, OptLevel, Store, Trap, format_err};

use self::host::Host;
use self::imports::Guest;
use self::library::Library;
use super::backend::{Backend, load_with};
use super::embedded;
use super::lld::Lld;
use super::native::NativeRuntime;
use super::symbols::LinkError;

const EXPORTS: [&str; 3] = [INIT_SYMBOL, CALL_SYMBOL, FINI_SYMBOL];

/// The runtime as machine code, with its imports resolved.
pub struct Runtime(InstancePre<Host>);

impl Runtime {
    pub fn load(target: Target, cache: Option<&Path>) -> Result<Self> {
        let load = || {
            let mut config = Config::new();
            // LLVM has optimised the code already.
            config.cranelift_opt_level(OptLevel::None);
            config.wasm_backtrace_max_frames(None::<NonZero<usize>>);
            config.generate_address_map(false).native_unwind_info(false).memory_init_cow(false);
            config.max_wasm_stack(STACK_BYTES as usize / 2).async_stack_size(STACK_BYTES as usize);
            let module = precompiled::load_or_compile(
                &Engine::new(&config)?,
                embedded::runtime(target).binary,
                cache,
            )?;
            host::linker(&module)?.instantiate_pre(&module)
        };
        load().map(Self).map_err(plain)
    }
}

pub struct Machine {
    lld: Lld,
    guest: Guest,
    native: NativeRuntime,
}

impl Machine {
    /// Reserves the guest's 4 GiB of addresses, which lets wasmtime leave out bounds checks.
    pub fn new(runtime: &Runtime, native: NativeRuntime, limits: &Limits) -> Result<Self> {
        let mut store = Store::new(runtime.0.module().engine(), Host::new(native, limits));
        store.limiter(|host| &mut host.limits);
        let instance = runtime.0.instantiate(&mut store).map_err(plain)?;
        store.data_mut().memory = instance.get_memory(&mut store, "memory");
        let mut guest = Guest { store, runtime: instance };
        for name in ["_initialize", "mlirplay_prepare"] {
            guest.call::<(), ()>(name, ()).map_err(plain)?;
        }
        Ok(Self { lld: Lld::new()?, guest, native })
    }

    /// Returns the table indices of the constructors, the trampoline and the destructors.
    fn load(&mut self, code: &[u8]) -> wasmtime::Result<(u32, u32, u32)> {
        let library = Library::decode(self.guest.store.engine(), code)?;
        let imports = self.guest.resolve(&library)?;
        let store = &mut self.guest.store;
        let instance = Instance::new(&mut *store, &library.module, &imports)?;
        if let Some(relocate) = instance.get_func(&mut *store, "__wasm_apply_data_relocs") {
            relocate.call(&mut *store, &[], &mut [])?;
        }
        let [init, call, fini] = EXPORTS.map(|name| {
            let function = instance.get_func(&mut self.guest.store, name);
            self.guest.add_to_table(function.ok_or_else(|| format_err!("the program lacks {name}"))?)
        });
        Ok((init?, call?, fini?))
    }

    fn fault_of(&mut self, error: &wasmtime::Error) -> Option<Fault> {
        Some(match error.downcast_ref::<Trap>()? {
            Trap::StackOverflow => Fault::StackOverflow,
            Trap::MemoryOutOfBounds if self.guest.stack_has_overflowed() => Fault::StackOverflow,
            Trap::MemoryOutOfBounds | Trap::HeapMisaligned => Fault::BadAddress,
            Trap::TableOutOfBounds | Trap::IndirectCallToNull => Fault::NoFunction,
            Trap::BadSignature => Fault::WrongCallType,
            Trap::IntegerOverflow | Trap::IntegerDivisionByZero => Fault::Division,
            Trap::BadConversionToInteger => Fault::BadConversion,
            _ => Fault::Trap,
        })
    }
}

impl Backend for Machine {
    fn link(&mut self, object: &[u8]) -> Result<Vec<u8>, LinkError> {
        let exports = EXPORTS.map(|name| format!("--export={name}"));
        let command = ["wasm-ld", "--experimental-pic", "--unresolved-symbols=import-dynamic"];
        let wasm = self.lld.link(command.into_iter().chain(exports.iter().map(String::as_str)), object)?;
        let other = |error: wasmtime::Error| LinkError::Other(format!("{error:#}"));
        let (library, weak) = Library::compile(self.guest.store.engine(), &wasm).map_err(other)?;
        self.guest.check(&library.module, &weak)?;
        library.encode().map_err(other)
    }

    fn rehearse(&mut self, code: &[u8]) {
        self.load(code).ok();
        self.guest.call::<(), ()>("mlirplay_rehearse", ()).ok();
    }

    fn run(mut self: Box<Self>, code: &[u8]) -> Result<()> {
        let start = Instant::now();
        // Before loading, since a module can have a start function.
        mlirplay_sandbox::tighten()?;
        self.native.prepare_output();
        let (init, call, fini) = load_with(|| self.load(code))?;
        let load_ns = start.elapsed().as_nanos() as u64;
        let Err(error) = self.guest.call::<_, ()>("mlirplay_run", (init, call, fini, load_ns)) else {
            unreachable!("the runtime ends the process");
        };
        match self.fault_of(&error) {
            Some(fault) => {
                // This traps too if the stack has overflowed.
                self.guest.call::<(), ()>("mlirplay_send_position", ()).ok();
                self.native.fault(fault, u64::MAX)
            }
            None => Err(plain(error)),
        }
    }
}

fn plain(error: wasmtime::Error) -> anyhow::Error {
    anyhow!("{error:#}")
}
