//! Counts what is in a module. It is all that the rules get to see.

use std::collections::{HashMap, HashSet};

use melior::ir::TypeLike;
use melior::ir::r#type::RankedTensorType;

use super::{bitcasts, blocks, chains, division, widths};
use crate::compiler::mlir::{Op, Type, TypeExt};
use crate::compiler::{functions, types};

/// Something about an op besides its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Trait {
    Tensor,
    SparseTensor,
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
    Bf16,
    F80,
    Scalable,
    /// An allocation, or a call that may make one, inside a loop.
    AllocationInLoop,
    /// A function other than the entry that nothing calls.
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
    /// The end of a block that nothing leads to.
    Unreachable,
    /// A load or store of a vector with several dimensions.
    BlockAccess,
    /// A function that returns an unranked memref.
    UnrankedResult,
    /// A bitcast between vectors, neither of whose lane counts divides the other.
    UnevenBitcast,
    /// An `arith.floordivsi` of more than 64 bits.
    WideFloorDivision,
    /// The last of a chain of casts that changes only the widths of integers.
    ResizingCast,
}

/// What makes a rule apply.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Sign {
    Op(&'static str),
    Dialect(&'static str),
    Has(Trait),
}

#[derive(Clone, Copy)]
struct Tally {
    count: usize,
    /// The first op, and where it comes in the module.
    first: (usize, Op),
}

/// Good until the next step runs, like the ops in it.
pub struct Census(HashMap<Sign, Tally>);

const LOOPS: [&str; 6] =
    ["scf.for", "scf.while", "scf.forall", "scf.parallel", "affine.for", "affine.parallel"];
/// Converting these takes memory that grows with their square.
const MANY_SCF_OPS: usize = 400;
/// `convert-to-llvm` searches the module for each callee.
const MANY_CALLS: usize = 100;
const LIBM_ONLY: [&str; 8] = ["acosh", "asinh", "atanh", "cbrt", "erf", "erfc", "expm1", "log1p"];

#[rustfmt::skip]
const CALLED_BY_PASSES: [&str; 17] = [
    "abort", "aligned_alloc", "free", "malloc", "memrefCopy", "puts", "printBF16", "printClose", "printComma", "printF16",
    "printF32", "printF64", "printI64", "printNewline", "printOpen", "printString", "printU64",
];

impl Census {
    pub fn of(root: Op, entry: Option<&str>) -> Self {
        let ops = root.descendants();
        let calls = ops.iter().filter(|op| matches!(op.name(), "func.call" | "llvm.call"));
        let mut called: HashSet<_> = calls.filter_map(|call| call.text("callee")).collect();
        called.extend(entry.map(|entry| entry.to_owned().into()));

        let mut type_traits = HashMap::new();
        let mut tallies = HashMap::new();
        let mut signs = Vec::new();
        for (at, &op) in ops.iter().enumerate() {
            signs.extend([Sign::Op(op.name()), Sign::Dialect(op.dialect())]);
            for ty in types_of(op) {
                let traits = type_traits.entry(ty.to_raw().ptr).or_insert_with(|| traits_of_type(ty));
                signs.extend(traits.iter().copied().map(Sign::Has));
            }
            let has_tensor = signs.contains(&Sign::Has(Trait::Tensor));
            signs.extend(trait_of_op(op, has_tensor).map(Sign::Has));
            if functions::is_function(op)
                && op.has_body()
                && op.symbol().is_some_and(|name| !called.contains(&name))
            {
                signs.push(Sign::Has(Trait::Uncalled));
            }
            for sign in signs.drain(..) {
                tallies.entry(sign).or_insert(Tally { count: 0, first: (at, op) }).count += 1;
            }
        }
        let mut census = Self(tallies);
        census.add_whole_module_traits(&ops);
        census
    }

    fn add_whole_module_traits(&mut self, ops: &[Op]) {
        let has_many_tensors = self.count(&[Sign::Has(Trait::Tensor)]) > chains::MAX_SHARERS;
        let crowded = if has_many_tensors { chains::crowded(ops).len() } else { 0 };
        let surplus = |sign, most| self.count(&[sign]).saturating_sub(most);
        let counts = [
            (Trait::Crowded, crowded),
            (Trait::MuchControlFlow, surplus(Sign::Dialect("scf"), MANY_SCF_OPS)),
            (Trait::ManyCalls, surplus(Sign::Op("func.call"), MANY_CALLS)),
        ];
        for (found, count) in counts {
            if count > 0 {
                self.0.insert(Sign::Has(found), Tally { count, first: (0, ops[0]) });
            }
        }
    }

    fn tallies(&self, signs: &[Sign]) -> impl Iterator<Item = &Tally> {
        signs.iter().filter_map(|sign| self.0.get(sign))
    }

    pub fn count(&self, signs: &[Sign]) -> usize {
        self.tallies(signs).map(|tally| tally.count).sum()
    }

    pub fn first(&self, signs: &[Sign]) -> Option<Op> {
        self.tallies(signs).map(|tally| tally.first).min_by_key(|&(at, _)| at).map(|(_, op)| op)
    }

    /// Every op of a module with a trait that the op alone decides.
    pub fn all(root: Op, wanted: Trait) -> Vec<Op> {
        let has_it = |&op: &Op| trait_of_op(op, types_of(op).any(|ty| ty.is_tensor())) == Some(wanted);
        root.children().into_iter().filter(has_it).collect()
    }

    /// The first op of each name, in the order of the module.
    pub fn kinds(&self) -> Vec<Op> {
        let named = self.0.iter().filter(|(sign, _)| matches!(sign, Sign::Op(_)));
        let mut firsts: Vec<_> = named.map(|(_, tally)| tally.first).collect();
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
    let is_sparse = RankedTensorType::try_from(ty).is_ok_and(|tensor| types::is_sparse(&tensor));
    let traits = [
        (ty.is_tensor(), Trait::Tensor),
        (is_sparse, Trait::SparseTensor),
        (scalar.is_quantized_type(), Trait::Quantized),
        (ty.is_mem_ref() && ty.strides().is_none(), Trait::MappedLayout),
        (scalar.float_bits().is_some_and(|bits| bits < 16), Trait::SmallFloat),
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
        "memref.alloc" | "func.call" => {
            op.ancestors().any(|outer| LOOPS.contains(&outer.name())).then_some(Trait::AllocationInLoop)
        }
        "func.func" if !op.has_body() => {
            let is_silent = has_tensor && op.attribute("arg_attrs").is_none();
            let reader = (is_silent && named(functions::only_reads)).then_some(Trait::SilentReader);
            reader.or(named(|name| CALLED_BY_PASSES.contains(&name)).then_some(Trait::DeclaredForPasses))
        }
        "func.func" => {
            let is_in_libm = |name: &str| {
                [Some(name), name.strip_suffix('f')].iter().flatten().any(|name| LIBM_ONLY.contains(name))
            };
            named(is_in_libm).then_some(Trait::NamedAsInLibm)
        }
        "transform.named_sequence" => named(|name| name == "__transform_main").then_some(Trait::MainSchedule),
        "cf.br" | "cf.cond_br" | "cf.switch" | "func.return" if op.is_unreachable() => {
            Some(Trait::Unreachable)
        }
        "vector.load" | "vector.store" => blocks::block_ranks(op).map(|_| Trait::BlockAccess),
        "func.return" => {
            op.operands().any(|result| result.ty().is_unranked_mem_ref()).then_some(Trait::UnrankedResult)
        }
        "llvm.bitcast" => bitcasts::is_uneven(op).then_some(Trait::UnevenBitcast),
        widths::CAST => widths::resizable_origin(op).map(|_| Trait::ResizingCast),
        "arith.floordivsi" if !has_tensor => division::wide_bits(op).map(|_| Trait::WideFloorDivision),
        "arith.constant" => None,
        "affine.for" | "affine.if" if has_tensor => Some(Trait::AffineOnTensors),
        _ if has_tensor && matches!(op.dialect(), "arith" | "math" | "complex") => {
            Some(Trait::TensorArithmetic)
        }
        _ => (!op.is_registered()).then_some(Trait::Unregistered),
    }
}
