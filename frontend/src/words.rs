//! Numbers and names as the page words them.

use mlirplay_api::event::Status;
use mlirplay_api::request::RunRequest;
use mlirplay_api::verification::Verification;
use mlirplay_targets::Target;

pub fn duration(nanoseconds: u64) -> String {
    let (unit, name) = match nanoseconds {
        ..1_000 => return format!("{nanoseconds} ns"),
        1_000..999_500 => (1_000, "µs"),
        999_500..999_500_000 => (1_000_000, "ms"),
        _ => (1_000_000_000, "s"),
    };
    match (nanoseconds + unit / 20) / (unit / 10) {
        tenths @ ..100 => format!("{}.{} {name}", tenths / 10, tenths % 10),
        _ => format!("{} {name}", (nanoseconds + unit / 2) / unit),
    }
}

pub fn age(milliseconds: u64) -> String {
    match (milliseconds / 60_000) as usize {
        0 => "just now".to_owned(),
        minutes @ ..60 => format!("{} ago", count(minutes, "minute")),
        minutes @ ..1440 => format!("{} ago", count(minutes / 60, "hour")),
        minutes => format!("{} ago", count(minutes / 1440, "day")),
    }
}

/// `1 cell`, `2 cells`.
pub fn count(number: usize, noun: &str) -> String {
    let ending = if noun.ends_with('s') { "es" } else { "s" };
    format!("{number} {noun}{}", if number == 1 { "" } else { ending })
}

pub fn shape(sizes: &[u64]) -> String {
    sizes.iter().map(u64::to_string).collect::<Vec<_>>().join("×")
}

/// `x86-64, RISC-V and wasm32`.
pub fn targets(targets: &[Target]) -> String {
    Target::labels("and", |target| targets.contains(&target))
}

/// The options that are not at their defaults.
pub fn options(request: &RunRequest) -> Vec<String> {
    let default = RunRequest::new("");
    let calls_entry = request.caller.is_none();
    let changed = [
        (request.options.opt_level != default.options.opt_level)
            .then(|| format!("O{}", request.options.opt_level)),
        (request.options.vlen != default.options.vlen).then(|| format!("VLEN {}", request.options.vlen)),
        (calls_entry && request.options.repeat != default.options.repeat)
            .then(|| count(request.options.repeat as usize, "call")),
        (!request.options.checked).then(|| "unchecked".to_owned()),
        (calls_entry && request.options.checked && request.options.thorough).then(|| "thorough".to_owned()),
        request.options.bare_pointers.then(|| "bare pointers".to_owned()),
    ];
    changed.into_iter().flatten().collect()
}

pub fn status(status: Status) -> String {
    match status {
        Status::Timeout => "timed out".to_owned(),
        _ => status.name().replace('_', " "),
    }
}

/// How a run ended on one target, and what it established: `ok, verified`.
pub fn ending(status: Status, verification: &Verification) -> String {
    self::status(status) + &verification.summary().map(|words| format!(", {words}")).unwrap_or_default()
}

/// A message of the server's, with a capital and a full stop.
pub fn sentence(message: &str) -> String {
    let mut sentence = message.trim_end_matches('.').to_owned() + ".";
    if let Some(first) = sentence.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    sentence
}
