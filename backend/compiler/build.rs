//! Compiles `cpp/`, which reaches the parts of LLVM and MLIR that have no C interface.

use mlirplay_llvm_build::{Llvm, is_linting, out_dir, run};
use mlirplay_targets::Target;

const LIBRARY: &str = "mlirplay_compiler_glue";

fn main() {
    let llvm = Llvm::find();
    if is_linting() {
        return;
    }
    let backends: String = Target::ALL.map(|target| format!("BACKEND({}) ", target.backend)).concat();
    llvm.cpp(&["cpp", "cpp/llvm", "cpp/workarounds"]).define("EACH_BACKEND", &*backends).compile(LIBRARY);

    // The glue intercepts a function of MLIR's by defining `__wrap_` and its name.
    let archive = out_dir().join(format!("lib{LIBRARY}.a"));
    let symbols = run(llvm.command("llvm-nm").args(["--defined-only", "--format=just-symbols"]).arg(archive));
    let intercepted = symbols.lines().filter_map(|symbol| symbol.strip_prefix("__wrap_"));
    let wraps: String = intercepted.map(|name| format!(",--wrap={name},--undefined=__wrap_{name}")).collect();
    // The first is for this crate's tests. Cargo passes no such flag on, so a dependent's build script repeats it.
    println!("cargo::rustc-link-arg=-Wl{wraps}");
    println!("cargo::metadata=link_arg=-Wl{wraps}");
    llvm.link_with_lld();
}
