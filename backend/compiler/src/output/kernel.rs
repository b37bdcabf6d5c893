//! The module that the generated callers are built with.
//!
//! A caller links it into an ordinary program with stock tools. So it needs done in MLIR what a run in the
//! playground gets in LLVM IR: the target's data layout, and names that clash with none in libc.

use std::collections::HashSet;

use mlirplay_protocol::kernel::{Kernel, Recipe, is_callers_name};
use mlirplay_values::prototype::Symbol;
use mlirplay_values::signature::Signature;

use crate::ir::{Mlir, Module, Op, SOURCE_FILE};
use crate::llvm;

const THREAD_LOCAL: &str = "thread_local_";

/// What the start-up files and the linker define in every program.
const STARTUP_SYMBOLS: [&str; 9] = [
    "_start",
    "_init",
    "_fini",
    "data_start",
    "__data_start",
    "__dso_handle",
    "_IO_stdin_used",
    "_DYNAMIC",
    "_GLOBAL_OFFSET_TABLE_",
];

/// `lowered` is the module in the LLVM dialect that `translated` was made from.
pub fn describe(
    recipe: Recipe,
    lowered: &Module,
    translated: &llvm::Module,
    signature: &Signature,
    library_symbols: &[&str],
    mlir: &Mlir,
) -> Kernel {
    let module = lowered.duplicate();
    let ops = module.root().descendants();
    let has_op = |names: &[&str]| ops.iter().any(|op| names.contains(&op.name()));
    let defines = |name: &str| translated.definition(name).is_some();
    let mut entry = signature.bufferized.name.clone();
    let has_wrapper = defines(&Symbol::Wrapper.name(&entry));

    // Renaming any earlier would hide a function from a pass that calls it by name, such as the user's `malloc`.
    let renamed = rename_clashes(module.root(), translated, library_symbols);
    let mut text = String::new();
    for (old, new) in &renamed {
        let [from, to] = [old, new].map(|name| name.escape_default());
        text += &format!("// @{from} is @{to} here, since a library or the caller has that name.\n");
        if *old == signature.bufferized.name {
            entry.clone_from(new);
        }
    }
    // The call has one thread, and the execution engine has no thread-local storage.
    let per_thread: Vec<_> = ops.iter().filter(|op| op.attribute(THREAD_LOCAL).is_some()).collect();
    per_thread.iter().for_each(|global| global.remove_attribute(THREAD_LOCAL));
    text += &module.listing().text;

    let is_adjusted = !renamed.is_empty() || !per_thread.is_empty();
    let data_layout = module.root().text("llvm.data_layout").unwrap_or_default();
    let declarations = translated.functions().into_iter().filter(|function| function.is_declaration());
    let externals: Vec<_> = declarations.map(|function| function.name()).collect();
    let passed = signature.bufferized.arguments.iter().chain(&signature.bufferized.results);
    let has_halves = text.contains("f16") || passed.into_iter().any(|slot| slot.text.contains("f16"));
    Kernel {
        recipe: if is_adjusted { None } else { stock_recipe(recipe, &data_layout, mlir) },
        lowered: text,
        defines_main: defines("main"),
        truncates_floats: has_op(&["llvm.fptosi", "llvm.fptoui", "llvm.intr.trunc"])
            || externals.iter().any(|name| name.contains(".fpto") || name.contains(".rtz."))
            || assembly(module.root()).contains(".rtz."),
        has_halves,
        entry,
        has_wrapper,
        externals,
    }
}

/// `None` if no pass is left, or if stock tools would fail on the recipe's module or read it as another.
fn stock_recipe(recipe: Recipe, data_layout: &str, mlir: &Mlir) -> Option<Recipe> {
    let passes = recipe.pipeline.strip_suffix(')').filter(|open| !open.ends_with('('))?;
    // `mlir-opt` crashes in this pass on some views.
    if passes.contains("generate-runtime-verification") {
        return None;
    }
    let is_valid =
        Module::parse(mlir.context, &recipe.mlir, SOURCE_FILE).is_some_and(|module| module.verify());
    mlir.take_messages();
    let is_read_alike = mlir.take_withheld().is_empty();
    // Translation folds sizes and chooses alignments, so it has to know the target's.
    let pipeline = format!("{passes},set-llvm-module-datalayout{{data-layout={data_layout}}})");
    (is_valid && is_read_alike).then_some(Recipe { mlir: recipe.mlir, pipeline })
}

/// Appends `_` to each definition that would take the place of another, and returns the old and new names.
fn rename_clashes(root: Op, translated: &llvm::Module, library_symbols: &[&str]) -> Vec<(String, String)> {
    let globals = [translated.functions(), translated.variables()].concat();
    let defined: HashSet<_> =
        globals.iter().filter(|global| !global.is_declaration()).map(|global| global.name()).collect();
    let mut own: HashSet<_> = globals.iter().map(|global| global.name()).collect();
    let foreign: HashSet<_> = library_symbols.iter().copied().chain(STARTUP_SYMBOLS).collect();
    let clashes = |name: &str, own: &HashSet<String>| {
        if name == "main" {
            // A C caller works around such a function, which is too common to rename.
            return translated.function(name).is_none();
        }
        // The execution engine adds a function of this name for each one in the module.
        let packed = format!("_mlir_{name}");
        foreign.contains(name) || is_callers_name(name) || own.contains(&packed)
    };
    let (symbols, assembly) = (root.children(), assembly(root));
    let named_in_assembly: HashSet<_> =
        assembly.split(|letter: char| !letter.is_alphanumeric() && letter != '_').collect();
    let mut renamed = Vec::new();
    for symbol in &symbols {
        let Some(old) = symbol.symbol().filter(|name| defined.contains(&**name)) else { continue };
        // A declaration with `llvm.emit_c_interface` gets a private body, which calls the library's wrapper.
        let wrapper = Symbol::Wrapper.name(&old);
        let is_forwarder = own.contains(&wrapper) && !defined.contains(&wrapper);
        if !clashes(&old, &own) || is_forwarder || named_in_assembly.contains(&*old) {
            continue;
        }
        let mut new = format!("{old}_");
        while clashes(&new, &own) || own.contains(&new) || own.contains(&Symbol::Wrapper.name(&new)) {
            new.push('_');
        }
        symbol.rename(&new);
        if let Some(wrapper) = symbols.iter().find(|op| op.symbol().as_deref() == Some(&wrapper)) {
            wrapper.rename(&Symbol::Wrapper.name(&new));
        }
        own.insert(new.clone());
        renamed.push((old.into_owned(), new));
    }
    renamed
}

/// All the assembly in the module, whose references to symbols cannot be renamed.
fn assembly(root: Op) -> String {
    let inline = root.descendants().into_iter().filter_map(|op| op.text("asm_string")).map(String::from);
    inline
        .chain(root.attribute("llvm.module_asm").map(|lines| lines.to_string()))
        .collect::<Vec<_>>()
        .join("\n")
}
