//! Writes the declaration that the caller should have had, with as many of its own types and names as fit.

use mlirplay_api::diagnostic::{Diagnostic, Edit, Fix};
use mlirplay_protocol::translation::{CType, Passing};
use mlirplay_values::prototype::{Symbol, is_identifier};
use mlirplay_values::types::{Element, Type};

use super::contract::{Contract, Want, Wanted};
use super::descriptor::Descriptor;
use super::fit::c_name;
use super::leaves::{is_record, pointee};
use super::operands::Pair;
use super::text::{insert, on_lines, replace};
use crate::c::declared;
use crate::text::Definitions;

const NO_SUCH_TYPE: &str =
    "C has no types that travel as LLVM passes these. Start from the generated caller, which has an adapter.";

pub struct Rewrite<'a> {
    pair: Pair<'a>,
    /// The pair's own, or its wrapper's.
    contract: &'a Contract<'a>,
    definitions: Definitions,
    /// For each parameter of the contract, the text that it has in the new declaration, where that is settled.
    pub parameters: Vec<Option<String>>,
    /// Outside the declaration.
    pub edits: Vec<Edit>,
    /// It is to be shown by itself, and uses none of the caller's types.
    stands_alone: bool,
}

impl<'a> Rewrite<'a> {
    pub fn new(pair: Pair<'a>, contract: &'a Contract<'a>) -> Self {
        let parameters = vec![None; contract.parameters.len()];
        Self {
            pair,
            contract,
            definitions: Definitions::default(),
            parameters,
            edits: Vec::new(),
            stands_alone: false,
        }
    }

    /// The definitions and the declaration that suit the function. `None` if C has no types that travel as its own do.
    pub fn from_scratch(pair: Pair<'a>, contract: &'a Contract<'a>) -> Option<String> {
        let mut rewrite = Self { stands_alone: true, ..Self::new(pair, contract) };
        let header = rewrite.header()?;
        Some(format!("{}{header};", rewrite.definitions.text("\n")))
    }

    /// Gives each argument the next of these parameters of the caller's that fits it.
    pub fn keep_fitting(&mut self, numbers: impl IntoIterator<Item = usize>) {
        let mut unused: Vec<usize> = numbers.into_iter().collect();
        let pair = Pair { contract: self.contract, ..self.pair };
        for (wanted, text) in self.contract.parameters.iter().zip(&mut self.parameters) {
            let fits = |&number: &usize| {
                !matches!(wanted.want, Want::Results | Want::Vector { .. })
                    && pair.misfit(Some(number), wanted).is_none()
            };
            if let Some(at) = unused.iter().position(fits) {
                *text =
                    pair.text.slice(&pair.function.parameters[unused.remove(at)].range).map(str::to_owned);
            }
        }
    }

    /// The error on the declaration's line, with the new declaration as its fix.
    pub fn into_error(self, message: &str, help: &str) -> Diagnostic {
        let error = self.pair.error(message);
        let (advice, fix) = match self.finish("Use the right declaration") {
            Some((right, fix)) => (format!("The right declaration is:\n{right}"), fix),
            None => (NO_SUCH_TYPE.to_owned(), None),
        };
        error.with_help(format!("{help} {advice}").trim_start().to_owned()).with_fix(fix)
    }

    /// Returns the new declaration, and the fix that puts it in place.
    pub fn finish(mut self, title: &str) -> Option<(String, Option<Fix>)> {
        let (header, Pair { function, text, .. }) = (self.header()?, self.pair);
        let definitions = self.definitions.text("\n");
        let shown = format!("{definitions}{header};");
        let (Some(range), Some(start)) = (&function.header, function.start) else {
            return Some((shown, None));
        };
        let is_unchanged = |old: &str| old.split_whitespace().eq(header.split_whitespace());
        self.edits.extend(
            text.slice(&function.header).filter(|old| !is_unchanged(old)).map(|_| replace(range, &*header)),
        );
        if self.contract.symbol != self.pair.contract.symbol {
            let name = self.name();
            self.edits.extend(
                function.calls.iter().filter_map(|call| Some(replace(call.callee.as_ref()?, &*name))),
            );
        }
        let needs_header = [&definitions]
            .into_iter()
            .chain(self.edits.iter().map(|it| &it.text))
            .any(|it| it.contains("_t"))
            && !["stdint", "cstdint", "inttypes", "cinttypes"].iter().any(|name| text.has_word(name));
        self.edits.extend((!definitions.is_empty()).then(|| insert(start, definitions)));
        let top = text.text.len() - text.text.trim_start_matches('\u{feff}').len();
        let include = needs_header.then(|| insert(top, "#include <stdint.h>\n"));
        Some((shown, text.fix(title, include.into_iter().chain(self.edits).collect())))
    }

