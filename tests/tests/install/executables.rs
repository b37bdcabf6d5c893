//! The two executables work away from the checkout, as `cargo install` leaves them.

use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

use memchr::memmem;
use mlirplay_tests::{binary, root};
use tempfile::TempDir;

use crate::{assert_complete, output_of};

fn executables() -> [PathBuf; 2] {
    ["mlirplay", "mlirplay-worker"].map(|name| binary().with_file_name(name))
}

#[test]
fn alone_in_a_folder_they_find_the_converter_that_dev_installed() {
    let folder = TempDir::new().unwrap();
    output_of(Command::new("cp").args(executables()).arg(folder.path()));
    let mut installed = Command::new(folder.path().join("mlirplay"));
    assert_complete(installed.current_dir("/").env("MLIRPLAY_STORE", folder.path().join("store")));
}

/// The server has the page uncompressed too, so this covers its WebAssembly and scripts.
#[test]
fn they_hold_no_path_of_the_machine_that_built_them() {
    let home = env::home_dir().unwrap();
    let cargo = env::var_os("CARGO_HOME").map_or(home.join(".cargo"), PathBuf::from);
    let rust = output_of(Command::new("rustc").args(["--print", "sysroot"]));
    let checkout = root().canonicalize().unwrap();
    let folders = [cargo, home.join(".cache"), PathBuf::from(rust.trim()).join("lib/rustlib")];
    let folders =
        [&folders[..], &["backend", "frontend", "target", "www"].map(|it| checkout.join(it))].concat();
    for executable in executables() {
        let bytes = fs::read(&executable).unwrap();
        for folder in &folders {
            let found = memmem::find(&bytes, folder.as_os_str().as_encoded_bytes());
            let path = found.map(|at| String::from_utf8_lossy(&bytes[at..][..160]));
            assert_eq!(path, None, "in {}; was a part of it built without ./dev?", executable.display());
        }
    }
}
