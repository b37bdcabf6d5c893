//! A generated program that makes a call.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::IntoStaticStr)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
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
        self.into()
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
    pub fn new(name: &str, text: &str) -> Self {
        Self { name: name.to_owned(), text: format!("{}\n", text.trim_end()) }
    }
}

impl Caller {
    /// The program, and then the other files.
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
