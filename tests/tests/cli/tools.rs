//! `mlirplay doctor` and `mlirplay completions`, and the manual's account of the flags.

use std::fs;
use std::process::Command;

use mlirplay_tests::{binary, root};

use crate::Desk;

#[test]
fn the_doctor_tries_every_part() {
    let desk = Desk::with(&[("file", "")]);
    let parts = [
        "toolchain  MLIR 22.",
        "sandbox",
        "x86_64",
        "riscv64",
        "wasm32",
        "aarch64",
        "C ",
        "C++",
        "converter",
        "page",
        "store",
    ];
    let parts = parts.map(|part| format!("ok      {part}"));
    desk.run(&["doctor"]).ends(0, &parts.each_ref().map(String::as_str));
    desk.run(&["doctor", "--store", "file/snippets"]).ends(1, &["FAILED  store", "choose another --store"]);
}

#[test]
fn the_doctor_names_a_missing_worker() {
    let desk = Desk::with(&[]);
    // Copied by another process, since a file that this one has open for writing cannot be executed.
    assert!(Command::new("cp").arg(binary()).arg(desk.path("mlirplay")).status().unwrap().success());
    let output =
        Command::new(desk.path("mlirplay")).args(["doctor", "--store"]).arg(desk.path("store")).output();
    let output = output.unwrap();
    let report = String::from_utf8(output.stdout).unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(report.contains("FAILED  workers") && report.contains("mlirplay-worker"), "{report}");
}

#[test]
fn bash_completes_commands_flags_and_targets() {
    let script = Desk::with(&[]).run(&["completions", "bash"]).ends(0, &[]).stdout;
    for (words, expected) in
        [("doc", "doctor\n"), ("check --ble", "--bless\n"), ("run --target w", "wasm32\n")]
    {
        let complete = r#"COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
            _mlirplay mlirplay "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[@]}""#;
        let program = format!("{script}\nCOMP_WORDS=(mlirplay {words})\n{complete}");
        let output = Command::new("bash").args(["-c", &program]).output().unwrap();
        assert_eq!(String::from_utf8_lossy(&output.stdout), expected);
    }
}

#[test]
fn the_manual_names_every_flag() {
    let manual =
        ["cli", "deployment"].map(|page| fs::read_to_string(root().join(format!("docs/{page}.md"))).unwrap());
    let is_flag = |word: &str| word.strip_prefix("--").is_some_and(|it| it.starts_with(char::is_alphabetic));
    for command in ["serve", "run", "compare", "reduce", "check", "share", "delete", "doctor"] {
        let help = Desk::with(&[]).run(&[command, "-h"]).ends(0, &[]).stdout;
        for flag in help.split_whitespace().filter(|word| is_flag(word) && *word != "--help") {
            assert!(
                manual.iter().any(|page| page.contains(flag.split('[').next().unwrap())),
                "{flag} of {command}"
            );
        }
    }
}
