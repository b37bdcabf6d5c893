//! The verdict on one declaration.

use std::ops::Range;

use mlirplay_api::caller::CallerDeclaration;
use mlirplay_api::diagnostic::Diagnostic;
use mlirplay_protocol::compile::Locations;
use mlirplay_protocol::translation::{CFunction, CShape, CType};

use super::contract::Contract;
use super::leaves::{innermost, pointee};
use super::operands::Pair;
use super::rewrite::Rewrite;
use super::text::CallerText;
use super::{mistakes, travel};

/// A function of the caller's, and the one of the source that has its name.
pub struct Declaration<'a>(Pair<'a>);

pub struct Verdict {
    /// An error and its notes. Empty if the declaration is right.
    pub diagnostics: Vec<Diagnostic>,
    /// As in a `BoundFunction`.
    pub if_result_is_last: Option<Diagnostic>,
}

impl<'a> Declaration<'a> {
    pub fn new(function: &'a CFunction, contract: &'a Contract<'a>, text: &'a CallerText<'a>) -> Self {
        Self(Pair { function, contract, text })
    }

    /// `real` and `declared` locate the pieces of the function, and those of the declaration's model.
    pub fn judge(&self, real: &Locations, declared: &Locations) -> Verdict {
        let pair = self.0;
        match (travel::fault(pair, real, declared), mistakes::result_last(pair)) {
            (Some(fault), _) => {
                Verdict { diagnostics: mistakes::explain(pair, fault), if_result_is_last: None }
            }
            (None, Some(error)) if mistakes::says_result_is_last(pair) => {
                Verdict { diagnostics: vec![error], if_result_is_last: None }
            }
            (None, if_result_is_last) => Verdict { diagnostics: Vec::new(), if_result_is_last },
        }
    }

    /// For the Convention tab.
    pub fn shown(&self, matches: bool) -> CallerDeclaration {
        let Pair { function, contract, text } = self.0;
        let mut structs = Vec::new();
        for operand in function.parameters.iter().chain([&function.result]) {
            collect_structs(pointee(&operand.ty).unwrap_or(&operand.ty), &mut structs);
        }
        let define = |(name, body): &(&str, Range<usize>)| {
            Some(format!(
                "struct {} {};\n",
                name.trim_start_matches("struct "),
                text.slice(&Some(body.clone()))?
            ))
        };
        let definitions: String = structs.iter().filter_map(define).collect();
        let wrapper = contract.of_wrapper();
        let right = Rewrite::from_scratch(self.0, contract)
            .or_else(|| contract.can_be_wrapped.then(|| Rewrite::from_scratch(self.0, &wrapper)).flatten());
        let written = format!("{definitions}{};", text.slice(&function.header).unwrap_or(&function.name));
        CallerDeclaration {
            symbol: function.symbol.clone(),
            line: text.position(function.at).map_or(0, |at| at.line),
            right: right.unwrap_or_else(|| {
                if matches {
                    written.clone()
                } else {
                    "// C has no types that travel as these do.".to_owned()
                }
            }),
            written,
            matches,
        }
    }
}

/// Those that the caller defines, each after the ones that it holds.
fn collect_structs<'a>(ty: &'a CType, found: &mut Vec<(&'a str, Range<usize>)>) {
    let ty = innermost(ty);
    if let CShape::Record { fields, body: Some(body) } = &ty.shape
        && found.iter().all(|(_, known)| known != body)
    {
        fields.iter().for_each(|field| collect_structs(&field.ty, found));
        found.push((&ty.spelling, body.clone()));
    }
}
