//! The lists and names in a header's keys and values.

use std::str::FromStr;

use mlirplay_targets::Target;
use mlirplay_values::spelling::nearest;

pub(super) fn words(list: &str) -> impl Iterator<Item = &str> {
    list.split(|c: char| c == ',' || c.is_whitespace()).filter(|word| !word.is_empty())
}

/// What `all` stands for. It is part of the format, so it does not grow when a release adds a target.
pub const ALL_IN_VERSION_1: [Target; 3] = [Target::X86_64, Target::Riscv64, Target::Wasm32];

pub(super) fn targets(list: &str) -> Result<Vec<Target>, String> {
    let mut targets = Vec::new();
    for name in words(list) {
        if name.eq_ignore_ascii_case("all") {
            targets.extend(ALL_IN_VERSION_1);
        } else {
            targets.push(Target::from_str(&name.replace('-', "_")).map_err(|unknown| unknown.to_string())?);
        }
    }
    if targets.is_empty() { Err("no target is named".to_owned()) } else { Ok(targets) }
}

pub(super) fn unknown(kind: &str, name: &str, known: &[&str]) -> String {
    match nearest(name, known.iter().copied()) {
        Some(meant) => format!("unknown {kind} `{name}`; did you mean `{meant}`?"),
        None => format!("unknown {kind} `{name}`; expected one of: {}", known.join(", ")),
    }
}
