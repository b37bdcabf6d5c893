//! Links a program to the runtime, by WebAssembly's convention for shared libraries.

use mlirplay_protocol::process::STACK_BYTES;
use mlirplay_protocol::running::Fault;
use wasmtime::{
    Extern, ExternType, Func, FuncType, Global, GlobalType, Instance, Module, Ref, Result, Store, Table,
    Trap, Val, ValType, WasmParams, WasmResults, bail, format_err,
};

use super::host::Host;
use super::library::Library;
use crate::runner::symbols::{LinkError, runtime_name};

const TABLE: &str = "__indirect_function_table";
const MEMORY_BASE: &str = "__memory_base";
const TABLE_BASE: &str = "__table_base";

/// The runtime's instance, whose memory, stack and table the program shares.
pub struct Guest {
    pub store: Store<Host>,
    pub runtime: Instance,
}

impl Guest {
    pub fn call<P: WasmParams, R: WasmResults>(&mut self, name: &str, parameters: P) -> Result<R> {
        self.runtime.get_typed_func(&mut self.store, name)?.call(&mut self.store, parameters)
    }

    /// The stack is first in memory and grows down, so that an overflow wraps around.
    pub fn stack_has_overflowed(&mut self) -> bool {
        let pointer = self.runtime.get_global(&mut self.store, "__stack_pointer");
        let pointer = pointer.and_then(|pointer| pointer.get(&mut self.store).i32());
        pointer.is_some_and(|pointer| !(1024..=STACK_BYTES).contains(&u64::from(pointer as u32)))
    }

    /// Returns the function's address.
    pub fn add_to_table(&mut self, function: Func) -> Result<u32> {
        Ok(self.table()?.grow(&mut self.store, 1, function.into())? as u32)
    }

    pub fn check(&mut self, program: &Module, weak: &[&str]) -> Result<(), LinkError> {
        let mut missing = Vec::new();
        for import in program.imports().filter(|import| ![MEMORY_BASE, TABLE_BASE].contains(&import.name())) {
            let name = import.name().to_owned();
            match (import.ty(), self.export(&name).map(|export| export.ty(&self.store))) {
                (_, None) if !missing.contains(&name) && !weak.contains(&import.name()) => missing.push(name),
                (ExternType::Func(declared), Some(ExternType::Func(actual)))
                    if !is_adaptable(&declared, &actual) =>
                {
                    return Err(LinkError::Mismatch {
                        name,
                        declared: spell(&declared),
                        actual: spell(&actual),
                    });
                }
                _ => {}
            }
        }
        if missing.is_empty() { Ok(()) } else { Err(LinkError::Missing(missing)) }
    }

    pub fn resolve(&mut self, library: &Library) -> Result<Vec<Extern>> {
        let needs = (library.memory_bytes, library.memory_alignment);
        let memory_base = self.call::<_, u32>("mlirplay_allocate_globals", needs)?;
        let table_base =
            self.table()?.grow(&mut self.store, library.table_slots.into(), Ref::Func(None))? as u32;
        let mut imports = Vec::new();
        for import in library.module.imports() {
            let (module, name) = (import.module(), import.name());
            imports.push(match (module, import.ty(), self.export(name)) {
                (_, ExternType::Global(ty), _) if name == MEMORY_BASE => self.constant(ty, memory_base)?,
                (_, ExternType::Global(ty), _) if name == TABLE_BASE => self.constant(ty, table_base)?,
                ("GOT.func" | "GOT.mem", ExternType::Global(ty), Some(export)) => {
                    let address = self.address_of(export)?;
                    self.constant(ty, address)?
                }
                (_, ExternType::Func(declared), Some(Extern::Func(function))) => {
                    self.adapt(declared, function).into()
                }
                (_, _, Some(export)) => export,
                // What `check` has let pass is weak: its address is null, and calling it traps.
                (_, ExternType::Global(ty), None) => self.constant(ty, 0)?,
                (_, ExternType::Func(ty), None) => {
                    Func::new(&mut self.store, ty, |_, _, _| Err(Trap::IndirectCallToNull.into())).into()
                }
                (_, _, None) => bail!("the runtime lacks {name}"),
            });
        }
        Ok(imports)
    }

    fn export(&mut self, name: &str) -> Option<Extern> {
        self.runtime.get_export(&mut self.store, &runtime_name(name))
    }

    fn table(&mut self) -> Result<Table> {
        self.runtime.get_table(&mut self.store, TABLE).ok_or_else(|| format_err!("the runtime has no table"))
    }

    fn constant(&mut self, ty: GlobalType, value: u32) -> Result<Extern> {
        Ok(Global::new(&mut self.store, ty, Val::I32(value as i32))?.into())
    }

    fn address_of(&mut self, export: Extern) -> Result<u32> {
        match export {
            Extern::Func(function) => self.add_to_table(function),
            Extern::Global(address) => Ok(address.get(&mut self.store).unwrap_i32() as u32),
            _ => bail!("only functions and data have addresses"),
        }
    }

    /// Lets a declaration that suits 64-bit machines, such as `malloc(i64)` or `void puts(ptr)`, work here too.
    fn adapt(&mut self, declared: FuncType, function: Func) -> Func {
        let actual = function.ty(&self.store);
        if FuncType::eq(&declared, &actual) {
            return function;
        }
        Func::new(&mut self.store, declared.clone(), move |mut caller, arguments, results| {
            let native = caller.data().native;
            let pass = |(value, ty): (&Val, ValType)| match (*value, ty) {
                (Val::I64(wide), ValType::I32) if !(i32::MIN.into()..=u32::MAX.into()).contains(&wide) => {
                    native.fault(Fault::NarrowedArgument, wide as u64)
                }
                (Val::I64(wide), ValType::I32) => Val::I32(wide as i32),
                (Val::I32(narrow), ValType::I64) => Val::I64(narrow.into()),
                (value, _) => value,
            };
            let arguments: Vec<_> = arguments.iter().zip(actual.params()).map(pass).collect();
            let mut returned = vec![Val::I32(0); actual.results().len()];
            function.call(&mut caller, &arguments, &mut returned)?;
            for (result, value) in results.iter_mut().zip(returned.iter().zip(declared.results())) {
                *result = pass(value);
            }
            Ok(())
        })
    }
}

fn is_adaptable(declared: &FuncType, actual: &FuncType) -> bool {
    let is_integer = |ty: &ValType| ty.is_i32() || ty.is_i64();
    let converts = |(a, b): (ValType, ValType)| ValType::eq(&a, &b) || is_integer(&a) && is_integer(&b);
    declared.params().len() == actual.params().len()
        && declared.results().len() <= actual.results().len()
        && declared
            .params()
            .zip(actual.params())
            .chain(declared.results().zip(actual.results()))
            .all(converts)
}

fn spell(ty: &FuncType) -> String {
    let list = |types: &mut dyn Iterator<Item = ValType>| {
        types.map(|ty| ty.to_string()).collect::<Vec<_>>().join(", ")
    };
    format!("({}) -> ({})", list(&mut ty.params()), list(&mut ty.results()))
}
