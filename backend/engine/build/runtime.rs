//! Builds `runtime/` for each target, and writes `runtimes.rs`, which embeds the results.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use mlirplay_llvm_build::{Llvm, files, out_dir, run};
use mlirplay_protocol::c_header::c_header;
use mlirplay_protocol::process::STACK_BYTES;
use mlirplay_targets::{Runner, Target};

/// The libc functions that `runtime/` replaces, each with a `__wrap_` function.
const WRAPPED: [&str; 9] =
    ["malloc", "calloc", "realloc", "aligned_alloc", "posix_memalign", "free", "atexit", "exit", "abort"];
const NATIVE_LIBRARIES: [&str; 3] = ["libc.so.6", "libm.so.6", "libgcc_s.so.1"];

struct Build<'a> {
    llvm: &'a Llvm,
    target: Target,
    folder: PathBuf,
}

pub fn build(llvm: &Llvm) {
    println!("cargo::rerun-if-changed=runtime");
    println!("cargo::rustc-env=WRAPPED_SYMBOLS={}", WRAPPED.join(" "));
    write(&out_dir().join("protocol.h"), c_header());
    let entries = std::thread::scope(|scope| {
        let start = |target: Target| {
            scope.spawn(move || Build { llvm, target, folder: out_dir().join(target.name()) }.run())
        };
        Target::ALL.map(start).map(|thread| thread.join().expect("the runtime builds"))
    });
    write(&out_dir().join("runtimes.rs"), format!("[{}]", entries.join(",")));
}

fn write(path: &Path, text: String) {
    fs::write(path, text).expect("the output folder is writable");
}

impl Build<'_> {
    /// Returns the expression of its `EmbeddedRuntime`.
    fn run(&self) -> String {
        // Objects of sources that are gone must not be linked.
        fs::remove_dir_all(&self.folder).ok();
        fs::create_dir_all(&self.folder).expect("the output folder is writable");
        let [runtime, rehearsal, symbols] =
            ["runtime", "rehearsal", "symbols"].map(|name| self.folder.join(name));
        write(&rehearsal, String::new());
        match self.target.runner {
            Runner::Jit => self.link_native(&["platform/native.c"], &["-shared", "-Wl,-Bsymbolic,-z,defs"]),
            Runner::Qemu(_) => {
                self.link_native(&["platform/native.c", "platform/emulated.c"], &["-pie", "-rdynamic"]);
                let flags =
                    ["-O1", "-shared", "-nostdlib", "-fuse-ld=lld", "runtime/platform/rehearsal.c", "-o"];
                run(self.clang().args(flags).arg(&rehearsal));
            }
            Runner::Wasmtime => self.link_wasm(),
        }
        format!(
            "EmbeddedRuntime {{ binary: include_bytes!({runtime:?}), rehearsal: include_bytes!({rehearsal:?}), \
             symbols: include_str!({symbols:?}) }}"
        )
    }

    fn clang(&self) -> Command {
        let mut clang = self.llvm.command("clang");
        if self.target.runs_linux() {
            // The target's baseline, since a packaged runtime has to run on any processor.
            clang.arg(format!("--target={}", self.target.triple)).arg("-fPIC");
        } else {
            clang.args(self.target.clang_flags);
        }
        clang
    }

    /// Of the files that every target has, of those in `arch` that start with this one's name, and of `platform`.
    fn objects(&self, platform: &[&str]) -> Vec<PathBuf> {
        let is_own =
            |file: &PathBuf| file.to_string_lossy().starts_with(&format!("runtime/arch/{}", self.target));
        let own = files("runtime/arch", "c").into_iter().filter(is_own);
        let platform = platform.iter().map(|name| Path::new("runtime").join(name));
        let sources = files("runtime", "c").into_iter().chain(own).chain(platform);
        let object = |source: PathBuf| {
            let object =
                self.folder.join(source.file_name().expect("a source is a file")).with_extension("o");
            let flags = ["-std=gnu23", "-O2", "-Wall", "-Wextra", "-D_GNU_SOURCE", "-Iruntime", "-I"];
            run(self.clang().args(flags).arg(out_dir()).arg("-c").arg(source).arg("-o").arg(&object));
            object
        };
        sources.map(object).collect()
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
        let objects = self.objects(&["platform/wasm.c"]);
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
        let listing = run(self.llvm.command("llvm-nm").args(flags).args(files));
        let names = listing.lines().filter(|line| !line.is_empty() && !line.ends_with(':'));
        // `name@@VERSION` is a symbol's current version, and `name@VERSION` one that new code cannot link.
        let current = names.map(|name| name.split_once("@@").map_or(name, |(name, _)| name));
        current.filter(|name| !name.contains('@')).map(str::to_owned).collect()
    }

    fn list(&self, mut symbols: BTreeSet<String>) {
        // glibc's shared library lacks `atexit`.
        symbols.extend(WRAPPED.map(str::to_owned));
        let lines: String = symbols.into_iter().map(|name| name + "\n").collect();
        write(&self.folder.join("symbols"), lines);
    }
}
