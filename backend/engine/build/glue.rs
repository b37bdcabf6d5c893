//! Compiles `cpp/`, which reaches the parts of LLVM, MLIR and lld that have no C interface.

use crate::tools::{Tools, compile, files, run};

pub fn build(tools: &Tools) {
    let flags = run(tools.command("llvm-config").arg("--cxxflags")).replace("-I/", "-isystem/");
    let headers = [files("cpp", "h"), vec![file!().into()]].concat();
    let objects = files("cpp", "cpp").into_iter().map(|source| {
        let mut compiler = tools.command("clang++");
        // NDEBUG as in the libraries, whose inline functions these sources instantiate.
        compiler.args(flags.split_whitespace()).args(["-O1", "-fPIC", "-DNDEBUG", "-Wall"]);
        compile(&mut compiler, &source, &headers, &tools.out.join("cpp"))
    });
    let archive = tools.out.join("libglue.a");
    // An old archive would keep the objects of deleted sources.
    std::fs::remove_file(&archive).ok();
    run(tools.command("llvm-ar").arg("crs").arg(&archive).args(objects));

    // The glue intercepts a function of MLIR's by defining `__wrap_` and its name.
    let symbols =
        run(tools.command("llvm-nm").args(["--defined-only", "--format=just-symbols"]).arg(archive));
    for intercepted in symbols.lines().filter_map(|symbol| symbol.strip_prefix("__wrap_")) {
        println!("cargo:rustc-link-arg=-Wl,--wrap={intercepted},--undefined=__wrap_{intercepted}");
    }

    println!("cargo:rustc-link-search={}", tools.out.display());
    for library in ["glue", "lldELF", "lldWasm", "lldCommon"] {
        println!("cargo:rustc-link-lib=static={library}");
    }
    // lld takes static libraries in any order, and links this many of them far sooner than GNU ld.
    println!("cargo:rustc-link-arg=-B{}", tools.llvm.join("bin").display());
    println!("cargo:rustc-link-arg=-fuse-ld=lld");
}
