//! Finds and runs LLVM's tools, for the build scripts of the compiler and the engine.
//!
//! Both have some C++ for what LLVM's C APIs lack. It is compiled here through `cc`, with the flags of the installed
//! LLVM, and again whenever that is upgraded.

use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

const PREFIX_VARIABLE: &str = "MLIR_SYS_220_PREFIX";

pub struct Llvm {
    pub bin: PathBuf,
}

impl Llvm {
    /// Also has cargo run the build script again when LLVM is upgraded.
    pub fn find() -> Self {
        let prefix = env::var_os(PREFIX_VARIABLE)
            .unwrap_or_else(|| panic!("{PREFIX_VARIABLE} must name LLVM 22's prefix"));
        let bin = PathBuf::from(prefix).join("bin");
        println!("cargo::rerun-if-env-changed={PREFIX_VARIABLE}");
        // A package's files keep the time at which it was built, but their folder gets that of the upgrade.
        println!("cargo::rerun-if-changed={}", bin.display());
        Self { bin }
    }

    pub fn command(&self, tool: &str) -> Command {
        Command::new(self.bin.join(tool))
    }

    /// A build of the C++ files in `folders`, with the flags that LLVM's own libraries were built with.
    ///
    /// A folder is one translation unit, since nearly all the time goes into reading LLVM's headers. Its files therefore
    /// share their `using` directives and anonymous namespace.
    pub fn cpp(&self, folders: &[&str]) -> cc::Build {
        let flags = run(self.command("llvm-config").arg("--cxxflags")).replace("-I/", "-isystem/");
        let mut build = cc::Build::new();
        build.cpp(true).compiler(self.bin.join("clang++")).opt_level(1).debug(false).extra_warnings(false);
        // NDEBUG as in the libraries, whose inline functions these sources instantiate.
        build.flags(flags.split_whitespace()).flag("-Wall").flag("-iquote.").define("NDEBUG", None);
        for folder in folders {
            println!("cargo::rerun-if-changed={folder}");
            let includes: String =
                files(folder, "cpp").iter().map(|file| format!("#include {file:?}\n")).collect();
            let unit = out_dir().join(folder.replace('/', "-")).with_extension("cpp");
            fs::write(&unit, includes).expect("the output folder is writable");
            build.file(unit);
        }
        build
    }

    /// lld takes static libraries in any order, and links MLIR's hundreds far sooner than GNU ld.
    pub fn link_with_lld(&self) {
        println!("cargo::rustc-link-arg=-B{}", self.bin.display());
        println!("cargo::rustc-link-arg=-fuse-ld=lld");
    }
}

/// Clippy links nothing, so compiling C++ would only delay it.
pub fn is_linting() -> bool {
    println!("cargo::rerun-if-env-changed=CLIPPY_ARGS");
    env::var_os("CLIPPY_ARGS").is_some()
}

pub fn out_dir() -> PathBuf {
    env::var_os("OUT_DIR").expect("cargo sets OUT_DIR").into()
}

/// Returns what the command printed, and stops the build if it fails.
pub fn run(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
    let errors = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{:?} failed:\n{errors}", command.get_program());
    errors.lines().for_each(|line| println!("cargo::warning={line}"));
    String::from_utf8_lossy(&output.stdout).into_owned()
}

/// In the order of their names.
pub fn files(folder: &str, extension: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap_or_else(|error| panic!("cannot list {folder}: {error}"));
    let paths = entries.flatten().map(|entry| entry.path());
    let mut files: Vec<_> = paths.filter(|path| path.extension().is_some_and(|it| it == extension)).collect();
    files.sort();
    files
}
