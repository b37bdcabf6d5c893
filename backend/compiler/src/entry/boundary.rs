//! Settles the types that cross the call, from those written and those that the pipeline left.

use mlirplay_api::diagnostic::{Diagnostic, Position};
use mlirplay_values::signature::Function;
use mlirplay_values::types::{Element, Scalar, Slot, Type};

/// `written`, but with `lowered`'s slots wherever a pass changed how a value is represented.
pub fn as_called(written: &Function, lowered: &Function) -> Function {
    let merge = |written: &[Slot], lowered: &[Slot]| {
        if written.len() != lowered.len() {
            return lowered.to_vec();
        }
        let choose = |(written, lowered): (&Slot, &Slot)| {
            let kept = if is_represented_by(&written.ty, &lowered.ty) { written } else { lowered };
            Slot { name: written.name.clone(), ..kept.clone() }
        };
        written.iter().zip(lowered).map(choose).collect()
    };
    Function {
        arguments: merge(&written.arguments, &lowered.arguments),
        results: merge(&written.results, &lowered.results),
        ..written.clone()
    }
}

fn is_represented_by(written: &Type, lowered: &Type) -> bool {
    match (written, lowered) {
        (Type::Element(written), Type::Element(lowered)) => has_same_bits(written, lowered),
        (Type::Buffer(written), Type::Buffer(lowered)) => {
            // A descriptor with a `?` for every stride and the offset takes any layout.
            let takes_layout = lowered.layout == written.layout
                || lowered.layout.as_ref().is_some_and(|layout| {
                    layout.offset.is_none() && layout.strides.iter().all(Option::is_none)
                });
            written.shape == lowered.shape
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
        (written, lowered) => written == lowered,
    };
    same_scalar
        && written.shape() == lowered.shape()
        && std::mem::discriminant(written) == std::mem::discriminant(lowered)
}

/// Names the first type that cannot cross the call.
pub fn check(function: &Function) -> Result<(), Diagnostic> {
    for slot in function.arguments.iter().chain(&function.results) {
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
