//! The packages that a caller names are enough for a Debian that has no others.

use std::collections::HashSet;
use std::path::Path;
use std::process::Command;

use mlirplay_api::convention::{Caller, Language};
use mlirplay_targets::Target;
use mlirplay_tests::{Server, request};

use crate::{inspect, stdout_of};

/// Needs the adapter and the runtime, and so every tool.
const SOURCE: &str = "
func.func @f(%x: vector<8xf32>) {
  vector.print %x : vector<8xf32>
  return
}";

/// What installing the caller's packages brings, without any that are only recommended.
fn installed_for(caller: &Caller) -> HashSet<String> {
    let listed = caller.text.lines().find_map(|line| line.split_once("apt install ")).unwrap().1;
    let weak = ["recommends", "suggests", "conflicts", "breaks", "replaces", "enhances"];
    let mut apt = Command::new("apt-cache");
    apt.args(["depends", "--recurse", "--installed"]).args(weak.map(|kind| format!("--no-{kind}")));
    stdout_of(apt.args(listed.split(' ')), listed).lines().map(str::to_owned).collect()
}

fn output(command: &str) -> String {
    stdout_of(Command::new("sh").args(["-c", command]), command).trim().to_owned()
}

/// The tools that the commands name, and the files that those look for.
fn files_needed(caller: &Caller, target: Target) -> Vec<String> {
    let words = caller.commands.iter().flat_map(|command| command.split([' ', '(']));
    let tools = words.filter(|word| word.ends_with("-22") || word.starts_with("qemu-"));
    let mut files: Vec<_> = tools.map(|tool| format!("/usr/bin/{tool}")).collect();
    let library = |compiler: &str, name: &str| output(&format!("{compiler} -print-file-name={name}"));
    let clang = format!("clang-22 --target={target}-linux-gnu");
    files.extend(["Scrt1.o", "libm.so", "libgcc.a"].map(|name| library(&clang, name)));
    files.extend(target.qemu().map(|_| "/usr/bin/ld.lld-22".to_owned()));
    match caller.language {
        Language::C => {}
        Language::Python => files.push(output("/usr/bin/python3 -c 'import numpy; print(numpy.__file__)'")),
        // As the build scripts of mlir-sys and tblgen ask for them.
        Language::Rust => {
            let llvm = output("llvm-config-22 --prefix");
            files.extend(["/usr/bin/g++", "/usr/bin/gcc"].map(str::to_owned));
            files.extend(
                ["include/mlir-c/IR.h", "lib/libMLIRIR.a", "lib/libclang.so"]
                    .map(|it| format!("{llvm}/{it}")),
            );
            let linked = output("llvm-config-22 --link-static --libfiles --system-libs");
            files.extend(linked.split_whitespace().map(|word| match word.strip_prefix("-l") {
                Some(name) => library("gcc", &format!("lib{name}.a")),
                None => word.to_owned(),
            }));
        }
    }
    files
}

#[tokio::test]
async fn every_tool_and_library_comes_with_the_listed_packages() {
    let server = Server::start().await;
    for target in [Target::X86_64, Target::Riscv64, Target::Aarch64] {
        for caller in inspect(&server, request(SOURCE, target, &["iota"])).await.callers {
            // dpkg knows a file by its folder's real path.
            let paths = files_needed(&caller, target).into_iter().map(|file| {
                let file = Path::new(&file);
                file.parent().unwrap().canonicalize().unwrap().join(file.file_name().unwrap())
            });
            let owners = stdout_of(Command::new("dpkg-query").arg("--search").args(paths), "");
            let installed = installed_for(&caller);
            for line in owners.lines() {
                let mut package = line.split(':').next().unwrap().to_owned();
                // Any version of a target's libgcc serves. Debian 12 and 13 both have the one that is listed.
                if package.starts_with("libgcc-") && package.ends_with("-cross") {
                    package = format!("libgcc-12-dev-{}", package.split_once("-dev-").unwrap().1);
                }
                assert!(installed.contains(&package), "{:?} on {target} lacks {line}", caller.language);
            }
        }
    }
}
