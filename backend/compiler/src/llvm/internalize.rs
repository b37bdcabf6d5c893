//! Gives a module's symbols internal linkage and new names, so that they can clash with none in the runtime or libc.

use llvm_sys::LLVMLinkage::{LLVMExternalLinkage, LLVMInternalLinkage};
use llvm_sys::LLVMVisibility::{LLVMDefaultVisibility, LLVMHiddenVisibility};
use mlirplay_protocol::compile::{FINI_SYMBOL, INIT_SYMBOL};
use mlirplay_targets::{Capability, Target};

use super::ir::{Builder, Module, Value};

pub fn internalize(module: &Module, entry: Value, target: Target) {
    let mut destructors = take_list(module, "llvm.global_dtors");
    destructors.reverse();
    let hooks = [(INIT_SYMBOL, take_list(module, "llvm.global_ctors")), (FINI_SYMBOL, destructors)];

    // There is one thread, and the JIT has no thread-local storage.
    module.variables().into_iter().for_each(Value::share_between_threads);
    let has_assembly = module.has_assembly();
    for global in [module.functions(), module.variables()].concat() {
        let name = global.name();
        if global.is_declaration() || name.starts_with("llvm.") {
            continue;
        }
        if global == entry || has_assembly {
            // Internal linkage would let LLVM change the calling convention, or drop what only assembly names.
            global.set_linkage(LLVMExternalLinkage, LLVMHiddenVisibility);
        } else {
            global.set_linkage(LLVMInternalLinkage, LLVMDefaultVisibility);
        }
        // LLVM calls `exp` or `memcpy` by name, and would get the user's function of that name.
        if !has_assembly {
            global.set_name(&format!("user.{name}"));
        }
        // A large frame would otherwise jump over the stack's guard page, into other memory.
        if global.is_function() && target.has(Capability::StackGuardPage) {
            module.set_attribute(global, "probe-stack", Some("inline-asm"));
        }
    }
    // What the Convention tab shows is a call that really happens.
    entry.remove_attribute("alwaysinline");
    module.set_attribute(entry, "noinline", None);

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
