//! Settles the types that cross the call, from those written and those that the pipeline left.

use mlirplay_api::diagnostic::{Diagnostic, Position};
use mlirplay_values::layout::Abi;
use mlirplay_values::signature::{Function, Signature};
use mlirplay_values::sparse::{self, Levels};
use mlirplay_values::types::{Element, Scalar, Slot, Type};

pub fn signature(written: &Function, lowered: Function, abi: Abi) -> Signature {
    let spread = spread(written, &lowered);
    let function = merge(spread.as_ref().unwrap_or(written), &lowered);
    Signature { function, bufferized: lowered, abi, sparse: spread.map(|_| written.clone()) }
}

/// `written` with the pieces of its sparse tensors, if it has some and `lowered` has just those.
fn spread(written: &Function, lowered: &Function) -> Option<Function> {
    let arguments = sparse::spread(&written.arguments, &lowered.arguments)?;
    let spread = Function {
        arguments,
        results: sparse::spread(&written.results, &lowered.results)?,
        ..written.clone()
    };
    (spread != *written).then_some(spread)
}

/// `written`, but with `lowered`'s slots wherever a pass changed how a value is represented.
fn merge(written: &Function, lowered: &Function) -> Function {
    let merge = |written: &[Slot], lowered: &[Slot], are_results: bool| {
        if written.len() != lowered.len() {
            return lowered.to_vec();
        }
        let choose = |(written, lowered): (&Slot, &Slot)| {
            let kept =
                if is_represented_by(&written.ty, &lowered.ty, are_results) { written } else { lowered };
            Slot { text: kept.text.clone(), ty: kept.ty.clone(), ..written.clone() }
        };
        written.iter().zip(lowered).map(choose).collect()
    };
    Function {
        arguments: merge(&written.arguments, &lowered.arguments, false),
        results: merge(&written.results, &lowered.results, true),
        ..written.clone()
    }
}

fn is_represented_by(written: &Type, lowered: &Type, is_result: bool) -> bool {
    match (written, lowered) {
        (Type::Element(written), Type::Element(lowered)) => has_same_bits(written, lowered),
        (Type::Buffer(written), Type::Buffer(lowered)) => {
            // A descriptor with a `?` for every stride and the offset takes any layout.
            let takes_layout = lowered.layout == written.layout
                || lowered.layout.as_ref().is_some_and(|layout| {
                    layout.offset.is_none() && layout.strides.iter().all(Option::is_none)
                });
            // The converter forgets some static sizes of a result.
            let forgets_sizes = is_result
                && written.shape.as_ref().zip(lowered.shape.as_ref()).is_some_and(|(a, b)| {
                    a.len() == b.len()
                        && a.iter().zip(b).all(|(written, lowered)| lowered.is_none() || written == lowered)
                });
            (written.shape == lowered.shape || forgets_sizes)
                && has_same_bits(&written.element, &lowered.element)
                && takes_layout
        }
        // The written type has the reason that the user understands.
        (Type::Unsupported { .. }, Type::Unsupported { .. }) => true,
        _ => false,
    }
}

/// Passes drop the sign of an integer type, which still says how to read it.
fn has_same_bits(written: &Element, lowered: &Element) -> bool {
    let same_scalar = match (written.scalar(), lowered.scalar()) {
        (Scalar::Integer { bits: written, .. }, Scalar::Integer { bits: lowered, .. }) => written == lowered,
        (Scalar::Small(written), Scalar::Integer { bits, .. }) => written.encoding().bits() == bits,
        (written, lowered) => written == lowered,
    };
    same_scalar
        && written.shape() == lowered.shape()
        && std::mem::discriminant(written) == std::mem::discriminant(lowered)
}

/// Names the first type that cannot cross the call.
pub fn check(written: &Function, lowered: &Function) -> Result<(), Diagnostic> {
    let slots = |function: &Function| [function.arguments.clone(), function.results.clone()].concat();
    // Lowered, such a tensor is buffers that could be passed, but that nobody should have to type.
    let odd =
        slots(written).into_iter().filter(|slot| Levels::parse(&slot.text).is_some_and(|it| it.is_err()));
    let function = merge(written, lowered);
    for slot in odd.chain(slots(&function)).chain(slots(lowered)) {
        if let Type::Unsupported { reason } = &slot.ty {
            let message = format!(
                "{} of @{} is {}, which cannot be passed: {reason}",
                slot.name, function.name, slot.text
            );
            let at = (function.line > 0).then_some(Position { line: function.line, column: 1 });
            return Err(Diagnostic::error(message).at(at));
        }
    }
    Ok(())
}
