//! The caller in Python, which loads the kernel with ctypes and holds its data in NumPy arrays.

mod types;

use mlirplay_api::convention::{Caller, Language};
use mlirplay_protocol::kernel::ADAPTER;
use mlirplay_values::layout::Role;
use mlirplay_values::prototype::Symbol;
use mlirplay_values::types::Element;

use crate::build::{Build, DRAIN_TASKS, stack_limit};
use crate::call::{BUFFER_ALIGN, Call};
use crate::data::Data;
use crate::interface::{Item, Shape};
use crate::text::{body, joined, python_string, wrapped};
use types::{Types, tuple};

const PRELUDE: &str = r#"import ctypes
import sys

import numpy as np

np.set_printoptions(threshold=sys.maxsize, floatmode="unique")
libc = ctypes.CDLL(None)
libc.free.argtypes = [ctypes.c_void_p]"#;

const BUFFER: &str = r#"
def buffer(words, alignment=64):
    """A copy of the array, aligned as MLIR aligns its own buffers."""
    room = np.zeros(words.nbytes + alignment, np.uint8)
    copy = room[-room.ctypes.data % alignment :][: words.nbytes].view(words.dtype)
    copy[:] = words
    return copy"#;

const ON_HEAP: &str = r#"
def on_heap(words, alignment):
    """The address of a copy on C's heap, for a kernel that frees its argument."""
    libc.aligned_alloc.restype = ctypes.c_void_p
    block = libc.aligned_alloc(ctypes.c_size_t(alignment), ctypes.c_size_t(words.nbytes))
    ctypes.memmove(block, words.ctypes.data, words.nbytes)
    return block"#;

pub fn write(call: &Call) -> Caller {
    let interface = &call.interface;
    let adapted = !is_direct(call);
    let mut types = Types::new(interface.abi);
    let (mut statements, mut operands) = (Vec::new(), Vec::new());
    for (item, data) in interface.arguments.iter().zip(&call.data) {
        let name = &item.place;
        match data {
            Data::Listed(cell) if item.shape == Shape::Value && !adapted => {
                let scalar = types::ctype(&item.form.scalar()).unwrap_or_default();
                let parts = joined(types::words(&item.form, cell).map(|word| format!("{scalar}({word})")));
                statements.push(format!("{name} = {parts}"));
                operands.push(if item.form.is_scalar() { name.clone() } else { format!("*{name}") });
            }
            _ => {
                statements.extend(argument(call, item, data, &mut types));
                operands.push(match item.shape {
                    Shape::Value => format!("ctypes.c_void_p({name}.ctypes.data)"),
                    Shape::Bare if !adapted => name.clone(),
                    _ => format!("ctypes.byref({name})"),
                });
            }
        }
    }
    statements.push(String::new());
    statements.extend(invocation(call, adapted, operands, &mut types));
    if call.kernel.is_async() {
        statements
            .push(format!("ctypes.CDLL(\"./kernel.so\").{DRAIN_TASKS}()  # those that it did not await"));
    }
    statements
        .extend(call.kernel.prints().then(|| "libc.fflush(None)  # what the kernel printed".to_owned()));
    statements.push(String::new());
    for item in call.printed() {
        let label = python_string(&format!("{} =", item.label));
        statements.push(format!("print({label}, {})", value(call, item, &mut types)));
    }
    statements.push(String::new());
    for (item, verdict, fields) in call.releases() {
        statements.push(format!("# {verdict}"));
        statements.extend(fields.iter().map(|&field| match item.shape {
            Shape::Bare => format!("libc.free({})", item.place),
            Shape::Unranked if field != Role::Descriptor => {
                format!("libc.free({}.ranked().{field})", item.place)
            }
            _ => format!("libc.free({}.{field})", item.place),
        }));
    }

    let Build { files, mut commands, compiler, kernel, libraries } = Build::new(call, adapted);
    commands.push(format!("{compiler} -shared -fPIC -Wl,-Bsymbolic {kernel} {libraries} -o kernel.so"));
    commands.push(stack_limit());
    commands.push("python3 caller.py".to_owned());
    let definitions = types.definitions.text("\n\n\n");
    let text = format!(
        "{}\n{PRELUDE}\n\n\n{definitions}{}\n",
        call.heading(Language::Python, &commands),
        body(&statements, "")
    );
    Caller { language: Language::Python, text, files, commands }
}

/// Whether ctypes can make the call without the adapter.
fn is_direct(call: &Call) -> bool {
    let interface = &call.interface;
    let is_number = |item: &Item| types::ctype(&item.form.scalar()).is_some();
    let passes = |item: &Item| match item.shape {
        Shape::Value => is_number(item) && !matches!(item.form.element, Element::Vector { .. }),
        Shape::Bare => true,
        Shape::Ranked(_) | Shape::Unranked => interface.symbol == Symbol::Wrapper,
    };
    let returns = match interface.results.as_slice() {
        [only]
            if only.shape == Shape::Bare
                || (only.shape == Shape::Value && only.form.is_scalar() && is_number(only)) =>
        {
            true
        }
        results => results.is_empty() || interface.result_comes_first(),
    };
    returns && interface.arguments.iter().all(passes)
}

