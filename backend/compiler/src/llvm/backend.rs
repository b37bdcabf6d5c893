//! Optimises one job's module and generates its code, with what the playground adds to stock LLVM.

use llvm_sys::LLVMOpcode;
use mlirplay_targets::Defect;

use super::ir::{Builder, Module, Value};
use super::machine::{Machine, Output};
use super::workarounds::{self, Before};
use super::{large_programs, qemu_truncation};

/// Each error is LLVM's own message.
pub struct Backend<'a> {
    machine: &'a Machine,
    disabled_workaround: Option<&'a str>,
    /// Decided once, so that the views and the code that runs are optimised alike.
    is_large: bool,
}

pub fn workaround_names() -> impl Iterator<Item = &'static str> {
    workarounds::ALL.iter().map(|workaround| workaround.name).chain([qemu_truncation::NAME])
}

impl<'a> Backend<'a> {
    pub fn new(machine: &'a Machine, module: &Module, disabled_workaround: Option<&'a str>) -> Self {
        Self { machine, disabled_workaround, is_large: large_programs::is_large(module, machine.opt_level) }
    }

    /// How the optimised code differs from what stock tools would give, if it does.
    pub fn notice(&self) -> Option<&'static str> {
        self.is_large.then_some(large_programs::NOTICE)
    }

    pub fn optimize(&self, module: &Module) -> Result<(), String> {
        if self.is_large {
            large_programs::outline_loops(module);
        }
        self.apply_workarounds(Before::Optimizer, module);
        self.machine.optimize(module, !self.is_large)
    }

    pub fn assembly(&self, module: Module) -> Result<String, String> {
        self.apply_workarounds(Before::CodeGenerator, &module);
        Ok(String::from_utf8_lossy(&self.machine.emit(module, Output::Assembly)?).into_owned())
    }

    /// The object that runs.
    pub fn object(&self, module: Module) -> Result<Vec<u8>, String> {
        trap_where_unreachable(&module);
        self.apply_workarounds(Before::CodeGenerator, &module);
        if self.needs(qemu_truncation::NAME, Some(Defect::EmulatorAbortsOnVectorTruncation)) {
            qemu_truncation::emit(self.machine, module)
        } else {
            self.machine.emit(module, Output::Object)
        }
    }

    fn needs(&self, workaround: &str, defect: Option<Defect>) -> bool {
        self.disabled_workaround != Some(workaround)
            && defect.is_none_or(|it| self.machine.target.has_defect(it))
    }

    fn apply_workarounds(&self, before: Before, module: &Module) {
        let due = workarounds::ALL.iter().filter(|it| it.before == before && self.needs(it.name, it.defect));
        due.for_each(|workaround| workaround.apply(module, self.machine));
    }
}

/// Without this, code that the optimiser proved undefined runs on into whatever comes next.
fn trap_where_unreachable(module: &Module) {
    for instruction in module.functions().into_iter().flat_map(Value::instructions) {
        if instruction.opcode() == Some(LLVMOpcode::LLVMUnreachable) {
            Builder::before(module, instruction).call_runtime("llvm.trap", module.void(), &[]);
        }
    }
}
