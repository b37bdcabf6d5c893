//! Reads all the arguments of a call, as the compiled function takes them.

use crate::arguments::{self, Argument, ArgumentError, Given, Problem, check_size};
use crate::cancellation::Cancellation;
use crate::files::Files;
use crate::limits::Limits;
use crate::signature::{Function, Signature};
use crate::sparse::Levels;

const TOO_NARROW: &str = "The encoding's `posWidth` or `crdWidth` may be too small for this tensor.";

/// One for each slot of [`Signature::passed`], and whether it was picked from a file by name.
pub fn read_arguments(
    signature: &Signature,
    (args, files): (&[String], &Files),
    limits: &Limits,
    cancellation: &Cancellation,
) -> Result<Vec<(Argument, bool)>, ArgumentError> {
    let (shown, passed) = (signature.shown(), signature.passed().0);
    check_count(shown, args.len())?;
    let read = |slot, given: Given| arguments::read(slot, given, signature.abi, limits, cancellation);
    let (mut values, mut bytes) = (Vec::new(), 0u64);
    for (position, (slot, text)) in shown.arguments.iter().zip(args).enumerate() {
        let blame = |problem: Problem| problem.of(slot);
        let array = files.find(text, slot, position).map_err(|cause| blame(Problem::new(cause)))?;
        let given = array.map_or(Given::Text(text), Given::Array);
        let own = &passed[values.len()..];
        let pieces = match signature.sparse.as_ref().and_then(|_| Levels::of(slot)?.ok()) {
            Some(levels) => {
                let texts = levels.store(&read(slot, given).map_err(blame)?, limits).map_err(blame)?;
                own.iter()
                    .zip(texts)
                    .map(|(piece, text)| {
                        read(piece, Given::Text(&text)).map_err(|it| it.or_help(TOO_NARROW).of(piece))
                    })
                    .collect()
            }
            None => read(&own[0], given).map(|value| vec![value]).map_err(blame),
        };
        for value in pieces? {
            bytes = bytes.saturating_add(value.bytes());
            check_size(bytes, limits).map_err(blame)?;
            values.push((value, array.is_some_and(|array| array.name.is_some())));
        }
    }
    Ok(values)
}

fn check_count(function: &Function, given: usize) -> Result<(), Problem> {
    let (name, wanted) = (&function.name, function.arguments.len());
    if given == wanted {
        return Ok(());
    }
    let (plural, verb) = (if wanted == 1 { "" } else { "s" }, if given == 1 { "was" } else { "were" });
    let slots: Vec<_> =
        function.arguments.iter().map(|slot| format!("{}: {}", slot.name, slot.text)).collect();
    let mut constants = function
        .arguments
        .iter()
        .filter_map(|slot| Some(format!("{} is {}", slot.name, slot.origin.as_ref()?)));
    let added = match (constants.next(), constants.count()) {
        (None, _) => String::new(),
        (Some(only), 0) => format!("{only}. "),
        (Some(first), more) => format!("{first}, and {more} more such constants follow it. "),
    };
    Err(Problem::new(format!("@{name} takes {wanted} argument{plural}, but {given} {verb} given"))
        .help(format!("{added}Its signature is @{name}({}).", slots.join(", "))))
}
