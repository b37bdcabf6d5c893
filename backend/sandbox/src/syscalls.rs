//! The seccomp allow-lists. Any other call fails with `ENOSYS`, from which libc falls back to older calls.

use std::collections::BTreeMap;

use libc::*;
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter, SeccompRule,
    TargetArch,
};

use self::When::{Always, Is, Masked, Null, OwnProcess};
use crate::error::Error;

/// A condition on the argument with that index.
#[derive(Clone, Copy)]
pub enum When {
    Always,
    Is(u8, c_int),
    Null(u8),
    /// Of the bits in the first mask, exactly those in the second are set.
    Masked(u8, c_int, c_int),
    /// The first argument is this process's id.
    OwnProcess,
}

type List = &'static [(c_long, When)];

const WRITING: c_int = O_ACCMODE | O_CREAT | O_TRUNC | O_PATH;
const THREAD: c_int = CLONE_THREAD | CLONE_VM | CLONE_SIGHAND;

/// What every process keeps while user code runs.
pub const PROGRAM: List = &[
    (SYS_read, Always),                   // orders and arguments, from the server
    (SYS_write, Always),                  // output and reports
    (SYS_writev, Always),                 // a frame in one call; libc's last words
    (SYS_close, Always),                  // descriptors are the process's own
    (SYS_dup, Always),                    // muting repeated calls; catching the linker's output
    (SYS_dup2, Always),                   // the same
    (SYS_brk, Always),                    // malloc
    (SYS_mmap, Masked(3, MAP_SHARED, 0)), // malloc; shared memory would outlast its mapping
    (SYS_mremap, Always),                 // realloc
    (SYS_munmap, Always),                 // free
    (SYS_madvise, Always),                // free
    (SYS_mprotect, Always),               // loading code; growing a wasm memory
    (SYS_futex, Always),                  // libc's locks and one-time set-up
    (SYS_getrandom, Always),              // malloc's keys, hash seeds, `getentropy`
    (SYS_clock_gettime, Always),          // timing, where the vDSO does not serve it
    (SYS_clock_getres, Always),           // the same
    (SYS_gettimeofday, Always),           // the same
    (SYS_clock_nanosleep, Always),        // `sleep`
    (SYS_nanosleep, Always),              // the same
    (SYS_restart_syscall, Always),        // resuming a sleep
    (SYS_sched_yield, Always),            // spin locks
    (SYS_rt_sigaction, Always),           // the handlers that report a crash
    (SYS_rt_sigprocmask, Always),         // `abort`
    (SYS_rt_sigreturn, Always),           // leaving a handler
    (SYS_sigaltstack, Always),            // reporting a stack overflow
    (SYS_getpid, Always),                 // `abort`
    (SYS_gettid, Always),                 // `abort`
    (SYS_tgkill, OwnProcess),             // `abort`
    (SYS_exit, Always),                   // ending
    (SYS_exit_group, Always),             // ending
];

/// Reading files, which Landlock narrows to a few.
pub const FILES: List = &[
    (SYS_openat, Masked(2, WRITING, O_RDONLY)), // early Landlock would let O_TRUNC through
    (SYS_fstat, Always),                        // the size of an open file
    (SYS_newfstatat, Masked(3, AT_EMPTY_PATH, AT_EMPTY_PATH)), // how glibc spells `fstat`
    (SYS_pread64, Always),                      // the linker's and the loader's input
    (SYS_lseek, Always),                        // the same
    (SYS_prlimit64, Null(2)),                   // reading the stack's limit, never setting one
    (SYS_sched_getaffinity, Is(0, 0)),          // counting cores
];

pub const COMPILER: List = &[
    (SYS_poll, Always),                      // looking for a job between steps of the warm-up
    (SYS_ftruncate, Always),                 // emptying the linker's files, which are in memory
    (SYS_getrusage, Always),                 // LLVM's timers
    (SYS_prctl, Is(0, PR_SET_NO_NEW_PRIVS)), // tightening
    (SYS_seccomp, Is(0, SECCOMP_SET_MODE_FILTER as c_int)), // tightening; a filter can only take away
];

pub const CLANG: List = &[
    (SYS_poll, Always), // looking for a job before the warm-up
];

/// Turning into another program.
pub const STARTING: List = &[
    (SYS_execve, Always),          // the gate allows it once
    (SYS_arch_prctl, Always),      // thread-local storage
    (SYS_set_tid_address, Always), // glibc's start-up
    (SYS_set_robust_list, Always), // glibc's start-up
];

pub const EMULATOR: List = &[
    (SYS_clone, Masked(0, THREAD, THREAD)), // QEMU's RCU thread; the gate allows it once
    (SYS_access, Always),                   // QEMU looks for each path in the guest's root first
    (SYS_ppoll, Always),                    // looking for a job before the warm-up
    (SYS_pwrite64, Always),                 // putting the code into its file, which is in memory
    (SYS_dup3, Always),                     // the emulated targets have no `dup2`
    (SYS_kill, OwnProcess),                 // how QEMU dies of a guest's signal
    (SYS_rt_sigsuspend, Always),            // waiting for that signal
];

pub fn allow(lists: &[List]) -> Result<(), Error> {
    let program = compile(lists).map_err(seccompiler::Error::Backend)?;
    Ok(seccompiler::apply_filter(&program)?)
}

fn compile(lists: &[List]) -> Result<BpfProgram, seccompiler::BackendError> {
    let mut rules = BTreeMap::new();
    for &(syscall, when) in lists.iter().copied().flatten() {
        let int = |index, operator, value: c_int| (index, SeccompCmpArgLen::Dword, operator, value as u32);
        let condition = match when {
            Always => None,
            Is(index, value) => Some(int(index, SeccompCmpOp::Eq, value)),
            Null(index) => Some((index, SeccompCmpArgLen::Qword, SeccompCmpOp::Eq, 0)),
            Masked(index, mask, bits) => Some(int(index, SeccompCmpOp::MaskedEq(mask as u64), bits)),
            OwnProcess => Some(int(0, SeccompCmpOp::Eq, nix::unistd::getpid().as_raw())),
        };
        let rule = condition.map(|(index, width, operator, value)| {
            SeccompRule::new(vec![SeccompCondition::new(index, width, operator, value.into())?])
        });
        rules.insert(syscall, rule.into_iter().collect::<Result<_, _>>()?);
    }
    let refuse = SeccompAction::Errno(ENOSYS as u32);
    SeccompFilter::new(rules, refuse, SeccompAction::Allow, TargetArch::x86_64)?.try_into()
}
