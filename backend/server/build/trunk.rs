//! Builds the page, for a checkout in which nobody has.

use std::path::Path;
use std::process::{Command, Stdio};
use std::{env, io};

use anyhow::{Context, Result, ensure};

const CURE: &str = "the page is not built, and building it needs npm, trunk, wasm-bindgen, wasm-opt and Rust's \
    wasm32-unknown-unknown target. `./dev exec cargo install …` in a checkout provides them all";

/// `target` must not be the outer build's folder, which cargo has locked.
pub fn build(www: &Path, target: &Path) -> Result<()> {
    let run = |program: &str, arguments: &[&str]| {
        let mut command = Command::new(program);
        // What cargo tells a build script about the host would misconfigure a build for wasm32.
        for (name, _) in env::vars_os() {
            let prefixes =
                ["CARGO_CFG_", "CARGO_ENCODED_", "CARGO_FEATURE_", "CARGO_BUILD_TARGET", "RUSTC_WORK"];
            if prefixes.iter().any(|prefix| name.to_string_lossy().starts_with(prefix)) {
                command.env_remove(name);
            }
        }
        command.args(arguments).current_dir(www).env("CARGO_TARGET_DIR", target);
        // Cargo reads this script's standard output as instructions.
        let status = command.stdin(Stdio::null()).stdout(io::stderr()).status();
        let status = status.with_context(|| format!("cannot start {program}"))?;
        ensure!(status.success(), "`{program} {}` failed", arguments.join(" "));
        Ok(())
    };
    // Trunk's --offline keeps it from downloading tools, but also keeps cargo from downloading crates.
    run("cargo", &["fetch", "--locked"])
        .and_then(|()| run("npm", &["ci", "--no-audit", "--no-fund"]))
        .and_then(|()| run("trunk", &["build", "--release", "--offline"]))
        .context(CURE)
}
