//! The command line, as a person or a CI job uses it.

mod callers;
mod check;
mod debugging;
mod files;
mod junit;
mod links;
mod run;
mod tools;

use std::fs::{self, File};
use std::path::PathBuf;

use mlirplay_tests::mlirplay;
use tempfile::TempDir;

/// A folder to run commands in.
struct Desk(TempDir);

#[derive(Debug)]
struct Ran {
    status: i32,
    stdout: String,
    stderr: String,
}

impl Desk {
    fn with(files: &[(&str, &str)]) -> Self {
        let desk = Self(TempDir::new().unwrap());
        fs::write(desk.path("stdin"), "").unwrap();
        files.iter().for_each(|(name, text)| fs::write(desk.path(name), text).unwrap());
        desk
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Standard input is the file `stdin`. The environment is empty, but for where the store is.
    fn run(&self, arguments: &[&str]) -> Ran {
        let mut command = mlirplay();
        command.args(arguments).current_dir(&self.0).env_clear().env("XDG_DATA_HOME", self.0.path());
        let output = command.stdin(File::open(self.path("stdin")).unwrap()).output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Ran { status: output.status.code().unwrap(), stdout, stderr }
    }
}

impl Ran {
    /// Asserts the exit status, and words on either stream.
    #[track_caller]
    fn ends(self, status: i32, words: &[&str]) -> Self {
        let said = format!("{}{}", self.stdout, self.stderr);
        assert_eq!(self.status, status, "{said}");
        for words in words {
            assert!(said.contains(words), "`{words}` is not in:\n{said}");
        }
        self
    }
}
