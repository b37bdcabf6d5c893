//! The ops of a module, by name and by type. It is all that the planner's rules look at.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::hash::Hash;

use super::lowering::Lowering;
use crate::ir::{Op, Type, TypeExt};

/// Each part is built when it is first asked for. It borrows the lowering, so it cannot outlast the next pass.
pub struct OpIndex<'m> {
    pub lowering: &'m Lowering<'m>,
    ops: OnceCell<Vec<Op<'m>>>,
    /// These two hold positions in `ops`.
    by_name: OnceCell<HashMap<&'static str, Vec<usize>>>,
    by_type: OnceCell<HashMap<Type, Vec<usize>>>,
}

impl<'m> OpIndex<'m> {
    pub fn new(lowering: &'m Lowering<'m>) -> Self {
        Self { lowering, ops: OnceCell::new(), by_name: OnceCell::new(), by_type: OnceCell::new() }
    }

    /// In the order of the module, as are the answers of the other methods.
    pub fn ops(&self) -> &[Op<'m>] {
        self.ops.get_or_init(|| self.lowering.root().descendants())
    }

    pub fn named(&self, test: impl Fn(&str) -> bool) -> Vec<Op<'m>> {
        self.at(self.by_name().iter().filter(|(name, _)| test(name)).flat_map(|(_, positions)| positions))
    }

    /// A type counts also as a member of an LLVM struct or array.
    pub fn with_type(&self, test: impl Fn(Type) -> bool) -> Vec<Op<'m>> {
        let by_type = self.by_type.get_or_init(|| self.group_by(types_of));
        self.at(by_type.iter().filter(|&(&ty, _)| holds(ty, &test)).flat_map(|(_, positions)| positions))
    }

    /// The first op of each name.
    pub fn kinds(&self) -> Vec<Op<'m>> {
        self.at(self.by_name().values().map(|positions| &positions[0]))
    }

    fn by_name(&self) -> &HashMap<&'static str, Vec<usize>> {
        self.by_name.get_or_init(|| self.group_by(|op| [op.name()]))
    }

    fn group_by<K: Hash + Eq, I: IntoIterator<Item = K>>(
        &self,
        keys: impl Fn(Op<'m>) -> I,
    ) -> HashMap<K, Vec<usize>> {
        let mut groups: HashMap<K, Vec<usize>> = HashMap::new();
        for (at, &op) in self.ops().iter().enumerate() {
            keys(op).into_iter().for_each(|key| groups.entry(key).or_default().push(at));
        }
        groups
    }

    fn at<'p>(&self, positions: impl Iterator<Item = &'p usize>) -> Vec<Op<'m>> {
        let mut positions: Vec<usize> = positions.copied().collect();
        positions.sort_unstable();
        positions.dedup();
        positions.into_iter().map(|at| self.ops()[at]).collect()
    }
}

/// Those of its operands and results, and those that it declares.
fn types_of(op: Op) -> impl Iterator<Item = Type> {
    let declared = match op.name() {
        "func.func" | "llvm.func" | "async.func" => {
            op.type_attribute("function_type").map(TypeExt::signature)
        }
        "ml_program.global" | "memref.global" => op.type_attribute("type").map(|ty| (vec![ty], Vec::new())),
        "llvm.mlir.global" => op.type_attribute("global_type").map(|ty| (vec![ty], Vec::new())),
        _ => None,
    };
    let (inputs, outputs) = declared.unwrap_or_default();
    op.operands().chain(op.results()).map(|value| value.ty()).chain(inputs).chain(outputs)
}

fn holds(ty: Type, test: &impl Fn(Type) -> bool) -> bool {
    match ty.struct_members().or_else(|| ty.array_element().map(|element| vec![element])) {
        Some(members) => members.into_iter().any(|member| holds(member, test)),
        None => test(ty),
    }
}
