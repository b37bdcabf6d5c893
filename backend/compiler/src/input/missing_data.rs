//! Turns each constant whose data is not in the text into an argument.
//!
//! A function gets one for each such constant that it uses, itself or through its calls, in the order of the source.

use std::collections::{BTreeSet, HashMap, HashSet};

use melior::ir::AttributeLike;
use mlirplay_values::signature::Function;
use mlirplay_values::types::Slot;

use crate::entry::{functions, types};
use crate::failure::Failure;
use crate::ir::{Builder, Module, Op, Type};
use crate::report::Report;

/// What `--mlir-elide-elementsattrs-if-larger` prints. A context that sees it again adds a number.
const ELIDED: &str = "__elided__";
/// Each kind of global, and the attribute with its data.
const GLOBALS: [(&str, &str); 3] =
    [("memref.global", "initial_value"), ("ml_program.global", "value"), ("util.global", "initial_value")];
const LOADS: [&str; 4] =
    ["memref.get_global", "ml_program.global_load", "ml_program.global_load_const", "util.global.load"];
const STORES: [&str; 2] = ["ml_program.global_store", "util.global.store"];

struct Constant<'m> {
    slot: Slot,
    ty: Type,
    /// The ops whose result it is.
    readers: Vec<Op<'m>>,
    global: Option<Op<'m>>,
}

/// `described` has one for each function with a body, and gets the new arguments too.
pub fn turn_into_arguments(
    module: &Module,
    described: &mut [Function],
    report: &Report,
) -> Result<(), Failure> {
    let text = report.source.text;
    if !["dense_resource", "global"].iter().any(|word| text.contains(word)) {
        return Ok(());
    }
    let ops = module.root().descendants();
    let constants = find(&ops, report);
    let definitions = functions::definitions(module.root());
    let needs = needs(&constants, &definitions, &ops);
    if let Some(op) = ops.iter().find(|op| {
        op.name() == "func.constant"
            && callee(**op, "value", &definitions).is_some_and(|at| !needs[at].is_empty())
    }) {
        let message =
            "this function uses a constant whose data is missing, so it cannot be called indirectly";
        return Err(Failure::unsupported(report.error_at(*op, message)));
    }

    let mut arguments = HashMap::new();
    for (at, (function, needed)) in definitions.iter().zip(&needs).enumerate() {
        for &number in needed {
            arguments.insert((at, number), function.append_argument(constants[number].ty));
            described[at].arguments.push(constants[number].slot.clone());
        }
    }
    for (call, from, to) in calls(&ops, &definitions) {
        call.set_operands(
            &call
                .operands()
                .chain(needs[to].iter().map(|&number| arguments[&(from, number)]))
                .collect::<Vec<_>>(),
        );
    }
    for (number, constant) in constants.iter().enumerate() {
        for &reader in &constant.readers {
            let function = holder(reader, &definitions).expect("only readers in functions were kept");
            Builder::at(module, reader).replace(reader, arguments[&(function, number)]);
        }
        constant.global.inspect(|&global| module.erase(global));
    }
    Ok(())
}

