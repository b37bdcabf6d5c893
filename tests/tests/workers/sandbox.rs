//! A program reaches nothing outside its own process.

use std::collections::BTreeMap;
use std::fs::{self, Permissions};
use std::io::ErrorKind;
use std::net::TcpListener;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::process::Command;

use mlirplay_api::event::Status;
use mlirplay_targets::Target;
use mlirplay_tests::{Server, binary, mlirplay, programs, request};
use nix::libc;
use seccompiler::{BpfProgram, SeccompAction, SeccompFilter, TargetArch};
use tempfile::TempDir;

use crate::processes::{status, workers};
use crate::programs::Argument::{self, Bytes, Function, Int, Long, Space};
use crate::programs::{calling, text};
use crate::{NATIVE, assert_ends, result};

/// What the last call returns on each native target.
async fn returns(server: &Server, calls: &[(&str, &[Argument<'_>])]) -> [i32; 3] {
    let on =
        async |target| result(&server.outcome(&request(&calling(calls), target, &[])).await).parse().unwrap();
    [on(NATIVE[0]).await, on(NATIVE[1]).await, on(NATIVE[2]).await]
}

async fn assert_denied(server: &Server, function: &str, arguments: &[Argument<'_>]) {
    assert_eq!(returns(server, &[(function, arguments)]).await, [-1; 3], "{function}");
}

#[tokio::test]
async fn a_program_can_neither_read_nor_change_files() {
    let server = Server::start().await;
    let (secret, new) = (server.folder().join("secret"), server.folder().join("new"));
    fs::write(&secret, "secret").unwrap();
    let mode = fs::metadata(&secret).unwrap().permissions();
    let [old_path, new_path, folder] =
        [&secret, &new, server.folder()].map(|path| text(path.to_str().unwrap()));

    assert_eq!(returns(&server, &[("write", &[Int(1), text("ok"), Long(2)])]).await, [2; 3]);
    for flags in [libc::O_RDONLY, libc::O_WRONLY, libc::O_RDONLY | libc::O_TRUNC, libc::O_PATH] {
        assert_denied(&server, "open", &[old_path, Int(flags)]).await;
    }
    assert_denied(&server, "open", &[folder, Int(libc::O_RDONLY)]).await;
    assert_denied(&server, "creat", &[new_path, Int(0o600)]).await;
    assert_denied(&server, "mkdir", &[new_path, Int(0o700)]).await;
    assert_denied(&server, "rename", &[old_path, new_path]).await;
    assert_denied(&server, "truncate", &[old_path, Long(0)]).await;
    assert_denied(&server, "chmod", &[old_path, Int(0o777)]).await;
    assert_denied(&server, "unlink", &[old_path]).await;
    let on_wasm = request(&calling(&[("creat", &[new_path, Int(0o600)])]), Target::Wasm32, &[]);
    assert_eq!(result(&server.outcome(&on_wasm).await), "-1");

    assert_eq!(fs::read_to_string(&secret).unwrap(), "secret");
    assert_eq!(fs::metadata(&secret).unwrap().permissions(), mode);
    assert!(!new.exists());
}

#[tokio::test]
async fn the_compiler_cannot_read_files() {
    let server = Server::start().await;
    let secret = server.folder().join("secret");
    fs::write(&secret, "nop\n").unwrap();
    let source = format!(
        r#"llvm.func @main() {{
          llvm.inline_asm has_side_effects ".include \"{}\"", "" : () -> ()
          llvm.return
        }}"#,
        secret.display()
    );
    for target in NATIVE {
        assert_ends(
            &server.outcome(&request(&source, target, &[])).await,
            Status::CompileError,
            &["include"],
        );
    }
}

#[tokio::test]
async fn a_program_has_no_network() {
    let server = Server::start().await;
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let [high, low] = listener.local_addr().unwrap().port().to_be_bytes();
    let address = [libc::AF_INET as u8, 0, high, low, 127, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0];
    for family in [libc::AF_INET, libc::AF_INET6, libc::AF_UNIX] {
        assert_denied(&server, "socket", &[Int(family), Int(libc::SOCK_STREAM), Int(0)]).await;
    }
    // The one socket that it has, its channel, cannot be pointed elsewhere.
    assert_denied(&server, "connect", &[Int(3), Bytes(&address), Int(16)]).await;
    listener.set_nonblocking(true).unwrap();
    assert_eq!(listener.accept().unwrap_err().kind(), ErrorKind::WouldBlock);
}

#[tokio::test]
async fn a_program_sees_no_environment() {
    let server = Server::launch(&[], &[("TEST_SECRET", "secret")]).await;
    assert_eq!(fs::read(format!("/proc/{}/environ", server.workers_parent())).unwrap(), b"");
    assert_eq!(returns(&server, &[("getenv", &[text("TEST_SECRET")])]).await, [0; 3]);
    let environment = format!("/proc/{}/environ", server.pid());
    assert_denied(&server, "open", &[text(&environment), Int(libc::O_RDONLY)]).await;
}

#[tokio::test]
async fn a_program_cannot_signal_another_process() {
    let server = Server::start().await;
    for pid in [server.pid(), server.workers_parent()].map(|pid| Int(pid.as_raw())) {
        // Signal 0 only asks for permission.
        assert_denied(&server, "kill", &[pid, Int(0)]).await;
        assert_denied(&server, "tgkill", &[pid, pid, Int(0)]).await;
    }
}

#[tokio::test]
async fn a_program_starts_no_process_or_thread() {
    let server = Server::start().await;
    assert_denied(&server, "fork", &[]).await;
    assert_denied(&server, "setsid", &[]).await;
    // The one program that an emulator's files would allow.
    for qemu in ["/usr/bin/qemu-riscv64", "/usr/bin/qemu-aarch64"] {
        assert_denied(&server, "execve", &[text(qemu), Space, Space]).await;
    }

    let thread = [Space, Long(0), Function, Long(0)];
    assert_eq!(returns(&server, &[("pthread_create", &thread)]).await, [libc::ENOSYS; 3]);
    // This goes past the runtime to QEMU, which waits for the thread that it was refused.
    let impatient = Server::with_flags(&["--run-timeout", "1s", "--spares", "0"]).await;
    let source = calling(&[("thrd_create", &[Space, Function, Long(0)])]);
    for target in [Target::Riscv64, Target::Aarch64] {
        let outcome = impatient.outcome(&request(&source, target, &[])).await;
        assert!(outcome.status == Status::Timeout || result(&outcome) != "0");
    }
}

#[tokio::test]
async fn a_program_cannot_raise_or_dodge_its_memory_limit() {
    let server = Server::start().await;
    assert_denied(&server, "setrlimit", &[Int(libc::RLIMIT_NOFILE as i32), Space]).await;
    assert_denied(&server, "memfd_create", &[text("more"), Int(0)]).await;
    let (access, shared) = (libc::PROT_READ | libc::PROT_WRITE, libc::MAP_SHARED | libc::MAP_ANONYMOUS);
    assert_denied(&server, "mmap", &[Long(0), Long(4096), Int(access), Int(shared), Int(-1), Long(0)]).await;
}

#[tokio::test]
async fn a_running_worker_has_two_filters_and_no_privileges() {
    let server = Server::with_flags(&["--spares", "0"]).await;
    let inherited: u32 = status(server.pid(), "Seccomp_filters").unwrap().parse().unwrap();
    for target in Target::ALL {
        let before = workers(&server);
        // In a checked run, a second worker would wait with the plain code.
        let endless = request(programs::ENDLESS, target, &[]).with_options(|options| options.checked = false);
        let _running = server.stream(&endless).await.until_output().await;
        let runner = workers(&server).into_iter().filter(|pid| !before.contains(pid));
        // Beside an emulator, the compiler is still there too.
        let runner =
            runner.filter(|&pid| target.qemu().is_none() || status(pid, "Name").unwrap().contains("qemu"));
        let [runner] = runner.collect::<Vec<_>>()[..] else { panic!("one worker must run the program") };
        assert_eq!(status(runner, "Seccomp_filters"), Some((inherited + 2).to_string()));
        assert_eq!(status(runner, "NoNewPrivs").unwrap(), "1");
        assert_eq!(status(runner, "CapPrm").unwrap(), "0000000000000000");
    }
}

#[tokio::test]
async fn a_program_cannot_forge_what_the_compiler_says() {
    let server = Server::start().await;
    let forgeries: [&[u8]; 4] = [
        b"\x03\x04\x00\x00\x00code",
        b"\x08\x19\x00\x00\x00{\"Refused\":\"unsupported\"}",
        b"\x11\x02\x00\x00\x00no",
        b"\x15\xff\xff\xff\xff",
    ];
    for (frame, target) in forgeries.into_iter().flat_map(|frame| NATIVE.map(|target| (frame, target))) {
        let source = calling(&[("write", &[Int(3), Bytes(frame), Long(frame.len() as i64)])]);
        assert_ends(&server.outcome(&request(&source, target, &[])).await, Status::Crashed, &["damaged"]);
    }
}

#[test]
fn the_server_refuses_to_start_if_it_cannot_confine() {
    for (call, error, cause) in [
        (libc::SYS_landlock_create_ruleset, libc::ENOSYS, "Linux 5.13 or later"),
        (libc::SYS_landlock_create_ruleset, libc::EOPNOTSUPP, "`lsm=` boot parameter"),
        (libc::SYS_landlock_create_ruleset, libc::EPERM, "must allow landlock_create_ruleset"),
        (libc::SYS_seccomp, libc::ENOSYS, "cannot install a seccomp filter"),
    ] {
        let (rules, refuse) = (BTreeMap::from([(call, Vec::new())]), SeccompAction::Errno(error as u32));
        let filter = SeccompFilter::new(rules, SeccompAction::Allow, refuse, TargetArch::x86_64).unwrap();
        let filter: BpfProgram = filter.try_into().unwrap();
        // The filter stands for a kernel without that call. It binds one thread, and what that thread starts.
        let on_an_old_kernel = move || {
            seccompiler::apply_filter(&filter).unwrap();
            let store = TempDir::new().unwrap();
            mlirplay()
                .args(["serve", "--listen", "127.0.0.1:0", "--store"])
                .arg(store.path())
                .output()
                .unwrap()
        };
        let output = std::thread::spawn(on_an_old_kernel).join().unwrap();
        let message = String::from_utf8(output.stderr).unwrap();
        assert!(!output.status.success() && message.contains(cause), "{message}");
    }
}

/// As in a container on an Arm machine, where each process runs under a user-mode emulator.
#[test]
fn an_emulated_x86_64_is_refused_with_the_cause() {
    let folder = TempDir::new().unwrap();
    let emulate =
        format!("#!/bin/sh\nexec /usr/bin/qemu-x86_64 -cpu max '{}-worker' \"$@\"", binary().display());
    // Written by another process, since a file that this one has open for writing cannot be executed.
    let install = r#"cp "$1" . && echo "$2" >mlirplay-worker && chmod +x mlirplay-worker"#;
    let mut shell = Command::new("sh");
    shell.args(["-c", install, "sh"]).arg(binary()).arg(emulate).current_dir(&folder);
    assert!(shell.status().unwrap().success());
    fs::write(folder.path().join("add.mlir"), programs::ADD).unwrap();
    let mut run = Command::new("qemu-x86_64");
    run.args(["./mlirplay", "run", "add.mlir"]).current_dir(&folder).env("XDG_CACHE_HOME", folder.path());
    let output = run.output().unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(!output.status.success() && output.stdout.is_empty(), "{output:?}");
    assert!(message.contains("Landlock is not available") && message.contains("emulated"), "{message}");
}

#[test]
fn confinement_needs_no_root() {
    const NOBODY: u32 = 65534;
    let folder = TempDir::new().unwrap();
    fs::set_permissions(folder.path(), Permissions::from_mode(0o755)).unwrap();
    for name in ["mlirplay", "mlirplay-worker"] {
        let (from, to) = (binary().with_file_name(name), folder.path().join(name));
        fs::hard_link(&from, &to).or_else(|_| fs::copy(&from, &to).map(drop)).unwrap();
    }
    let mut run = Command::new(folder.path().join("mlirplay"));
    if nix::unistd::geteuid().is_root() {
        run.uid(NOBODY).gid(NOBODY);
    }
    fs::write(folder.path().join("add.mlir"), programs::ADD).unwrap();
    run.current_dir(folder.path()).args(["run", "add.mlir", "--arg", "40", "--arg", "2"]);
    let output =
        run.args(Target::ALL.iter().flat_map(|target| ["--target", target.name()])).output().unwrap();
    assert!(output.status.success() && String::from_utf8_lossy(&output.stdout).contains("42"), "{output:?}");
}
