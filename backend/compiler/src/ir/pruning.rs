//! Takes single values out of functions, loops and conditionals.

use mlir_sys::MlirOperation;

use super::module::Module;
use super::op::Op;
use super::types::TypeExt;

unsafe extern "C" {
    fn mlirplay_erase_argument(function: MlirOperation, position: u32) -> bool;
    fn mlirplay_erase_carried(op: MlirOperation, position: u32) -> bool;
    fn mlirplay_erase_result(function: MlirOperation, position: u32) -> bool;
}

impl Module {
    /// Takes an argument from the `func.func` that `find` picks, unless something uses it.
    pub fn erase_argument(&mut self, find: impl FnOnce(Op) -> Option<Op>, position: usize) -> bool {
        let is_unused =
            |function: &Op| function.arguments().get(position).is_some_and(|it| it.uses().is_empty());
        let function = find(self.root()).filter(|it| it.name() == "func.func").filter(is_unused);
        // SAFETY: the function has that argument, and no handle to it is left.
        function.is_some_and(|function| unsafe { mlirplay_erase_argument(function.raw(), position as u32) })
    }

    /// As `cpp/carried.cpp` says, for the op that `find` picks.
    pub fn erase_carried(&mut self, find: impl FnOnce(Op) -> Option<Op>, position: usize) -> bool {
        // SAFETY: the op is live, and no handle to it is left.
        find(self.root()).is_some_and(|op| unsafe { mlirplay_erase_carried(op.raw(), position as u32) })
    }

    /// Takes a result from a `func.func`, and from each of its returns.
    pub fn erase_result(&self, function: Op, position: usize) -> bool {
        let results = function.type_attribute("function_type").map_or(0, |ty| ty.signature().1.len());
        if function.name() != "func.func" || position >= results {
            return false;
        }
        for end in
            function.blocks().iter().filter_map(|it| it.ops.last()).filter(|it| it.name() == "func.return")
        {
            let mut operands: Vec<_> = end.operands().collect();
            operands.remove(position);
            end.set_operands(&operands);
        }
        // SAFETY: the function has that result.
        unsafe { mlirplay_erase_result(function.raw(), position as u32) }
    }
}
