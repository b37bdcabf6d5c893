//! Makes a stage of a compiler's log runnable, with what its other stages say.

use std::collections::HashSet;

use mlirplay_values::signature::Function;

use super::parse::parse;
use super::sections::Section;
use crate::converter::Converter;
use crate::entry::functions;
use crate::ir::{Module, Op};

/// The attributes with which ops name a function or a global.
const REFERENCES: [&str; 5] = ["callee", "name", "global", "global_name", "value"];

/// A pass on functions dumps only the function. What that calls or loads, and the entry, are taken from the nearest
/// stage before it, or else after it.
pub fn complete(
    module: &Module,
    sections: &[Section],
    chosen: usize,
    entry: Option<&str>,
    converter: Converter,
) {
    if sections[chosen].banner.is_none() {
        return;
    }
    let others = || sections[..chosen].iter().rev().chain(&sections[chosen + 1..]);
    let mut sought = HashSet::new();
    while let Some(name) =
        undefined_symbols(module.root(), entry).into_iter().find(|name| sought.insert(name.clone()))
    {
        let mentioning = others().filter(|section| section.mentions(&name, &converter.report.source));
        for other in mentioning.filter_map(|section| parse_quietly(section, converter)) {
            if let Some(definition) =
                other.root().children().into_iter().find(|op| op.symbol().as_deref() == Some(&name))
            {
                module.append_copy(definition);
                break;
            }
        }
    }
}

fn undefined_symbols(root: Op, entry: Option<&str>) -> Vec<String> {
    let ops = root.descendants();
    let defined: HashSet<_> = ops.iter().filter_map(|op| op.symbol()).collect();
    let used =
        ops.iter().flat_map(|op| REFERENCES.into_iter().filter_map(|attribute| op.reference(attribute)));
    used.chain(entry.map(|name| name.to_owned().into()))
        .filter(|name| !defined.contains(name))
        .map(Into::into)
        .collect()
}

/// An `llvm.func` has a memref's fields as its parameters. It is called with the types that it last had as a
/// `func.func`, so that every stage takes the same arguments. The last of `sections` is the module's.
pub fn restore_signatures(
    module: &Module,
    described: &mut [Function],
    sections: &[Section],
    converter: Converter,
) {
    let Some((_, earlier)) = sections.split_last().filter(|(own, _)| own.banner.is_some()) else { return };
    let mut parsed: Option<(usize, Module)> = None;
    for (function, op) in described.iter_mut().zip(functions::definitions(module.root())) {
        let had_it = |section: &Section| section.functions.contains(&(function.name.clone(), true));
        let Some(at) = earlier.iter().rposition(had_it).filter(|_| op.name() == "llvm.func") else {
            continue;
        };
        if parsed.as_ref().is_none_or(|(number, _)| *number != at) {
            parsed = parse_quietly(&earlier[at], converter).map(|module| (at, module));
        }
        if let Some(before) =
            parsed.as_ref().and_then(|(_, module)| functions::find(module.root(), &function.name))
        {
            *function =
                Function { line: function.line, ..functions::describe(before, &converter.report.source) };
        }
    }
}

/// Its faults are not those of the section that was asked for.
fn parse_quietly(section: &Section, converter: Converter) -> Option<Module> {
    let was_muted = converter.report.is_muted.replace(true);
    let parsed = parse(&section.text(&converter.report.source), converter);
    converter.report.is_muted.set(was_muted);
    parsed.ok()
}
