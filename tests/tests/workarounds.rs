//! Each workaround is still needed: without it, every snippet in the folder of its name goes wrong.
//!
//! When one of these fails after an upgrade of LLVM or QEMU, delete the workaround, and move its snippets to
//! `tests/snippets/lowering`. That they pass with it is tested by `snippets.rs`.

use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use libtest_mimic::{Arguments, Failed, Trial};
use mlirplay_tests::{mlirplay, root, snippet_files};

const FOLDER: &str = "tests/snippets/workarounds";

fn main() -> ExitCode {
    let trial = |file: PathBuf| {
        let name = file.strip_prefix(root().join(FOLDER)).unwrap().display().to_string();
        Trial::test(name, move || goes_wrong_without_its_workaround(&file))
    };
    libtest_mimic::run(&Arguments::from_args(), snippet_files(FOLDER).into_iter().map(trial).collect())
        .exit_code()
}

fn goes_wrong_without_its_workaround(file: &Path) -> Result<(), Failed> {
    let workaround = file.parent().and_then(Path::file_name).unwrap();
    // One of the faults is a compilation that never ends.
    let checked = mlirplay()
        .args(["check", "--compile-timeout", "5s", "--without"])
        .arg(workaround)
        .arg(file)
        .output()?;
    let told = String::from_utf8_lossy(&[checked.stdout, checked.stderr].concat()).into_owned();
    match checked.status.code() {
        // It stays for Debian 12. With a later QEMU the snippet must be right either way.
        status if workaround == "set-rounding-mode-for-qemu" && qemu_major_version() > 7 => {
            if status == Some(0) { Ok(()) } else { Err(told.into()) }
        }
        Some(0) => {
            Err(format!("it passes without {}, which may no longer be needed", workaround.display()).into())
        }
        Some(1) if told.contains("0 passed, 1 failed") && !told.contains("internal_error") => Ok(()),
        _ => Err(told.into()),
    }
}

fn qemu_major_version() -> u32 {
    let said =
        String::from_utf8(Command::new("qemu-riscv64").arg("--version").output().unwrap().stdout).unwrap();
    said.split_once("version ").unwrap().1.split('.').next().unwrap().parse().unwrap()
}
