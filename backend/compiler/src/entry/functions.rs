//! The functions of a module, and the choice of the entry among them.

use std::collections::HashMap;

use mlirplay_api::diagnostic::Diagnostic;
use mlirplay_api::event::Status;
use mlirplay_interpreter::trace::PROBE_PREFIX;
use mlirplay_values::signature::{Function, default_entry};
use mlirplay_values::spelling::nearest;
use mlirplay_values::types::Slot;

use super::types;
use crate::failure::Failure;
use crate::ir::{Op, TypeExt, Value};
use crate::source::SourceText;

const MAX_LISTED: usize = 12;

pub fn is_function(op: Op) -> bool {
    matches!(op.name(), "func.func" | "llvm.func")
}

/// Whether this function of the runtime, or probe, leaves the buffers that it is given as they are.
pub fn only_reads(name: &str) -> bool {
    ["print", "verifyMemRef", PROBE_PREFIX]
        .iter()
        .any(|start| name.trim_start_matches("_mlir_ciface_").starts_with(start))
}

/// The functions, with a body or without, also those in nested modules.
pub fn all(module: Op) -> Vec<Op> {
    let inside = |op| match Op::name(op) {
        "builtin.module" => all(op),
        _ if is_function(op) => vec![op],
        _ => Vec::new(),
    };
    module.children().into_iter().flat_map(inside).collect()
}

/// Those of `all` that have a body.
pub fn definitions(module: Op) -> Vec<Op> {
    all(module).into_iter().filter(|op| op.has_body()).collect()
}

pub fn find<'m>(module: Op<'m>, name: &str) -> Option<Op<'m>> {
    definitions(module).into_iter().find(|function| function.symbol().as_deref() == Some(name))
}

/// The functions with a body that no chain of calls from the entries leads to. `ops` is a whole module, in order.
pub fn uncalled<'m>(ops: &[Op<'m>], entries: &[&str]) -> Vec<Op<'m>> {
    let mut uncalled: HashMap<_, (Op, Vec<_>)> = HashMap::new();
    let mut current = None;
    for &op in ops {
        if is_function(op) && op.has_body() {
            current = op.symbol().map(|name| &mut uncalled.entry(name).or_insert((op, Vec::new())).1);
        } else if let (Some(callees), "func.call" | "llvm.call") = (&mut current, op.name()) {
            callees.extend(op.text("callee"));
        }
    }
    let mut called: Vec<_> = entries.iter().map(|&entry| entry.to_owned().into()).collect();
    while let Some(name) = called.pop() {
        called.extend(uncalled.remove(&name).into_iter().flat_map(|(_, callees)| callees));
    }
    uncalled.into_values().map(|(function, _)| function).collect()
}

pub fn is_public(function: Op) -> bool {
    let linkage = function.attribute("linkage").map(|linkage| linkage.to_string()).unwrap_or_default();
    let is_visible = function.text("sym_visibility").is_none_or(|visibility| visibility == "public");
    is_visible && !linkage.contains("internal") && !linkage.contains("private")
}

pub fn describe(function: Op, source: &SourceText) -> Function {
    let (arguments, mut results) =
        function.type_attribute("function_type").map(TypeExt::signature).unwrap_or_default();
    // That is how the LLVM dialect returns several values.
    if let [only] = results[..]
        && let Some(members) = only.struct_members().filter(|members| members.len() > 1)
    {
        results = members;
    }
    let slot = |name, ty| Slot::new(name, format!("{ty}"), types::convert(ty));
    // A declaration has no values for its arguments.
    let values = function
        .has_body()
        .then(|| function.arguments())
        .into_iter()
        .flatten()
        .map(Some)
        .chain(std::iter::repeat(None));
    let argument = |(at, (ty, value)): (usize, (_, Option<Value>))| {
        let offset = value.and_then(|value| value.location()).map(|location| source.offset(location));
        match offset.filter(|&offset| source.text[offset..].starts_with('%')) {
            Some(offset) => Slot {
                key: location_name(&source.text[offset..]),
                ..slot(source.name_at(offset).to_owned(), ty)
            },
            None => slot(format!("%arg{at}"), ty),
        }
    };
    Function {
        name: function.symbol().unwrap_or_default().into_owned(),
        public: is_public(function),
        line: function.location().map_or(0, |location| location.line),
        arguments: arguments.into_iter().zip(values).enumerate().map(argument).collect(),
        results: results.into_iter().enumerate().map(|(at, ty)| slot(format!("result {at}"), ty)).collect(),
    }
}

/// The `x` of `%arg0: tensor<f32> loc("x")`, which is how JAX keeps a parameter's name.
fn location_name(argument: &str) -> Option<String> {
    let own = argument[1..].split(['%', '\n']).next()?;
    let (before, rest) = own.split_once(" loc(\"")?;
    let (name, after) = rest.split_once('"')?;
    (!before.contains(')') && after.starts_with(')')).then(|| name.to_owned())
}

pub fn describe_all(module: Op, source: &SourceText) -> Vec<Function> {
    definitions(module).into_iter().map(|function| describe(function, source)).collect()
}

pub fn choose(functions: &[Function], wanted: Option<&str>) -> Result<Function, Failure> {
    let Some(wanted) = wanted else {
        let help = "Put the code into a func.func or an llvm.func.".to_owned();
        let none = Diagnostic::error("the source has no function with a body, so there is nothing to call");
        return default_entry(functions).cloned().ok_or(Failure::compile_error(none.with_help(help)));
    };
    functions.iter().find(|function| function.name == wanted).cloned().ok_or_else(|| {
        let names = || functions.iter().map(|function| function.name.as_str());
        let mut listed: Vec<String> = names().take(MAX_LISTED).map(|name| format!("@{name}")).collect();
        listed.extend((functions.len() > MAX_LISTED).then(|| "…".to_owned()));
        let help = match nearest(wanted, names()) {
            Some(meant) => format!("Did you mean `{meant}`?"),
            None if functions.is_empty() => "The source has none at all.".to_owned(),
            None => format!("The source has {}.", listed.join(", ")),
        };
        let unknown = Diagnostic::error(format!("there is no function with a body named `{wanted}`"));
        Failure::new(Status::InvalidArguments, unknown.with_help(help))
    })
}
