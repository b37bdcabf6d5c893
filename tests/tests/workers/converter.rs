//! The converter is as confined as a worker. A C program stands in for it, as if a source had taken it over.

use std::fs;
use std::process::Command;

use mlirplay_api::event::Status;
use mlirplay_api::snippet::Outcome;
use mlirplay_protocol::convert::IREE_VERSION;
use mlirplay_protocol::process::{CONVERTER_LIBRARY, CONVERTER_PROGRAM};
use mlirplay_targets::Target;
use mlirplay_tests::programs::{ADD, STABLEHLO};
use mlirplay_tests::{Server, mlirplay, request};
use tempfile::TempDir;

use crate::{assert_ends, result};

const HEADERS: [&str; 9] =
    ["fcntl", "pthread", "signal", "stdio", "stdlib", "string", "sys/socket", "sys/types", "unistd"];

/// `body` is that of the stand-in's `main`. `FOLDER` in it is the folder that it is installed in.
async fn converted_by(body: &str, flags: &[&str]) -> (Outcome, TempDir) {
    let folder = TempDir::new().unwrap();
    let path = |name: &str| folder.path().join(name);
    fs::create_dir_all(path(CONVERTER_PROGRAM).parent().unwrap()).unwrap();
    fs::create_dir(path(&format!("iree_base_compiler-{IREE_VERSION}.dist-info"))).unwrap();
    fs::write(path("secret"), "secret").unwrap();
    let includes = HEADERS.map(|header| format!("#include <{header}.h>\n")).concat();
    let main = format!(
        "#define FOLDER {:?}\n{includes}int main(int count, char **words) {{ {body} }}",
        folder.path()
    );
    for (source, kind, output) in [(&*main, "-pie", CONVERTER_PROGRAM), ("", "-shared", CONVERTER_LIBRARY)] {
        fs::write(path("source.c"), source).unwrap();
        let mut clang = Command::new("clang-22");
        assert!(
            clang.arg(kind).arg(path("source.c")).arg("-o").arg(path(output)).status().unwrap().success()
        );
    }
    let environment = [("MLIRPLAY_CONVERTER", folder.path().to_str().unwrap()), ("TEST_SECRET", "secret")];
    let server = Server::launch(flags, &environment).await;
    let outcome = server.outcome(&request(STABLEHLO, Target::X86_64, &["1"])).await;
    assert_eq!(result(&server.outcome(&request(ADD, Target::X86_64, &["1", "2"])).await), "3");
    (outcome, folder)
}

#[tokio::test]
async fn the_converter_reaches_no_file_socket_process_or_environment() {
    let body = r#"pthread_t thread;
        fprintf(stderr, "<stdin>:1:1: error: read %d create %d change %d socket %d fork %d thread %d signal %d secret %d",
            open(FOLDER "/secret", O_RDONLY), creat(FOLDER "/new", 0600), open(words[0], O_WRONLY),
            socket(AF_INET, SOCK_STREAM, 0), fork(), pthread_create(&thread, 0, (void *)malloc, 0) ? -1 : 0,
            kill(getppid(), 0), getenv("TEST_SECRET") ? 0 : -1);
        fprintf(stderr, " again %d\n", execv(words[0], words));
        return 1;"#;
    let (outcome, folder) = converted_by(body, &[]).await;
    let denied = "read -1 create -1 change -1 socket -1 fork -1 thread -1 signal -1 secret -1 again -1";
    assert_ends(&outcome, Status::CompileError, &[denied]);
    assert!(!folder.path().join("new").exists());
}

#[tokio::test]
async fn the_converter_has_limits_on_time_memory_and_output() {
    let (outcome, _) =
        converted_by("for (volatile int spin = 1; spin;);", &["--compile-timeout", "3s"]).await;
    assert_ends(&outcome, Status::Timeout, &["--compile-timeout"]);
    let greedy = r#"fprintf(stderr, "<stdin>:1:1: error: got %p\n", malloc(4ul << 30)); return 1;"#;
    assert_ends(&converted_by(greedy, &[]).await.0, Status::CompileError, &["got (nil)"]);
    let (outcome, _) = converted_by(r#"for (;;) puts("module {}");"#, &["--max-request", "64KiB"]).await;
    assert_ends(&outcome, Status::OutOfMemory, &["--max-request"]);
}

#[tokio::test]
async fn without_the_converter_a_diagnostic_and_the_doctor_say_how_to_get_it() {
    let empty = TempDir::new().unwrap();
    let server = Server::launch(&[], &[("MLIRPLAY_CONVERTER", empty.path().to_str().unwrap())]).await;
    let outcome = server.outcome(&request(STABLEHLO, Target::X86_64, &["1"])).await;
    assert_ends(&outcome, Status::Unsupported, &["pip install"]);
    let mut doctor = mlirplay();
    doctor.arg("doctor").env("MLIRPLAY_CONVERTER", empty.path()).env("XDG_DATA_HOME", empty.path());
    let said = String::from_utf8(doctor.output().unwrap().stdout).unwrap();
    assert!(
        said.lines().any(|line| line.starts_with("absent  converter") && line.contains("pip install")),
        "{said}"
    );
}
