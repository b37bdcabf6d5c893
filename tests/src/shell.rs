//! Pastes text into an interactive shell on a terminal, where `!`, `#` and tabs mean more than in a script.

use std::fs;
use std::io::Write;
use std::process::{Command, Stdio};

use tempfile::TempDir;

use crate::PATIENCE;

#[derive(Clone, Copy, Debug)]
pub enum Shell {
    Bash,
    Zsh,
}

impl Shell {
    pub const ALL: [Self; 2] = [Self::Bash, Self::Zsh];

    /// Returns the standard output of `text`, which must leave no file behind. The text arrives as key presses, without
    /// the brackets by which some terminals protect a paste.
    pub fn paste(self, text: &str) -> String {
        let shell = match self {
            Self::Bash => "bash --norc --noprofile",
            Self::Zsh => "zsh --no-rcs",
        };
        let (home, folder) = (TempDir::new().unwrap(), TempDir::new().unwrap());
        let mut terminal = Command::new("timeout")
            .args(["-s", "KILL", &PATIENCE.as_secs().to_string(), "script", "--quiet", "--command", shell])
            .arg(home.path().join("screen"))
            .env_clear()
            .envs([("PATH", "/usr/bin:/bin"), ("TERM", "xterm")])
            .env("HOME", home.path())
            .current_dir(&folder)
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .spawn()
            .unwrap();
        // It stays open until the shell has left, since the end of input would hang up the terminal.
        let mut keyboard = terminal.stdin.take().unwrap();
        write!(keyboard, "[[ $- == *i* ]] && exec >~/printed\n{text}\nexit\n").unwrap();
        let status = terminal.wait().unwrap();
        let read =
            |name| fs::read(home.path().join(name)).map(|it| String::from_utf8_lossy(&it).into_owned());
        let (true, Ok(printed)) = (status.success(), read("printed")) else {
            panic!("{shell} ended with {status}: {:?}", read("screen"));
        };
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 0, "{shell} wrote a file for:\n{text}");
        printed
    }
}

/// As MLIR's own tool writes it.
pub fn bytecode(source: &str) -> Vec<u8> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, source).unwrap();
    std::process::Command::new("mlir-opt-22").arg("--emit-bytecode").arg(file.path()).output().unwrap().stdout
}
