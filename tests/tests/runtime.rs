//! The guest runtime has every function of MLIR's own runtime libraries. `snippets/runtime` checks their output.

use std::process::Command;

use mlirplay_api::event::Status;
use mlirplay_targets::Target;
use mlirplay_tests::{Server, request};

/// Parts of the names of what is left out: the engine's own hooks, and the sparse tensor library.
const LEFT_OUT: [&str; 4] = ["execution_engine", "parse", "Insert", "getTensorFilename"];

fn stdout_of(program: &str, arguments: &[&str]) -> String {
    let output = Command::new(program).args(arguments).output().unwrap();
    assert!(output.status.success(), "{program}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn upstream_functions() -> Vec<String> {
    let folder = stdout_of("llvm-config-22", &["--libdir"]);
    let mut names = Vec::new();
    for library in ["runner_utils", "c_runner_utils", "async_runtime"] {
        let path = format!("{}/libmlir_{library}.so", folder.trim());
        let symbols = stdout_of("llvm-nm-22", &["--dynamic", "--defined-only", &path]);
        names.extend(
            symbols.lines().filter_map(|line| Some(line.split_once(" T ")?.1.split('@').next()?.to_owned())),
        );
    }
    names.retain(|name| !name.starts_with("_Z") && !LEFT_OUT.iter().any(|part| name.contains(part)));
    names.sort();
    names.dedup();
    names
}

#[tokio::test]
async fn every_target_links_every_upstream_function() {
    let names = upstream_functions();
    assert!(names.len() > 90, "{names:?}");
    let declarations: String = names.iter().map(|name| format!("llvm.func @{name}()\n")).collect();
    let keep = |name| {
        format!(
            "%{name} = llvm.mlir.addressof @{name} : !llvm.ptr\nllvm.store volatile %{name}, %sink : !llvm.ptr, !llvm.ptr\n"
        )
    };
    let source = format!(
        "{declarations}llvm.func @main() {{
           %one = llvm.mlir.constant(1 : i32) : i32
           %sink = llvm.alloca %one x !llvm.ptr : (i32) -> !llvm.ptr
           {}llvm.return
         }}",
        names.iter().map(keep).collect::<String>()
    );
    let server = Server::start().await;
    for target in Target::ALL {
        let outcome = server.outcome(&request(&source, target, &[])).await;
        assert_eq!(outcome.status, Status::Ok, "{target}: {:?}", outcome.diagnostics);
    }
}
