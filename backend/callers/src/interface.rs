//! The signature as its callers see it, in any language.

use mlirplay_values::layout::{Abi, Extent, Frame};
use mlirplay_values::prototype::{Prototype, Symbol};
use mlirplay_values::signature::Signature;
use mlirplay_values::types::{Scalar, Slot, Type};

use crate::form::Form;
use crate::text::variable_names;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Value,
    Ranked(usize),
    Unranked,
    Bare,
}

/// An argument or a result, as far as the signature tells.
pub struct Item {
    pub slot: usize,
    pub label: String,
    /// Where the program keeps it: `arg_x`, `result` or `results.r1`.
    pub place: String,
    pub form: Form,
    pub shape: Shape,
}

/// The signature, as its callers see it.
pub struct Interface {
    pub abi: Abi,
    pub symbol: Symbol,
    /// The prototype of `symbol`.
    pub prototype: Prototype,
    pub arguments: Vec<Item>,
    pub results: Vec<Item>,
    /// The results as one struct.
    pub frame: Frame,
}

/// Why no caller is written for this signature: it has a type that the languages have no common form for.
pub fn obstacle(signature: &Signature) -> Option<String> {
    let (arguments, results) = signature.passed();
    let is_plain = |slot: &Slot| {
        slot.ty
            .numeric()
            .is_some_and(|(it, _)| !it.scalar().is_wide() && !matches!(it.scalar(), Scalar::Small(_)))
    };
    let slot = arguments.iter().chain(&results).find(|slot| !is_plain(slot))?;
    Some(format!("{} has a type that callers are not written for, `{}`", slot.name, slot.text))
}

impl Interface {
    pub fn new(signature: &Signature, symbol: Symbol) -> Self {
        let abi = signature.abi;
        let (arguments, results) = signature.passed();
        let item = |(slot, (passed, place)): (usize, (&Slot, String))| {
            let (element, shape) = match &passed.ty {
                Type::Element(element) => (element, Shape::Value),
                Type::Buffer(buffer) if abi.bare_pointers => (&buffer.element, Shape::Bare),
                Type::Buffer(buffer) => (
                    &buffer.element,
                    buffer.shape.as_ref().map_or(Shape::Unranked, |shape| Shape::Ranked(shape.len())),
                ),
                _ => return None,
            };
            Some(Item { slot, label: passed.name.clone(), place, form: Form::new(element, abi), shape })
        };
        let place =
            |number| if results.len() == 1 { "result".to_owned() } else { format!("results.r{number}") };
        Self {
            abi,
            symbol,
            frame: abi
                .frame(&results)
                .unwrap_or(Frame { members: Vec::new(), extent: Extent { size: 0, align: 1 } }),
            prototype: Prototype::new(signature, symbol, abi),
            arguments: arguments
                .iter()
                .zip(variable_names(&arguments))
                .enumerate()
                .filter_map(item)
                .collect(),
            results: (arguments.len()..).zip(results.iter().zip((0..).map(place))).filter_map(item).collect(),
        }
    }

    /// The variable that receives whatever is returned.
    pub fn result_variable(&self) -> &'static str {
        if self.results.len() == 1 { "result" } else { "results" }
    }

    /// The wrapper takes a pointer to the result before its arguments.
    pub fn result_comes_first(&self) -> bool {
        self.prototype.results.len() < self.results.len()
    }
}
