//! The questions that passes ask about types.

use melior::dialect::llvm;
use melior::ir::r#type::{DimSize, FunctionType, IntegerType, MemRefType, RankedTensorType, ShapedTypeLike};
use melior::ir::{AttributeLike, TypeLike};
use mlir_sys::*;
use mlirplay_values::types::Signedness;

pub type Type = melior::ir::Type<'static>;
pub type Attribute = melior::ir::Attribute<'static>;

/// How MLIR stores the `?` of a size, a stride or an offset.
pub const DYNAMIC: i64 = i64::MIN;

/// Gives melior's questions about shapes to vectors and unranked types too, for which it has no type.
struct Shaped(Type);

impl TypeLike<'static> for Shaped {
    fn to_raw(&self) -> MlirType {
        self.0.to_raw()
    }
}

impl ShapedTypeLike<'static> for Shaped {}

/// A vector's, tensor's or memref's. `None` stands for `*` and `?`.
pub struct Shape {
    pub sizes: Option<Vec<Option<u64>>>,
    pub element: Type,
}

/// The size of one dimension of a vector.
#[derive(Clone, Copy)]
pub struct Lanes {
    pub count: u64,
    pub is_scalable: bool,
}

pub trait TypeExt: Copy {
    fn shape(self) -> Option<Shape>;
    /// The sizes of a shaped type, with `None` for `?`. Empty if it has no rank.
    fn sizes(self) -> Vec<Option<u64>>;
    /// What a complex number's two parts are.
    fn complex_part(self) -> Option<Type>;
    /// The dialect of a type that MLIR 22 does not know.
    fn opaque_dialect(self) -> Option<String>;
    fn is_scalable(self) -> bool;
    fn is_sparse(self) -> bool;
    /// Whether its numbers are floats of under 16 bits, on which no processor computes.
    fn has_small_floats(self) -> bool;
    /// What a shaped type holds, or else the type itself.
    fn element(self) -> Type;
    /// A memref's offset and strides, if its layout has them.
    fn strides(self) -> Option<(Option<i64>, Vec<Option<i64>>)>;
    fn has_identity_layout(self) -> bool;
    fn has_memory_space(self) -> bool;
    fn struct_members(self) -> Option<Vec<Type>>;
    /// The type of an LLVM array's elements.
    fn array_element(self) -> Option<Type>;
    fn array_length(self) -> Option<u64>;
    /// Whether an LLVM struct has no padding.
    fn is_packed(self) -> bool;
    /// The types inside an LLVM struct or array, one for each position.
    fn members(self) -> Option<Vec<Type>>;
    fn integer_bits(self) -> Option<u32>;
    fn signedness(self) -> Option<Signedness>;
    fn float_bits(self) -> Option<u32>;
    /// The arguments and results of a builtin or an LLVM function type.
    fn signature(self) -> (Vec<Type>, Vec<Type>);
    /// The type inside all containers.
    fn scalar(self) -> Type;
    /// A vector of the same shape with other elements, or just `element` for what is no vector.
    fn with_element(self, element: Type) -> Type;
    /// A vector's dimensions.
    fn lanes(self) -> Vec<Lanes>;
    /// A vector with elements of this type.
    fn vector_of(self, lanes: &[Lanes]) -> Type;
    /// A ranked memref like this one, with other elements.
    fn memref_of(self, element: Type) -> Type;
    /// The memref of rank 0 that stands for this one's allocation.
    fn base_buffer(self) -> Type;
}

impl TypeExt for Type {
    fn shape(self) -> Option<Shape> {
        let shaped = self.is_shaped().then_some(Shaped(self))?;
        let size = |at| if let Ok(DimSize::Static(size)) = shaped.dim_size(at) { Some(size) } else { None };
        Some(Shape {
            sizes: shaped.has_rank().then(|| (0..shaped.rank()).map(size).collect()),
            element: shaped.element(),
        })
    }

    fn sizes(self) -> Vec<Option<u64>> {
        self.shape().and_then(|shape| shape.sizes).unwrap_or_default()
    }

    fn complex_part(self) -> Option<Type> {
        // SAFETY: the type is complex.
        self.is_complex().then(|| unsafe { Type::from_raw(mlirComplexTypeGetElementType(self.to_raw())) })
    }

    fn is_sparse(self) -> bool {
        let encoding = RankedTensorType::try_from(self).ok().and_then(|tensor| tensor.encoding());
        encoding.is_some_and(|encoding| encoding.is_sparse_tensor_encoding_attr())
    }

    fn has_small_floats(self) -> bool {
        self.scalar().float_bits().is_some_and(|bits| bits < 16)
    }

    fn element(self) -> Type {
        self.shape().map_or(self, |shape| shape.element)
    }

    fn opaque_dialect(self) -> Option<String> {
        self.is_opaque()
            .then(|| self.to_string()[1..].split(['.', '<']).next().unwrap_or_default().to_owned())
    }

    fn is_scalable(self) -> bool {
        self.is_vector() && self.is_scalable_vector()
    }

    fn strides(self) -> Option<(Option<i64>, Vec<Option<i64>>)> {
        let rank = self.shape().filter(|_| self.is_mem_ref())?.sizes?.len();
        let (mut offset, mut strides) = (0, vec![0; rank]);
        // melior's call does not say whether the layout has strides at all.
        // SAFETY: the type is a ranked memref, and `strides` has room for its rank.
        let found =
            unsafe { mlirMemRefTypeGetStridesAndOffset(self.to_raw(), strides.as_mut_ptr(), &mut offset) };
        let known = |number| (number != DYNAMIC).then_some(number);
        (found.value != 0).then(|| (known(offset), strides.into_iter().map(known).collect()))
    }

