//! Probes a declaration of the caller's beside the function that it names.

use mlirplay_protocol::compile::Locations;
use mlirplay_protocol::translation::{CFunction, CParameter, Passing};
use mlirplay_values::prototype::Prototype;

use crate::llvm::{Machine, Value, probe};
use crate::output::routes::{MOST_LANES, MOST_PIECES};

/// Where the pieces of the function travel, and where those of the declaration's model do. `None` if they are too many to probe.
pub fn locate(
    machine: &Machine,
    real: Value,
    prototype: &Prototype,
    model: Value,
    function: &CFunction,
) -> Option<[Locations; 2]> {
    let count =
        |operand: &CParameter| if let Passing::Pieces(pieces) = &operand.passing { pieces.len() } else { 1 };
    let (parameters, result) =
        (function.parameters.iter().map(count).sum::<usize>(), count(&function.result));
    let own = if function.result.passing == Passing::Reference {
        [parameters + 1, 0]
    } else {
        [parameters, result]
    };
    // Probing takes a millisecond for each piece, and most declarations have the very type of their function.
    if real.is_called_like(model) {
        let [parameters, results] =
            own.map(|count| (1..=count).map(|at| vec![format!("operand {at}")]).collect::<Vec<_>>());
        let numbered = Locations { hidden_pointer: None, parameters, results };
        return Some([numbered.clone(), numbered]);
    }
    let pieces = || prototype.parameter_pieces().chain(prototype.result_pieces());
    let own_bytes = function
        .parameters
        .iter()
        .chain([&function.result])
        .filter(|it| matches!(it.passing, Passing::Pieces(_)))
        .map(|it| it.ty.size);
    let lanes = pieces().map(|piece| piece.lanes).sum::<u64>().max(own_bytes.sum());
    (pieces().count().max(parameters) <= MOST_PIECES && lanes <= MOST_LANES)
        .then(|| [probe::locate(machine, real, prototype), probe::locate_pieces(machine, model, own)])
}
