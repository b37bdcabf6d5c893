//! Counts what is in a module. It is all that the rules get to see.

use std::collections::HashMap;

use melior::ir::TypeLike;

use super::floats::widening;
use super::workarounds::negative_strides;
use super::{blocks, chains, libm, widths};
use crate::compiler::functions;
use crate::compiler::mlir::{Op, Type, TypeExt};

/// Something about an op besides its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Trait {
    Tensor,
    SparseTensor,
    /// A linalg op other than `generic` has a sparse operand.
    SparseNamedOp,
    /// An op of `arith` or `math` whose operands are whole tensors.
    TensorArithmetic,
    /// In the module as a whole: a tensor whose buffer too many ops may share.
    Crowded,
    /// In the module as a whole: more than [`MANY_SCF_OPS`].
    MuchControlFlow,
    /// In the module as a whole: more than [`MANY_CALLS`].
    ManyCalls,
    Quantized,
    /// A memref whose layout is not one of offset and strides.
    MappedLayout,
    /// A float of fewer than 16 bits.
    SmallFloat,
    /// An op that computes on such floats.
    SmallFloatArithmetic,
    Bf16,
    F80,
    Scalable,
    /// A memref with a stride that is negative, or not known.
    SignedStride,
    /// In the module as a whole: a function that no chain of calls from the entry leads to.
    Uncalled,
    /// A function that has the name of one in libm which passes call.
    NamedAsInLibm,
    /// A declaration of a runtime function that only reads its tensors, and does not say so.
    SilentReader,
    /// The transform interpreter's entry point.
    MainSchedule,
    Unregistered,
    /// An affine loop or conditional that yields tensors.
    AffineOnTensors,
    /// A `func.func` declaration of something that the conversions to LLVM call too.
    DeclaredForPasses,
    /// A pointer into the address space in which wasm32 keeps its variables.
    AddressSpaceOne,
    /// An op with a block that no path from the start of its region leads to.
    Unreachable,
    /// A load or store of a vector with several dimensions.
    BlockAccess,
    /// A function that returns an unranked memref.
    UnrankedResult,
    /// The last of a chain of casts that changes only the widths of integers.
    ResizingCast,
}

/// What makes a rule apply.
#[derive(Clone, Copy)]
pub enum Sign {
    Op(&'static str),
    Dialect(&'static str),
    Has(Trait),
    /// An op with one of these names that passes the test.
    Where(&'static [&'static str], fn(Op) -> bool),
}

/// Ops in the order of the module, each with its position there.
type Found = Vec<(usize, Op)>;

/// Good until the next step runs, like the ops in it.
#[derive(Default)]
pub struct Census {
    by_name: HashMap<&'static str, Found>,
    by_dialect: HashMap<&'static str, Found>,
    by_trait: HashMap<Trait, Found>,
}

/// Converting these takes memory that grows with their square.
const MANY_SCF_OPS: usize = 400;
/// `convert-to-llvm` searches the module for each callee.
const MANY_CALLS: usize = 100;

#[rustfmt::skip]
const CALLED_BY_PASSES: [&str; 17] = [
    "abort", "aligned_alloc", "free", "malloc", "memrefCopy", "puts", "printBF16", "printClose", "printComma", "printF16",
    "printF32", "printF64", "printI64", "printNewline", "printOpen", "printString", "printU64",
];

impl Census {
    pub fn of(root: Op, entry: Option<&str>) -> Self {
        let ops = root.descendants();
        let mut census = Self::default();
        let mut type_traits = HashMap::new();
        let mut traits = Vec::new();
        for (at, &op) in ops.iter().enumerate() {
            census.by_name.entry(op.name()).or_default().push((at, op));
            census.by_dialect.entry(op.dialect()).or_default().push((at, op));
            for ty in types_of(op) {
                traits.extend_from_slice(
                    type_traits.entry(ty.to_raw().ptr).or_insert_with(|| traits_of_type(ty)),
                );
            }
            traits.extend(trait_of_op(op, traits.contains(&Trait::Tensor)));
            let computes = traits.contains(&Trait::SmallFloat) && widening::computes(op);
            traits.extend(computes.then_some(Trait::SmallFloatArithmetic));
            traits.extend(op.has_unreachable_block().then_some(Trait::Unreachable));
            traits.drain(..).for_each(|found| census.by_trait.entry(found).or_default().push((at, op)));
        }
        census.add_whole_module_traits(&ops, entry);
        census
    }

