//! Joins the kernel and the user's own caller into one module that the runtime can call.
//!
//! The kernel is optimised before they meet, and the caller never is. So a wrong declaration behaves as it does between two
//! object files, and not as undefined behaviour that LLVM has seen through.

use mlirplay_api::diagnostic::Position;
use mlirplay_callers::review::CallerText;
use mlirplay_protocol::compile::{CALL_SYMBOL, FINI_SYMBOL, INIT_SYMBOL};
use mlirplay_targets::Capability;
use mlirplay_values::signature::Signature;

use super::backend::Backend;
use super::internalize::{Names, internalize};
use super::ir::{Builder, Module, Value};
use super::machine::Machine;
use super::shim::{self, Shim};
use super::watch;

const KERNEL: Names = Names { prefix: "user.", init: "mlirplay.kernel.init", fini: "mlirplay.kernel.fini" };
const CALLER: Names = Names { prefix: "caller.", init: "mlirplay.caller.init", fini: "mlirplay.caller.fini" };
/// What clang calls `main`. For wasm32 it has other names.
const MAINS: [&str; 2] = ["main", "__main_argc_argv"];
const MAIN: &str = "mlirplay.main";
/// How C++ has its static objects destroyed.
const AT_EXIT: [&str; 2] = ["__cxa_atexit", "__cxa_thread_atexit"];
/// The runtime has one of each for a kernel under a watched caller.
const ALLOCATING: [&str; 3] = ["malloc", "calloc", "aligned_alloc"];

pub struct Program<'a> {
    pub kernel: Module,
    pub caller: Module,
    machine: &'a Machine,
    /// Each declaration of the caller's, and what it stands for in the kernel.
    imports: Vec<(Value, Value)>,
    /// The functions behind shims.
    shielded: Vec<Value>,
}

impl<'a> Program<'a> {
    pub fn new(kernel: Module, caller: Module, machine: &'a Machine) -> Self {
        Self { kernel, caller, machine, imports: Vec::new(), shielded: Vec::new() }
    }

    pub fn callers_main(&self) -> Option<Value> {
        MAINS.iter().find_map(|name| self.caller.definition(name))
    }

    /// Makes a declaration of the caller's stand for a function or a variable of the kernel's.
    pub fn bind(&mut self, declaration: Value, definition: Value) {
        self.imports.push((declaration, definition));
    }

    /// Returns a function that reports each call, and then makes it.
    pub fn shim(&mut self, shim: &Shim) -> Value {
        self.shielded.push(shim.function);
        shim.add_to(&self.kernel)
    }

    pub fn adapter(&self, plain: Value, signature: &Signature) -> Value {
        shim::add_adapter(&self.kernel, plain, signature)
    }

    /// What the caller still needs of the libraries, each with the first place that uses it.
    pub fn callers_externals(&self, text: &CallerText) -> Vec<(String, Option<Position>)> {
        let globals = [self.caller.functions(), self.caller.variables()].concat().into_iter();
        let needed =
            globals.filter(|it| it.is_declaration() && self.imports.iter().all(|(bound, _)| bound != it));
        let first_use = |global: Value| {
            let users = global.users().into_iter().filter(|user| user.opcode().is_some());
            users.filter_map(|user| watch::position(user, text)).min_by_key(|at| at.line)
        };
        needed.filter(|it| !it.users().is_empty()).map(|it| (it.name(), first_use(it))).collect()
    }

