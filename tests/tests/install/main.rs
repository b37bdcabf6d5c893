//! The ways to install mlirplay: `./dev`, the Debian package, cargo and the container.

mod container;
mod executables;
mod package;
mod setup;

use std::process::Command;

fn output_of(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}: {output:?}");
    String::from_utf8(output.stdout).unwrap()
}

/// `doctor` runs every target, a caller and an export. A converter that is absent does not fail it.
fn assert_complete(mlirplay: &mut Command) {
    let findings = output_of(mlirplay.arg("doctor"));
    assert!(findings.contains("ok      converter"), "{findings}");
}
