//! The well-known ways to get a declaration wrong, each with its explanation and its fix.

use mlirplay_api::diagnostic::Diagnostic;
use mlirplay_protocol::translation::{CShape, CType};
use mlirplay_values::prototype::Symbol;

use super::contract::Contract;
use super::fit::{Misfit, Repair};
use super::leaves::{innermost, is_record, leaves, pointee};
use super::operands::Pair;
use super::order::{self, FIRST_PARAMETER};
use super::rewrite::Rewrite;
use super::symbols::WRAPPER_ADVICE;
use super::text::insert;
use super::travel::Fault;
use crate::c::declared;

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
                pair.error(&misfit.message).with_help(misfit.help.clone()).with_fix(fix),
                misfit,
            );
        }
        Fault::Type(misfit) => (misfit.message, misfit.help),
        Fault::Place(message) => (message, wrong_count(pair)),
    };
    let mut rewrite = Rewrite::new(pair, pair.contract);
    rewrite.keep_fitting(0..pair.function.parameters.len());
    vec![rewrite.into_error(&message, &help)]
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
    } else if let Some(number) = whole_complex(pair).filter(|_| count < wanted) {
        let message = format!(
            "{} is one complex number, but `{symbol}` takes its two parts as two parameters",
            pair.subject(Some(number))
        );
        (message, format!("On {}, C passes those in another way.", contract.abi.target.label))
    } else if returns && contract.returned().is_empty() && count == wanted {
        (
            format!(
                "`{symbol}` is declared to return `{}`, but returns nothing",
                function.result.ty.spelling
            ),
            String::new(),
        )
    } else if contract.result_comes_first() && results > 1 && count == wanted - 1 + results {
        let is_last = order::names_result(&function.parameters[count - 1].name);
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
    Some(rewrite.into_error(&message, &help))
}

/// The first parameter that is a pair by value, if the function takes a complex number.
fn whole_complex(Pair { function, contract, .. }: Pair) -> Option<usize> {
    contract.parameters.iter().find(|wanted| wanted.name.ends_with(".re"))?;
    function
        .parameters
        .iter()
        .position(|it| matches!(leaves(&it.ty)[..], [re, _] if pointee(re.ty).is_none()))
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
        && let Some(error) = order::result_last(pair).or_else(|| order::shuffled(pair))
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
            pair.error(&first.message).with_help(first.help.clone()).with_fix(fix)
        }
        _ => rewrite.into_error(&first.message, &first.help),
    };
    Some(with_note(pair, error, first))
}
