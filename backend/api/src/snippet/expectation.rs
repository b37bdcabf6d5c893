//! The `expect` lines of a header.

use std::mem::discriminant;

use mlirplay_targets::Target;
use strum::VariantNames;

use super::words::{targets, unknown, words};
use crate::event::Status;
use crate::verification::Verified;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Expectation {
    /// Empty for every target.
    pub on: Vec<Target>,
    pub claim: Claim,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Claim {
    /// `None` accepts any. Without this claim, the run must end `ok`.
    Status(Option<Status>),
    /// The next result, written as an argument is.
    Result(String),
    /// An argument after the call.
    Argument(usize, String),
    /// All that is printed.
    Output(String),
    /// Part of what is printed.
    Prints(String),
    /// Part of a diagnostic.
    Mentions(String),
    /// Where a diagnostic points: the number of a source line, or text on it.
    Line(String),
    /// The same in the caller.
    CallerLine(String),
    NoDiagnostics,
    /// What the run establishes, as `done` spells it.
    Verified(String),
    /// The pass that a miscompiled run names.
    Pass(String),
}

pub(super) const KEYS: [&str; 11] = [
    "status",
    "result",
    "argument",
    "output",
    "prints",
    "mentions",
    "line",
    "caller line",
    "diagnostics",
    "verified",
    "pass",
];

impl Expectation {
    /// `key` is what follows `expect`, such as `argument 1 on wasm32`.
    pub(super) fn parse(key: &str, value: String) -> Result<Self, String> {
        let key: Vec<_> = words(key).collect();
        let (key, on) = match key.iter().position(|&word| word == "on") {
            Some(at) => (&key[..at], targets(&key[at + 1..].join(" "))?),
            None => (&key[..], Vec::new()),
        };
        let claim = match *key {
            ["status"] => Claim::Status(status(&value)?),
            ["result"] => Claim::Result(value),
            ["argument", index] if let Ok(index) = index.parse() => Claim::Argument(index, value),
            ["argument", ..] => return Err("say which argument, from 0: `expect argument 0`".to_owned()),
            ["output"] => Claim::Output(value),
            ["prints" | "mentions" | "line" | "pass" | "caller_line"] | ["caller", "line"]
                if value.is_empty() =>
            {
                return Err(format!("`expect {}` needs a value", key.join(" ")));
            }
            ["prints"] => Claim::Prints(value),
            ["mentions"] => Claim::Mentions(value),
            ["line"] => Claim::Line(value),
            ["caller", "line"] | ["caller_line"] => Claim::CallerLine(value),
            ["pass"] => Claim::Pass(value),
            ["verified"] if Verified::VARIANTS.contains(&&*value.to_lowercase()) => {
                Claim::Verified(value.to_lowercase())
            }
            ["verified"] => return Err(unknown("kind of verification", &value, Verified::VARIANTS)),
            ["diagnostics"] if value.eq_ignore_ascii_case("none") => Claim::NoDiagnostics,
            ["diagnostics"] => return Err("`expect diagnostics` takes only `none`".to_owned()),
            _ => return Err(unknown("expectation", &key.join(" "), &KEYS)),
        };
        Ok(Self { on, claim })
    }

    pub(super) fn key_and_value(&self) -> (String, &str) {
        let (name, value) = self.claim.key_and_value();
        let on = (!self.on.is_empty()).then_some("on").into_iter();
        let key = ["expect", &name].into_iter().chain(on).chain(self.on.iter().map(|target| target.name()));
        (key.collect::<Vec<_>>().join(" "), value)
    }
}

fn status(name: &str) -> Result<Option<Status>, String> {
    let name = name.to_lowercase().replace(['-', ' '], "_");
    let known = name.parse().ok();
    if known.is_some() || name == "any" {
        Ok(known)
    } else {
        Err(unknown("status", &name, &[Status::VARIANTS, &["any"]].concat()))
    }
}

impl Claim {
    /// The key is what follows `expect`.
    pub(super) fn key_and_value(&self) -> (String, &str) {
        let (key, value) = match self {
            Self::Status(status) => ("status", status.map_or("any", Status::name)),
            Self::Result(value) => ("result", value.as_str()),
            Self::Argument(index, value) => return (format!("argument {index}"), value),
            Self::Output(text) => ("output", text.as_str()),
            Self::Prints(text) => ("prints", text.as_str()),
            Self::Mentions(text) => ("mentions", text.as_str()),
            Self::Line(line) => ("line", line.as_str()),
            Self::CallerLine(line) => ("caller line", line.as_str()),
            Self::Verified(kind) => ("verified", kind.as_str()),
            Self::Pass(pass) => ("pass", pass.as_str()),
            Self::NoDiagnostics => ("diagnostics", "none"),
        };
        (key.to_owned(), value)
    }

    pub(super) fn has_key_of(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Argument(ours, _), Self::Argument(theirs, _)) => ours == theirs,
            _ => discriminant(self) == discriminant(other),
        }
    }
}

/// A target's own claims replace the general ones with the same key, and its own status replaces them all.
pub(super) fn claims_on(target: Target, expected: &[Expectation]) -> Vec<&Claim> {
    let own: Vec<_> = expected.iter().filter(|it| it.on.contains(&target)).map(|it| &it.claim).collect();
    let replaced =
        |claim: &Claim| own.iter().any(|own| matches!(own, Claim::Status(_)) || own.has_key_of(claim));
    let general = expected.iter().filter(|it| it.on.is_empty() && !replaced(&it.claim));
    general.map(|it| &it.claim).chain(own.iter().copied()).collect()
}

/// What follows `expect` in a key.
pub(super) fn expectation_key(key: &str) -> Option<&str> {
    key.strip_prefix("expect").filter(|rest| rest.is_empty() || rest.starts_with(char::is_whitespace))
}
