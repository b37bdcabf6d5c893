//! The well-known ways to get a declaration wrong, each with its explanation and its fix.

use mlirplay_api::diagnostic::{Diagnostic, Edit};
use mlirplay_protocol::translation::{CShape, CType};
use mlirplay_values::prototype::Symbol;

use super::contract::Contract;
use super::fit::{Misfit, Repair};
use super::leaves::{innermost, is_record, pointee};
use super::operands::Pair;
use super::rewrite::Rewrite;
use super::symbols::WRAPPER_ADVICE;
use super::text::{insert, replace};
use super::travel::Fault;
use crate::c::declared;

const RESULT_NAMES: [&str; 8] = ["result", "results", "res", "ret", "out", "output", "outputs", "dst"];
const INPUT_NAMES: [&str; 9] = ["x", "in", "input", "src", "source", "a", "lhs", "arg", "arg0"];
const FIRST_PARAMETER: &str = "A memref, a complex number or several results come back through the C wrapper's first \
                               parameter, and the arguments follow it.";
const NO_SUCH_TYPE: &str =
    "C has no types that travel as LLVM passes these. Start from the generated caller, which has an adapter.";

/// The error, and its notes.
pub fn explain(pair: Pair, fault: Fault) -> Vec<Diagnostic> {
    let is_misplaced = matches!(fault, Fault::Place(_));
    if let Some(error) = is_misplaced.then(|| wrong_shape(pair)).flatten() {
        return vec![error];
    }
    if let Some(said) = wrong_operands(pair) {
        return said;
    }
    let (message, help) = match fault {
        Fault::Type(ref misfit @ Misfit { repair: Repair::Struct(ref edits), .. }) => {
            let fix = pair.text.fix("Mend the struct", edits.clone());
            return with_note(
                pair,
                at_declaration(pair, &misfit.message).with_help(misfit.help.clone()).with_fix(fix),
                misfit,
            );
        }
        Fault::Type(misfit) => (misfit.message, misfit.help),
        Fault::Place(message) => (message, wrong_count(pair)),
    };
    let mut rewrite = Rewrite::new(pair, pair.contract);
    rewrite.keep_fitting(0..pair.function.parameters.len());
    vec![error(pair, &message, &help, rewrite)]
}

fn at_declaration(pair: Pair, message: &str) -> Diagnostic {
    Diagnostic::error(message).in_caller(pair.text.position(pair.function.at))
}

fn error(pair: Pair, message: &str, help: &str, rewrite: Rewrite) -> Diagnostic {
    let (advice, fix) = match rewrite.finish("Use the right declaration") {
        Some((right, fix)) => (format!("The right declaration is:\n{right}"), fix),
        None => (NO_SUCH_TYPE.to_owned(), None),
    };
    at_declaration(pair, message).with_help(format!("{help} {advice}").trim_start().to_owned()).with_fix(fix)
}

fn with_note(pair: Pair, error: Diagnostic, misfit: &Misfit) -> Vec<Diagnostic> {
    let note =
        misfit.field.as_ref().map(|(at, words)| Diagnostic::note(words).in_caller(pair.text.position(*at)));
    [error].into_iter().chain(note).collect()
}

fn wrong_count(pair: Pair) -> String {
    let (own, wanted) = (pair.function.parameters.len(), pair.contract.parameters.len());
    if own == wanted {
        return String::new();
    }
    format!(
        "`{}` has {wanted} parameter{}, and not {own}.",
        pair.contract.symbol_name(),
        if wanted == 1 { "" } else { "s" }
    )
}

/// Whether the parameters would fit if the last were the first.
fn fits_rotated(pair: Pair) -> bool {
    let (wanted, count) = (&pair.contract.parameters, pair.function.parameters.len());
    pair.contract.result_comes_first()
        && count == wanted.len()
        && count > 1
        && wanted
            .iter()
            .enumerate()
            .all(|(at, wanted)| pair.misfit(Some((at + count - 1) % count), wanted).is_none())
}

