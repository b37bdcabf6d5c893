//! The caller in Rust, which lowers the kernel with melior and calls it through the execution engine.

mod types;

use mlirplay_api::convention::{Caller, File, Language};
use mlirplay_values::layout::Role;
use mlirplay_values::prototype::Symbol;

use crate::build::{DRAIN_TASKS, stack_limit};
use crate::call::Call;
use crate::data::Data;
use crate::interface::{Item, Shape};
use crate::text::{body, joined, rust_block, rust_string, wrapped};
use types::Types;

const MANIFEST: &str = r#"[package]
name = "caller"
version = "0.1.0"
edition = "2024"

[[bin]]
name = "caller"
path = "caller.rs"

[dependencies]
melior = "0.27.8"
"#;

const ENVIRONMENT: [&str; 2] = [
    "llvm=$(llvm-config-22 --prefix)",
    "export MLIR_SYS_220_PREFIX=\"$llvm\" TABLEGEN_220_PREFIX=\"$llvm\" LIBCLANG_PATH=\"$llvm/lib\"",
];

const LOWER: &str = r#"
    register_all_passes();
    let passes = PassManager::new(&context);
    // Some passes leave IR that is valid only after the next.
    passes.enable_verifier(false);
    parse_pass_pipeline(passes.as_operation_pass_manager(), PIPELINE).expect("the pipeline is valid");
    passes.run(&mut module).expect("the kernel lowers");"#;

const ENABLE_MATRICES: &str = r#"
    unsafe extern "C" {
        fn LLVMParseCommandLineOptions(count: i32, words: *const *const std::ffi::c_char, help: *const ());
    }
    // LLVM lowers its matrix intrinsics only with this option.
    let words = [c"caller".as_ptr(), c"-enable-matrix".as_ptr()];
    // SAFETY: there are two words, and they live as long as the program.
    unsafe { LLVMParseCommandLineOptions(2, words.as_ptr(), std::ptr::null()) };"#;

const FREE: &str = "unsafe extern \"C\" {\n    fn free(block: *mut std::ffi::c_void);\n}";

const FLUSH: &str = "unsafe extern \"C\" {\n    fn fflush(stream: *mut std::ffi::c_void) -> i32;\n}";

const BUFFER: &str = r#"
/// A copy on C's heap, aligned as MLIR aligns its own buffers.
fn buffer<T: Copy>(cells: &[T]) -> *mut T {
    unsafe extern "C" {
        fn aligned_alloc(alignment: usize, size: usize) -> *mut std::ffi::c_void;
    }
    let alignment = align_of::<T>().max(64);
    // SAFETY: the block is new, and at least as large as `cells`.
    unsafe {
        let block: *mut T = aligned_alloc(alignment, size_of_val(cells).max(1).next_multiple_of(alignment)).cast();
        assert!(!block.is_null(), "out of memory");
        block.copy_from(cells.as_ptr(), cells.len());
        block
    }
}"#;

pub fn write(call: &Call) -> Caller {
    let mut types = Types::new(call.interface.abi);
    let mut statements = Vec::new();
    for (item, data) in call.interface.arguments.iter().zip(&call.data) {
        statements.extend(argument(call, item, data, &mut types));
    }
    statements.push(String::new());
    statements.extend(invocation(call, &mut types));
    if call.kernel.is_async() {
        statements.push(
            "// SAFETY: this function of runtime.c runs the tasks that the kernel did not await.".to_owned(),
        );
        statements.push(format!(
            "unsafe {{ std::mem::transmute::<*mut (), extern \"C\" fn()>(engine.lookup(\"{DRAIN_TASKS}\"))() }};"
        ));
    }
    if call.kernel.prints() {
        types.definitions.add(FLUSH);
        statements.push(
            "// SAFETY: null stands for all of C's streams, where the kernel's output waits.".to_owned(),
        );
        statements.push("unsafe { fflush(std::ptr::null_mut()) };".to_owned());
    }
    statements.push(String::new());
    statements.extend(call.printed().map(|item| print(call, item, &mut types)));
    statements.push(String::new());
    statements.extend(releases(call, &mut types));

    let runtime = call.runtime.clone();
    let mut commands = ENVIRONMENT.map(str::to_owned).to_vec();
    commands.extend(
        runtime.is_some().then(|| "clang-22 -O2 -shared -fPIC runtime.c -lm -o runtime.so".to_owned()),
    );
    commands.extend([stack_limit(), "cargo run --release".to_owned()]);
    let is_snake_case = |item: &Item| !item.place.contains(char::is_uppercase) && !item.place.contains("__");
    let lint =
        if call.interface.arguments.iter().all(is_snake_case) { "" } else { "#[allow(non_snake_case)]\n" };
    let (imports, constants, engine) = engine(call);
    let text = format!(
        "{}\n{imports}\n\n{constants}\n\n{}{lint}fn main() {{\n{engine}\n\n{}\n}}\n",
        call.heading(Language::Rust, &commands),
        types.definitions.text("\n\n"),
        body(&statements, "    ")
    );
    let files = [File::new("Cargo.toml", MANIFEST)].into_iter().chain(runtime).collect();
    Caller { language: Language::Rust, text, files, commands }
}

