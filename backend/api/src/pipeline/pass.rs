//! One item of a pipeline, and its options.

use std::fmt;

use super::brackets::split_options;

pub(super) const MODULE: &str = "builtin.module";

/// One pass, or one named pipeline.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pass {
    pub name: String,
    /// What stands between the braces.
    pub options: String,
    /// The ops that it is nested under, inside the module. `None` for a flag, which nests as the pass needs.
    pub nesting: Option<Vec<String>>,
}

/// As `mlir-opt --pass-pipeline` takes it.
pub fn spell(passes: impl IntoIterator<Item = impl ToString>) -> String {
    let passes: Vec<String> = passes.into_iter().map(|pass| pass.to_string()).collect();
    format!("{MODULE}({})", passes.join(","))
}

impl Pass {
    /// The words between the braces, such as `index-bitwidth=32`.
    pub fn option_words(&self) -> Vec<&str> {
        split_options(&self.options)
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
