//! The Debian package holds all that an ordinary user needs.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::process::Command;

use mlirplay_api::request::RunRequest;
use mlirplay_api::snippet::Outcome;
use mlirplay_targets::Target;
use mlirplay_tests::{Server, programs, request, root};
use nix::unistd::Uid;
use tempfile::TempDir;

use crate::{assert_complete, output_of};

const NOBODY: u32 = 65534;

#[tokio::test]
async fn the_unpacked_package_serves_the_page_and_runs_everything_without_root_or_environment() {
    let folder = TempDir::new().unwrap();
    output_of(Command::new(root().join("scripts/package.sh")).arg(folder.path()));
    let package = fs::read_dir(&folder).unwrap().next().unwrap().unwrap().path();
    let depends = output_of(Command::new("dpkg-deb").arg("--field").arg(&package).arg("Depends"));
    for needed in ["libc6 ", "libstdc++6", "qemu-user", "libc6-riscv64-cross", "libc6-arm64-cross"] {
        assert!(depends.contains(needed), "{needed} is not in: {depends}");
    }
    output_of(Command::new("dpkg-deb").arg("--extract").arg(&package).arg(folder.path()));
    fs::set_permissions(&folder, Permissions::from_mode(0o755)).unwrap();

    let installed = || {
        let mut installed = Command::new(folder.path().join("usr/bin/mlirplay"));
        installed.env_clear().current_dir("/");
        if Uid::effective().is_root() {
            installed.uid(NOBODY).gid(NOBODY);
        }
        installed
    };
    let store = TempDir::new().unwrap();
    fs::set_permissions(&store, Permissions::from_mode(0o777)).unwrap();
    assert_complete(installed().env("MLIRPLAY_STORE", store.path()));

    let server = Server::of(installed(), &["--compile-timeout", "100s"]).await;
    assert!(server.get("/").send().await.unwrap().text().await.unwrap().contains(".wasm"));
    let addition = request(programs::ADD, Target::X86_64, &["2", "3"]);
    let outcomes =
        Outcome::collect(&server.run(&RunRequest { targets: Target::ALL.to_vec(), ..addition }).await);
    let sums: Vec<_> =
        outcomes.iter().flat_map(|it| &it.results).flat_map(|sum| sum.elements.iter()).collect();
    assert_eq!(sums, ["5"; Target::ALL.len()], "{outcomes:?}");
}
