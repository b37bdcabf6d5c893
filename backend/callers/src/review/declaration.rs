//! The verdict on one declaration.

use std::ops::Range;

use mlirplay_api::caller::{CallerDeclaration, CallerLanguage};
use mlirplay_api::diagnostic::{Diagnostic, Edit};
use mlirplay_protocol::compile::Locations;
use mlirplay_protocol::translation::{CFunction, CShape, CType};

use super::contract::Contract;
use super::leaves::{innermost, pointee};
use super::operands::Pair;
use super::rewrite::Rewrite;
use super::text::CallerText;
use super::{mistakes, order, travel};

/// A function of the caller's, and the one of the source that has its name.
pub struct Declaration<'a>(Pair<'a>);

pub struct Verdict {
    /// An error and its notes. Empty if the declaration is right.
    pub diagnostics: Vec<Diagnostic>,
    /// As in a `BoundFunction`.
    pub if_result_is_last: Vec<Diagnostic>,
}

impl<'a> Declaration<'a> {
    pub fn new(function: &'a CFunction, contract: &'a Contract<'a>, text: &'a CallerText<'a>) -> Self {
        Self(Pair { function, contract, text })
    }

    /// `real` and `declared` locate the pieces of the function, and those of the declaration's model.
    pub fn judge(&self, real: &Locations, declared: &Locations) -> Verdict {
        let pair = self.0;
        let diagnostics = match travel::fault(pair, real, declared) {
            Some(fault) => mistakes::explain(pair, fault),
            None => Vec::from_iter(order::result_last(pair).filter(|_| order::says_result_is_last(pair))),
        };
        Verdict { diagnostics, if_result_is_last: order::if_result_is_last(pair) }
    }

    /// For the Convention tab. `error` is the verdict's.
    pub fn shown(&self, error: Option<&Diagnostic>) -> CallerDeclaration {
        let Pair { function, contract, text } = self.0;
        let written = self.spelled(&[]).unwrap_or_else(|| format!("{}(…);", function.name));
        // With the caller's own names and lines, the difference is easy to see.
        let mended = || self.spelled(&error?.fix.as_ref()?.edits).filter(|it| *it != written);
        let of_wrapper =
            || Rewrite::from_scratch(self.0, &contract.of_wrapper()).filter(|_| contract.can_be_wrapped);
        let right = mended().or_else(|| Rewrite::from_scratch(self.0, contract));
        CallerDeclaration {
            symbol: function.symbol.clone(),
            line: text.position(function.at).map_or(0, |at| at.line),
            right: match error {
                None => right.unwrap_or_else(|| written.clone()),
                Some(_) => right
                    .or_else(of_wrapper)
                    .unwrap_or_else(|| "// C has no types that travel as these do.".to_owned()),
            },
            written,
            matches: error.is_none(),
        }
    }

    /// The declaration after the structs that it points at, with these edits made.
    fn spelled(&self, edits: &[Edit]) -> Option<String> {
        let (Pair { function, text, .. }, mut structs) = (self.0, Vec::new());
        for operand in function.parameters.iter().chain([&function.result]) {
            collect_structs(pointee(&operand.ty).unwrap_or(&operand.ty), &mut structs);
        }
        let define = |(name, body): &(&str, Range<usize>)| {
            Some(format!("struct {} {};\n", name.trim_start_matches("struct "), text.edited(body, edits)?))
        };
        let added =
            edits.iter().filter(|edit| edit.text.starts_with("typedef")).map(|edit| edit.text.clone());
        let definitions: String = structs.iter().filter_map(define).chain(added).collect();
        Some(format!("{definitions}{};", text.edited(function.header.as_ref()?, edits)?))
    }
}

/// Adds the right declaration to clang's error about a call of the function that has none.
pub fn declare(error: &mut Diagnostic, contract: &Contract, text: &CallerText) {
    let name = contract.symbol_name();
    if !error.message.contains("undeclared") || !error.message.contains(&format!("'{name}'")) {
        return;
    }
    let function = CFunction { name, ..CFunction::default() };
    if let Some(right) = Rewrite::from_scratch(Pair { function: &function, contract, text }, contract) {
        let linkage = if text.language == CallerLanguage::Cpp { ", within `extern \"C\" { }`" } else { "" };
        (error.help, error.fix) = (Some(format!("Declare it above its first use{linkage}:\n{right}")), None);
    }
}

/// Those that the caller defines, each after the ones that it holds.
fn collect_structs<'a>(ty: &'a CType, found: &mut Vec<(&'a str, Range<usize>)>) {
    let ty = innermost(ty);
    if let CShape::Record { fields, body: Some(body), .. } = &ty.shape
        && found.iter().all(|(_, known)| known != body)
    {
        fields.iter().for_each(|field| collect_structs(&field.ty, found));
        found.push((&ty.spelling, body.clone()));
    }
}