/// The error for a result pointer that is last, if the types allow for that.
pub fn result_last(pair: Pair) -> Option<Diagnostic> {
    let Pair { function, contract, text } = fits_rotated(pair).then_some(pair)?;
    let mut rewrite = Rewrite::new(pair, contract);
    rewrite.parameters =
        function.parameters.iter().map(|it| text.slice(&it.range).map(str::to_owned)).collect();
    rewrite.parameters.rotate_right(1);
    for call in function.calls.iter().filter(|call| call.arguments.len() == function.parameters.len()) {
        let mut arguments: Vec<_> = call.arguments.iter().map(|range| text.slice(range)).collect();
        arguments.rotate_right(1);
        let moved =
            call.arguments.iter().zip(arguments).map(|(range, new)| Some(replace(range.as_ref()?, new?)));
        rewrite.edits.extend(moved.collect::<Option<Vec<Edit>>>().unwrap_or_default());
    }
    let message = format!("the result pointer is last, but `{}` takes it first", contract.symbol_name());
    Some(error(pair, &message, FIRST_PARAMETER, rewrite))
}

/// Whether `const` or the names say that the result pointer is last. The types may fit either way.
pub fn says_result_is_last(pair: Pair) -> bool {
    let [first, .., last] = &pair.function.parameters[..] else { return false };
    let real =
        |slot: usize| pair.contract.slots.get(slot).map(|it| it.name.trim_start_matches('%').to_lowercase());
    let (first_name, last_name) = (first.name.to_lowercase(), last.name.to_lowercase());
    let names_input = INPUT_NAMES.contains(&&*first_name) || real(0) == Some(first_name.clone());
    // A function may well have an argument that it writes to.
    let last_argument = real(pair.contract.argument_count.saturating_sub(1)).unwrap_or_default();
    let names_result = RESULT_NAMES.contains(&&*last_name) && !RESULT_NAMES.contains(&&*last_argument);
    !RESULT_NAMES.contains(&&*first_name) && names_input && names_result
        || pointee(&first.ty).is_some_and(|it| it.is_const)
}

/// A mistake in the number of the parameters, or in the choice of symbol.
fn wrong_shape(pair: Pair) -> Option<Diagnostic> {
    let Pair { function, contract, .. } = pair;
    let (count, wanted, results) =
        (function.parameters.len(), contract.parameters.len(), contract.result_slots().len());
    let (symbol, returns) = (contract.symbol_name(), !matches!(function.result.ty.shape, CShape::Void));
    let wrapper = contract.of_wrapper();
    let mut rewrite = Rewrite::new(pair, contract);
    let mut kept = 0..count;
    let (message, help) = if contract.symbol == Symbol::Plain
        && contract.can_be_wrapped
        && needs_wrapper(pair)
    {
        rewrite = Rewrite::new(pair, &wrapper);
        plain_symbol(pair, &wrapper)
    } else if contract.result_comes_first() && results > 1 && count == wanted - 1 + results {
        let is_last =
            RESULT_NAMES.iter().any(|it| function.parameters[count - 1].name.to_lowercase().starts_with(it));
        kept = if is_last { 0..wanted - 1 } else { results..count };
        let message = format!(
            "there is a pointer for each of the {results} results, but `{symbol}` stores them together in one struct"
        );
        (
            message,
            "Its first parameter points at that struct, whose members are the results in their order."
                .to_owned(),
        )
    } else if contract.result_comes_first() && count == wanted - 1 {
        let how =
            if returns { "is declared to return its result" } else { "has no parameter for its result" };
        (format!("`{symbol}` {how}, but stores that through its first parameter"), FIRST_PARAMETER.to_owned())
    } else if let ([only], false, true) = (contract.returned(), returns, count == wanted + 1) {
        let message = format!(
            "`{symbol}` returns its `{}` directly, and takes no pointer for it",
            contract.slots[only.slot].text
        );
        (
            message,
            "Only a memref, a complex number or several results come back through a pointer.".to_owned(),
        )
    } else if contract.symbol == Symbol::Wrapper && contract.takes_descriptors() && count >= wanted + 2 {
        let message =
            format!("`{symbol}` takes one pointer for each memref, and not the fields of its descriptor");
        (message, "Only the plain symbol takes those one by one.".to_owned())
    } else {
        return None;
    };
    rewrite.keep_fitting(kept);
    Some(error(pair, &message, &help, rewrite))
}