/// The imports, the constants and the statements that compile the kernel.
fn engine(call: &Call) -> (String, String, String) {
    // Only `mlir-opt` has the test passes.
    let recipe = call.kernel.recipe.as_ref().filter(|recipe| !recipe.pipeline.contains("test-"));
    let mlir = recipe.map_or(&call.kernel.lowered, |recipe| &recipe.mlir);
    let mut constants = format!("const KERNEL: &str = {};", rust_block(&format!("\n{}\n", mlir.trim_end())));
    let (mut imports, mut binding, mut lower) = ("", "", "");
    if let Some(recipe) = recipe {
        constants += &format!("\n\nconst PIPELINE: &str = {};", rust_block(&recipe.pipeline));
        imports =
            "\nuse melior::{pass::PassManager, utility::parse_pass_pipeline, utility::register_all_passes};";
        (binding, lower) = ("mut ", LOWER);
    }
    let matrices = if call.kernel.has_matrices() { ENABLE_MATRICES } else { "" };
    let (remark, libraries) = match call.runtime {
        Some(_) => ("\n    // The engine reads a library's path as a C string.", r#""./runtime.so\0""#),
        None => ("", ""),
    };
    let imports = format!(
        "use melior::utility::{{register_all_dialects, register_all_llvm_translations}};\n\
         use melior::{{Context, ExecutionEngine, dialect::DialectRegistry, ir::Module}};{imports}"
    );
    let statements = format!(
        "    let registry = DialectRegistry::new();
    register_all_dialects(&registry);
    let context = Context::new_with_registry(&registry, false);
    register_all_llvm_translations(&context);
    let {binding}module = Module::parse(&context, KERNEL).expect(\"the kernel parses\");{lower}{matrices}{remark}
    let engine = ExecutionEngine::new(&module, {}, &[{libraries}], false, true);",
        call.options.opt_level
    );
    (imports, constants, statements)
}

fn argument(call: &Call, item: &Item, data: &Data, types: &mut Types) -> Vec<String> {
    let (form, name, storage) = (&item.form, &item.place, &call.storage[item.slot]);
    let element = types.element(form);
    let cells = match data {
        Data::Listed(cell) if item.shape == Shape::Value => {
            return vec![format!("let mut {name}: {element} = {};", types::literal(form, cell))];
        }
        Data::Listed(bytes) => {
            let cells = bytes.chunks(form.extent.size as usize).map(|cell| types::literal(form, cell));
            format!("[{}]", wrapped(cells, "    ", "    "))
        }
        Data::Repeated(cell, count) => format!("vec![{}; {count}]", types::literal(form, cell)),
        Data::Counting(count) => format!("(0..{count}_u64).map(|at| at as {element}).collect::<Vec<_>>()"),
    };
    types.definitions.add(BUFFER);
    let (buffer, rank) = (format!("data{}", &name[3..]), storage.sizes.len());
    let mut statements = vec![format!("let {buffer} = buffer::<{element}>(&{cells});")];
    if item.shape == Shape::Bare {
        statements.push(format!("let mut {name} = {buffer};"));
        return statements;
    }
    types.ranked();
    let (offset, sizes, strides) = (storage.offset, joined(&storage.sizes), joined(&storage.strides));
    let descriptor = format!(
        "MemRef {{ allocated: {buffer}, aligned: {buffer}, offset: {offset}, sizes: [{sizes}], strides: [{strides}] }}"
    );
    if item.shape == Shape::Unranked {
        types.unranked();
        let ranked = format!("ranked{}", &name[3..]);
        statements.push(format!("let mut {ranked} = {descriptor};"));
        statements.push(format!("let mut {name} = Unranked::<{element}> {{ rank: {rank}, descriptor: (&raw mut {ranked}).cast() }};"));
    } else {
        statements.push(format!("let mut {name} = {descriptor};"));
    }
    statements
}

fn invocation(call: &Call, types: &mut Types) -> Vec<String> {
    let interface = &call.interface;
    let (wrapped_call, result) = (interface.symbol == Symbol::Wrapper, interface.result_variable());
    let (mut statements, mut slots) = (Vec::new(), Vec::new());
    if !interface.results.is_empty() {
        statements.push("// SAFETY: numbers and raw pointers may be zero.".to_owned());
        statements.push(format!(
            "let mut {result}: {} = unsafe {{ std::mem::zeroed() }};",
            types.results(interface)
        ));
    }
    let mut indirect = |name: &str| {
        statements.push(format!("let mut to_{name} = &raw mut {name};"));
        format!("to_{name}")
    };
    if interface.result_comes_first() {
        slots.push(indirect(result));
    }
    for item in &interface.arguments {
        match item.shape {
            Shape::Value | Shape::Bare => slots.push(item.place.clone()),
            _ if wrapped_call => slots.push(indirect(&item.place)),
            Shape::Unranked => {
                slots.extend(["rank", "descriptor"].map(|field| format!("{}.{field}", item.place)))
            }
            Shape::Ranked(rank) => {
                let fields = interface.abi.descriptor(rank as u32).fields;
                slots.extend(fields.iter().map(|field| format!("{}.{}", item.place, field.role)));
            }
        }
    }
    if !interface.prototype.results.is_empty() {
        slots.push(result.to_owned());
    }
    let (count, name) = (slots.len(), &call.signature.bufferized.name);
    let slots = wrapped(slots.iter().map(|slot| format!("(&raw mut {slot}).cast()")), "    ", "    ");
    statements
        .push("// Each slot points at one parameter, and at a pointer if the parameter is one.".to_owned());
    statements.push(format!("let mut slots: [*mut (); {count}] = [{slots}];"));
    if wrapped_call {
        statements.push("// SAFETY: the slots match the C wrapper, which `invoke_packed` calls.".to_owned());
        statements.push(format!(
            "unsafe {{ engine.invoke_packed({}, &mut slots) }}.expect(\"the kernel has a wrapper\");",
            rust_string(name)
        ));
    } else {
        if call.kernel.lowered.contains("llvm.mlir.global_ctors") {
            statements.push(
                "// SAFETY: no function has this name, so only the global constructors run.".to_owned(),
            );
            statements.push("let _ = unsafe { engine.invoke_packed(\" \", &mut []) };".to_owned());
        }
        statements.push(
            "// `invoke_packed` needs a C wrapper, but the engine packs every function as `_mlir_NAME`."
                .to_owned(),
        );
        statements.push(format!("let packed = engine.lookup({});", rust_string(&format!("_mlir_{name}"))));
        statements.push("assert!(!packed.is_null(), \"the kernel is missing\");".to_owned());
        statements
            .push("// SAFETY: a packed function takes the slots, and they match the kernel.".to_owned());
        statements.push("unsafe { std::mem::transmute::<*mut (), extern \"C\" fn(*mut *mut ())>(packed)(slots.as_mut_ptr()) };".to_owned());
    }
    statements
}

fn print(call: &Call, item: &Item, types: &mut Types) -> String {
    let (place, storage) = (&item.place, &call.storage[item.slot]);
    types.display(item);
    let value = match item.shape {
        Shape::Bare => format!(
            "unsafe {{ elements({place}, {}, &[{}], &[{}]) }}",
            storage.offset,
            joined(&storage.sizes),
            joined(&storage.strides)
        ),
        Shape::Value => place.clone(),
        Shape::Ranked(_) | Shape::Unranked => format!("unsafe {{ {place}.elements() }}"),
    };
    let safety = if item.shape == Shape::Value { "" } else { "// SAFETY: its buffer is alive.\n    " };
    format!("{safety}println!(\"{{}} = {{}}\", {}, {value});", rust_string(&item.label))
}

fn releases(call: &Call, types: &mut Types) -> Vec<String> {
    let mut statements = Vec::new();
    let mut free = |pointer: String| {
        types.definitions.add(FREE);
        format!("unsafe {{ free({pointer}.cast()) }};")
    };
    for (item, verdict, fields) in call.releases() {
        statements.push(format!("// {verdict}"));
        statements.extend(fields.iter().map(|field| match item.shape {
            Shape::Bare => free(item.place.clone()),
            Shape::Unranked if *field != Role::Descriptor => {
                free(format!("(*{}.descriptor).{field}", item.place))
            }
            _ => free(format!("{}.{field}", item.place)),
        }));
    }
    let owned =
        call.interface.arguments.iter().filter(|item| item.shape != Shape::Value && !call.is_freed(item));
    let frees: Vec<_> = owned.map(|item| free(format!("data{}", &item.place[3..]))).collect();
    if !frees.is_empty() {
        statements.push("// The arguments' buffers are still ours.".to_owned());
    }
    [statements, frees].concat()
}
