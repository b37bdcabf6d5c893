//! Passes, renumbers and makes file descriptors.

use std::fs::File;
use std::io::{self, IoSlice, IoSliceMut, Write};
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, FromRawFd, OwnedFd, RawFd};

use nix::errno::Errno;
use nix::fcntl::{FcntlArg, SealFlag, fcntl};
use nix::sys::memfd::{MFdFlags, memfd_create};
use nix::sys::socket::{ControlMessage, ControlMessageOwned, MsgFlags, recvmsg, sendmsg};

/// Receives one byte and the descriptors sent with it, or `None` once the peer has closed the socket.
pub fn receive(socket: impl AsFd) -> io::Result<Option<(u8, Vec<OwnedFd>)>> {
    let (mut byte, mut space) = ([0], nix::cmsg_space!([RawFd; 4]));
    let mut buffers = [IoSliceMut::new(&mut byte)];
    let message =
        recvmsg::<()>(socket.as_fd().as_raw_fd(), &mut buffers, Some(&mut space), MsgFlags::empty())?;
    let mut descriptors = Vec::new();
    for part in message.cmsgs()? {
        if let ControlMessageOwned::ScmRights(numbers) = part {
            // SAFETY: the kernel has just made these descriptors, and nothing else owns them.
            descriptors.extend(numbers.into_iter().map(|number| unsafe { OwnedFd::from_raw_fd(number) }));
        }
    }
    Ok((message.bytes > 0).then(|| (byte[0], descriptors)))
}

pub fn send(socket: impl AsFd, descriptor: impl AsFd) -> io::Result<()> {
    let numbers = [descriptor.as_fd().as_raw_fd()];
    let rights = [ControlMessage::ScmRights(&numbers)];
    sendmsg::<()>(socket.as_fd().as_raw_fd(), &[IoSlice::new(&[0])], &rights, MsgFlags::empty(), None)?;
    Ok(())
}

/// Makes `kept` the descriptors 0, 1, 2 and so on, and closes all others.
///
/// # Safety
///
/// No value that owns a descriptor now may be used or dropped afterwards.
pub unsafe fn keep_only(kept: &[BorrowedFd]) -> io::Result<()> {
    let count = kept.len() as RawFd;
    // Moved out of the way first, since one may sit where another belongs.
    let copies: Result<Vec<_>, _> = kept.iter().map(|kept| fcntl(kept, FcntlArg::F_DUPFD(count))).collect();
    for (place, copy) in (0..).zip(copies?) {
        // SAFETY: the caller has given up whatever is closed here.
        Errno::result(unsafe { libc::dup2(copy, place) })?;
    }
    // SAFETY: as above.
    Errno::result(unsafe { libc::syscall(libc::SYS_close_range, count, u32::MAX, 0) })?;
    Ok(())
}

pub fn memory_file() -> io::Result<File> {
    Ok(memfd_create(c"mlirplay", MFdFlags::MFD_ALLOW_SEALING)?.into())
}

/// A file in memory that nobody can change.
pub fn sealed_file(content: &[u8]) -> io::Result<File> {
    let mut file = memory_file()?;
    file.write_all(content)?;
    let seals =
        SealFlag::F_SEAL_WRITE | SealFlag::F_SEAL_GROW | SealFlag::F_SEAL_SHRINK | SealFlag::F_SEAL_SEAL;
    fcntl(&file, FcntlArg::F_ADD_SEALS(seals))?;
    Ok(file)
}

/// The name under which a linker or a loader can open a descriptor.
pub fn path_of(file: &impl AsRawFd) -> String {
    format!("/proc/self/fd/{}", file.as_raw_fd())
}
