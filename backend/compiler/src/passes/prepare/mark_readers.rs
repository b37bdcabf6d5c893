//! Tells bufferization that the runtime's printers leave their tensors as they are.

use melior::ir::TypeLike;

use crate::entry::functions;
use crate::ir::{Builder, Op, TypeExt};
use crate::passes::{Action, InternalPass, Predicate};

pub static PASS: InternalPass = InternalPass {
    name: "mark-readers",
    reason: "Bufferization takes a function without a body to write to its tensors. Those that print or compare \
             get `bufferization.access = \"read\"`.",
    predicate: Predicate::types(|ty| ty.is_tensor()).that(is_unmarked_reader),
    stand_in: None,
    action: Action::Rewrite(mark),
};

fn is_unmarked_reader(op: Op) -> bool {
    let is_unmarked = op.name() == "func.func" && !op.has_body() && op.attribute("arg_attrs").is_none();
    is_unmarked && op.symbol().is_some_and(|name| functions::only_reads(&name))
}

fn mark(reader: Op, builder: Builder) {
    let count = reader.type_attribute("function_type").map_or(0, |ty| ty.signature().0.len());
    let marks = format!("[{}]", vec![r#"{bufferization.access = "read"}"#; count].join(", "));
    reader.set_attribute("arg_attrs", builder.attribute(&marks));
}

#[cfg(test)]
mod tests {
    use super::PASS;
    use crate::testing::{assert_ignores, assert_rewrites};

    #[test]
    fn a_printer_only_reads() {
        let source = "func.func private @printMemrefF32(tensor<*xf32>)";
        assert_rewrites(&PASS, source, &["bufferization.access = \"read\""]);
    }

    #[test]
    fn any_other_function_may_write() {
        let source = "func.func private @update(tensor<*xf32>)";
        assert_ignores(&PASS, source);
    }
}