    fn name(&self) -> String {
        let own = &self.pair.function.name;
        if self.contract.symbol == self.pair.contract.symbol {
            own.clone()
        } else {
            Symbol::Wrapper.name(own)
        }
    }

    fn header(&mut self) -> Option<String> {
        let (contract, own) = (self.contract, &self.pair.function.result);
        let pair = Pair { contract, ..self.pair };
        let result = match contract.returned() {
            [] => "void".to_owned(),
            [Wanted { want: Want::Vector { .. }, .. }] => return None,
            [only]
                if !self.stands_alone
                    && own.passing != Passing::Reference
                    && pair.misfit(None, only).is_none() =>
            {
                own.ty.spelling.clone()
            }
            [only] => self.type_of(only)?,
            _ => return None,
        };
        let mut parameters = Vec::new();
        for (wanted, settled) in contract.parameters.iter().zip(self.parameters.clone()) {
            parameters.push(match settled {
                Some(text) => text,
                None => {
                    let name = self.free_name(wanted, &parameters);
                    declared(&self.type_of(wanted)?, &name)
                }
            });
        }
        let list = if parameters.is_empty() { "void".to_owned() } else { parameters.join(", ") };
        Some(format!("{}({list})", declared(&result, &self.name())))
    }

    fn free_name(&self, wanted: &Wanted, earlier: &[String]) -> String {
        let plain = wanted.name.trim_start_matches('%').replace(['.', '['], "_").replace(']', "");
        let mut name = if is_identifier(&plain) { plain } else { format!("arg{}", earlier.len()) };
        let is_taken = |name: &str| {
            KEYWORDS.contains(&name)
                || self
                    .parameters
                    .iter()
                    .flatten()
                    .chain(earlier)
                    .any(|text| text.rsplit([' ', '*', '&']).next() == Some(name))
        };
        while is_taken(&name) {
            name.push('_');
        }
        name
    }

    pub fn type_of(&mut self, wanted: &Wanted) -> Option<String> {
        let name = |scalar| c_name(scalar, self.contract.abi, self.pair.text.language);
        Some(match &wanted.want {
            Want::Number(scalar) => name(*scalar),
            Want::Data(element) => format!("{} *", name(element.scalar())),
            Want::Pointer => "void *".to_owned(),
            Want::Descriptor => format!("{} *", self.descriptor(wanted.slot)?),
            Want::Results => format!("{} *", self.results()?),
            Want::Vector { .. } => return None,
        })
    }

    fn descriptor(&mut self, slot: usize) -> Option<String> {
        let descriptor = Descriptor::of(slot, self.contract, self.pair.text)?;
        let operands = self.pair.function.parameters.iter().chain([&self.pair.function.result]);
        let fits = |ty: &&CType| !self.stands_alone && is_record(ty) && descriptor.misfit(ty).is_none();
        if let Some(own) = operands.map(|it| pointee(&it.ty).unwrap_or(&it.ty)).find(fits) {
            return Some(own.spelling.clone());
        }
        Some(self.define(descriptor.type_name(), &descriptor.body(&[])))
    }

    fn results(&mut self) -> Option<String> {
        let (contract, mut members) = (self.contract, String::new());
        for (number, slot) in contract.result_slots().enumerate() {
            let name = |scalar| c_name(scalar, contract.abi, self.pair.text.language);
            members += &match &contract.slots[slot].ty {
                Type::Buffer(_) if contract.result_slots().len() == 1 => return self.descriptor(slot),
                Type::Buffer(_) => format!(" {} r{number};", self.descriptor(slot)?),
                Type::Element(Element::Scalar(scalar)) => format!(" {} r{number};", name(*scalar)),
                Type::Element(Element::Complex(part)) => format!(" {} r{number}[2];", name(*part)),
                Type::Pointer => format!(" void *r{number};"),
                _ => return None,
            };
        }
        Some(self.define("Results".to_owned(), &format!("{{{members} }}")))
    }

    fn define(&mut self, mut name: String, body: &str) -> String {
        while !self.stands_alone && self.pair.text.has_word(&name) {
            name.push('_');
        }
        self.definitions.add(format!("typedef struct {} {name};", on_lines(body)));
        name
    }
}

/// Those that are likely names for a value in MLIR.
const KEYWORDS: [&str; 20] = [
    "and", "bool", "case", "char", "class", "const", "default", "delete", "double", "else", "false", "float",
    "if", "int", "long", "new", "or", "short", "signed", "true",
];