    /// `kernels_main` runs if the caller has none. An error is LLVM's.
    pub fn link(
        self,
        kernels_main: Option<Value>,
        text: &CallerText,
        is_checked: bool,
        backend: &Backend,
    ) -> Result<Module, String> {
        let own_main = self.callers_main();
        let Self { kernel, caller, machine, imports, shielded } = self;
        let kernels_main = kernels_main.filter(|_| own_main.is_none());
        let callbacks = callbacks(&kernel, &caller);
        own_main.inspect(|main| main.set_name(MAIN));

        watch::instrument(&caller, text, is_checked, machine.target);
        caller.strip_debug_info();
        use_runtime_for_cpp(&caller);
        machine.run_passes(&caller, "always-inline", false)?;
        let called: Vec<_> = callbacks.iter().map(|(_, definition)| *definition).chain(own_main).collect();
        internalize(&caller, &called, &CALLER, machine.target);
        let entries: Vec<_> =
            imports.iter().map(|(_, definition)| *definition).chain(shielded).chain(kernels_main).collect();
        internalize(&kernel, &entries, &KERNEL, machine.target);

        imports
            .iter()
            .for_each(|&(declaration, definition)| caller.redirect(declaration, &definition.name()));
        callbacks
            .iter()
            .for_each(|&(declaration, definition)| kernel.redirect(declaration, &definition.name()));
        let main = own_main.or(kernels_main).map(Value::name);
        backend.optimize(&kernel)?;
        for name in ALLOCATING.iter().filter(|_| is_checked) {
            kernel
                .function(name)
                .filter(|it| it.is_declaration())
                .inspect(|it| it.set_name(&format!("mlirplay_kernel_{name}")));
        }
        // Where both declare a function of libc's, the caller's header has its true type.
        machine.link(&caller, kernel)?;
        if machine.target.has(Capability::TypedCalls) {
            check_types_at_run_time(&caller);
        }
        add_hooks(&caller, main.and_then(|name| caller.function(&name)), own_main.is_some());
        Ok(caller)
    }
}

/// Each declaration of the kernel's that the caller defines, with that definition.
fn callbacks(kernel: &Module, caller: &Module) -> Vec<(Value, Value)> {
    let declared =
        [kernel.functions(), kernel.variables()].concat().into_iter().filter(|it| it.is_declaration());
    let defined = |name: &str| {
        caller
            .function(name)
            .or_else(|| caller.variable(name))
            .filter(|it| !it.is_declaration() && !it.is_local())
    };
    declared.filter_map(|declaration| Some((declaration, defined(&declaration.name())?))).collect()
}

fn use_runtime_for_cpp(caller: &Module) {
    for function in AT_EXIT.iter().filter_map(|name| caller.function(name)) {
        caller.redirect(function, "mlirplay_destroy_at_exit");
    }
    // It names the library whose objects those are, and the start-up files would define it.
    if let Some(handle) = caller.variable("__dso_handle").filter(|it| it.is_declaration()) {
        handle.replace_uses(caller.add_variable(caller.integer(8).constant(0)));
        handle.erase_variable();
    }
}

/// LLVM would bend a call to its function's type. At home the linker cannot, and the call traps.
fn check_types_at_run_time(module: &Module) {
    for call in module.functions().into_iter().flat_map(Value::instructions) {
        if let Some(callee) =
            call.callee().filter(|it| it.is_function() && !it.is_declaration() && !call.has_type_of(*it))
        {
            let pointer = Builder::before(module, call).load(module.pointer(), module.add_variable(callee));
            call.set_operand(call.operands().len() - 1, pointer);
        }
    }
}

/// Adds the three symbols that the runtime calls. Only the result of a caller's `main` is an exit status.
fn add_hooks(module: &Module, main: Option<Value>, has_status: bool) {
    let start = |symbol, parameters: &[_]| {
        let function = module.add_glue(symbol, parameters);
        // An exception that nothing catches ends here, and not among the worker's own frames.
        module.set_attribute(function, "nounwind", None);
        Builder::in_new_body(module, function)
    };
    let hook = |symbol, names: [&str; 2]| {
        let builder = start(symbol, &[]);
        names
            .iter()
            .filter_map(|name| module.function(name))
            .for_each(|function| _ = builder.call(function, &[]));
        builder
    };
    hook(INIT_SYMBOL, [KERNEL.init, CALLER.init]);
    let ending = hook(FINI_SYMBOL, [CALLER.fini, KERNEL.fini]);
    // The library would do that only as the worker itself exits.
    if let Some(stream) = module.variable("_ZSt4cout") {
        ending.call_runtime("_ZNSo5flushEv", module.pointer(), &[stream]);
    }

    let (builder, int) = (start(CALL_SYMBOL, &[module.pointer(); 2]), module.integer(32));
    let Some(main) = main else { return };
    let argv = module.external_variable("mlirplay_argv", module.pointer());
    // The null at its end serves as an empty environment.
    let given = [int.constant(1), argv, builder.offset(argv, module.occupied_bytes(module.pointer()))];
    let returned = builder.call(main, &given[..main.parameters().len().min(given.len())]);
    let status = if has_status && returned.ty() == int { returned } else { int.constant(0) };
    builder.call_runtime("mlirplay_main_returned", module.void(), &[status]);
}