    fn add_whole_module_traits(&mut self, ops: &[Op], entry: Option<&str>) {
        let has_many_tensors = self.count(&[Sign::Has(Trait::Tensor)]) > chains::MAX_SHARERS;
        let crowded = if has_many_tensors { chains::crowded(ops).len() } else { 0 };
        let surplus = |sign, most| self.count(&[sign]).saturating_sub(most);
        let counts = [
            (Trait::Crowded, crowded),
            (Trait::MuchControlFlow, surplus(Sign::Dialect("scf"), MANY_SCF_OPS)),
            (Trait::ManyCalls, surplus(Sign::Op("func.call"), MANY_CALLS)),
            (Trait::Uncalled, functions::count_uncalled(ops, entry)),
        ];
        self.by_trait.extend(counts.map(|(found, count)| (found, vec![(0, ops[0]); count])));
    }

    fn matches(&self, sign: Sign) -> impl Iterator<Item = (usize, Op)> {
        let (lists, test): (Vec<_>, fn(Op) -> bool) = match sign {
            Sign::Op(name) => (vec![self.by_name.get(name)], |_| true),
            Sign::Dialect(name) => (vec![self.by_dialect.get(name)], |_| true),
            Sign::Has(wanted) => (vec![self.by_trait.get(&wanted)], |_| true),
            Sign::Where(names, test) => (names.iter().map(|name| self.by_name.get(name)).collect(), test),
        };
        lists.into_iter().flatten().flatten().copied().filter(move |&(_, op)| test(op))
    }

    pub fn find(&self, sign: Sign) -> impl Iterator<Item = Op> {
        self.matches(sign).map(|(_, op)| op)
    }

    pub fn count(&self, signs: &[Sign]) -> usize {
        signs.iter().map(|&sign| self.matches(sign).count()).sum()
    }

    pub fn first(&self, signs: &[Sign]) -> Option<Op> {
        signs.iter().flat_map(|&sign| self.matches(sign)).min_by_key(|&(at, _)| at).map(|(_, op)| op)
    }

    /// The first op of each name, in the order of the module.
    pub fn kinds(&self) -> Vec<Op> {
        let mut firsts: Vec<_> = self.by_name.values().map(|found| found[0]).collect();
        firsts.sort_by_key(|&(at, _)| at);
        firsts.into_iter().map(|(_, op)| op).collect()
    }
}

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

fn traits_of_type(ty: Type) -> Vec<Trait> {
    if let Some(members) = ty.struct_members().or(ty.array_element().map(|element| vec![element])) {
        return members.into_iter().flat_map(traits_of_type).collect();
    }
    let scalar = ty.scalar();
    let traits = [
        (ty.is_tensor(), Trait::Tensor),
        (ty.is_sparse(), Trait::SparseTensor),
        (scalar.is_quantized_type(), Trait::Quantized),
        (ty.is_mem_ref() && ty.strides().is_none(), Trait::MappedLayout),
        (ty.has_small_floats(), Trait::SmallFloat),
        (negative_strides::may_have_one(ty), Trait::SignedStride),
        (scalar.is_bf16(), Trait::Bf16),
        (scalar.float_bits() == Some(80), Trait::F80),
        (ty.is_scalable(), Trait::Scalable),
        (ty.is_llvm_pointer_type() && ty.to_string() == "!llvm.ptr<1>", Trait::AddressSpaceOne),
    ];
    traits.into_iter().filter_map(|(holds, found)| holds.then_some(found)).collect()
}

fn trait_of_op(op: Op, has_tensor: bool) -> Option<Trait> {
    let named = |is_it: fn(&str) -> bool| op.symbol().is_some_and(|name| is_it(&name));
    match op.name() {
        "func.func" if !op.has_body() => {
            let is_silent = has_tensor && op.attribute("arg_attrs").is_none();
            let reader = (is_silent && named(functions::only_reads)).then_some(Trait::SilentReader);
            reader.or(named(|name| CALLED_BY_PASSES.contains(&name)).then_some(Trait::DeclaredForPasses))
        }
        "func.func" => named(libm::is_function).then_some(Trait::NamedAsInLibm),
        "transform.named_sequence" => named(|name| name == "__transform_main").then_some(Trait::MainSchedule),
        "vector.load" | "vector.store" => blocks::block_ranks(op).map(|_| Trait::BlockAccess),
        "func.return" => {
            op.operands().any(|result| result.ty().is_unranked_mem_ref()).then_some(Trait::UnrankedResult)
        }
        widths::CAST => widths::resizable_origin(op)
            .filter(|origin| origin.ty() != op.result().ty())
            .map(|_| Trait::ResizingCast),
        "arith.constant" => None,
        "affine.for" | "affine.if" if has_tensor => Some(Trait::AffineOnTensors),
        name if op.dialect() == "linalg" && name != "linalg.generic" => {
            op.operands().any(|operand| operand.ty().is_sparse()).then_some(Trait::SparseNamedOp)
        }
        _ if has_tensor && matches!(op.dialect(), "arith" | "math" | "complex") => {
            Some(Trait::TensorArithmetic)
        }
        _ => (!op.is_registered()).then_some(Trait::Unregistered),
    }
}
