//! Gives a module's symbols internal linkage and new names, so that they can clash with none in the runtime or libc.

use llvm_sys::LLVMLinkage::{LLVMExternalLinkage, LLVMInternalLinkage};
use llvm_sys::LLVMVisibility::{LLVMDefaultVisibility, LLVMHiddenVisibility};
use mlirplay_targets::{Capability, Target};

use super::ir::{Builder, Module, Value};

/// The names that a module is given.
pub struct Names {
    /// For its own symbols.
    pub prefix: &'static str,
    /// For the functions that run its constructors, and its destructors.
    pub init: &'static str,
    pub fini: &'static str,
}

/// `entries` are what is used from outside. They are renamed too.
pub fn internalize(module: &Module, entries: &[Value], names: &Names, target: Target) {
    let mut destructors = take_list(module, "llvm.global_dtors");
    destructors.reverse();
    let hooks = [(names.init, take_list(module, "llvm.global_ctors")), (names.fini, destructors)];

    // There is one thread, and the JIT has no thread-local storage.
    module.variables().into_iter().for_each(Value::share_between_threads);
    let has_assembly = module.has_assembly();
    for global in [module.functions(), module.variables()].concat() {
        let name = global.name();
        if global.is_declaration() || name.starts_with("llvm.") {
            continue;
        }
        if entries.contains(&global) || has_assembly {
            // Internal linkage would let LLVM change the calling convention, or drop what only assembly names.
            global.set_linkage(LLVMExternalLinkage, LLVMHiddenVisibility);
        } else {
            global.set_linkage(LLVMInternalLinkage, LLVMDefaultVisibility);
        }
        // LLVM calls `exp` or `memcpy` by name, and would get the user's function of that name.
        if !has_assembly {
            global.set_name(&format!("{}{name}", names.prefix));
        }
        // A large frame would otherwise jump over the stack's guard page, into other memory.
        if global.is_function() && target.has(Capability::StackGuardPage) {
            module.set_attribute(global, "probe-stack", Some("inline-asm"));
        }
    }
    // What the Convention tab shows is a call that really happens.
    for &entry in entries.iter().filter(|entry| entry.is_function()) {
        entry.remove_attribute("alwaysinline");
        module.set_attribute(entry, "noinline", None);
    }

    for (name, functions) in hooks {
        let builder = Builder::in_new_body(module, module.add_glue(name, &[]));
        for function in functions {
            builder.call(function, &[]);
        }
    }
}

/// Removes a list of constructors or destructors, and returns them by ascending priority.
fn take_list(module: &Module, name: &str) -> Vec<Value> {
    let Some(list) = module.variables().into_iter().find(|variable| variable.name() == name) else {
        return Vec::new();
    };
    let entries = list.operands().into_iter().flat_map(Value::operands).map(Value::operands);
    let mut found: Vec<(u64, Value)> =
        entries.filter_map(|fields| Some((fields.first()?.as_integer()?, *fields.get(1)?))).collect();
    found.retain(|(_, function)| function.is_function() && function.parameters().is_empty());
    found.sort_by_key(|&(priority, _)| priority);
    list.erase_variable();
    found.into_iter().map(|(_, function)| function).collect()
}
