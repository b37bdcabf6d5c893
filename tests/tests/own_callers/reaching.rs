//! Clang is confined, and reads only the toolchain's headers.

use std::fs;

use mlirplay_api::event::Status;
use mlirplay_targets::Target;
use mlirplay_tests::{Server, children};
use tempfile::TempDir;

use crate::kernels::SCALARS;
use crate::*;

const SECRET: &str = "int the_secret_word;";

#[tokio::test]
async fn no_directive_reaches_a_file_outside_the_headers() {
    let (server, folder) = (Server::start().await, TempDir::new().unwrap());
    let file = folder.path().join("secret.h");
    fs::write(&file, SECRET).unwrap();
    let direct = file.to_str().unwrap();
    for path in
        [direct.to_owned(), format!("/usr/include/../..{direct}"), format!("../../../../../../..{direct}")]
    {
        for line in [
            format!("#include \"{path}\""),
            format!("#include <{path}>"),
            format!("char bytes[] = {{\n#embed \"{path}\"\n}};"),
            format!("__asm__(\".incbin \\\"{path}\\\"\");"),
            format!("void f(void) {{ __asm__(\".include \\\"{path}\\\"\"); }}"),
        ] {
            for outcome in outcomes(&server, &c(SCALARS, &format!("{line}\nint main(void) {{}}"))).await {
                let said = format!("{:?}", outcome.diagnostics);
                assert_eq!(outcome.status, Status::CompileError, "{line} on {}: {said}", outcome.target);
                assert!(said.contains("secret.h") && !said.contains("the_secret_word"), "{line}: {said}");
            }
        }
        let asks = format!(
            "#if __has_include(\"{path}\") || __has_embed(\"{path}\")\n#error\n#endif\nint main(void) {{}}"
        );
        assert_prints(&server, c(SCALARS, &asks), "").await;
    }
    let opens = format!(
        "int main(void) {{ printf(\"%d\", fopen(\"{direct}\", \"r\") || fopen(\"/usr/include/stdio.h\", \"r\")); }}"
    );
    assert_prints(&server, on(&[Target::X86_64, Target::Riscv64, Target::Aarch64], c(SCALARS, &opens)), "0")
        .await;
}

#[tokio::test]
async fn every_waiting_worker_is_confined() {
    let server = Server::start().await;
    assert_prints(&server, c(SCALARS, "int main(void) {}"), "").await;
    let is_confined = |status: &String| status.contains("Seccomp:\t2") && status.contains("NoNewPrivs:\t1");
    mlirplay_tests::eventually("all workers to be confined", async || {
        let read = |pid| fs::read_to_string(format!("/proc/{pid}/status")).ok();
        let statuses: Vec<_> = children(server.workers_parent()).into_iter().filter_map(read).collect();
        (!statuses.is_empty() && statuses.iter().all(is_confined)).then_some(())
    })
    .await;
}

#[tokio::test]
async fn clang_has_limits_on_time_and_memory() {
    let doubling: String = (1..=40).map(|n| format!("#define M{n} M{0} M{0}\n", n - 1)).collect();
    let endless =
        on(&[Target::X86_64], c(SCALARS, &format!("#define M0 1,\n{doubling}int numbers[] = {{ M40 }};")));
    let server = Server::with_flags(&["--compile-timeout", "1s"]).await;
    assert_fails(&server, &endless, Status::Timeout, &["compiling the caller", "--compile-timeout"]).await;
    let server = Server::with_flags(&["--max-memory", "100MiB", "--compile-timeout", "100s"]).await;
    assert_fails(&server, &endless, Status::OutOfMemory, &["clang", "--max-memory"]).await;
    assert_fails(
        &server,
        &c(SCALARS, "#pragma clang __debug crash"),
        Status::CompileError,
        &["clang crashed"],
    )
    .await;
    assert_prints(&server, c(SCALARS, "int main(void) { puts(\"well\"); }"), "well").await;
}