fn needs_wrapper(Pair { function, contract, .. }: Pair) -> bool {
    let is_flattened = function.parameters.len() + 2 > contract.parameters.len();
    contract.results.len() > 1
        || contract.takes_descriptors()
            && (!is_flattened || function.parameters.len() <= contract.argument_count)
}

fn plain_symbol(pair: Pair, wrapper: &Contract) -> (String, String) {
    let Pair { function, contract, .. } = pair;
    let (name, through) = (contract.symbol_name(), wrapper.symbol_name());
    let buffer = (0..contract.argument_count).find(|&slot| contract.buffer(slot).is_some());
    let own = buffer.and_then(|slot| function.parameters.get(slot)).map(|it| &it.ty);
    let is_array = own.and_then(pointee).is_some_and(|it: &CType| !is_record(innermost(it)));
    let message = match buffer.filter(|_| function.parameters.len() < contract.parameters.len()) {
        Some(slot) => {
            let (what, written) =
                (if is_array { "an array" } else { "one descriptor" }, &contract.slots[slot].text);
            let fields = contract.parameters.iter().filter(|it| it.slot == slot).count();
            format!(
                "`{name}` is given {what} for a `{written}`, but takes the {fields} fields of its descriptor one by one"
            )
        }
        None => format!("`{name}` returns a struct as LLVM does, and C expects it elsewhere"),
    };
    let advice = if contract.has_wrapper { "" } else { WRAPPER_ADVICE };
    let help = format!(
        "Call `{through}`, which takes a pointer to each descriptor, and stores a memref or several results through its first parameter. {advice}"
    );
    (message, help.trim_end().to_owned())
}

/// For a declaration with the right number of parameters. The fix mends all that are wrong, and the words are the first's.
fn wrong_operands(pair: Pair) -> Option<Vec<Diagnostic>> {
    let Pair { function, contract, text } = pair;
    if function.parameters.len() != contract.parameters.len() {
        return None;
    }
    let found: Vec<_> =
        contract.parameters.iter().enumerate().map(|(at, wanted)| pair.misfit(Some(at), wanted)).collect();
    if found.iter().any(Option::is_some)
        && let Some(error) = result_last(pair)
    {
        return Some(vec![error]);
    }
    let of_result = if let [only] = contract.returned() { pair.misfit(None, only) } else { None };
    let first = found.iter().flatten().next().or(of_result.as_ref())?;
    let mut rewrite = Rewrite::new(pair, contract);
    for (at, (parameter, misfit)) in function.parameters.iter().zip(&found).enumerate() {
        // A struct that is right for one parameter must not be changed for another.
        let is_shared = || {
            let is_alike = |other: &CType| {
                pointee(other).map(|it| &it.spelling) == pointee(&parameter.ty).map(|it| &it.spelling)
            };
            function
                .parameters
                .iter()
                .zip(&found)
                .any(|(other, misfit)| misfit.is_none() && is_alike(&other.ty))
        };
        let own = text.slice(&parameter.range).map(str::to_owned);
        let ty = match misfit.as_ref().map(|it| &it.repair) {
            None => None,
            Some(Repair::Struct(edits)) if !is_shared() => {
                rewrite.edits.extend(edits.iter().cloned());
                None
            }
            Some(Repair::PointAt(spelling)) => Some(format!("{spelling} *")),
            Some(Repair::TakeAddress(spelling)) => {
                let arguments = function.calls.iter().filter_map(|call| call.arguments.get(at)?.as_ref());
                rewrite.edits.extend(arguments.map(|range| insert(range.start, "&")));
                Some(format!("{spelling} *"))
            }
            Some(Repair::Retype | Repair::Struct(_)) => match rewrite.type_of(&contract.parameters[at]) {
                Some(ty) => Some(ty),
                None => continue,
            },
        };
        rewrite.parameters[at] = ty.map(|ty| declared(&ty, &parameter.name).trim_end().to_owned()).or(own);
    }
    let error = match &first.repair {
        Repair::Struct(edits) if rewrite.edits.starts_with(edits) => {
            let fix = rewrite.finish("Mend the struct").and_then(|(_, fix)| fix);
            at_declaration(pair, &first.message).with_help(first.help.clone()).with_fix(fix)
        }
        _ => error(pair, &first.message, &first.help, rewrite),
    };
    Some(with_note(pair, error, first))
}
