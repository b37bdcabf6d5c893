//! The little of WASI that a guest gets: its output, the channel, clocks and random bytes.

use std::ffi::c_void;
use std::time::Duration;

use mlirplay_protocol::process::{CHANNEL_DESCRIPTOR, STACK_BYTES};
use mlirplay_protocol::running::Fault;
use mlirplay_values::limits::Limits;
use wasmtime::{
    Caller, ExternType, Linker, Memory, Module, Result, StoreLimits, StoreLimitsBuilder, Trap, Val,
};

use crate::runner::native::NativeRuntime;

const WASI: &str = "wasi_snapshot_preview1";
const SUCCESS: i32 = 0;
const BAD_DESCRIPTOR: i32 = 8;
const IO_ERROR: i32 = 29;

unsafe extern "C" {
    static stdout: *mut libc::FILE;
    static stderr: *mut libc::FILE;
}

pub struct Host {
    pub native: NativeRuntime,
    pub limits: StoreLimits,
    pub memory: Option<Memory>,
}

impl Host {
    pub fn new(native: NativeRuntime, limits: &Limits) -> Self {
        let bytes = limits.memory_bytes.saturating_add(STACK_BYTES) as usize;
        Self { native, limits: StoreLimitsBuilder::new().memory_size(bytes).build(), memory: None }
    }
}

type Call<'a> = Caller<'a, Host>;

pub fn linker(runtime: &Module) -> Result<Linker<Host>> {
    let mut linker = Linker::new(runtime.engine());
    // There are no files, so whatever is not defined below fails as if its descriptor were closed.
    for import in runtime.imports() {
        if let ExternType::Func(ty) = import.ty() {
            linker.func_new(import.module(), import.name(), ty, |_, _, results| {
                results.fill(Val::I32(BAD_DESCRIPTOR));
                Ok(())
            })?;
        }
    }
    linker.allow_shadowing(true);
    linker.func_wrap("mlirplay", "flush", |call: Call| call.data().native.flush())?;
    linker.func_wrap("mlirplay", "mute", |call: Call, muted: i32| call.data().native.mute(muted != 0))?;
    linker.func_wrap(WASI, "fd_read", |call: Call, fd, parts, count, done| {
        transfer(call, [parts, count, done], |bytes| read(fd, bytes))
    })?;
    linker.func_wrap(WASI, "fd_write", |call: Call, fd, parts, count, done| {
        transfer(call, [parts, count, done], |bytes| write(fd, bytes))
    })?;
    linker.func_wrap(WASI, "clock_time_get", clock_time_get)?;
    linker.func_wrap(WASI, "poll_oneoff", sleep)?;
    linker.func_wrap(WASI, "random_get", random_get)?;
    linker.func_wrap(WASI, "environ_get", |_: u32, _: u32| SUCCESS)?;
    linker.func_wrap(WASI, "environ_sizes_get", |mut call: Call, count: u32, size: u32| {
        store(&mut call, count, &[0; 4]).and_then(|_| store(&mut call, size, &[0; 4]))
    })?;
    linker.func_wrap(WASI, "proc_exit", |call: Call, status: i32| -> () {
        call.data().native.fault(Fault::Exit, i64::from(status) as u64)
    })?;
    Ok(linker)
}

fn bytes<'a>(call: &'a mut Call, address: u32, length: u32) -> Result<&'a mut [u8]> {
    let memory = call.data().memory.ok_or(Trap::MemoryOutOfBounds)?.data_mut(call);
    Ok(memory.get_mut(address as usize..address as usize + length as usize).ok_or(Trap::MemoryOutOfBounds)?)
}

fn load<const N: usize>(call: &mut Call, address: u32) -> Result<[u8; N]> {
    Ok((&*bytes(call, address, N as u32)?).try_into()?)
}

fn store(call: &mut Call, address: u32, value: &[u8]) -> Result<i32> {
    bytes(call, address, value.len() as u32)?.copy_from_slice(value);
    Ok(SUCCESS)
}

/// Reads or writes the parts of an I/O vector in turn, until one falls short.
fn transfer(
    mut call: Call,
    [parts, count, done]: [u32; 3],
    step: impl Fn(&mut [u8]) -> Result<usize, i32>,
) -> Result<i32> {
    let mut total = 0u32;
    for part in (0..count).map(|at| parts.wrapping_add(at.wrapping_mul(8))) {
        let part = u64::from_le_bytes(load(&mut call, part)?);
        let (address, length) = (part as u32, (part >> 32) as u32);
        let moved = match step(bytes(&mut call, address, length)?) {
            Ok(moved) => moved as u32,
            Err(error) => return Ok(error),
        };
        total = total.saturating_add(moved);
        if moved < length {
            break;
        }
    }
    store(&mut call, done, &total.to_le_bytes())
}

fn read(descriptor: i32, bytes: &mut [u8]) -> Result<usize, i32> {
    if ![libc::STDIN_FILENO, CHANNEL_DESCRIPTOR].contains(&descriptor) {
        return Err(BAD_DESCRIPTOR);
    }
    // SAFETY: `bytes` is valid for writing.
    unsafe { libc::read(descriptor, bytes.as_mut_ptr().cast(), bytes.len()) }.try_into().map_err(|_| IO_ERROR)
}

/// Output goes through libc's buffers, which the native runtime empties when a run ends in any way.
fn write(descriptor: i32, bytes: &[u8]) -> Result<usize, i32> {
    let (start, length) = (bytes.as_ptr().cast::<c_void>(), bytes.len());
    // SAFETY: `bytes` is valid for reading, and libc's two streams are never closed or replaced.
    unsafe {
        match descriptor {
            libc::STDOUT_FILENO => Ok(libc::fwrite(start, 1, length, stdout)),
            libc::STDERR_FILENO => Ok(libc::fwrite(start, 1, length, stderr)),
            CHANNEL_DESCRIPTOR => {
                libc::write(CHANNEL_DESCRIPTOR, start, length).try_into().map_err(|_| IO_ERROR)
            }
            _ => Err(BAD_DESCRIPTOR),
        }
    }
}

/// WASI numbers its four clocks as Linux does.
fn clock_time_get(mut call: Call, clock: u32, _precision: u64, result: u32) -> Result<i32> {
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: `time` is valid for writing.
    unsafe { libc::clock_gettime(clock.min(3) as i32, &mut time) };
    store(&mut call, result, &(time.tv_sec * 1_000_000_000 + time.tv_nsec).to_le_bytes())
}

/// Serves the one subscription that `sleep` makes: a relative timeout.
fn sleep(mut call: Call, subscription: u32, event: u32, count: u32, event_count: u32) -> Result<i32> {
    let fields: [u8; 48] = load(&mut call, subscription)?;
    let (is_clock, is_relative) = (fields[8] == 0, fields[40] == 0);
    if count != 1 || !is_clock || !is_relative {
        return Ok(BAD_DESCRIPTOR);
    }
    std::thread::sleep(Duration::from_nanos(u64::from_le_bytes(fields.as_chunks().0[3])));
    store(&mut call, event, &[0; 32])?;
    store(&mut call, event_count, &1u32.to_le_bytes())
}

fn random_get(mut call: Call, address: u32, length: u32) -> Result<i32> {
    let bytes = bytes(&mut call, address, length)?;
    // SAFETY: `bytes` is valid for writing.
    let filled = unsafe { libc::getrandom(bytes.as_mut_ptr().cast(), bytes.len(), 0) };
    Ok(if filled == length as isize { SUCCESS } else { IO_ERROR })
}
