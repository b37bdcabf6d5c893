//! Which op an unknown name was meant to be.

use mlirplay_values::spelling::all_nearest;
use regex_lite::Regex;

/// In the order in which an op that is not in the named dialect is looked for.
const EVERYDAY: [&str; 9] = ["func", "arith", "math", "memref", "tensor", "scf", "cf", "vector", "linalg"];
/// What sets apart the ops for floats, and for signed and unsigned integers, as in `divf`, `divsi` and `divui`.
const SUFFIXES: [&str; 6] = ["f", "imumf", "numf", "i", "si", "ui"];

/// The likeliest ops. `text` is the source from the name on.
pub fn meant(name: &str, text: &str, known: &[String], is_known_dialect: bool) -> Vec<String> {
    let on_floats = is_on_floats(text);
    let fits = |op: &&str| on_floats.zip(takes_floats(op)).is_none_or(|(has, takes)| has == takes);
    let known: Vec<&str> = known.iter().map(String::as_str).filter(fits).collect();
    let existing =
        |names: Vec<String>| names.into_iter().filter(|name| known.contains(&name.as_str())).collect();
    let (dialect, mnemonic) = name.split_once('.').unwrap_or(("", name));
    let siblings = known.iter().filter_map(|op| op.strip_prefix(dialect)?.strip_prefix('.'));
    let others = EVERYDAY.iter().filter(|_| is_known_dialect);

    let guesses: [Vec<String>; 4] = [
        existing(SUFFIXES.map(|suffix| format!("{name}{suffix}")).into()),
        existing(others.map(|other| format!("{other}.{mnemonic}")).collect()),
        all_nearest(mnemonic, siblings).into_iter().map(|meant| format!("{dialect}.{meant}")).collect(),
        all_nearest(name, known.iter().copied()).into_iter().map(str::to_owned).collect(),
    ];
    guesses.into_iter().find(|guess| !guess.is_empty()).unwrap_or_default()
}

/// Whether letters were only swapped, doubled or left out, or the dialect is wrong. Any other name may be that of
/// another operation, as `math.cot` is beside `math.cos`.
pub fn is_slip(written: &str, meant: &str) -> bool {
    let [mut written, mut meant] = [written, meant]
        .map(|name| name.rsplit('.').next().unwrap_or(name).to_ascii_lowercase().into_bytes());
    let mut letters = meant.iter();
    let only_lacks = written.chunk_by(|a, b| a == b).all(|run| letters.any(|letter| *letter == run[0]));
    written.sort_unstable();
    meant.sort_unstable();
    only_lacks || written == meant
}

/// Judges by the first type after the op's colon. `None` if that is no number, or is hidden in an alias.
fn is_on_floats(text: &str) -> Option<bool> {
    let element = Regex::new(r"^[^:]*:\s*\(?(?:(?:vector|tensor)<(?:[\d?*\[\]]+x)*)?(?:(b?f\d)|i\d|index)");
    Some(element.expect("it is well-formed").captures(text)?.get(1).is_some())
}

/// `None` for an op that is not just for floats or just for integers.
fn takes_floats(op: &str) -> Option<bool> {
    let mnemonic = op.strip_prefix("arith.").or(op.strip_prefix("math."))?;
    match mnemonic {
        "fpowi" | "fptosi" | "fptoui" => Some(true),
        _ if mnemonic.ends_with('f') => Some(true),
        _ if mnemonic.ends_with('i') => Some(false),
        _ => None,
    }
}
