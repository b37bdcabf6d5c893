//! Weights, reference files, logs and bytecode.

use std::fs;

use mlirplay_tests::arrays::{Named, npy, npz, safetensors};
use mlirplay_tests::programs::{ADD, DUMP, LAYER};
use mlirplay_tests::{Server, shell};

use crate::Desk;

const WEIGHTS: &Named = &[("fc.bias", &[100.0, 200.0]), ("weight", &[3.0, 4.0])];

fn desk() -> Desk {
    let desk = Desk::with(&[("layer.mlir", LAYER)]);
    for (name, bytes) in [
        ("w.npz", npz(WEIGHTS)),
        ("w.safetensors", safetensors(WEIGHTS)),
        ("x.npy", npy(&[1.0, 2.0])),
        ("y.npy", npy(&[103.0, 208.01])),
    ] {
        fs::write(desk.path(name), bytes).unwrap();
    }
    desk
}

#[test]
fn weights_go_to_the_arguments_of_their_names() {
    let desk = desk();
    for file in ["w.npz", "w.safetensors"] {
        desk.run(&["run", "layer.mlir", "--weights", file, "-a", "@x.npy"])
            .ends(0, &["103  208", "ok, verified"]);
    }
    desk.run(&["run", "layer.mlir", "-a", "@w.npz:weight", "-a", "@w.npz", "-a", "0"]).ends(0, &["9  16"]);
    desk.run(&["run", "layer.mlir", "--weights", "w.npz"]).ends(0, &["was made up: x"]);
    desk.run(&["run", "layer.mlir", "--weights", "w.npz", "-a", "1", "-a", "2"]).ends(1, &["open (x)"]);
    desk.run(&["run", "layer.mlir", "-a", "@w.npz", "-a", "1", "-a", "1"])
        .ends(1, &["no array named `x`", "fc.bias"]);
}

#[test]
fn an_archive_is_refused_if_it_is_damaged_or_inflates_past_the_limit() {
    let desk = desk();
    fs::write(desk.path("cut.npz"), &npz(WEIGHTS)[..100]).unwrap();
    fs::write(desk.path("cut.safetensors"), &safetensors(WEIGHTS)[..100]).unwrap();
    fs::write(desk.path("large.npz"), npz(&[("weight", &vec![0.0; 1 << 20])])).unwrap();
    for file in ["cut.npz", "cut.safetensors"] {
        desk.run(&["run", "layer.mlir", "--weights", file]).ends(1, &[file, "is damaged"]);
    }
    let mut workbook = npz(WEIGHTS);
    let members: Vec<_> = (0..workbook.len()).filter(|&at| workbook[at..].starts_with(b".npy")).collect();
    members.into_iter().for_each(|at| workbook[at..at + 4].copy_from_slice(b".xml"));
    fs::write(desk.path("x.xlsx"), workbook).unwrap();
    desk.run(&["run", "layer.mlir", "--weights", "x.xlsx"]).ends(1, &["x.xlsx", "zip archive"]);
    desk.run(&["run", "layer.mlir", "--weights", "large.npz", "--max-arguments", "1MiB"])
        .ends(1, &["holds more than"]);
}

#[test]
fn results_are_saved_and_compared_under_a_tolerance() {
    let desk = desk();
    let run = |more: &[&str]| {
        desk.run(&[&["run", "layer.mlir", "--weights", "w.npz", "-a", "@x.npy"], more].concat())
    };
    run(&["--save", "out"]).ends(0, &[]);
    assert!(
        fs::read(desk.path("out/result0.npy"))
            .unwrap()
            .ends_with(&[103f32, 208.0].map(f32::to_le_bytes).concat())
    );
    run(&["--expect", "out", "-t", "wasm32"]).ends(0, &["wasm32: result0 matches out/result0.npy: exactly"]);
    run(&["--expect", "y.npy"]).ends(1, &["1 of 2 elements", "at [1] it is 208, for 208.01"]);
    run(&["--expect", "y.npy", "--rtol", "1e-4"]).ends(0, &["the largest difference is 1.0e-2"]);
    run(&["--expect", "y.npy", "--atol", "0.02"]).ends(0, &[]);
    run(&["--expect", "y.npy", "--expect", "y.npy", "--atol", "1"]).ends(1, &["result1", "no such value"]);
}