fn find<'m>(ops: &[Op<'m>], report: &Report) -> Vec<Constant<'m>> {
    let mut loads: HashMap<_, Vec<Op>> = HashMap::new();
    let name = |op: &Op| op.reference("name").or(op.reference("global"));
    for op in ops.iter().filter(|op| LOADS.contains(&op.name())) {
        loads.entry(name(op)).or_default().push(*op);
    }
    let stored: HashSet<_> = ops.iter().filter(|op| STORES.contains(&op.name())).map(name).collect();
    let mut constants: Vec<Constant> = Vec::new();
    for &op in ops {
        let global = GLOBALS.iter().find(|(name, _)| *name == op.name());
        let Some((cause, key)) = missing(op, global.map(|(_, data)| *data), report) else { continue };
        let readers =
            if global.is_some() { loads.remove(&op.symbol()).unwrap_or_default() } else { vec![op] };
        let is_in_function = |reader: &Op| {
            reader.results().count() == 1 && reader.ancestors().any(|it| it.name() == "func.func")
        };
        if readers.is_empty()
            || !readers.iter().all(is_in_function)
            || global.is_some() && stored.contains(&op.symbol())
        {
            continue;
        }
        let ty = readers[0].result().ty();
        if let Some(same) = constants
            .iter_mut()
            .find(|it| global.is_none() && key.is_some() && it.slot.key == key && it.ty == ty)
        {
            same.readers.push(op);
            continue;
        }
        let line = op.location().map_or(0, |at| at.line);
        let result = op.location().and_then(|at| report.source.result_name_at(at));
        let name = match (op.symbol(), result) {
            (Some(symbol), _) => format!("@{symbol}"),
            (None, Some(result)) => result.to_owned(),
            (None, None) => format!("%constant{}", constants.len()),
        };
        let origin = Some(format!("the constant on line {line}, {cause}"));
        let slot = Slot { key, origin, ..Slot::new(name, ty.to_string(), types::convert(ty)) };
        constants.push(Constant { slot, ty, readers, global: global.map(|_| op) });
    }
    constants
}

/// Why the op has no data, and the name of that data. `data` is the attribute that has it, if the op is a global.
fn missing(op: Op, data: Option<&str>, report: &Report) -> Option<(&'static str, Option<String>)> {
    if let Some(resource) = op.missing_resource() {
        if resource.starts_with(ELIDED) {
            return Some(("whose data is elided", None));
        }
        // The context renames a resource that it has seen before, as when the converter's output is parsed.
        let written =
            report.source.text[report.source.offset(op.location()?)..].split_once("dense_resource<");
        let written = written.and_then(|(_, rest)| rest.split_once('>'));
        return Some((
            "whose blob is missing",
            Some(written.map_or(&*resource, |(name, _)| name.trim_matches('"')).to_owned()),
        ));
    }
    let Some(value) = op.attribute(data?) else {
        return (op.name() != "memref.global" || op.attribute("constant").is_some())
            .then_some(("which is extern", None));
    };
    // As in `#ml_program.extern`, and IREE's `#flow.parameter.named<"model"::"fc.weight">`.
    let text = (!value.is_elements()).then(|| value.to_string())?;
    let key = text.rsplit('"').nth(1).map(str::to_owned);
    (text.starts_with("#ml_program.extern") || text.contains(".parameter.named<"))
        .then_some(("which is extern", key))
}

/// For each function, the numbers of the constants that it or its callees use.
fn needs(constants: &[Constant], definitions: &[Op], ops: &[Op]) -> Vec<BTreeSet<usize>> {
    let mut needs = vec![BTreeSet::new(); definitions.len()];
    let mut callers = vec![Vec::new(); definitions.len()];
    if !constants.is_empty() {
        calls(ops, definitions).for_each(|(_, from, to)| callers[to].push(from));
    }
    for (number, constant) in constants.iter().enumerate() {
        let mut pending: Vec<_> =
            constant.readers.iter().filter_map(|&reader| holder(reader, definitions)).collect();
        while let Some(function) = pending.pop() {
            if needs[function].insert(number) {
                pending.extend(&callers[function]);
            }
        }
    }
    needs
}

/// Each with the positions of its caller and its callee among the definitions.
fn calls<'m>(ops: &[Op<'m>], definitions: &[Op<'m>]) -> impl Iterator<Item = (Op<'m>, usize, usize)> {
    let calls = ops.iter().filter(|op| op.name() == "func.call");
    calls.filter_map(|&call| Some((call, holder(call, definitions)?, callee(call, "callee", definitions)?)))
}

fn holder(op: Op, definitions: &[Op]) -> Option<usize> {
    let function = op.ancestors().find(|it| functions::is_function(*it))?;
    definitions.iter().position(|it| *it == function)
}

fn callee(op: Op, attribute: &str, definitions: &[Op]) -> Option<usize> {
    let (name, module) = (op.reference(attribute)?, op.ancestors().find(|it| it.name() == "builtin.module"));
    definitions.iter().position(|it| it.parent() == module && it.symbol().as_ref() == Some(&name))
}