fn argument(call: &Call, item: &Item, data: &Data, types: &mut Types) -> Vec<String> {
    let (form, name, storage) = (&item.form, &item.place, &call.storage[item.slot]);
    let dtype = types::word_dtype(form);
    let array = |bytes| format!("np.array([{}], {dtype})", wrapped(types::words(form, bytes), "", "    "));
    let words = match data {
        Data::Listed(bytes) => array(bytes),
        Data::Repeated(cell, count) => format!("np.tile({}, {count})", array(cell)),
        Data::Counting(count) => format!("np.arange({count}).astype({dtype})"),
    };
    let (suffix, align) = (&name[3..], form.extent.align.max(BUFFER_ALIGN));
    let (mut statements, address) = if call.is_freed(item) {
        types.definitions.add(ON_HEAP);
        (vec![format!("data{suffix} = on_heap({words}, {align})")], format!("data{suffix}"))
    } else {
        types.definitions.add(BUFFER);
        let buffer = if align == BUFFER_ALIGN {
            format!("buffer({words})")
        } else {
            format!("buffer({words}, {align})")
        };
        if item.shape == Shape::Value {
            return vec![format!("{name} = {buffer}")];
        }
        (vec![format!("data{suffix} = {buffer}")], format!("data{suffix}.ctypes.data"))
    };
    let (rank, offset, sizes, strides) =
        (storage.sizes.len(), storage.offset, tuple(&storage.sizes), tuple(&storage.strides));
    let descriptor = format!("({address}, {address}, {offset}, {sizes}, {strides})");
    if item.shape == Shape::Unranked {
        statements.push(format!("ranked{suffix} = {}{descriptor}", types.ranked(rank)));
    }
    statements.push(match item.shape {
        Shape::Bare => format!("{name} = ctypes.c_void_p({address})"),
        Shape::Unranked => format!("{name} = {}({rank}, ctypes.addressof(ranked{suffix}))", types.of(item)),
        Shape::Ranked(_) | Shape::Value => format!("{name} = {}{descriptor}", types.of(item)),
    });
    statements
}

fn invocation(call: &Call, adapted: bool, mut operands: Vec<String>, types: &mut Types) -> Vec<String> {
    let interface = &call.interface;
    let symbol = if adapted { ADAPTER } else { &interface.prototype.name };
    let mut statements = vec![format!("kernel = ctypes.CDLL(\"./kernel.so\")[{}]", python_string(symbol))];
    let (result, mut returned) = (interface.result_variable(), None);
    if !interface.results.is_empty() {
        let (ty, align) =
            (types.results(interface), interface.results.iter().map(types::align).max().unwrap_or(1));
        if !adapted && !interface.result_comes_first() {
            returned = Some(ty);
        } else if align > 8 {
            types.definitions.add(BUFFER);
            statements.push(format!(
                "{result} = {ty}.from_buffer(buffer(np.zeros(ctypes.sizeof({ty}), np.uint8), {align}))"
            ));
        } else {
            statements.push(format!("{result} = {ty}()"));
        }
        if returned.is_none() {
            operands.insert(0, format!("ctypes.byref({result})"));
        }
    }
    let invocation = format!("kernel({})", wrapped(operands, "", "    "));
    statements.push(format!("kernel.restype = {}", returned.as_deref().unwrap_or("None")));
    statements
        .push(returned.map_or_else(|| invocation.clone(), |ty| format!("{result} = {ty}({invocation})")));
    statements
}

/// An expression for the item as an array.
fn value(call: &Call, item: &Item, types: &mut Types) -> String {
    let (place, storage, dtype) = (&item.place, &call.storage[item.slot], types::cell_dtype(&item.form));
    types.definitions.add(types::VIEW);
    let member = place.strip_prefix("results.");
    let array = match item.shape {
        Shape::Value => match member {
            Some(member) => format!("view(ctypes.addressof(results) + Results.{member}.offset, {dtype})"),
            None => format!("view(ctypes.addressof({place}), {dtype})"),
        },
        Shape::Bare => {
            // ctypes turns a struct's pointer into a number by itself.
            let unwrap = if member.is_some() { "" } else { ".value" };
            format!(
                "view({place}{unwrap}, {dtype}, {}, {}, {})",
                storage.offset,
                tuple(&storage.sizes),
                tuple(&storage.strides)
            )
        }
        Shape::Ranked(_) => format!("{place}.to_numpy({dtype})"),
        Shape::Unranked => format!("{place}.ranked().to_numpy({dtype})"),
    };
    types.decoded(&item.form, array)
}
