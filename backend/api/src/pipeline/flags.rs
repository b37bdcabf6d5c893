//! Command lines: `mlir-opt in.mlir --cse --canonicalize="max-iterations=2" | mlir-translate …`.

use super::brackets::{outside_brackets, split_options};
use super::error::PipelineError;
use super::pass::Pass;
use super::textual::{self, is_in_name, unexpected};

/// What follows `mlir-opt` in a pipe. A line that starts with one ends its flags, too.
const OTHER_TOOLS: [&str; 8] =
    ["mlir-translate", "mlir-runner", "mlir-cpu-runner", "FileCheck", "opt", "llc", "lli", "clang"];

/// Flags of `mlir-opt` itself, which say nothing about passes. So do all that start with `mlir-`.
const DRIVER_FLAGS: [&str; 11] = [
    "allow-unregistered-dialect",
    "debug",
    "debug-only",
    "dump-pass-pipeline",
    "emit-bytecode",
    "no-implicit-module",
    "print-ir-after-all",
    "print-ir-before-all",
    "split-input-file",
    "verify-diagnostics",
    "verify-each",
];

pub fn is_command_line(text: &str) -> bool {
    let first = text.split_whitespace().next().unwrap_or_default().trim_start_matches(['"', '\'']);
    let opens_a_pass = first.starts_with(is_in_name) && first.contains(['(', '{']);
    first.starts_with(['-', '#']) || is_optimizer(first) && !opens_a_pass
}

fn tool_name(word: &str) -> &str {
    let file = word.rsplit('/').next().unwrap_or(word);
    file.trim_end_matches(|letter: char| letter.is_ascii_digit()).trim_end_matches('-')
}

/// `mlir-opt`, or its like from another project. Several passes end in `-opt` too, but have longer names.
pub fn is_optimizer(word: &str) -> bool {
    tool_name(word).strip_suffix("-opt").is_some_and(|project| !project.is_empty() && !project.contains('-'))
}

/// The flags that name passes, in every `mlir-opt` of a pipe, each joined with its value.
pub fn pass_flags(words: Vec<String>) -> Result<Vec<String>, PipelineError> {
    let mut flags = Vec::new();
    let mut in_optimizer = true;
    // A backslash at the end of a line leaves an empty word.
    let mut words = words.into_iter().filter(|word| !word.is_empty());
    while let Some(word) = words.next() {
        if !word.starts_with('-') && is_optimizer(&word) {
            in_optimizer = true;
        } else if word.starts_with(['|', '&', ';']) || OTHER_TOOLS.contains(&tool_name(&word)) {
            in_optimizer = false;
        } else if in_optimizer {
            let name = word.trim_start_matches('-').split('=').next().unwrap_or_default();
            let mut value = || words.next().ok_or_else(|| PipelineError::MissingValue(word.clone()));
            match word.as_str() {
                "-o" | "--o" | ">" | "<" | "2>" => drop(value()?),
                "-p" | "--p" | "-pass-pipeline" | "--pass-pipeline" => {
                    flags.push(format!("--pass-pipeline={}", value()?))
                }
                _ if is_file(&word) || name.starts_with("mlir-") || DRIVER_FLAGS.contains(&name) => {}
                _ => flags.push(word),
            }
        }
    }
    Ok(flags)
}

fn is_file(word: &str) -> bool {
    let is_flag = word.starts_with('-') && word != "-";
    !is_flag && (word == "-" || word.contains(['.', '/', '%', '>', '<', '$']))
}

pub fn parse(text: &str) -> Result<Vec<Pass>, PipelineError> {
    let mut passes = Vec::new();
    for flag in pass_flags(shlex::split(text).ok_or(PipelineError::Quoting)?)? {
        let bare = flag.trim_start_matches('-');
        let (name, value) = bare.split_at(bare.find(|letter| !is_in_name(letter)).unwrap_or(bare.len()));
        let value = value.strip_prefix('=').unwrap_or(value);
        if !flag.starts_with('-') || name.is_empty() {
            return Err(unexpected(&flag));
        } else if matches!(name, "pass-pipeline" | "p") {
            passes.extend(textual::parse(value)?);
        } else {
            passes.push(Pass { name: name.to_owned(), options: options(value)?, nesting: None });
        }
    }
    Ok(passes)
}

/// The options of a flag, which must stay inside the braces that they are given.
fn options(value: &str) -> Result<String, PipelineError> {
    let value = value.strip_prefix('{').and_then(|inner| inner.strip_suffix('}')).unwrap_or(value);
    let braced = format!("{{{value}}}");
    match outside_brackets(&braced).next() {
        Some(end) if end + 1 == braced.len() => Ok(split_options(value).join(" ")),
        Some(_) => Err(unexpected(value)),
        None => Err(PipelineError::Unclosed('{')),
    }
}
