//! `func.call_indirect` on tensors. Bufferization changes a function's type, and has to see each call of it.

use melior::ir::TypeLike;

use crate::failure::Failure;
use crate::ir::{Op, Type, TypeExt, Value};
use crate::passes::{Action, InternalPass, Lowering, Predicate};

pub static PASS: InternalPass = InternalPass {
    name: "expand-indirect-calls",
    reason: "An indirect call cannot be bufferized. So a function on tensors is passed as its number, and called by a switch.",
    predicate: Predicate::types(is_function_on_tensors),
    stand_in: None,
    action: Action::Module(expand),
};

fn is_function_on_tensors(ty: Type) -> bool {
    let (arguments, results) = if ty.is_function() { ty.signature() } else { Default::default() };
    arguments.into_iter().chain(results).any(|ty| ty.is_tensor() || is_function_on_tensors(ty))
}

fn expand(lowering: &mut Lowering) -> Result<(), Failure> {
    let ops = lowering.root().descendants();
    let named = |name| ops.iter().copied().filter(move |op| op.name() == name);
    let constants: Vec<_> =
        named("func.constant").filter(|op| is_function_on_tensors(op.result().ty())).collect();
    let calls: Vec<_> =
        named("func.call_indirect").filter(|op| is_function_on_tensors(op.operand(0).ty())).collect();
    let alike = |ty| constants.iter().filter(move |constant| constant.result().ty() == ty);
    let callees = |call: &Op| {
        alike(call.operand(0).ty()).filter_map(|constant| constant.reference("value")).collect::<Vec<_>>()
    };
    let callees: Vec<_> = calls.iter().map(callees).collect();
    let numbers: Vec<_> =
        constants.iter().map(|op| alike(op.result().ty()).position(|other| other == op)).collect();

    let builder = lowering.builder(lowering.root().children()[0]);
    let lowered = |ty: Type| if is_function_on_tensors(ty) { builder.ty("index") } else { ty };
    ops.iter().flat_map(|op| op.defined_values()).for_each(|value| value.set_type(lowered(value.ty())));
    for function in named("func.func") {
        let (arguments, results) =
            function.type_attribute("function_type").expect("it is a function").signature();
        let spell = |types: Vec<Type>| {
            types.into_iter().map(|ty| lowered(ty).to_string()).collect::<Vec<_>>().join(", ")
        };
        function.set_attribute(
            "function_type",
            builder.attribute(&format!("({}) -> ({})", spell(arguments), spell(results))),
        );
    }
    for (&constant, number) in constants.iter().zip(numbers) {
        builder.replace(constant, builder.before(constant).index(number.expect("it is among them")));
    }
    for (&call, callees) in calls.iter().zip(callees) {
        if callees.is_empty() {
            return Err(Failure::unsupported(
                lowering.report.error_at(call, "no func.constant names a function that this could call"),
            ));
        }
        let (arguments, types): (Vec<_>, Vec<_>) =
            (call.operands().skip(1).collect(), call.results().map(Value::ty).collect());
        let results =
            builder.before(call).switch(call.operand(0), callees.len(), &types, |inside, number| {
                inside.call(&callees[number], &arguments, &types).results().collect()
            });
        builder.replace_all(call, results);
    }
    Ok(())
}
