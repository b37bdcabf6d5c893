//! Whole programs that make one call, print its results and free what it returned.
//!
//! A user's names reach a program only as escaped strings, cleaned comments or plain identifiers, and
//! never reach a command.

mod build;
mod c;
mod call;
mod data;
mod form;
mod packages;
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
    /// In the LLVM dialect, with the entry public.
    pub lowered: String,
    /// An earlier and more readable form, if stock tools can take it from there.
    pub recipe: Option<Recipe>,
    /// The entry's name, which is not the source's if that would clash with another.
    pub entry: String,
    pub has_wrapper: bool,
    pub defines_main: bool,
    /// It rounds floats towards zero, as a conversion to an integer does.
    pub truncates_floats: bool,
    /// The functions that it calls and does not define, LLVM's intrinsics included.
    pub externals: Vec<String>,
    /// C source for those of them that libc and libm lack.
    pub runtime: Option<String>,
}

/// A module, and the stock passes that take it to the LLVM dialect.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Recipe {
    pub mlir: String,
    pub pipeline: String,
}

/// Whether a caller may define a function of this name, so that a kernel must not.
pub fn is_callers_name(name: &str) -> bool {
    name == build::ADAPTER || c::defines(name)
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
    let mut signature = run.signature.clone();
    signature.bufferized.name.clone_from(&kernel.entry);
    let call = Call::new(run, &signature, kernel, ownership)?;
    Ok(writers.iter().map(|write| write(&call)).collect())
}
