//! The `// RUN:` lines of LLVM's test files.

use std::collections::HashMap;

use bytesize::KIB;

use super::flags::{is_optimizer, pass_flags};
use super::typography::without_typography;

/// Definitions may use each other, and must not be able to grow without end.
const MAX_EXPANSIONS: usize = 256;
const MAX_COMMAND_BYTES: usize = 64 * KIB as usize;

/// The pass flags of the first `RUN:` command that has any, quoted as for a shell.
pub fn run_line(source: &str) -> Option<String> {
    let mut definitions = HashMap::new();
    let mut pending = String::new();
    for line in source.lines() {
        let Some((keyword, text)) = directive(line) else { continue };
        pending.push_str(&without_typography(text.trim_end_matches('\\')));
        pending.push(' ');
        if text.ends_with('\\') {
            continue;
        }
        let whole = std::mem::take(&mut pending);
        if keyword != "RUN" {
            definitions
                .extend(whole.split_once('=').map(|(name, text)| (name.trim().to_owned(), text.to_owned())));
        } else if let Some(flags) = expand(whole, &definitions).and_then(|command| flags_of(&command)) {
            return Some(flags);
        }
    }
    None
}

fn directive(line: &str) -> Option<(&str, &str)> {
    let comment = line.trim_start_matches('\u{feff}').trim().strip_prefix("//")?;
    let (keyword, text) = comment.trim_start().split_once(':')?;
    matches!(keyword, "RUN" | "DEFINE" | "REDEFINE").then(|| (keyword, text.trim()))
}

fn expand(mut command: String, definitions: &HashMap<String, String>) -> Option<String> {
    for _ in 0..MAX_EXPANSIONS {
        if command.len() > MAX_COMMAND_BYTES {
            return None;
        }
        let defined = command.match_indices("%{").find_map(|(start, _)| {
            let range = start..start + command[start..].find('}')? + 1;
            definitions.get(&command[range.clone()]).map(|text| (range, text))
        });
        let Some((range, text)) = defined else { return Some(command) };
        command.replace_range(range, text.trim());
    }
    None
}

fn flags_of(command: &str) -> Option<String> {
    let words = shlex::split(command)?.into_iter().skip_while(|word| !is_optimizer(word)).collect();
    let flags = pass_flags(words).ok().filter(|flags| !flags.is_empty())?;
    let quote = |flag: &String| match flag.split_once('=') {
        Some((name, value)) => {
            Some(format!("{}={}", shlex::try_quote(name).ok()?, shlex::try_quote(value).ok()?))
        }
        None => shlex::try_quote(flag).ok().map(Into::into),
    };
    Some(flags.iter().map(quote).collect::<Option<Vec<String>>>()?.join(" "))
}