#[tokio::test]
async fn a_snippet_on_disk_names_files_beside_it_and_a_link_none() {
    let (desk, server) = (desk(), Server::start().await);
    let naming = |file: &str| {
        format!(
            "// mlirplay 1\n// arg: @{file}\n// arg: @w.npz\n// arg: @w.npz\n// tolerance: 1e-4\n// expect result: @y.npy\n\n{LAYER}"
        )
    };
    fs::write(desk.path("beside.mlir"), naming("x.npy")).unwrap();
    desk.run(&["check", "beside.mlir"]).ends(0, &["1 passed"]);

    fs::create_dir(desk.path("inner")).unwrap();
    std::os::unix::fs::symlink(desk.path("x.npy"), desk.path("inner/link.npy")).unwrap();
    for file in ["../x.npy", "link.npy", desk.path("x.npy").to_str().unwrap()] {
        fs::write(desk.path("inner/far.mlir"), naming(file)).unwrap();
        desk.run(&["check", "inner/far.mlir"]).ends(1, &["only files in its own folder"]);
    }

    let link =
        desk.run(&["share", "beside.mlir", "--server", &server.url]).ends(0, &["invalid_arguments"]).stdout;
    desk.run(&["run", link.trim()]).ends(1, &["did not come with the request"]);
    fs::write(desk.path("stdin"), naming("x.npy")).unwrap();
    desk.run(&["run", "-"]).ends(1, &["did not come with the request"]);
}

#[test]
fn every_section_of_a_dump_runs_and_the_first_change_is_named() {
    let desk = Desk::with(&[("log.txt", DUMP)]);
    desk.run(&["run", "log.txt", "--every-section", "-a", "3"]).ends(
        1,
        &["not run section 1", "expected 6, got 9", "first changes in section 2, on line 12: After Second"],
    );
    desk.run(&["run", "log.txt", "--every-section", "-a", "2"]).ends(0, &["All 3 sections"]);
}

#[test]
fn bytecode_runs_and_damaged_bytecode_is_named() {
    let (desk, bytecode) = (Desk::with(&[]), shell::bytecode(ADD));
    fs::write(desk.path("add.mlirbc"), &bytecode).unwrap();
    fs::write(desk.path("cut.mlirbc"), &bytecode[..bytecode.len() / 2]).unwrap();
    desk.run(&["run", "add.mlirbc", "-a", "40", "-a", "2"]).ends(0, &["42"]);
    desk.run(&["run", "cut.mlirbc"]).ends(1, &["cut.mlirbc", "bytecode"]);
}

#[test]
fn every_section_calls_the_same_function_with_the_same_constants() {
    let helper = "func.func private @helper() {\n  return\n}";
    let main = |first: &str, second: &str| {
        format!(
            "func.func @main() -> tensor<2xi32> {{
              %{first} = arith.constant dense_resource<{first}> : tensor<2xi32>
              %{second} = arith.constant dense_resource<{second}> : tensor<2xi32>
              %r = arith.subi %a, %b : tensor<2xi32>
              return %r : tensor<2xi32>
            }}"
        )
    };
    let stages = [helper.to_owned(), main("a", "b"), main("b", "a"), main("a", "b").replace("subi", "addi")];
    let log =
        stages.map(|stage| format!("// -----// IR Dump After Pass (pass) //----- //\n{stage}\n")).concat();
    let desk = Desk::with(&[("log.txt", &log)]);
    for args in [&[][..], &["-a", "5", "-a", "3"]] {
        desk.run(&[&["run", "log.txt", "--every-section"], args].concat())
            .ends(1, &["calling @main", "same    section 2", "first changes in section 3"]);
    }
}
