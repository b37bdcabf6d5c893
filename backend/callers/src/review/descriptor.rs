//! Holds a struct of the caller's against the descriptor of a memref.

use mlirplay_api::diagnostic::Edit;
use mlirplay_protocol::translation::{CShape, CType};
use mlirplay_values::layout::Role;
use mlirplay_values::types::{Buffer, Element, Scalar};

use super::contract::Contract;
use super::fit::{Flow, Misfit, Repair, c_name, consequence, holds_elements};
use super::leaves::{Leaf, innermost, is_address, is_integer, is_untyped, leaves, pointee};
use super::text::{CallerText, on_lines, replace};

/// What the name of a field says about it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Meaning {
    Allocated,
    Aligned,
    Offset,
    Sizes,
    Strides,
}

const WORDS: [(Meaning, &[&str]); 5] = [
    (Meaning::Allocated, &["alloc", "base"]),
    (Meaning::Aligned, &["align"]),
    (Meaning::Offset, &["offset"]),
    (Meaning::Sizes, &["size", "shape", "dim"]),
    (Meaning::Strides, &["stride"]),
];

fn meaning(leaf: &Leaf) -> Option<Meaning> {
    let name = leaf.name().to_lowercase();
    let mut said = WORDS.iter().filter(|(_, words)| words.iter().any(|word| name.contains(word)));
    said.next().filter(|_| said.next().is_none()).map(|(meaning, _)| *meaning)
}

pub struct Descriptor<'a> {
    contract: &'a Contract<'a>,
    text: &'a CallerText<'a>,
    slot: usize,
    buffer: &'a Buffer,
}

impl<'a> Descriptor<'a> {
    /// `None` unless the slot has a descriptor.
    pub fn of(slot: usize, contract: &'a Contract<'a>, text: &'a CallerText<'a>) -> Option<Self> {
        let buffer = contract.buffer(slot).filter(|_| !contract.abi.bare_pointers)?;
        Some(Self { contract, text, slot, buffer })
    }

    pub fn misfit(&self, ty: &CType) -> Option<Misfit> {
        let ty = unwrapped(ty);
        let all = leaves(ty);
        if all.iter().take(3).any(|leaf| is_untyped(leaf.ty)) {
            return None;
        }
        match &self.buffer.shape {
            Some(shape) => self.ranked(ty, &all, shape.len()),
            None => self.unranked(ty, &all),
        }
    }

    fn unranked(&self, ty: &CType, all: &[Leaf]) -> Option<Misfit> {
        match all {
            [rank, descriptor, ..] if is_integer(rank.ty) && is_address(descriptor.ty) => {
                self.width(ty, &[*rank]).or_else(|| self.float_argument(ty))
            }
            _ => {
                let message = format!(
                    "`{}` is not what an unranked memref is passed as, and {} is {}",
                    ty.spelling,
                    self.name(),
                    self.written()
                );
                Some(Misfit::new(
                    message,
                    "That is a struct of two fields: the rank, and a pointer to the ranked descriptor.",
                ))
            }
        }
    }

    /// An unranked descriptor has no typed pointer, but its template may name the element.
    fn float_argument(&self, ty: &CType) -> Option<Misfit> {
        let right = c_name(self.buffer.element.scalar(), self.contract.abi, self.text.language);
        let own = ["float", "double"]
            .into_iter()
            .find(|own| *own != right && ty.spelling.ends_with(&format!("<{own}>")))?;
        let message =
            format!("`{}` has elements of `{own}`, but {} is {}", ty.spelling, self.name(), self.written());
        let repair = Repair::PointAt(ty.spelling.replace(&format!("<{own}>"), &format!("<{right}>")));
        self.contract
            .knows_elements
            .then(|| Misfit { repair, ..Misfit::new(message, format!("In C, that is `{right}`.")) })
    }

