//! Finds where the pieces of a call travel, on every target.

use mlirplay_api::convention::{Leg, Route};
use mlirplay_protocol::compile::Locations;
use mlirplay_targets::Target;
use mlirplay_values::layout::Abi;
use mlirplay_values::prototype::{Piece, Prototype, Symbol};
use mlirplay_values::signature::Signature;

use crate::llvm::{Machine, Machines, Module, probe};

/// Each piece costs a function with all of them as parameters, and each lane may be a parameter of its own.
pub const MOST_PIECES: usize = 400;
pub const MOST_LANES: u64 = 4096;

/// The route of the plain symbol, and then that of its C wrapper if it has one. `module` is not optimised yet.
pub fn probe_all(module: &Module, signature: &Signature, machines: &Machines, opt_level: u8) -> Vec<Route> {
    let probe = |symbol| {
        let on = |target| locate(module, signature, symbol, machines.get(target, opt_level));
        let found = Target::ALL.into_iter().map(on).collect::<Option<Vec<_>>>()?;
        Some(route(&Prototype::new(signature, symbol, signature.abi), &found))
    };
    [Symbol::Plain, Symbol::Wrapper].into_iter().map_while(probe).collect()
}

/// Probes the function itself on its own target, and on the others a declaration with their `index`.
fn locate(module: &Module, signature: &Signature, symbol: Symbol, machine: &Machine) -> Option<Locations> {
    let (own, is_own_target) = (signature.abi, machine.target == signature.abi.target);
    let abi =
        if is_own_target { own } else { Abi { bare_pointers: own.bare_pointers, ..Abi::of(machine.target) } };
    let prototype = Prototype::new(signature, symbol, abi);
    let pieces = || prototype.parameter_pieces().chain(prototype.result_pieces());
    if pieces().count() > MOST_PIECES || pieces().map(|piece| piece.lanes).sum::<u64>() > MOST_LANES {
        return None;
    }
    let function = module.definition(&prototype.name)?;
    if is_own_target {
        return Some(probe::locate(machine, function, &prototype));
    }
    let declaring = machine.parse(prototype.declaration())?;
    let declared = *declaring.functions().first()?;
    declared.copy_portable_calling_convention(function);
    Some(probe::locate(machine, declared, &prototype))
}

/// `found` is target by target.
fn route(prototype: &Prototype, found: &[Locations]) -> Route {
    let leg = |piece: &Piece, places: &dyn Fn(&Locations) -> Vec<String>| Leg {
        name: piece.name.clone(),
        ty: piece.type_text.clone(),
        slots: piece.slots.clone(),
        locations: found.iter().map(places).collect(),
    };
    let hidden = found.iter().any(|found| found.hidden_pointer.is_some()).then(|| {
        let mut slots: Vec<_> = prototype.result_pieces().flat_map(|piece| piece.slots.clone()).collect();
        slots.dedup();
        let locations = found.iter().map(|found| found.hidden_pointer.iter().cloned().collect()).collect();
        Leg { name: "hidden result pointer".to_owned(), ty: "ptr".to_owned(), slots, locations }
    });
    let parameters = prototype.parameter_pieces().enumerate();
    let results = prototype.result_pieces().enumerate();
    Route {
        symbol: prototype.name.clone(),
        inward: hidden
            .into_iter()
            .chain(parameters.map(|(at, piece)| leg(piece, &|found| found.parameters[at].clone())))
            .collect(),
        outward: results.map(|(at, piece)| leg(piece, &|found| found.results[at].clone())).collect(),
    }
}
