//! The caller in C, for every target that runs Linux.

mod passing;
mod printers;
mod types;

pub use passing::declaration;
pub use types::declared;

use mlirplay_api::convention::{Caller, File, Language};
use mlirplay_protocol::caller::export_directive;
use mlirplay_targets::{Defect, Qemu};
use mlirplay_values::layout::Role;

use crate::build::{Build, DRAIN_TASKS, stack_limit};
use crate::call::{BUFFER_ALIGN, Call};
use crate::data::Data;
use crate::interface::{Item, Shape};
use crate::text::{Definitions, body, c_string, joined, wrapped};
use passing::CCall;
use types::Types;

const INCLUDES: &str =
    "#include <inttypes.h>\n#include <math.h>\n#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>";

const QEMU_FIX: &str = r"# QEMU 7.2 aborts on a vector conversion that rounds towards zero. This sets that mode around a plain one.
s/^\s*(vf[wn]?cvt)\.rtz(.*)/addi sp, sp, -16\nsd t0, 0(sp)\nfsrmi t0, 1\n\1\2\nfsrm t0\nld t0, 0(sp)\naddi sp, sp, 16/";

pub fn write(call: &Call) -> Caller {
    let mut types = Types::new(call.interface.abi);
    let mut functions = Definitions::default();
    let invocation = CCall::new(&call.interface, &mut types);
    let mut statements = Vec::new();
    for (item, data) in call.interface.arguments.iter().zip(&call.data) {
        statements.extend(argument(call, item, data, &mut types));
    }
    statements.push(String::new());
    statements.extend(invocation.statements(&call.interface, &mut types));
    if call.kernel.is_async() {
        functions.add(format!("void {DRAIN_TASKS}(void);"));
        statements.push(format!("{DRAIN_TASKS}(); // those that the kernel did not await"));
    }
    statements.push(String::new());
    for item in call.printed() {
        statements.extend(print(call, item, &mut types, &mut functions));
    }
    statements.push(String::new());
    for (item, verdict, fields) in call.releases() {
        statements.push(format!("// {verdict}"));
        statements.extend(fields.iter().map(|&field| format!("free({});", pointer(item, field, &mut types))));
    }

    let Build { files, commands, .. } = build(call, invocation.adapted);
    let opening = if call.kernel.defines_main {
        statements.push("exit(0);".to_owned());
        "// The kernel has a `main` of its own, so this runs before it and exits.\n\
         __attribute__((constructor)) static void call_before_main(void)"
    } else {
        "int main(void)"
    };
    let text = format!(
        "{}//\n// In the playground, the next line stands for the changes that kernel.mlir has.\n{}\n\n{INCLUDES}\n\n{}{}\n\n{}{opening} {{\n{}\n}}\n",
        call.heading(Language::C, &commands),
        export_directive(&call.signature.function.name),
        types.definitions.text("\n\n"),
        invocation.declaration_text(),
        functions.text("\n\n"),
        body(&statements, "  ")
    );
    Caller { language: Language::C, text, files, commands }
}

fn build(call: &Call, adapted: bool) -> Build {
    let mut build = Build::new(call, adapted);
    let Build { files, commands, compiler, kernel, libraries } = &mut build;
    let (mut linker, mut emulator) = ("", String::new());
    let target = call.interface.abi.target;
    if let Some(Qemu { executable, sysroot, cpu, .. }) = target.qemu() {
        linker = " -fuse-ld=lld";
        emulator = format!("{executable} -L {sysroot} -cpu {} ", cpu(call.options.vlen));
        if target.has_defect(Defect::EmulatorAbortsOnVectorTruncation) && call.kernel.truncates_floats {
            files.push(File::new("qemu.sed", QEMU_FIX));
            commands.push(format!("{compiler} -S {kernel} -o kernel.s"));
            commands.push("sed -E -i -f qemu.sed kernel.s".to_owned());
            *kernel = "kernel.s";
        }
    }
    commands.push(format!("{compiler}{linker} {kernel} caller.c {libraries} -o caller"));
    commands.extend([stack_limit(), format!("{emulator}./caller")]);
    build
}