    fn ranked(&self, ty: &CType, all: &[Leaf], rank: usize) -> Option<Misfit> {
        let pointers = all.iter().take_while(|leaf| is_address(leaf.ty)).count().min(2);
        let count = all[pointers..].iter().take_while(|leaf| is_integer(leaf.ty)).count();
        let (numbers, wanted) = (&all[pointers..][..count], 1 + 2 * rank);
        let named = |wanted| numbers.iter().filter(|leaf| meaning(leaf) == Some(wanted)).count();
        let [offsets, sizes, strides] = [Meaning::Offset, Meaning::Sizes, Meaning::Strides].map(named);
        let lists: Vec<usize> = numbers.chunk_by(|a, b| a.name() == b.name()).map(<[Leaf]>::len).collect();
        let lacks =
            |what: &str| Some(self.reshape(ty, all, format!("`{}` has no field for {what}", ty.spelling)));
        let own_rank = match lists[..] {
            _ if numbers.iter().any(|leaf| leaf.is_flexible) => None,
            _ if sizes > 0 && sizes == strides => Some(sizes),
            [1, first, second] if first == second => Some(first),
            _ => None,
        };
        match pointers {
            0 => {
                let message = format!("`{}` is not the descriptor that {} has", ty.spelling, self.name());
                return Some(Misfit::new(message, self.layout(rank)));
            }
            1 => return lacks("one of the two pointers, `allocated` and `aligned`"),
            _ if own_rank.is_some_and(|own| own != rank) => {
                return Some(self.wrong_rank(ty, all, own_rank?, rank));
            }
            _ if offsets == 0
                && (count == wanted - 1 || count > 0 && meaning(&numbers[0]) == Some(Meaning::Sizes)) =>
            {
                return lacks("the offset");
            }
            _ if count >= wanted => {}
            _ if count == 1 && all.len() == 3 => return Some(self.wrong_rank(ty, all, 0, rank)),
            _ if count == 1 + rank && strides == 0 => return lacks("the strides"),
            _ if count == 1 + rank && sizes == 0 => return lacks("the sizes"),
            _ if count % 2 == 1 && count > 1 => return Some(self.wrong_rank(ty, all, count / 2, rank)),
            _ => return lacks("some of the sizes and strides, which lie in the descriptor itself"),
        }
        let used = &all[..2 + wanted];
        self.width(ty, &used[2..]).or_else(|| self.order(ty, used, rank)).or_else(|| self.element(ty, used))
    }

    fn wrong_rank(&self, ty: &CType, all: &[Leaf], own: usize, rank: usize) -> Misfit {
        let message = format!(
            "`{}` describes a memref of rank {own}, but {} has rank {rank}",
            ty.spelling,
            self.name()
        );
        let mut misfit = self.reshape(ty, all, message);
        if let Some(start) = ty.spelling.strip_suffix(&format!(", {own}>")).filter(|_| rank > 0) {
            misfit.repair = Repair::PointAt(format!("{start}, {rank}>"));
        }
        misfit
    }

    fn width(&self, ty: &CType, numbers: &[Leaf]) -> Option<Misfit> {
        let abi = self.contract.abi;
        let wrong: Vec<_> = numbers.iter().filter(|leaf| leaf.ty.size != abi.index_bytes).collect();
        let (first, right) = (wrong.first()?, c_name(Scalar::Index, abi, self.text.language));
        let how = if first.ty.size < abi.index_bytes { "narrow" } else { "wide" };
        let message = format!(
            "the field `{}` of `{}` is too {how}: it must be an `{right}`",
            first.name(),
            ty.spelling
        );
        let help = consequence(first.ty, Scalar::Index, Flow::InMemory, abi)
            + " So the fields after it are read from the wrong bytes.";
        Some(Misfit {
            field: remark(first, format!("this is `{}`", first.ty.spelling)),
            repair: retyped(&wrong, &right),
            ..Misfit::new(message, help)
        })
    }

    fn order(&self, ty: &CType, used: &[Leaf], rank: usize) -> Option<Misfit> {
        let fields = self.contract.abi.descriptor(rank as u32).fields;
        let (leaf, field) = used.iter().zip(fields).find(|(leaf, field)| {
            let wanted = match field.role {
                Role::Allocated => Meaning::Allocated,
                Role::Aligned => Meaning::Aligned,
                Role::Size(_) => Meaning::Sizes,
                Role::Stride(_) => Meaning::Strides,
                _ => Meaning::Offset,
            };
            // A name counts only against a field that has the right one elsewhere.
            let is_swapped = meaning(leaf).is_some_and(|it| it != wanted)
                && used.iter().any(|it| meaning(it) == Some(wanted));
            leaf.offset != field.offset || is_swapped
        })?;
        let message = format!(
            "`{}` has `{}` at byte {}, and a descriptor has `{}` at byte {}",
            ty.spelling,
            leaf.name(),
            leaf.offset,
            field.role,
            field.offset
        );
        Some(Misfit {
            field: remark(leaf, "this field is out of place".to_owned()),
            ..self.reshape(ty, used, message)
        })
    }

    fn element(&self, ty: &CType, used: &[Leaf]) -> Option<Misfit> {
        let (abi, element) = (self.contract.abi, &self.buffer.element);
        let fails = |leaf: &&Leaf| pointee(leaf.ty).is_some_and(|it| !holds_elements(it, element, abi));
        let own =
            innermost(pointee(Some(&used[1]).filter(|it| self.contract.knows_elements && fails(it))?.ty)?);
        let right = c_name(element.scalar(), abi, self.text.language);
        let message = format!(
            "`{}` points at `{}`, but the elements of {} are `{element}`",
            ty.spelling,
            own.spelling,
            self.name()
        );
        let help =
            format!("In C, that is `{right}`. {}", consequence(own, element.scalar(), Flow::InMemory, abi));
        let argument = format!("<{},", own.spelling);
        let repair = if ty.spelling.contains(&argument) && matches!(element, Element::Scalar(_)) {
            Repair::PointAt(ty.spelling.replacen(&argument, &format!("<{right},"), 1))
        } else {
            retyped(&used[..2].iter().filter(fails).collect::<Vec<_>>(), &right)
        };
        Some(Misfit {
            field: remark(&used[1], format!("this is `{}`", used[1].ty.spelling)),
            repair,
            ..Misfit::new(message, help)
        })
    }