    fn has_identity_layout(self) -> bool {
        MemRefType::try_from(self)
            .map_or(true, |it| it.layout().is_affine_map() && it.affine_map().is_identity())
    }

    fn has_memory_space(self) -> bool {
        MemRefType::try_from(self).is_ok_and(|it| it.memory_space().is_some())
    }

    fn struct_members(self) -> Option<Vec<Type>> {
        let raw = self.to_raw();
        // SAFETY: the type is a struct with a body, and the positions are within it.
        unsafe {
            let member = |at| Type::from_raw(mlirLLVMStructTypeGetElementType(raw, at));
            let is_struct = mlirTypeIsALLVMStructType(raw) && !mlirLLVMStructTypeIsOpaque(raw);
            is_struct.then(|| (0..mlirLLVMStructTypeGetNumElementTypes(raw)).map(member).collect())
        }
    }

    fn array_element(self) -> Option<Type> {
        // SAFETY: the reference to the context ends with its statement, and only an array is asked for its element.
        unsafe {
            // The C API cannot tell an array, but those of any length have the same type id.
            let some_array = llvm::r#type::array(IntegerType::new(self.context().to_ref(), 8).into(), 1);
            (some_array.id() == self.id())
                .then(|| Type::from_raw(mlirLLVMArrayTypeGetElementType(self.to_raw())))
        }
    }

    fn array_length(self) -> Option<u64> {
        // The C API does not give it.
        self.array_element()?;
        self.to_string().strip_prefix("!llvm.array<")?.split(' ').next()?.parse().ok()
    }

    fn is_packed(self) -> bool {
        // SAFETY: only a struct is asked.
        unsafe { mlirTypeIsALLVMStructType(self.to_raw()) && mlirLLVMStructTypeIsPacked(self.to_raw()) }
    }

    fn members(self) -> Option<Vec<Type>> {
        self.struct_members().or_else(|| Some(vec![self.array_element()?; self.array_length()? as usize]))
    }

    fn integer_bits(self) -> Option<u32> {
        IntegerType::try_from(self).ok().map(|integer| integer.width())
    }

    fn signedness(self) -> Option<Signedness> {
        let integer = IntegerType::try_from(self).ok()?;
        Some(match (integer.is_signed(), integer.is_unsigned()) {
            (true, _) => Signedness::Signed,
            (_, true) => Signedness::Unsigned,
            _ => Signedness::Signless,
        })
    }

    fn float_bits(self) -> Option<u32> {
        self.is_float().then(|| self.float_width())
    }

    fn signature(self) -> (Vec<Type>, Vec<Type>) {
        if let Ok(function) = FunctionType::try_from(self) {
            let arguments = (0..function.input_count()).filter_map(|at| function.input(at).ok());
            let results = (0..function.result_count()).filter_map(|at| function.result(at).ok());
            return (arguments.collect(), results.collect());
        }
        let raw = self.to_raw();
        // SAFETY: callers pass the `function_type` of a function, and one that is not builtin is LLVM's.
        unsafe {
            let argument = |at| Type::from_raw(mlirLLVMFunctionTypeGetInput(raw, at));
            let returned = Type::from_raw(mlirLLVMFunctionTypeGetReturnType(raw));
            let results = (returned != llvm::r#type::void(self.context().to_ref())).then_some(returned);
            (
                (0..mlirLLVMFunctionTypeGetNumInputs(raw)).map(argument).collect(),
                results.into_iter().collect(),
            )
        }
    }

    fn scalar(self) -> Type {
        self.shape().map(|shape| shape.element).or(self.complex_part()).map_or(self, Self::scalar)
    }

    fn with_element(self, element: Type) -> Type {
        if self.is_vector() { element.vector_of(&self.lanes()) } else { element }
    }

    fn lanes(self) -> Vec<Lanes> {
        let sizes =
            self.shape().filter(|_| self.is_vector()).and_then(|shape| shape.sizes).unwrap_or_default();
        let lanes = |(at, count)| Lanes { count, is_scalable: self.is_vector_dim_scalable(at) };
        sizes.into_iter().flatten().enumerate().map(lanes).collect()
    }

    fn vector_of(self, lanes: &[Lanes]) -> Type {
        let (sizes, scalable): (Vec<_>, Vec<_>) = lanes.iter().map(|it| (it.count, it.is_scalable)).unzip();
        Type::vector_scalable(&sizes, &scalable, self)
    }

    fn memref_of(self, element: Type) -> Type {
        let memref = MemRefType::try_from(self).expect("it is a ranked memref");
        let sizes = self.shape().and_then(|shape| shape.sizes).into_iter().flatten();
        let sizes: Vec<_> = sizes.map(|size| size.map_or(DYNAMIC, |size| size as i64)).collect();
        MemRefType::new(element, &sizes, Some(memref.layout()), memref.memory_space()).into()
    }

    fn base_buffer(self) -> Type {
        let memref = MemRefType::try_from(self).expect("it is a ranked memref");
        MemRefType::contiguous(self.element(), &[], memref.memory_space()).into()
    }
}
