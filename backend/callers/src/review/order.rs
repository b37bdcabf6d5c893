//! Parameters that are right, but in the wrong order. Above all, a result pointer that is last.

use mlirplay_api::diagnostic::{Diagnostic, Edit};
use mlirplay_protocol::translation::CCall;

use super::leaves::pointee;
use super::operands::Pair;
use super::rewrite::Rewrite;
use super::text::replace;

pub const FIRST_PARAMETER: &str = "A memref, a complex number or several results come back through the C wrapper's first \
                                   parameter, and the arguments follow it.";
const RESULT_WORDS: [&str; 8] = ["result", "results", "res", "ret", "out", "output", "outputs", "dst"];
const INPUT_WORDS: [&str; 8] = ["x", "in", "input", "inputs", "src", "source", "a", "lhs"];
const MOST_CALLS: usize = 64;

/// Whether a name such as `out0` or `outputTensor` has one of the words.
fn has_word(name: &str, words: &[&str]) -> bool {
    let letters = name.as_bytes().chunk_by(|a, b| {
        a.is_ascii_alphabetic()
            && (b.is_ascii_lowercase() || a.is_ascii_uppercase() && b.is_ascii_uppercase())
    });
    letters.into_iter().any(|own| words.iter().any(|word| own.eq_ignore_ascii_case(word.as_bytes())))
}

pub fn names_result(name: &str) -> bool {
    has_word(name, &RESULT_WORDS)
}

/// For each parameter of the function, the number of the declaration's that is meant for it if the result is last.
fn rotation(pair: Pair) -> Option<Vec<usize>> {
    let (wanted, count) = (&pair.contract.parameters, pair.function.parameters.len());
    let order: Vec<_> = (0..count).map(|at| (at + count - 1) % count).collect();
    let fits = || order.iter().zip(wanted).all(|(&own, wanted)| pair.misfit(Some(own), wanted).is_none());
    (pair.contract.result_comes_first() && count == wanted.len() && count > 1 && fits()).then_some(order)
}

fn reorder_call(pair: Pair, call: &CCall, order: &[usize]) -> Vec<Edit> {
    let moved = |(to, &from): (usize, &usize)| {
        Some(replace(call.arguments.get(to)?.as_ref()?, pair.text.slice(call.arguments.get(from)?)?))
    };
    order.iter().enumerate().map(moved).collect::<Option<_>>().unwrap_or_default()
}

fn reorder(pair: Pair, order: &[usize], message: &str, help: &str) -> Diagnostic {
    let Pair { function, contract, text } = pair;
    let mut rewrite = Rewrite::new(pair, contract);
    rewrite.parameters =
        order.iter().map(|&own| text.slice(&function.parameters[own].range).map(str::to_owned)).collect();
    rewrite.edits = function.calls.iter().flat_map(|call| reorder_call(pair, call, order)).collect();
    rewrite.into_error(message, help)
}

/// The error for a declaration whose result pointer is last, if its types allow for that.
pub fn result_last(pair: Pair) -> Option<Diagnostic> {
    let message = format!("the result pointer is last, but `{}` takes it first", pair.contract.symbol_name());
    Some(reorder(pair, &rotation(pair)?, &message, FIRST_PARAMETER))
}

/// Whether `const` or the names say that the result pointer is last. The types may fit either way.
pub fn says_result_is_last(pair: Pair) -> bool {
    let [first, .., last] = &pair.function.parameters[..] else { return false };
    let real = |slot: usize| pair.contract.slots.get(slot).map_or("", |it| it.name.trim_start_matches('%'));
    // The wrapper itself calls its result pointer `%arg0`.
    let starts_with_input =
        has_word(&first.name, &INPUT_WORDS) || first.name == real(0) && first.name != "arg0";
    // A function may well have an argument that it writes to.
    let ends_in_result =
        names_result(&last.name) && !names_result(real(pair.contract.argument_count.saturating_sub(1)));
    !names_result(&first.name) && starts_with_input && ends_in_result
        || pointee(&first.ty).is_some_and(|it| it.is_const)
}

/// The errors to choose from if the run shows that the result pointer is last: the declaration's, or one for each call if
/// the declaration's names have it first.
pub fn if_result_is_last(pair: Pair) -> Vec<Diagnostic> {
    let Some(order) = rotation(pair) else { return Vec::new() };
    if !names_result(&pair.function.parameters[0].name) {
        return Vec::from_iter(result_last(pair));
    }
    let error = |call: &CCall| {
        let message = format!(
            "this call passes the result pointer last, but `{}` takes it first",
            pair.contract.symbol_name()
        );
        let error = Diagnostic::error(message).in_caller(pair.text.position(call.callee.as_ref()?.start));
        Some(
            error
                .with_help(FIRST_PARAMETER.to_owned())
                .with_fix(pair.text.fix("Pass it first", reorder_call(pair, call, &order))),
        )
    };
    pair.function.calls.iter().take(MOST_CALLS).filter_map(error).collect()
}

/// The error for a declaration that is right in another order.
pub fn shuffled(pair: Pair) -> Option<Diagnostic> {
    let mut unused: Vec<_> = (0..pair.function.parameters.len()).collect();
    let take = |wanted| {
        Some(unused.remove(unused.iter().position(|&own| pair.misfit(Some(own), wanted).is_none())?))
    };
    let order: Vec<_> = pair.contract.parameters.iter().map(take).collect::<Option<_>>()?;
    let (at, &own) = order.iter().enumerate().find(|&(at, &own)| at != own)?;
    let message = format!(
        "the parameters are in the wrong order: {} belongs at position {}",
        pair.subject(Some(own)),
        at + 1
    );
    Some(reorder(pair, &order, &message, ""))
}
