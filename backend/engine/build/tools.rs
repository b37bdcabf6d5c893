//! Finds and runs LLVM's tools.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

pub struct Tools {
    pub llvm: PathBuf,
    pub out: PathBuf,
}

impl Tools {
    pub fn find() -> Self {
        let llvm =
            env::var_os("MLIR_SYS_220_PREFIX").expect("MLIR_SYS_220_PREFIX must name LLVM 22's prefix");
        Self { llvm: llvm.into(), out: env::var_os("OUT_DIR").expect("cargo sets OUT_DIR").into() }
    }

    pub fn command(&self, tool: &str) -> Command {
        Command::new(self.llvm.join("bin").join(tool))
    }
}

/// Returns what the command printed, and stops the build if it fails.
pub fn run(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
    let errors = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{:?} failed:\n{errors}", command.get_program());
    errors.lines().for_each(|line| println!("cargo:warning={line}"));
    String::from_utf8_lossy(&output.stdout).into_owned()
}

pub fn files(folder: &str, extension: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap_or_else(|error| panic!("cannot list {folder}: {error}"));
    let paths = entries.flatten().map(|entry| entry.path());
    let mut files: Vec<_> = paths.filter(|path| path.extension().is_some_and(|it| it == extension)).collect();
    files.sort();
    files
}

/// Compiles `source` into `folder`, unless the object there is newer than it and than `headers`.
pub fn compile(compiler: &mut Command, source: &Path, headers: &[PathBuf], folder: &Path) -> PathBuf {
    let object = folder.join(source.file_name().expect("a source is a file")).with_extension("o");
    let modified = |path: &Path| fs::metadata(path).and_then(|file| file.modified()).ok();
    let inputs = headers.iter().map(PathBuf::as_path).chain([source]);
    if modified(&object) <= inputs.filter_map(modified).max() {
        fs::create_dir_all(folder).expect("the output folder is writable");
        run(compiler.arg("-c").arg(source).arg("-o").arg(&object));
    }
    object
}
