//! One signature, spelled at every level from the source to a packed call.

use mlirplay_api::convention::{Level, Span};
use mlirplay_protocol::compile::Routes;
use mlirplay_values::layout::Abi;
use mlirplay_values::prototype::{Operand, Prototype, Symbol, quoted};
use mlirplay_values::signature::{Function, Signature};
use mlirplay_values::types::{Slot, Type};

use crate::c::declaration as c_declaration;
use crate::interface::obstacle;
use crate::text::variable_names;

pub fn levels(probed: &Routes) -> Vec<Level> {
    let signature @ Signature { function, bufferized, abi, sparse } = &probed.signature;
    // The symbol that callers use.
    let symbol = if probed.has_wrapper { Symbol::Wrapper } else { Symbol::Plain };
    let level = |title: &str, spans, note: &str| Level {
        title: title.to_owned(),
        spans,
        note: note.to_owned(),
        definitions: String::new(),
    };
    let keyword = if probed.is_llvm_func { "llvm.func" } else { "func.func" };
    let (written, buffers) = (
        as_mlir(keyword, &probed.written, &probed.written, function),
        as_mlir(keyword, function, bufferized, function),
    );
    let is_changed = probed.written != *function;
    let bufferizing = if sparse.is_some() {
        "A sparse tensor is buffers of positions, coordinates and values. A struct follows them, with the size of \
         each level and how much of each buffer is used."
    } else if is_changed {
        "A pass has changed the signature, and this is the one that is called."
    } else if written == buffers {
        "Unchanged: there are no tensors."
    } else {
        "A tensor is a value; a memref is a place in memory, which somebody has to own."
    };
    let (plain, called) =
        (Prototype::new(signature, Symbol::Plain, *abi), Prototype::new(signature, symbol, *abi));
    let has_buffers = bufferized.arguments.iter().any(|slot| matches!(slot.ty, Type::Buffer(_)));
    let result_first = called.results.len() < plain.results.len();

    let flattening = [
        (
            has_buffers && abi.bare_pointers,
            "A memref is its data pointer alone; sizes and strides are in the type.",
        ),
        (has_buffers && !abi.bare_pointers, "Each descriptor is passed field by field."),
        (plain.results.len() > 1, "An LLVM function has one result, so several are packed into a struct."),
    ];
    let (wrapper, wrapping) = match symbol {
        Symbol::Wrapper => {
            let changes = [
                (has_buffers, "Descriptors are passed by pointer."),
                (result_first, "The result is stored through the first parameter."),
                (!has_buffers && !result_first, "Scalars and vectors pass straight through."),
            ];
            (llvm_func(&called, *abi), sentences(&changes))
        }
        Symbol::Plain if abi.bare_pointers => {
            (Vec::new(), "None: with bare pointers, call the plain symbol.".to_owned())
        }
        Symbol::Plain => {
            (Vec::new(), "None: MLIR wraps only a `func.func`. Call the plain symbol.".to_owned())
        }
    };

    let (packed, packing) = packed_call(signature, &called, symbol);
    vec![
        level("As written", written, ""),
        level(if is_changed { "After the passes" } else { "Bufferized" }, buffers, bufferizing),
        level("Plain symbol", llvm_func(&plain, *abi), &sentences(&flattening)),
        level("C wrapper", wrapper, &wrapping),
        match obstacle(signature) {
            Some(reason) => level("C", Vec::new(), &format!("None: {reason}.")),
            None => c_declaration(signature, symbol),
        },
        level("invokePacked", packed, &packing),
    ]
}

fn sentences(candidates: &[(bool, &str)]) -> String {
    candidates.iter().filter(|(applies, _)| *applies).map(|(_, text)| *text).collect::<Vec<_>>().join(" ")
}

/// The names of `named` with the types of `typed`. Slots are those of `called`, so a list to which a pass has
/// added, or from which it has dropped, stands for none.
fn as_mlir(keyword: &str, named: &Function, typed: &Function, called: &Function) -> Vec<Span> {
    let span = |text: String, slot: usize, is_kept: bool| Span::new(text, is_kept.then_some(slot).as_slice());
    let argument = |(slot, (named, typed_slot)): (usize, (&Slot, &Slot))| {
        let text = format!("{}: {}", named.name, typed_slot.text);
        span(text, slot, typed.arguments.len() == called.arguments.len())
    };
    let result = |(slot, result): (usize, &Slot)| {
        span(result.text.clone(), slot, typed.results.len() == called.results.len())
    };
    let arguments = named.arguments.iter().zip(&typed.arguments).enumerate().map(argument);
    let results = (called.arguments.len()..).zip(&typed.results).map(result);
    let opening = format!("{keyword} @{}(", quoted(&named.name));
    [Span::list(&opening, arguments, ")"), returning(results.collect(), " -> (", ")")].concat()
}

fn llvm_func(prototype: &Prototype, abi: Abi) -> Vec<Span> {
    let parameter =
        |operand: &Operand| Span::new(format!("{}: {}", operand.name, operand.ty.mlir(abi)), &operand.slots);
    let result = |operand: &Operand| match prototype.results.len() {
        1 => Span::new(operand.ty.mlir(abi), &operand.slots),
        _ => Span::new(operand.ty.nested_mlir(abi), &operand.slots),
    };
    let opening = format!("llvm.func @{}(", quoted(&prototype.name));
    let results = returning(prototype.results.iter().map(result).collect(), " -> !llvm.struct<(", ")>");
    [Span::list(&opening, prototype.parameters.iter().map(parameter), ")"), results].concat()
}

/// `open` and `close` go around several results.
fn returning(results: Vec<Span>, open: &str, close: &str) -> Vec<Span> {
    match results.len() {
        0 => results,
        1 => Span::list(" -> ", results, ""),
        _ => Span::list(open, results, close),
    }
}

/// The call through `mlir::ExecutionEngine`, and how to read it.
pub fn packed_call(signature: &Signature, called: &Prototype, symbol: Symbol) -> (Vec<Span>, String) {
    let function = &signature.bufferized;
    let names = variable_names(&signature.function.arguments);
    let result = if function.results.len() > 1 { "results" } else { "result" };
    let parameter = |operand: &Operand| {
        let text = match function.arguments.get(operand.slots[0]).map(|slot| &slot.ty) {
            None => format!("&&{result}"),
            Some(Type::Buffer(_)) if symbol == Symbol::Wrapper => format!("&&{}", names[operand.slots[0]]),
            Some(_) => format!("&{}", names[operand.slots[0]]),
        };
        Span::new(text, &operand.slots)
    };
    let returned: Vec<_> = called.results.iter().flat_map(|operand| operand.slots.clone()).collect();
    let last = (!returned.is_empty()).then(|| Span::new(format!("&{result}"), &returned));
    let opening = format!("invokePacked({:?}, {{", called.name);
    let result_first = called.results.is_empty() && !function.results.is_empty();
    let has_buffers = function.arguments.iter().any(|slot| matches!(slot.ty, Type::Buffer(_)));
    let rules = [
        (true, "Each slot points at one parameter."),
        (
            symbol == Symbol::Wrapper && (has_buffers || result_first),
            "`&&x` is the address of a pointer to `x`.",
        ),
        (result_first, "A struct result is the first slot."),
        (!called.results.is_empty(), "A returned value is stored through the last slot."),
    ];
    (Span::list(&opening, called.parameters.iter().map(parameter).chain(last), "})"), sentences(&rules))
}
