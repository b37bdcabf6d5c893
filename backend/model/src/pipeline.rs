//! Pass pipelines as people paste them. They are read as data, and never given to a shell.

mod flags;
mod run_line;
#[cfg(test)]
mod tests;
mod textual;

use std::fmt;

pub use run_line::run_line;

const MODULE: &str = "builtin.module";

/// One pass, or one named pipeline.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pass {
    pub name: String,
    /// What stands between the braces.
    pub options: String,
    /// The ops that it is nested under, inside the module. `None` for a flag, which nests as the pass needs.
    pub nesting: Option<Vec<String>>,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum PipelineError {
    #[error("the pipeline has a quote that is never closed, or ends in a backslash")]
    Quoting,
    #[error("the pipeline has a `{0}` that is never closed")]
    Unclosed(char),
    #[error("the pipeline has `{0}` where a pass should be")]
    Unexpected(String),
    #[error("`{0}` needs a value")]
    MissingValue(String),
}

/// Reads `builtin.module(…)`, what may stand inside it, `mlir-opt` flags, or a whole command line.
pub fn parse(text: &str) -> Result<Vec<Pass>, PipelineError> {
    let text = run_line(text).unwrap_or_else(|| without_typography(text));
    let text = text.trim().trim_start_matches("$ ");
    if flags::is_command_line(text) { flags::parse(text) } else { textual::parse(text) }
}

/// Undoes what forums and editors do to a command.
fn without_typography(text: &str) -> String {
    let text = text.replace(['“', '”'], "\"").replace(['‘', '’'], "'").replace(['–', '—'], "--");
    let lines: Vec<&str> = text.trim_start_matches('\u{feff}').lines().map(str::trim_end).collect();
    lines.join("\n").replace('\u{a0}', " ")
}

/// As `mlir-opt --pass-pipeline` takes it.
pub fn spell(passes: impl IntoIterator<Item = impl ToString>) -> String {
    let passes: Vec<String> = passes.into_iter().map(|pass| pass.to_string()).collect();
    format!("{MODULE}({})", passes.join(","))
}

impl Pass {
    /// The words between the braces, such as `index-bitwidth=32`.
    pub fn option_words(&self) -> Vec<&str> {
        textual::split_options(&self.options)
    }

    pub fn option(&self, name: &str) -> Option<&str> {
        self.option_words().into_iter().rev().find_map(|word| match word.split_once('=') {
            Some((key, value)) => (key == name).then(|| value.trim_matches(['"', '\'', '{', '}', ' '])),
            None => (word == name).then_some("true"),
        })
    }

    /// An option that is on or off, in any spelling that LLVM reads.
    pub fn flag(&self, name: &str) -> Option<bool> {
        self.option(name).map(|value| !matches!(value, "false" | "False" | "FALSE" | "0"))
    }

    /// Sets an option, or with `None` drops it.
    pub fn set_option(&mut self, name: &str, value: Option<&str>) {
        let added = value.map(|value| format!("{name}={value}"));
        let kept = self.option_words().into_iter().filter(|word| word.split('=').next() != Some(name));
        self.options = kept.chain(added.as_deref()).collect::<Vec<_>>().join(" ");
    }
}

impl fmt::Display for Pass {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let nesting = self.nesting.as_deref().unwrap_or_default();
        nesting.iter().try_for_each(|op| write!(f, "{op}("))?;
        f.write_str(&self.name)?;
        if !self.options.is_empty() {
            write!(f, "{{{}}}", self.options)?;
        }
        f.write_str(&")".repeat(nesting.len()))
    }
}
