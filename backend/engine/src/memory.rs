//! How the parent and its workers use memory, and what a worker does when it has none left.

use std::ffi::c_void;
use std::fs;
use std::ops::Range;
use std::ptr::null_mut;

use anyhow::{Context, Result};
use bytesize::MIB;
use mlirplay_protocol::process::EXIT_OUT_OF_MEMORY;
use nix::errno::Errno;
use nix::sys::signal::{SaFlags, SigAction, SigHandler, SigSet, Signal, raise, sigaction};

use crate::channel::exit;

const PAGE_BYTES: u64 = 4096;
const HUGE_PAGE_BYTES: usize = 2 * MIB as usize;

unsafe extern "C" {
    safe fn mlirplay_on_failed_allocation(handler: extern "C" fn(*mut c_void, *const u8, bool));
}

pub fn mapped_bytes() -> Result<u64> {
    let sizes = fs::read_to_string("/proc/self/statm").context("cannot read /proc/self/statm")?;
    Ok(sizes.split(' ').next().unwrap_or_default().parse::<u64>()? * PAGE_BYTES)
}

/// Makes a failed allocation end the worker with a status of its own.
pub fn exit_when_exhausted() -> Result<()> {
    extern "C" fn in_llvm(_: *mut c_void, _: *const u8, _: bool) {
        exit(EXIT_OUT_OF_MEMORY);
    }
    /// The C++ library and Rust abort, and leave the allocation's error in `errno`.
    extern "C" fn on_abort(_: i32) {
        if Errno::last() == Errno::ENOMEM {
            exit(EXIT_OUT_OF_MEMORY);
        }
        raise(Signal::SIGABRT).ok();
    }
    mlirplay_on_failed_allocation(in_llvm);
    let once = SigAction::new(SigHandler::Handler(on_abort), SaFlags::SA_RESETHAND, SigSet::empty());
    // SAFETY: the handler only reads `errno` and ends the process.
    unsafe { sigaction(Signal::SIGABRT, &once) }?;
    Ok(())
}

/// Runs a step of linking or loading, and ends the worker if it fails for lack of memory.
///
/// These steps map memory themselves and report a failure only as text, but leave its cause in `errno`.
pub fn exit_if_exhausted<T, E>(step: impl FnOnce() -> Result<T, E>) -> Result<T, E> {
    Errno::clear();
    let result = step();
    if result.is_err() && Errno::last() == Errno::ENOMEM {
        exit(EXIT_OUT_OF_MEMORY);
    }
    result
}

/// Makes malloc keep the pages that a warm-up has touched, instead of returning them to the kernel.
pub fn keep_freed_pages() {
    const THRESHOLD: i32 = 32 * MIB as i32;
    for parameter in [libc::M_TRIM_THRESHOLD, libc::M_MMAP_THRESHOLD] {
        // SAFETY: `mallopt` has no preconditions.
        unsafe { libc::mallopt(parameter, THRESHOLD) };
    }
}

/// Leaks the free blocks of the heap, so that a fork allocates side by side, in new pages.
///
/// Otherwise it would fill the gaps between the parent's objects, and copy a page for each.
pub fn use_up_free_blocks() {
    // SAFETY: these calls have no preconditions, and only a block that was just allocated is freed.
    unsafe {
        let end = libc::sbrk(0).addr() - libc::mallinfo2().keepcost;
        for size in [1 << 16, 1 << 12, 1 << 10].into_iter().chain((24..1000).step_by(16).rev()) {
            let blocks = std::iter::repeat_with(|| std::hint::black_box(libc::malloc(size)));
            blocks
                .filter(|block| block.addr() >= end || block.is_null())
                .take(1)
                .for_each(|block| libc::free(block));
        }
        libc::malloc_trim(0);
    }
}

/// Replaces the mapping of this executable's code with a copy in huge pages, where the kernel offers them.
///
/// A fork does not inherit the page tables of a mapped file, so every worker would fault the compiler in anew,
/// and run it through thousands of TLB entries. It does inherit those of the copy.
pub fn move_code_to_huge_pages() -> Option<()> {
    let offer = fs::read_to_string("/sys/kernel/mm/transparent_hugepage/enabled").ok()?;
    let code = own_code().filter(|_| !offer.contains("[never]"))?;
    let start = code.start.next_multiple_of(HUGE_PAGE_BYTES);
    let length = code.end.checked_sub(start)? / HUGE_PAGE_BYTES * HUGE_PAGE_BYTES;
    let (access, private) = (libc::PROT_READ | libc::PROT_WRITE, libc::MAP_PRIVATE | libc::MAP_ANONYMOUS);
    // SAFETY: the copy is made in a fresh mapping, from code that is mapped and readable. `mremap` then swaps
    // the same bytes in within one system call, so even this function may lie among them.
    unsafe {
        let room = libc::mmap(null_mut(), length + HUGE_PAGE_BYTES, access, private, -1, 0);
        if room == libc::MAP_FAILED {
            return None;
        }
        let copy = room.map_addr(|address| address.next_multiple_of(HUGE_PAGE_BYTES));
        libc::madvise(copy, length, libc::MADV_HUGEPAGE);
        copy.copy_from_nonoverlapping(start as *const c_void, length);
        let is_moved = libc::mprotect(copy, length, libc::PROT_READ | libc::PROT_EXEC) == 0
            && libc::mremap(copy, length, length, libc::MREMAP_MAYMOVE | libc::MREMAP_FIXED, start)
                != libc::MAP_FAILED;
        libc::munmap(room, length + HUGE_PAGE_BYTES);
        is_moved.then_some(())
    }
}

fn own_code() -> Option<Range<usize>> {
    let range = |line: &str| {
        let (start, end) = line.split(' ').next()?.split_once('-')?;
        Some(usize::from_str_radix(start, 16).ok()?..usize::from_str_radix(end, 16).ok()?)
    };
    let here = own_code as *const () as usize;
    fs::read_to_string("/proc/self/maps").ok()?.lines().filter_map(range).find(|range| range.contains(&here))
}