    /// For a struct that needs other fields. It keeps the names that it has for them.
    fn reshape(&self, ty: &CType, all: &[Leaf], message: String) -> Misfit {
        let rank = self.buffer.shape.as_ref().map_or(0, Vec::len);
        let mut misfit = Misfit::new(message, self.layout(rank));
        let CShape::Record { body: Some(body), is_plain, .. } = &ty.shape else { return misfit };
        misfit.field = Some((body.start, "the struct is defined here".to_owned()));
        // A new body would lose any method, and any field that is no part of a descriptor.
        let own = leaves(ty);
        let is_foreign = |leaf: &Leaf| {
            meaning(leaf).is_none()
                && own.iter().any(|it| meaning(it) == Some(Meaning::Strides) && it.offset < leaf.offset)
        };
        if *is_plain
            && own.iter().all(|leaf| (is_address(leaf.ty) || is_integer(leaf.ty)) && !is_foreign(leaf))
        {
            misfit.help += " Initialisers that go by position have to follow.";
            let (new, has_lines) =
                (self.body(all), self.text.slice(&Some(body.clone())).is_some_and(|it| it.contains('\n')));
            misfit.repair = Repair::Struct(vec![replace(body, if has_lines { on_lines(&new) } else { new })]);
        }
        misfit
    }

    /// The fields between their braces, under the names of `own` where it has them.
    pub fn body(&self, own: &[Leaf]) -> String {
        let [index, element] = [Scalar::Index, self.buffer.element.scalar()]
            .map(|it| c_name(it, self.contract.abi, self.text.language));
        let element = if self.contract.knows_elements { element } else { "void".to_owned() };
        let Some(rank) = self.buffer.shape.as_ref().map(Vec::len) else {
            return format!("{{ {index} rank; void *descriptor; }}");
        };
        let named = |wanted| own.iter().filter(move |leaf| meaning(leaf) == Some(wanted));
        let name = |wanted, default| named(wanted).next().map_or(default, Leaf::name);
        let data = own
            .iter()
            .rfind(|leaf| is_address(leaf.ty) && meaning(leaf).is_none())
            .map_or("aligned", Leaf::name);
        let list = |wanted, default| match named(wanted).next().and_then(|leaf| leaf.field) {
            _ if rank == 0 => String::new(),
            Some(field) if is_integer(&field.ty) && rank == 1 => format!(", {}", field.name),
            Some(field) if !is_integer(&field.ty) => format!(", {}[{rank}]", field.name),
            _ => format!(", {default}[{rank}]"),
        };
        format!(
            "{{ {element} *{}, *{}; {index} {}{}{}; }}",
            name(Meaning::Allocated, "allocated"),
            name(Meaning::Aligned, data),
            name(Meaning::Offset, "offset"),
            list(Meaning::Sizes, "sizes"),
            list(Meaning::Strides, "strides")
        )
    }

    /// What a generated caller calls the struct.
    pub fn type_name(&self) -> String {
        let element: String = self.buffer.element.to_string().replace('<', "_").replace('>', "");
        self.buffer
            .shape
            .as_ref()
            .map_or("memref_unranked".to_owned(), |shape| format!("memref_{}d_{element}", shape.len()))
    }

    fn layout(&self, rank: usize) -> String {
        let lists = if rank == 0 { String::new() } else { format!(", sizes[{rank}], strides[{rank}]") };
        format!(
            "The descriptor of a {} is {{allocated, aligned, offset{lists}}}, in that order.",
            self.written()
        )
    }

    fn name(&self) -> String {
        self.contract.slot_name(self.slot)
    }

    fn written(&self) -> String {
        format!("`{}`", self.contract.slots[self.slot].text)
    }
}

/// A class that starts with a whole descriptor may have anything after it.
fn unwrapped(ty: &CType) -> &CType {
    match &ty.shape {
        CShape::Record { fields, .. } => match fields.first().map(|first| (&first.ty, leaves(&first.ty))) {
            Some((first, own)) if own.len() > 3 && is_address(own[0].ty) && is_integer(own[3].ty) => {
                unwrapped(first)
            }
            _ => ty,
        },
        _ => ty,
    }
}

fn remark(leaf: &Leaf, words: String) -> Option<(usize, String)> {
    Some((leaf.field?.name_range.as_ref()?.start, words))
}

fn retyped(wrong: &[&Leaf], right: &str) -> Repair {
    let edit = |leaf: &&Leaf| -> Option<Edit> {
        let field =
            leaf.field.filter(|field| !matches!(innermost(&field.ty).shape, CShape::Record { .. }))?;
        Some(replace(field.specifier.as_ref()?, right))
    };
    wrong.iter().map(edit).collect::<Option<_>>().map_or(Repair::Retype, Repair::Struct)
}
