//! The user's own caller, from a flag, a header or a link.

use std::fs;

use mlirplay_tests::{Server, utf16};

use crate::Desk;

const KERNEL: &str = "func.func @first(%m: memref<?xf32>) -> f32 attributes {llvm.emit_c_interface} {
  %x = affine.load %m[0] : memref<?xf32>
  return %x : f32
}
";

const MAIN: &str = r#"#include <stdio.h>
typedef struct { float *allocated, *aligned; long offset, size, stride; } Vector;
float _mlir_ciface_first(Vector *);
int main(void) {
  float data[] = {1.5, 2, 3};
  Vector v = {data, data, 0, 3, 1};
  printf("%g\n", _mlir_ciface_first(&v));
}
"#;

fn mistaken() -> String {
    MAIN.replace("float _mlir", "double _mlir")
}

fn desk() -> Desk {
    let named = format!("// mlirplay 1\n// caller: @main.c\n// expect output: 1.5\n\n{KERNEL}");
    Desk::with(&[("k.mlir", KERNEL), ("main.c", MAIN), ("wrong.c", &mistaken()), ("named.mlir", &named)])
}

#[test]
fn a_callers_output_is_all_that_is_printed() {
    let desk = desk();
    assert_eq!(desk.run(&["run", "k.mlir", "--caller", "main.c"]).ends(0, &["x86_64: ok"]).stdout, "1.5\n");
    let everywhere = desk.run(&["run", "named.mlir", "--target", "all"]).ends(0, &[]);
    assert_eq!(everywhere.stdout, "== x86_64, riscv64, wasm32, aarch64 agree ==\n1.5\n");
    desk.run(&["run", "named.mlir", "--no-caller", "--arg", "[7]"]).ends(0, &["result 0  f32  7"]);
}

#[test]
fn the_files_name_gives_the_language() {
    let desk = desk();
    let cpp = MAIN.replace("float _mlir", "extern \"C\" float _mlir");
    for (name, status, words) in
        [("a.cc", 0, "1.5"), ("a.c", 1, "a.c:3:"), ("a.txt", 2, "ends in .c or .cpp")]
    {
        fs::write(desk.path(name), &cpp).unwrap();
        desk.run(&["run", "k.mlir", "--caller", name]).ends(status, &[words]);
    }
}

#[test]
fn a_diagnostic_names_the_file_that_holds_its_line() {
    let desk = desk();
    let lines: String = mistaken().lines().map(|line| format!("// | {line}\n")).collect();
    fs::write(desk.path("inline.mlir"), format!("// mlirplay 1\n// caller:\n{lines}\n{KERNEL}")).unwrap();
    desk.run(&["run", "inline.mlir"]).ends(1, &["--> inline.mlir:5:", "5 | double _mlir_ciface_first"]);
    desk.run(&["run", "inline.mlir", "--caller", "wrong.c"])
        .ends(1, &["--> wrong.c:3:", "3 | double _mlir_ciface_first", "float _mlir_ciface_first("]);
    fs::write(desk.path("k.mlir"), KERNEL.replace("%m[0]", "%n[0]")).unwrap();
    desk.run(&["run", "k.mlir", "--caller", "main.c"])
        .ends(1, &["--> k.mlir:2:", "2 |   %x = affine.load %n"]);
}

#[test]
fn the_convention_view_has_the_declarations_and_the_calls() {
    let desk = desk();
    let view = |file| desk.run(&["run", "k.mlir", "--caller", file, "--view", "convention"]);
    view("main.c").ends(
        0,
        &["_mlir_ciface_first, at main.c:3, is right", "_mlir_ciface_first, at main.c:7", "sizes[0]    3"],
    );
    view("wrong.c").ends(1, &["at wrong.c:3, is wrong", "It should be:"]);
}

#[test]
fn what_is_about_the_entrys_call_is_refused() {
    let desk = desk();
    for flag in ["--arg=1", "--repeat=3", "--view=values", "--weights=w.npz", "--save=out"] {
        desk.run(&["run", "k.mlir", "--caller", "main.c", flag])
            .ends(2, &["does not apply to a run with a caller"]);
    }
    desk.run(&["reduce", "named.mlir"]).ends(2, &["reduce does not apply", "--no-caller"]);
}

#[test]
fn a_header_names_only_a_caller_beside_it() {
    let desk = desk();
    fs::create_dir(desk.path("sub")).unwrap();
    fs::write(desk.path("sub/up.mlir"), desk.read("named.mlir").replace("@main.c", "@../main.c")).unwrap();
    fs::write(desk.path("stdin"), desk.read("named.mlir")).unwrap();
    for command in ["run", "check"] {
        desk.run(&[command, "named.mlir"]).ends(0, &[]);
        desk.run(&[command, "sub/up.mlir"]).ends(1, &["only files in its own folder"]);
        desk.run(&[command, "-"]).ends(1, &["main.c is not read"]);
    }
}

#[test]
fn blessing_keeps_the_callers_file_and_expects_its_line() {
    let desk = desk();
    let header = "// mlirplay 1\n// caller: @wrong.c\n";
    fs::write(desk.path("new.mlir"), format!("{header}\n{KERNEL}")).unwrap();
    desk.run(&["check", "--bless", "new.mlir"]).ends(0, &["1 blessed"]);
    let expected = "// expect status: compile_error\n// expect caller line: 3\n";
    assert_eq!(desk.read("new.mlir"), format!("{header}{expected}\n{KERNEL}"));
    desk.run(&["check", "new.mlir"]).ends(0, &["1 passed"]);
}

#[tokio::test]
async fn a_shared_caller_has_one_link_however_it_was_saved_and_is_reproduced() {
    let (server, desk) = (Server::start().await, desk());
    let share = |file| desk.run(&["share", "k.mlir", "--caller", file, "--server", &server.url]);
    let link = share("main.c").ends(0, &[]).stdout;
    for saved in [format!("\u{feff}{}", MAIN.replace('\n', "\r\n")).into_bytes(), utf16(MAIN)] {
        fs::write(desk.path("saved.c"), saved).unwrap();
        assert_eq!(share("saved.c").stdout, link);
    }
    assert_eq!(desk.run(&["run", link.trim_end()]).ends(0, &["x86_64: reproduced"]).stdout, "1.5\n");
    desk.run(&["check", link.trim_end()]).ends(0, &["1 passed"]);

    let failed = share("wrong.c").ends(0, &["--> wrong.c:3:"]).stdout;
    desk.run(&["run", failed.trim_end()]).ends(1, &["(caller):3:", "3 | double", "reproduced"]);
    desk.run(&["share", "named.mlir", "--server", &server.url]).ends(1, &["give main.c with --caller"]);
}
