//! Writes the function that `mlir-runner` needs: it calls the entry, and prints the one number that comes out wrong.

use std::fmt::Write;

use mlirplay_api::snippet::Outcome;
use mlirplay_values::cell::coordinates;
use mlirplay_values::display::{Style, styled};
use mlirplay_values::export;
use mlirplay_values::layout::Abi;
use mlirplay_values::signature::Function;
use mlirplay_values::types::{BufferKind, Element, Slot};
use mlirplay_values::value::Value;

/// `vector.print` shows six digits of a float, so a difference past these is shown in the bits.
const TELLING_DIGITS: u8 = 5;

pub struct Driver {
    pub name: &'static str,
    /// The source with the driver in it.
    pub source: String,
    /// What it prints, such as `result 0 at [1, 2]`. `None` if the program prints the difference itself, or crashes.
    pub shown: Option<String>,
}

/// `source` is one module as MLIR prints it. `None` for a type that no constant can have.
pub fn write(source: &str, function: &Function, arguments: &[Value], outcome: &Outcome) -> Option<Driver> {
    let (mut globals, mut body) = (String::new(), String::new());
    for (at, (slot, value)) in function.arguments.iter().zip(arguments).enumerate() {
        pass(&format!("argument{at}"), slot, value, &mut globals, &mut body)?;
    }
    let list = |slots: &[Slot]| slots.iter().map(|slot| &*slot.text).collect::<Vec<_>>().join(", ");
    let names = |prefix: &str, slots: &[Slot]| {
        Vec::from_iter((0..slots.len()).map(|at| format!("%{prefix}{at}"))).join(", ")
    };
    let assignment =
        if function.results.is_empty() { String::new() } else { names("result", &function.results) + " = " };
    _ = writeln!(
        body,
        "{assignment}func.call {}({}) : ({}) -> ({})",
        symbol(&function.name)?,
        names("argument", &function.arguments),
        list(&function.arguments),
        list(&function.results)
    );
    let reference = outcome.reference.as_ref()?;
    let values = [
        ("result", &function.results, &reference.results, &outcome.results),
        ("argument", &function.arguments, &reference.arguments, &outcome.arguments),
    ];
    let shown = values.into_iter().find_map(|(kind, slots, expected, got)| {
        let mut visible = (0..).zip(slots.iter().zip(expected.iter().zip(got)));
        visible.find_map(|(at, (slot, (expected, got)))| {
            (kind == "result" || got.ty.buffer == Some(BufferKind::Memref)).then_some(())?;
            let index = print(&format!("{kind}{at}"), slot, [expected, got], &mut body)?;
            Some(if index.is_empty() { format!("{kind} {at}") } else { format!("{kind} {at} at {index:?}") })
        })
    });
    let name = if source.contains("@main") { "reproduce" } else { "main" };
    let body: String = body.lines().map(|line| format!("    {line}\n")).collect();
    let (inside, after) = source.split_at(source.rfind("\n}")? + 1);
    Some(Driver {
        name,
        source: format!("{inside}{globals}  func.func @{name}() {{\n{body}    return\n  }}\n{after}"),
        shown,
    })
}

fn symbol(name: &str) -> Option<String> {
    let is_plain = name.starts_with(|first: char| !first.is_ascii_digit())
        && name.chars().all(|it| it.is_ascii_alphanumeric() || "_$.".contains(it));
    is_plain.then(|| format!("@{name}"))
}

fn pass(name: &str, slot: &Slot, value: &Value, globals: &mut String, body: &mut String) -> Option<()> {
    let constant = export::dense(value).ok()?;
    let (element, buffer) = slot.ty.numeric()?;
    let Some(buffer) = buffer else {
        return match (element, constant.strip_prefix("dense<(").and_then(|it| it.split_once(')'))) {
            (Element::Complex(scalar), Some((parts, _))) => {
                let (real, imaginary) = parts.split_once(',')?;
                writeln!(
                    body,
                    "%{name} = complex.constant [{real} : {scalar}, {imaginary} : {scalar}] : {}",
                    slot.text
                )
                .ok()
            }
            _ => writeln!(body, "%{name} = arith.constant {constant}").ok(),
        };
    };
    let (elements, tensor) = constant.rsplit_once(" : ")?;
    let (dialect, own, definition) = match buffer.kind {
        BufferKind::Tensor => ("tensor", tensor.to_owned(), format!("arith.constant {constant}")),
        BufferKind::Memref => {
            let memref = tensor.replacen("tensor", "memref", 1);
            _ = writeln!(globals, "  memref.global \"private\" @{name} : {memref} = {elements}");
            ("memref", memref.clone(), format!("memref.get_global @{name} : {memref}"))
        }
    };
    if own == slot.text {
        writeln!(body, "%{name} = {definition}").ok()
    } else {
        writeln!(
            body,
            "%{name}_static = {definition}\n%{name} = {dialect}.cast %{name}_static : {own} to {}",
            slot.text
        )
        .ok()
    }
}

/// Prints the first cell in which the two differ, and returns its index.
fn print(name: &str, slot: &Slot, [expected, got]: [&Value; 2], body: &mut String) -> Option<Vec<u64>> {
    let (element, buffer) = slot.ty.numeric()?;
    let cell = expected.elements.mismatches(&got.elements).next().filter(|_| expected.shape == got.shape)?;
    let index = coordinates(cell as u64, &got.shape);
    let (outer, lanes) = index.split_at(index.len() - element.shape().len());
    let (scalar, mut current) = (element.scalar(), format!("%{name}"));
    let mut lines: Vec<_> =
        (0..).zip(outer).map(|(at, it)| format!("%i{at} = arith.constant {it} : index")).collect();
    let mut then = |op: &str, rest: String| {
        let next = format!("%v{}", lines.len());
        lines.push(format!("{next} = {op} {}{rest}", std::mem::replace(&mut current, next.clone())));
    };
    if let Some(buffer) = buffer {
        let indices = Vec::from_iter((0..outer.len()).map(|at| format!("%i{at}"))).join(", ");
        let op = if buffer.kind == BufferKind::Tensor { "tensor.extract" } else { "memref.load" };
        then(op, format!("[{indices}] : {}", slot.text));
    }
    let [a, b] = [expected, got].map(|value| value.elements.at(cell));
    match element {
        Element::Vector { .. } => then("vector.extract", format!("{lanes:?} : {scalar} from {element}")),
        Element::Complex(_) => {
            let is_real = a.split(',').next() != b.split(',').next();
            then(if is_real { "complex.re" } else { "complex.im" }, format!(" : {element}"));
        }
        Element::Scalar(_) => {}
    }
    let mut ty = scalar.to_string();
    if styled(&a, element, Style::Digits(TELLING_DIGITS))
        == styled(&b, element, Style::Digits(TELLING_DIGITS))
    {
        ty = format!("i{}", Abi::of(mlirplay_targets::Target::HOST).bits(scalar));
        then("arith.bitcast", format!(" : {scalar} to {ty}"));
    }
    _ = writeln!(
        body,
        "{}vector.print {current} : {ty}",
        lines.iter().map(|line| line.clone() + "\n").collect::<String>()
    );
    Some(index)
}
