//! A `stablehlo.custom_call` names a function of the framework's that is not in the program.

use crate::failure::Failure;
use crate::passes::{Action, InternalPass, Lowering, Predicate};

pub static PASS: InternalPass = InternalPass {
    name: "lower-shape-assertions",
    reason: "JAX checks the sizes of an export's arguments with a custom call, which becomes an assertion.",
    predicate: Predicate::ops(&["stablehlo.custom_call"]),
    stand_in: None,
    action: Action::Module(lower),
};

fn lower(lowering: &mut Lowering) -> Result<(), Failure> {
    for call in PASS.predicate.find(lowering) {
        let (target, builder) = (call.text("call_target_name").unwrap_or_default(), lowering.builder(call));
        let holds = call.operands().next().filter(|holds| holds.ty() == builder.ty("tensor<i1>"));
        let Some(holds) = holds.filter(|_| target == "shape_assertion" && call.results().next().is_none())
        else {
            let message = format!(
                "the custom call @{target} cannot run: its code is the framework's, and not in the program"
            );
            return Err(Failure::unsupported(
                lowering.report.error_at(call, message).with_help(advice(&target)),
            ));
        };
        // The rest of the message has blanks for the sizes.
        let message = call.text("error_message").unwrap_or_default();
        builder.assert(
            builder.element(holds, &[]),
            message.split(" Obtained dimension").next().unwrap_or_default(),
        );
        builder.erase(call);
    }
    Ok(())
}

fn advice(target: &str) -> Option<String> {
    let advice = match target {
        _ if target.starts_with("check.") => {
            "It is the check of a StableHLO test. Remove the line, and compare the result."
        }
        _ if target.starts_with("lapack_") => {
            "Of LAPACK, only potrf, getrf and trsm run here, on real numbers."
        }
        _ if target.starts_with("cu") || target.contains("cudnn") => "Export the program for the CPU.",
        _ if target.contains("callback") => "Export the program without `jax.debug` and other callbacks.",
        _ => return None,
    };
    Some(advice.to_owned())
}
