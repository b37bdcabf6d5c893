//! What `scripts/apt.sh` does on other releases, which shell functions play.

use std::fs;
use std::process::Command;

use mlirplay_tests::root;
use tempfile::NamedTempFile;

/// `offered` is a pattern of the packages that apt has. Only `gcc` is installed, and nothing gets installed.
fn on_release(os_release: &str, offered: &str, command: &str) -> (bool, String) {
    let script = format!(
        r#"set -euo pipefail
        source scripts/apt.sh
        as_root() {{ echo "$*"; }}
        dpkg-query() {{
          case $* in
            *Depends*) echo 'cpp (= 4:15.2.0-1), gcc-15 (>= 15.2.0-1~), gcc-x86-64-linux-gnu (= 4:15.2.0-1)' ;;
            *" gcc") echo installed ;;
          esac
        }}
        apt-cache() {{ case $2 in {offered}) echo '  Candidate: 1:2.3' ;; *) echo '  Candidate: (none)' ;; esac; }}
        {command}"#
    );
    let file = NamedTempFile::new().unwrap();
    fs::write(&file, os_release).unwrap();
    let mut bash = Command::new("bash");
    let output =
        bash.args(["-c", &script]).env("OS_RELEASE", file.path()).current_dir(root()).output().unwrap();
    (output.status.success(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

#[test]
fn gccs_libraries_take_the_version_of_the_releases_gcc() {
    let (succeeded, said) = on_release("", "*", "install_packages $(guest_packages)");
    assert!(succeeded, "{said}");
    for package in ["libstdc++-15-dev", "libgcc-15-dev-riscv64-cross", "libgcc-15-dev-arm64-cross"] {
        assert!(said.lines().last().unwrap().contains(package), "{said}");
    }
}

#[test]
fn without_llvm_22_the_one_missing_repository_is_named_and_nothing_is_installed() {
    for (release, repository, not) in [
        (
            "ID=ubuntu\nUBUNTU_CODENAME=noble\n",
            "deb https://apt.llvm.org/noble/ llvm-toolchain-noble-22 main",
            "bookworm",
        ),
        (
            "ID=linuxmint\nVERSION_CODENAME=wilma\nUBUNTU_CODENAME=\"noble\"\n",
            "llvm-toolchain-noble-22",
            "wilma",
        ),
        ("ID=debian\nVERSION_CODENAME=bookworm\n", "bookworm-security", "apt.llvm.org"),
    ] {
        let (succeeded, said) =
            on_release(release, "gcc|zsh", "install_packages zsh libmlir-22-dev clang-22");
        assert!(!succeeded && said.contains(repository), "{said}");
        assert!(!said.contains(not) && !said.contains("install -y"), "{said}");
    }
}

#[test]
fn another_package_that_apt_lacks_is_named() {
    let (succeeded, said) =
        on_release("UBUNTU_CODENAME=noble", "gcc|zsh", "install_packages gcc zsh firefox-esr");
    assert!(!succeeded && said.ends_with("apt does not offer: firefox-esr\n"), "{said}");
}
