//! Matches the pieces of a declaration with those of the function, by the registers and stack slots that they take.

use std::borrow::Cow;

use mlirplay_protocol::compile::Locations;
use mlirplay_protocol::translation::{CShape, CType, Passing};
use mlirplay_targets::Capability;

use super::contract::{Want, Wanted};
use super::fit::Misfit;
use super::leaves::leaves;
use super::operands::Pair;

const STACK: &str = "stack+";

pub enum Fault {
    /// A piece is missing, is left over, or is somewhere else.
    Place(String),
    /// All are in their places, but one has the wrong type there.
    Type(Misfit),
}

/// What the caller puts into some places, or takes from them.
struct Own<'a> {
    /// The parameter's number, or `None` for the result.
    operand: Option<usize>,
    /// `None` if several fields share the place.
    ty: Option<Cow<'a, CType>>,
    places: Vec<String>,
}

/// `real` and `declared` locate the pieces of the function and of the declaration.
pub fn fault(pair: Pair, real: &Locations, declared: &Locations) -> Option<Fault> {
    let (contract, function) = (pair.contract, pair.function);
    let hidden = real.hidden_pointer.clone().filter(|place| Some(place) != declared.hidden_pointer.as_ref());
    let room = Wanted {
        name: "the address for its results".to_owned(),
        slot: contract.argument_count,
        offset: 0,
        want: Want::Results,
    };
    let hidden = hidden.map(|place| vec![place]);
    let inward: Vec<_> = hidden
        .iter()
        .map(|places| (&room, places))
        .chain(contract.parameters.iter().zip(&real.parameters))
        .collect();
    let may_ignore_result = !function.is_defined && !contract.abi.target.has(Capability::TypedCalls);
    let is_ignored = may_ignore_result && matches!(function.result.ty.shape, CShape::Void);
    let outward: Vec<_> =
        contract.returned().iter().zip(&real.results).filter(|_| hidden.is_none() && !is_ignored).collect();

    let sides = [(inward, parameters(&pair, declared)), (outward, result(&pair, declared))];
    let misplaced = sides.iter().find_map(|(wanted, own)| misplaced(pair, wanted, own));
    misplaced.map(Fault::Place).or_else(|| {
        sides.iter().flat_map(|(wanted, own)| wanted.iter().map(move |it| (it, own))).find_map(
            |((wanted, places), own)| {
                // What LLVM spreads over several places, the caller may have as several operands.
                let own = own.iter().find(|own| own.places == **places)?;
                pair.misfit_as(own.operand, own.ty.as_ref()?, wanted).map(Fault::Type)
            },
        )
    })
}

fn misplaced(pair: Pair, wanted: &[(&Wanted, &Vec<String>)], own: &[Own]) -> Option<String> {
    let (function, label) = (pair.contract.function(), pair.contract.abi.target.label);
    let missing = wanted.iter().find_map(|(wanted, places)| {
        places.iter().find_map(|place| {
            let has = format!("on {label}, {function} has {} in {place}", wanted.name);
            match own.iter().find(|own| own.places.contains(place)) {
                None => Some(format!("{has}, and this declaration has nothing there")),
                Some(own) if own.ty.is_none() && !matches!(wanted.want, Want::Vector { .. }) => {
                    Some(format!("{has}, where C packs several fields of {}", pair.subject(own.operand)))
                }
                Some(_) => None,
            }
        })
    });
    missing.or_else(|| {
        let is_wanted = |place: &&String| wanted.iter().any(|(_, places)| places.contains(place));
        let (own, place) =
            own.iter().find_map(|own| Some((own, own.places.iter().find(|it| !is_wanted(it))?)))?;
        Some(format!("on {label}, {} is in {place}, where {function} has nothing", pair.subject(own.operand)))
    })
}

fn parameters<'a>(pair: &'a Pair, declared: &Locations) -> Vec<Own<'a>> {
    let (mut all, mut located) = (Vec::new(), declared.parameters.iter().cloned());
    let mut room = Vec::new();
    if pair.function.result.passing == Passing::Reference {
        room = located.next().unwrap_or_default();
        all.push(Own { operand: None, ty: Some(pointer_to(&pair.function.result.ty)), places: room.clone() });
    }
    // x86-64 returns the address of that room, so each probe seems to read it.
    let mut next =
        || located.next().into_iter().flatten().filter(|place| !room.contains(place)).collect::<Vec<_>>();
    for (number, parameter) in pair.function.parameters.iter().enumerate() {
        let (operand, ty) = (Some(number), &parameter.ty);
        if let Passing::Pieces(pieces) = &parameter.passing {
            all.extend(pieces.iter().map(|&piece| Own { operand, ty: part(ty, piece), places: next() }));
            continue;
        }
        let places = next();
        let start = places.first().and_then(|place| place.strip_prefix(STACK)?.parse::<u64>().ok());
        match start.filter(|_| parameter.passing == Passing::Copy) {
            Some(start) => all.extend(leaves(ty).into_iter().map(|leaf| Own {
                operand,
                ty: Some(Cow::Borrowed(leaf.ty)),
                places: vec![format!("{STACK}{}", start + leaf.offset)],
            })),
            None => all.push(Own { operand, ty: Some(pointer_to(ty)), places }),
        }
    }
    all
}

fn result<'a>(pair: &'a Pair, declared: &Locations) -> Vec<Own<'a>> {
    let result = &pair.function.result;
    let Passing::Pieces(pieces) = &result.passing else { return Vec::new() };
    let own = |(&piece, places): (_, &Vec<String>)| Own {
        operand: None,
        ty: part(&result.ty, piece),
        places: places.clone(),
    };
    pieces.iter().zip(&declared.results).map(own).collect()
}

/// The one field that lies in those bytes.
fn part(whole: &CType, (offset, size): (u64, u64)) -> Option<Cow<'_, CType>> {
    let mut inside = leaves(whole)
        .into_iter()
        .filter(|leaf| leaf.offset < offset + size && offset < leaf.offset + leaf.ty.size);
    inside.next().filter(|_| inside.next().is_none()).map(|leaf| Cow::Borrowed(leaf.ty))
}

fn pointer_to(ty: &CType) -> Cow<'static, CType> {
    Cow::Owned(CType { shape: CShape::Pointer(ty.clone().into()), ..ty.clone() })
}
