//! What is left to a compiler that has been taken over. The black-box tests can only try this with user code.

use std::fs::{self, File};
use std::net::TcpListener;
use std::os::unix::net::UnixStream;
use std::panic::{UnwindSafe, catch_unwind};
use std::process::Command;
use std::time::Duration;

use mlirplay_sandbox::{Budget, Error, confine_clang, confine_compiler, tighten};
use nix::errno::Errno;
use nix::sys::resource::{Resource, getrlimit, setrlimit};
use nix::sys::signal::kill;
use nix::sys::wait::{WaitStatus, waitpid};
use nix::unistd::{ForkResult, fork, getpid};

const BUDGET: Budget = Budget {
    address_space_bytes: 16 << 30,
    stack_bytes: 8 << 20,
    file_bytes: 1 << 20,
    processor_time: Duration::from_secs(60),
};

#[track_caller]
fn assert_confined(check: impl FnOnce() -> bool + UnwindSafe) {
    assert_confined_by(|| confine_compiler(&BUDGET), check);
}

/// Runs `check` in a confined child process.
#[track_caller]
fn assert_confined_by(
    confine: impl FnOnce() -> Result<(), Error> + UnwindSafe,
    check: impl FnOnce() -> bool + UnwindSafe,
) {
    // SAFETY: the child takes no lock but malloc's, which glibc resets, and leaves by `_exit`.
    match unsafe { fork() }.unwrap() {
        ForkResult::Child => {
            let holds = catch_unwind(|| confine().is_ok() && check()).unwrap_or(false);
            // SAFETY: `_exit` has no preconditions.
            unsafe { libc::_exit((!holds).into()) }
        }
        ForkResult::Parent { child } => assert_eq!(waitpid(child, None), Ok(WaitStatus::Exited(child, 0))),
    }
}

// One test, so that no other thread holds a lock of the standard library's at a fork.
#[test]
fn a_confined_compiler_reaches_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let (secret, new, test) = (folder.path().join("secret"), folder.path().join("new"), getpid());
    fs::write(&secret, "secret").unwrap();
    let opening = || File::open(&secret).err().and_then(|error| error.raw_os_error());

    assert_confined(|| opening() == Some(libc::EACCES));
    assert_confined(|| tighten().is_ok() && opening() == Some(libc::ENOSYS));
    assert_confined(|| File::create(&new).is_err() && fs::remove_file(&secret).is_err());
    assert_confined(|| TcpListener::bind("127.0.0.1:0").is_err() && UnixStream::pair().is_err());
    assert_confined(|| kill(test, None) == Err(Errno::ENOSYS));
    assert_confined(|| std::thread::Builder::new().spawn(|| ()).is_err());
    assert_confined(|| Command::new("/bin/true").status().is_err());
    assert_confined(|| getrlimit(Resource::RLIMIT_AS) == Ok((16 << 30, 16 << 30)));
    assert_confined(|| setrlimit(Resource::RLIMIT_AS, 1 << 40, 1 << 40).is_err());

    let headers = folder.path().join("include");
    fs::create_dir(&headers).unwrap();
    fs::write(headers.join("own.h"), "").unwrap();
    std::os::unix::fs::symlink(&secret, headers.join("link.h")).unwrap();
    let clang = || confine_clang(&BUDGET, &[&headers]);
    assert_confined_by(clang, || {
        File::open(headers.join("own.h")).is_ok() && opening() == Some(libc::EACCES)
    });
    assert_confined_by(clang, || {
        File::open(headers.join("link.h")).is_err() && File::create(headers.join("new.h")).is_err()
    });
    assert_confined_by(clang, || UnixStream::pair().is_err() && Command::new("/bin/true").status().is_err());
    assert!(secret.exists() && !new.exists());
}
