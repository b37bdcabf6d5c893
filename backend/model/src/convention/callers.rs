//! Whole programs that make one call, print its results and free what it returned.
//!
//! A user's names reach a program only as escaped strings, cleaned comments or plain identifiers, and
//! never reach a command.

mod build;
mod c;
mod call;
mod data;
mod form;
mod python;
mod rust;
mod text;

pub(super) use c::declaration as c_declaration;
pub(super) use text::{is_identifier, variable_names};

use serde::{Deserialize, Serialize};

use super::{Ownership, Run};
use crate::target::Target;
use call::Call;

/// The module that a caller is built with.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Kernel {
    /// The entry is public in it, and asks for its C wrapper.
    pub mlir: String,
    /// The stock passes that take `mlir` to the LLVM dialect; `None` if it is there already.
    pub pipeline: Option<String>,
    pub has_wrapper: bool,
    pub defines_main: bool,
    /// The functions that it calls and does not define.
    pub externals: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum Language {
    C,
    Rust,
    Python,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Caller {
    pub language: Language,
    /// The program.
    pub text: String,
    /// What else `commands` need.
    pub files: Vec<File>,
    /// Shell commands that build and run it.
    pub commands: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct File {
    pub name: String,
    pub text: String,
}

impl Language {
    /// The spelling in events.
    pub fn name(self) -> &'static str {
        match self {
            Self::C => "c",
            Self::Rust => "rust",
            Self::Python => "python",
        }
    }

    /// What the commands expect the program to be called.
    pub fn file_name(self) -> &'static str {
        match self {
            Self::C => "caller.c",
            Self::Rust => "caller.rs",
            Self::Python => "caller.py",
        }
    }
}

impl File {
    fn new(name: &str, text: &str) -> Self {
        Self { name: name.to_owned(), text: format!("{}\n", text.trim_end()) }
    }
}

impl Caller {
    /// The program first.
    pub fn all_files(&self) -> Vec<File> {
        [&[File::new(self.language.file_name(), &self.text)], self.files.as_slice()].concat()
    }

    /// A shell script that writes the files into a new temporary folder, and runs the commands there.
    pub fn script(&self) -> String {
        let mut script = String::from("(\nset -e\ncd \"$(mktemp -d)\"\necho \"Building in $PWD\" >&2\n");
        for File { name, text } in self.all_files() {
            let mut end = String::from("END_OF_FILE");
            while text.contains(&end) {
                end = end.repeat(2);
            }
            script += &format!("cat > {name} <<'{end}'\n{text}{end}\n");
        }
        script + &self.commands.join("\n") + "\n)\n"
    }
}

/// The callers for the run's target, or why there are none.
pub(super) fn write(run: &Run, kernel: &Kernel, ownership: &[Ownership]) -> Result<Vec<Caller>, String> {
    let writers: &[fn(&Call) -> Caller] = match run.signature.abi.target {
        Target::X86_64 => &[c::write, rust::write, python::write],
        Target::Riscv64 => &[c::write],
        Target::Wasm32 => return Ok(Vec::new()),
    };
    let call = Call::new(run, kernel, ownership)?;
    Ok(writers.iter().map(|write| write(&call)).collect())
}
