//! Holds one parameter of a declaration, or its result, against the piece that it stands for.

use mlirplay_api::diagnostic::Diagnostic;
use mlirplay_protocol::translation::{CFunction, CParameter, CShape, CType};
use mlirplay_values::types::Scalar;

use super::contract::{Contract, Want, Wanted};
use super::descriptor::Descriptor;
use super::fit::{Flow, Misfit, Repair, c_name, consequence, holds_elements, holds_number, is_raw_byte};
use super::leaves::{Leaf, innermost, is_address, is_integer, is_record, is_untyped, leaves, pointee};
use super::text::CallerText;

/// A declaration of the caller's, and the function that it names.
#[derive(Clone, Copy)]
pub struct Pair<'a> {
    pub function: &'a CFunction,
    pub contract: &'a Contract<'a>,
    pub text: &'a CallerText<'a>,
}

impl Pair<'_> {
    /// How the parameters flow, and how the result does. A function that the caller defines is a callback.
    pub fn flows(&self) -> (Flow, Flow) {
        if self.function.is_defined {
            (Flow::FromKernel, Flow::ToKernel)
        } else {
            (Flow::ToKernel, Flow::FromKernel)
        }
    }

    /// The parameter of that number, or else the result.
    pub fn operand(&self, number: Option<usize>) -> &CParameter {
        number.map_or(&self.function.result, |number| &self.function.parameters[number])
    }

    pub fn subject(&self, number: Option<usize>) -> String {
        match (number, self.operand(number).name.as_str()) {
            (None, _) => format!("the result of `{}`", self.function.name),
            (Some(number), "") => format!("parameter {} of `{}`", number + 1, self.function.name),
            (_, name) => format!("`{name}`"),
        }
    }

    /// On the declaration's line.
    pub fn error(&self, message: &str) -> Diagnostic {
        Diagnostic::error(message).in_caller(self.text.position(self.function.at))
    }

    /// Of a whole operand.
    pub fn misfit(&self, number: Option<usize>, wanted: &Wanted) -> Option<Misfit> {
        self.misfit_as(number, &self.operand(number).ty, wanted)
    }

    /// `ty` is what travels for the operand: a part of it, or a pointer to it.
    pub fn misfit_as(&self, number: Option<usize>, ty: &CType, wanted: &Wanted) -> Option<Misfit> {
        let (subject, (inward, outward)) = (self.subject(number), self.flows());
        match wanted.want {
            Want::Descriptor => self.descriptor(&subject, ty, wanted.slot),
            Want::Results => {
                self.results(&subject, ty, number.is_none() || self.operand(number).is_one_object)
            }
            _ => self.piece(&subject, ty, wanted, if number.is_some() { inward } else { outward }),
        }
    }

    fn piece(&self, subject: &str, ty: &CType, wanted: &Wanted, flow: Flow) -> Option<Misfit> {
        let (abi, slot) = (self.contract.abi, &self.contract.slots[wanted.slot]);
        let name = match wanted.name.find(['.', '[']).filter(|_| wanted.name != slot.name) {
            Some(_) => format!("{} of {}", wanted.name, self.contract.function()),
            None => self.contract.slot_name(wanted.slot),
        };
        let differs = |what: String, help: String| {
            Some(Misfit::new(format!("{subject} is `{}`, but {name} is {what}", ty.spelling), help))
        };
        let convert = |ty, scalar: Scalar, flow| {
            format!(
                "In C, that is `{}`. {}",
                c_name(scalar, abi, self.text.language),
                consequence(ty, scalar, flow, abi)
            )
        };
        match (&wanted.want, pointee(ty)) {
            (&Want::Number(scalar), _) if holds_number(ty, scalar, flow, abi) => None,
            (&Want::Number(scalar), _) => differs(format!("`{scalar}`"), convert(ty, scalar, flow)),
            (&Want::Vector { bytes }, None) if ty.size >= bytes || flow == Flow::InMemory => None,
            (Want::Vector { .. }, _) => {
                differs(format!("`{}`", slot.text), "A vector travels by value.".to_owned())
            }
            (Want::Data(element), Some(own)) if !holds_elements(own, element, abi) => differs(
                format!("a pointer to `{element}`"),
                convert(innermost(own), element.scalar(), Flow::InMemory),
            ),
            _ if is_address(ty) => None,
            _ => differs("a pointer".to_owned(), "Pass an address.".to_owned()),
        }
    }

    fn descriptor(&self, subject: &str, ty: &CType, slot: usize) -> Option<Misfit> {
        let (descriptor, name) =
            (Descriptor::of(slot, self.contract, self.text)?, self.contract.slot_name(slot));
        let (abi, symbol, written) =
            (self.contract.abi, self.contract.symbol_name(), &self.contract.slots[slot].text);
        let Some(pointed) = pointee(ty).map(innermost) else {
            let help = "The C wrapper takes a pointer to each descriptor.";
            return if is_record(ty) {
                let message =
                    format!("{subject} is a descriptor by value, but `{symbol}` takes a pointer to it");
                let help =
                    format!("{help} On {}, a struct of this size travels in another way.", abi.target.label);
                Some(Misfit {
                    repair: Repair::TakeAddress(ty.spelling.clone()),
                    ..Misfit::new(message, help)
                })
            } else {
                (!is_address(ty)).then(|| {
                    Misfit::new(format!("{subject} is `{}`, but {name} is a `{written}`", ty.spelling), help)
                })
            };
        };
        let element = &self.contract.buffer(slot)?.element;
        let is_word = is_integer(pointed) && pointed.size == abi.target.pointer_bytes;
        match &pointed.shape {
            CShape::Record { .. }
                if leaves(pointed).iter().any(|leaf| is_address(leaf.ty) || is_untyped(leaf.ty)) =>
            {
                descriptor.misfit(pointed)
            }
            CShape::Pointer(inner) if is_record(inner) => {
                let message = format!(
                    "{subject} is a pointer to a pointer, but `{symbol}` takes the descriptor's own address"
                );
                Some(Misfit {
                    repair: Repair::PointAt(inner.spelling.clone()),
                    ..Misfit::new(message, "Only a packed call has that second level.")
                })
            }
            // The caller lays the descriptor out by itself, in words or in bytes.
            CShape::Void | CShape::Opaque => None,
            CShape::Pointer(inner) if is_untyped(inner) => None,
            _ if (is_word || is_raw_byte(pointed))
                && !holds_number(pointed, element.scalar(), Flow::InMemory, abi) =>
            {
                None
            }
            _ => Some(Misfit::new(
                format!(
                    "{subject} points at an array of `{}`, but {name} is a `{written}`, which is passed as a descriptor",
                    pointed.spelling
                ),
                format!(
                    "`{symbol}` would read the array's first elements as pointers and sizes. Put the array's address into a descriptor, and pass the address of that."
                ),
            )),
        }
    }

    fn results(&self, subject: &str, ty: &CType, is_one_object: bool) -> Option<Misfit> {
        let (contract, slots) = (self.contract, self.contract.result_slots());
        let Some(pointed) = pointee(ty) else {
            let message = format!(
                "{subject} is `{}`, but the first parameter is where {} stores its result",
                ty.spelling,
                contract.function()
            );
            return (!is_address(ty)).then(|| Misfit::new(message, "It is a pointer to the room for that."));
        };
        if slots.len() == 1 && Descriptor::of(slots.start, contract, self.text).is_some() {
            return self.descriptor(subject, ty, slots.start);
        }
        if is_untyped(pointed) || is_raw_byte(pointed) {
            return None;
        }
        // libstdc++'s name for a tuple's members.
        if leaves(pointed).iter().any(|leaf| leaf.name() == "_M_head_impl")
            || pointed.spelling.contains("tuple<")
        {
            let message = format!(
                "{subject} points at a `std::tuple`, but {} stores its results as a plain struct",
                contract.function()
            );
            return Some(Misfit::new(
                message,
                "A tuple may lay out its members in any order, and libstdc++ reverses them.",
            ));
        }
        let members: Vec<&CType> = match &pointed.shape {
            CShape::Record { fields, .. } if fields.len() == slots.len() => {
                fields.iter().map(|field| &field.ty).collect()
            }
            CShape::Array { of, .. } => vec![of; slots.len()],
            _ => Vec::new(),
        };
        let of_member = slots.clone().zip(members).filter(|(_, ty)| is_record(ty)).find_map(|(slot, ty)| {
            let misfit = Descriptor::of(slot, contract, self.text)?.misfit(ty)?;
            Some(if matches!(misfit.repair, Repair::Struct(_)) {
                misfit
            } else {
                Misfit { repair: Repair::Retype, ..misfit }
            })
        });
        of_member.or_else(|| self.stored(subject, pointed, is_one_object))
    }

    /// Piece by piece, however the caller has grouped them.
    fn stored(&self, subject: &str, pointed: &CType, is_one_object: bool) -> Option<Misfit> {
        let own = leaves(pointed);
        let covering = |offset: u64| -> Option<(&Leaf, u64)> {
            // A pointer may be to the first of several.
            let offset = if is_one_object { offset } else { offset.checked_rem(pointed.size)? };
            own.iter()
                .find(|leaf| (leaf.offset..leaf.offset + leaf.ty.size).contains(&offset))
                .map(|leaf| (leaf, offset))
        };
        self.contract.results.iter().find_map(|wanted| match covering(wanted.offset) {
            Some((leaf, _)) if is_untyped(leaf.ty) => None,
            Some((leaf, offset)) if leaf.offset == offset => {
                let field = leaf.field.map_or(format!("what {subject} points at"), |it| format!("the field `{}` of `{}`", it.name, pointed.spelling));
                self.piece(&field, leaf.ty, wanted, Flow::InMemory)
            }
            _ => Some(Misfit::new(
                format!("`{}` has no field at byte {}, where {} stores {}", pointed.spelling, wanted.offset, self.contract.function(), wanted.name),
                "The results come back together as one struct, in their order, and each memref among them as a whole descriptor.",
            )),
        })
    }
}
