//! Builds the C++ that the worker links, and the C runtime that it embeds for each target.

mod runtime;

use std::env;

use mlirplay_llvm_build::{Llvm, is_linting};

fn main() {
    let llvm = Llvm::find();
    runtime::build(&llvm);
    if is_linting() {
        return;
    }
    llvm.cpp(&["cpp"]).compile("mlirplay_engine_glue");
    for library in ["lldELF", "lldWasm", "lldCommon"] {
        println!("cargo::rustc-link-lib=static={library}");
    }
    let for_compiler =
        env::var("DEP_MLIRPLAY_COMPILER_LINK_ARG").expect("the compiler's build script sets it");
    println!("cargo::rustc-link-arg={for_compiler}");
    llvm.link_with_lld();
}
