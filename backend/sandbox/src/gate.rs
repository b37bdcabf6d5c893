//! Lets a process `execve` once and start one thread.
//!
//! QEMU needs both, and its guest cannot tighten the filter afterwards. So the two calls wait for a
//! supervisor's consent, and once the supervisor has closed the gate they fail with `ENOSYS`.

use std::io;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, FromRawFd, OwnedFd};

use libc::{BPF_ABS, BPF_JEQ, BPF_JMP, BPF_K, BPF_LD, BPF_RET, BPF_W, c_long, sock_filter};
use nix::errno::Errno;

const GATED: [c_long; 2] = [libc::SYS_execve, libc::SYS_clone];

/// The allow-list, which is applied as well, refuses the calls of other architectures.
pub fn install() -> io::Result<OwnedFd> {
    let step = |code: u32, k: u32, jt: u8| sock_filter { code: code as u16, jt, jf: 0, k };
    let mut steps = [
        step(BPF_LD | BPF_W | BPF_ABS, std::mem::offset_of!(libc::seccomp_data, nr) as u32, 0),
        step(BPF_JMP | BPF_JEQ | BPF_K, GATED[0] as u32, 2),
        step(BPF_JMP | BPF_JEQ | BPF_K, GATED[1] as u32, 1),
        step(BPF_RET | BPF_K, libc::SECCOMP_RET_ALLOW, 0),
        step(BPF_RET | BPF_K, libc::SECCOMP_RET_USER_NOTIF, 0),
    ];
    let program = libc::sock_fprog { len: steps.len() as u16, filter: steps.as_mut_ptr() };
    let (mode, flags) = (libc::SECCOMP_SET_MODE_FILTER, libc::SECCOMP_FILTER_FLAG_NEW_LISTENER);
    // SAFETY: the kernel copies the program, which lives until the call returns.
    let listener =
        Errno::result(unsafe { libc::syscall(libc::SYS_seccomp, mode, flags, &raw const program) })?;
    // SAFETY: the call returned a new descriptor, which nothing else owns.
    Ok(unsafe { OwnedFd::from_raw_fd(listener as i32) })
}

/// The supervisor's end. Dropping it closes the gate.
pub struct Gate {
    listener: OwnedFd,
    unused: Vec<c_long>,
}

impl Gate {
    pub fn new(listener: OwnedFd) -> Self {
        Self { listener, unused: GATED.to_vec() }
    }

    /// Answers one waiting call, when the gate is readable. Returns the gate while it has a call left to allow.
    pub fn answer(mut self) -> Option<Self> {
        let listener = self.listener.as_raw_fd();
        // SAFETY: the struct holds only integers, and the kernel wants it zeroed.
        let mut call: libc::seccomp_notif = unsafe { std::mem::zeroed() };
        // SAFETY: this request fills in a `seccomp_notif`.
        Errno::result(unsafe { libc::ioctl(listener, libc::SECCOMP_IOCTL_NOTIF_RECV, &raw mut call) })
            .ok()?;
        let allowed = self.unused.iter().position(|&number| number == c_long::from(call.data.nr))?;
        self.unused.swap_remove(allowed);
        let flags = libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32;
        let consent = libc::seccomp_notif_resp { id: call.id, val: 0, error: 0, flags };
        // SAFETY: this request reads a `seccomp_notif_resp`.
        Errno::result(unsafe { libc::ioctl(listener, libc::SECCOMP_IOCTL_NOTIF_SEND, &raw const consent) })
            .ok()?;
        (!self.unused.is_empty()).then_some(self)
    }
}

impl AsFd for Gate {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.listener.as_fd()
    }
}