fn argument(call: &Call, item: &Item, data: &Data, types: &mut Types) -> Vec<String> {
    let (form, name, storage) = (&item.form, &item.place, &call.storage[item.slot]);
    let (element, ty) = (types.element(form), types.of(item));
    let (mut buffer, align) = (format!("data{}", &name[3..]), form.extent.align.max(BUFFER_ALIGN));
    let array = format!("static _Alignas({align}) {element} {buffer}");
    let filled = |count: &u64, value: String| {
        vec![
            format!("{array}[{count}];"),
            format!("for (size_t at = 0; at < {count}; at++)\n    {buffer}[at] = {value};"),
        ]
    };
    let mut statements = match data {
        Data::Listed(cell) if item.shape == Shape::Value => {
            return vec![format!("{ty} {name} = {};", types::literal(form, cell))];
        }
        Data::Listed(bytes) if bytes.is_empty() => vec![format!("{array}[1];")],
        Data::Listed(bytes) => {
            let cells = bytes.chunks(form.extent.size as usize).map(|cell| types::literal(form, cell));
            vec![format!("{array}[] = {{{}}};", wrapped(cells, "  ", "    "))]
        }
        Data::Repeated(cell, count) => filled(count, format!("({element}){}", types::literal(form, cell))),
        Data::Counting(count) => filled(count, format!("({element})at")),
    };
    if call.is_freed(item) {
        let (heap, size) = (format!("heap{}", &name[3..]), format!("sizeof {buffer}"));
        statements.push("// The kernel frees this argument, so it has to be on the heap.".to_owned());
        statements
            .push(format!("{element} *{heap} = memcpy(aligned_alloc({align}, {size}), {buffer}, {size});"));
        buffer = heap;
    }
    let rank = storage.sizes.len();
    let lists = if rank == 0 {
        String::new()
    } else {
        format!(", {{{}}}, {{{}}}", joined(&storage.sizes), joined(&storage.strides))
    };
    let descriptor = format!("{{{buffer}, {buffer}, {}{lists}}}", storage.offset);
    statements.extend(match item.shape {
        Shape::Unranked => {
            let ranked = format!("ranked{}", &name[3..]);
            vec![
                format!("{} {ranked} = {descriptor};", types.ranked(form, rank)),
                format!("{ty} {name} = {{{rank}, &{ranked}}};"),
            ]
        }
        Shape::Bare => vec![format!("{ty}{name} = {buffer};")],
        Shape::Ranked(_) | Shape::Value => vec![format!("{ty} {name} = {descriptor};")],
    });
    statements
}

fn print(call: &Call, item: &Item, types: &mut Types, functions: &mut Definitions) -> Vec<String> {
    let (place, storage) = (&item.place, &call.storage[item.slot]);
    let printer = printers::printer(&item.form, types, functions);
    let array = |data: &str, offset: &str, rank: &str, lists: String| {
        format!("print_array({data}, {offset}, {rank}, {lists}, {printer});")
    };
    let statement = match item.shape {
        Shape::Value => format!("{printer}(&{place}, 0);"),
        Shape::Ranked(0) => format!("{printer}({place}.aligned, {place}.offset);"),
        Shape::Bare if storage.sizes.is_empty() => format!("{printer}({place}, {});", storage.offset),
        Shape::Ranked(rank) => {
            printers::array_printer(types, functions);
            let lists = format!("{place}.sizes, {place}.strides");
            array(&format!("{place}.aligned"), &format!("{place}.offset"), &rank.to_string(), lists)
        }
        Shape::Bare => {
            printers::array_printer(types, functions);
            let lists =
                format!("(Index[]){{{}}}, (Index[]){{{}}}", joined(&storage.sizes), joined(&storage.strides));
            array(place, &storage.offset.to_string(), &storage.sizes.len().to_string(), lists)
        }
        Shape::Unranked => {
            printers::unranked_printer(types, functions);
            format!("print_unranked({place}, {printer});")
        }
    };
    vec![
        format!("fputs({}, stdout);", c_string(&format!("{} = ", item.label))),
        statement,
        "putchar('\\n');".to_owned(),
    ]
}

fn pointer(item: &Item, field: Role, types: &mut Types) -> String {
    match item.shape {
        Shape::Bare => item.place.clone(),
        Shape::Unranked if field != Role::Descriptor => {
            format!("(({} *){}.descriptor)->{field}", types.any_rank(), item.place)
        }
        _ => format!("{}.{field}", item.place),
    }
}
