//! LLVM IR and assembly as people read them: without debug information, but with each line's origin.

use std::collections::HashSet;

use mlirplay_api::event::Listing;

use super::ir::{Module, Value};

pub fn ir_listing(module: &Module) -> Listing {
    let defined = module.functions().into_iter().filter(|function| !function.is_declaration());
    let mut lines = defined
        .flat_map(|function| std::iter::once(function).chain(function.instructions()))
        .map(Value::line);
    let plain = module.clone();
    plain.strip_debug_info();
    let text = plain.text();
    // An instruction has an indent of two. Lines that continue one have more, or close a switch.
    let starts_instruction =
        |line: &str| line.strip_prefix("  ").is_some_and(|rest| !rest.starts_with([' ', ']']));
    let origin = |line: &str| {
        if line.starts_with("define ") || starts_instruction(line) { lines.next() } else { None }
    };
    Listing { source_lines: text.lines().map(origin).map(Option::unwrap_or_default).collect(), text }
}

pub fn assembly_listing(assembly: &str) -> Listing {
    let is_in_label = |letter: char| letter.is_alphanumeric() || matches!(letter, '.' | '_');
    let mut kept = Vec::new();
    let (mut origin, mut in_debug_section) = (0, false);
    for line in assembly.lines() {
        let mut words = line.split_whitespace();
        match words.next().unwrap_or_default() {
            ".loc" => origin = words.nth(1).and_then(|line| line.parse().ok()).unwrap_or(0),
            ".section" | ".text" | ".data" | ".bss" | ".size" => {
                in_debug_section = words.next().is_some_and(|section| section.starts_with(".debug"));
                origin = 0;
                kept.extend((!in_debug_section).then_some((line, 0)));
            }
            first if in_debug_section || first == ".file" || first.starts_with(".cfi_") => {}
            first => {
                kept.push((line, if first.starts_with('.') || first.ends_with(':') { 0 } else { origin }))
            }
        }
    }
    let operands = kept.iter().filter(|(line, _)| line.starts_with('\t'));
    let mentioned: HashSet<&str> =
        operands.flat_map(|(line, _)| line.split(|letter| !is_in_label(letter))).collect();
    kept.retain(|(line, _)| {
        line.strip_suffix(':').is_none_or(|label| !label.starts_with(".L") || mentioned.contains(label))
    });
    Listing {
        text: kept.iter().flat_map(|(line, _)| [line, "\n"]).collect(),
        source_lines: kept.iter().map(|&(_, origin)| origin).collect(),
    }
}
