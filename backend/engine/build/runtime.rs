//! Builds `runtime/` for each target, into `TARGET/runtime`, and lists what programs can link in `TARGET/symbols`.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::tools::{Tools, compile, files, run};

/// The libc functions that `runtime/` replaces, each with a `__wrap_` function.
const WRAPPED: [&str; 9] =
    ["malloc", "calloc", "realloc", "aligned_alloc", "posix_memalign", "free", "atexit", "exit", "abort"];
const NATIVE_LIBRARIES: [&str; 3] = ["libc.so.6", "libm.so.6", "libgcc_s.so.1"];
/// As in `model::worker`.
const STACK_BYTES: u32 = 32 << 20;

struct Target<'a> {
    tools: &'a Tools,
    folder: PathBuf,
    flags: &'a [&'a str],
}

pub fn build(tools: &Tools) {
    println!("cargo:rustc-env=WRAPPED_SYMBOLS={}", WRAPPED.join(" "));
    let target = |name, flags| Target { tools, folder: tools.out.join(name), flags };

    let x86_64 = target("x86_64", &["--target=x86_64-linux-gnu", "-fPIC"]);
    x86_64.link_native(&["native.c"], &["-shared", "-Wl,-Bsymbolic,-z,defs"]);

    let riscv64 = target("riscv64", &["--target=riscv64-linux-gnu", "-march=rv64gc", "-fPIC"]);
    riscv64.link_native(&["native.c", "emulated.c"], &["-pie", "-rdynamic"]);
    let rehearsal = ["-O1", "-shared", "-nostdlib", "-fuse-ld=lld", "runtime/platform/rehearsal.c", "-o"];
    run(riscv64.clang().args(rehearsal).arg(riscv64.folder.join("rehearsal")));

    // Debian's wasi-libc is filed under this triple, which clang deprecates.
    target("wasm32", &["--target=wasm32-wasi", "-Wno-deprecated"]).link_wasm();
}

impl Target<'_> {
    fn clang(&self) -> Command {
        let mut clang = self.tools.command("clang");
        clang.args(self.flags);
        clang
    }

    fn objects(&self, platform: &[&str]) -> Vec<PathBuf> {
        let headers = [files("runtime", "h"), vec![file!().into()]].concat();
        let platform = platform.iter().map(|name| Path::new("runtime/platform").join(name));
        let object = |source: PathBuf| {
            let mut clang = self.clang();
            clang.args(["-std=gnu23", "-O2", "-Wall", "-Wextra", "-D_GNU_SOURCE", "-Iruntime"]);
            compile(&mut clang, &source, &headers, &self.folder)
        };
        files("runtime", "c").into_iter().chain(platform).map(object).collect()
    }

    fn linker(&self, objects: &[PathBuf]) -> Command {
        let mut clang = self.clang();
        clang.args(objects).args(WRAPPED.map(|name| format!("-Wl,--wrap={name}")));
        clang.args(["-Wl,--fatal-warnings,--strip-debug", "-o"]).arg(self.folder.join("runtime"));
        clang
    }

    fn link_native(&self, platform: &[&str], flags: &[&str]) {
        let libraries = ["-fuse-ld=lld", "-Wl,-z,now,--no-as-needed", "-lm", "-lgcc_s"];
        run(self.linker(&self.objects(platform)).args(flags).args(libraries));
        let libraries = NATIVE_LIBRARIES.map(|name| self.locate(&format!("-print-file-name={name}")));
        self.list(self.symbols("--dynamic", &[&libraries[..], &[self.folder.join("runtime")]].concat()));
    }

    /// The module holds libc too, so that wasmtime compiles that once, and not with every program.
    fn link_wasm(&self) {
        let objects = self.objects(&["wasm.c"]);
        let mut exports = self.symbols("--extern-only", &objects);
        let builtins = self.symbols("--extern-only", &[self.locate("-print-libgcc-file-name")]);
        exports.extend(builtins.into_iter().filter(|name| name != "__gcc_personality_v0"));
        let libc = self.symbols("--extern-only", &[self.locate("-print-file-name=libc.a")]);
        let is_public = |name: &String| !name.starts_with("__") && name != "main" || name == "__assert_fail";
        exports.extend(libc.into_iter().filter(is_public));
        // With the stack first, its overflow traps instead of overwriting data.
        let layout = format!("-Wl,--stack-first,-z,stack-size={STACK_BYTES},--export-table,--growable-table");
        let mut linker = self.linker(&objects);
        linker.args(["-mexec-model=reactor", "--no-wasm-opt", "-Wl,--export=__stack_pointer", &layout]);
        run(linker.args(exports.iter().map(|name| format!("-Wl,--export-if-defined={name}"))));
        self.list(exports);
    }

    fn locate(&self, query: &str) -> PathBuf {
        run(self.clang().arg(query)).trim().into()
    }

    fn symbols(&self, table: &str, files: &[PathBuf]) -> BTreeSet<String> {
        let flags = [table, "--defined-only", "--format=just-symbols", "--quiet"];
        let listing = run(self.tools.command("llvm-nm").args(flags).args(files));
        let names = listing.lines().filter(|line| !line.is_empty() && !line.ends_with(':'));
        // `name@@VERSION` is a symbol's current version, and `name@VERSION` one that new code cannot link.
        let current = names.map(|name| name.split_once("@@").map_or(name, |(name, _)| name));
        current.filter(|name| !name.contains('@')).map(str::to_owned).collect()
    }

    fn list(&self, mut symbols: BTreeSet<String>) {
        // glibc's shared library lacks `atexit`.
        symbols.extend(WRAPPED.map(str::to_owned));
        let lines: String = symbols.into_iter().map(|name| name + "\n").collect();
        fs::write(self.folder.join("symbols"), lines).expect("the output folder is writable");
    }
}
