//! The questions about types that melior leaves to the C API.

use melior::ir::r#type::RankedTensorType;
use melior::ir::{AttributeLike, TypeLike};
use mlir_sys::*;

use super::Type;

/// A vector's, tensor's or memref's. `None` stands for `*` and `?`.
pub struct Shape {
    pub sizes: Option<Vec<Option<u64>>>,
    pub element: Type,
}

/// The size of one dimension of a vector.
#[derive(Clone, Copy)]
pub struct Lanes {
    count: i64,
    is_scalable: bool,
}

pub trait TypeExt: Copy {
    fn shape(self) -> Option<Shape>;
    /// What a complex number's two parts are.
    fn complex_part(self) -> Option<Type>;
    fn is_scalable(self) -> bool;
    fn is_sparse(self) -> bool;
    /// Whether its numbers are floats of under 16 bits, on which no processor computes.
    fn has_small_floats(self) -> bool;
    /// What a shaped type holds, or else the type itself.
    fn element(self) -> Type;
    /// A memref's offset and strides, if its layout has them.
    fn strides(self) -> Option<(Option<i64>, Vec<Option<i64>>)>;
    fn has_identity_layout(self) -> bool;
    fn struct_members(self) -> Option<Vec<Type>>;
    /// The type of an LLVM array's elements.
    fn array_element(self) -> Option<Type>;
    /// The types inside an LLVM struct or array, one for each position.
    fn members(self) -> Option<Vec<Type>>;
    fn integer_bits(self) -> Option<u32>;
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
        let raw = self.to_raw();
        // SAFETY: only a shaped type is asked for its shape, and only a ranked one for its sizes.
        self.is_shaped().then(|| unsafe {
            let size = |at| u64::try_from(mlirShapedTypeGetDimSize(raw, at as isize)).ok();
            let sizes =
                mlirShapedTypeHasRank(raw).then(|| (0..mlirShapedTypeGetRank(raw)).map(size).collect());
            Shape { sizes, element: Type::from_raw(mlirShapedTypeGetElementType(raw)) }
        })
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

    fn is_scalable(self) -> bool {
        // SAFETY: the type is a vector.
        self.is_vector() && unsafe { mlirVectorTypeIsScalable(self.to_raw()) }
    }

    fn strides(self) -> Option<(Option<i64>, Vec<Option<i64>>)> {
        let rank = self.shape().filter(|_| self.is_mem_ref())?.sizes?.len();
        let (mut offset, mut strides) = (0, vec![0; rank]);
        // SAFETY: the type is a ranked memref, and `strides` has room for its rank.
        let found =
            unsafe { mlirMemRefTypeGetStridesAndOffset(self.to_raw(), strides.as_mut_ptr(), &mut offset) };
        let known = |number| (number != i64::MIN).then_some(number);
        (found.value != 0).then(|| (known(offset), strides.into_iter().map(known).collect()))
    }

    fn has_identity_layout(self) -> bool {
        // SAFETY: the type is a ranked memref, and its layout is asked for a map only if it is one.
        !self.is_mem_ref()
            || unsafe {
                let layout = mlirMemRefTypeGetLayout(self.to_raw());
                mlirAttributeIsAAffineMap(layout)
                    && mlirAffineMapIsIdentity(mlirAffineMapAttrGetValue(layout))
            }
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
        // SAFETY: arrays of any length have the same type id, and only an array is asked for its element.
        unsafe {
            let some_array =
                mlirLLVMArrayTypeGet(mlirIntegerTypeGet(mlirTypeGetContext(self.to_raw()), 8), 1);
            let is_array = Type::from_raw(some_array).id() == self.id();
            is_array.then(|| Type::from_raw(mlirLLVMArrayTypeGetElementType(self.to_raw())))
        }
    }

    fn members(self) -> Option<Vec<Type>> {
        // The C API does not give an array's length.
        let length = || self.to_string().strip_prefix("!llvm.array<")?.split(' ').next()?.parse().ok();
        self.struct_members().or_else(|| Some(vec![self.array_element()?; length()?]))
    }

    fn integer_bits(self) -> Option<u32> {
        melior::ir::r#type::IntegerType::try_from(self).ok().map(|integer| integer.width())
    }

    fn float_bits(self) -> Option<u32> {
        // SAFETY: the type is a float.
        self.is_float().then(|| unsafe { mlirFloatTypeGetWidth(self.to_raw()) })
    }

    fn signature(self) -> (Vec<Type>, Vec<Type>) {
        let raw = self.to_raw();
        // SAFETY: callers pass the `function_type` of a `func.func` or an `llvm.func`, which is one of the two.
        unsafe {
            let list = |count, get: unsafe extern "C" fn(MlirType, isize) -> MlirType| {
                (0..count).map(|at| Type::from_raw(get(raw, at))).collect()
            };
            if self.is_function() {
                let arguments = list(mlirFunctionTypeGetNumInputs(raw), mlirFunctionTypeGetInput);
                (arguments, list(mlirFunctionTypeGetNumResults(raw), mlirFunctionTypeGetResult))
            } else {
                let returned = mlirLLVMFunctionTypeGetReturnType(raw);
                let is_void = mlirTypeEqual(returned, mlirLLVMVoidTypeGet(mlirTypeGetContext(raw)));
                let arguments = list(mlirLLVMFunctionTypeGetNumInputs(raw), mlirLLVMFunctionTypeGetInput);
                (arguments, (!is_void).then(|| Type::from_raw(returned)).into_iter().collect())
            }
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
        // SAFETY: the type is a vector, and the position is within its rank.
        let is_scalable = |at| unsafe { mlirVectorTypeIsDimScalable(self.to_raw(), at) };
        (0..)
            .zip(sizes.into_iter().flatten())
            .map(|(at, count)| Lanes { count: count as i64, is_scalable: is_scalable(at) })
            .collect()
    }

    fn vector_of(self, lanes: &[Lanes]) -> Type {
        let (sizes, scalable): (Vec<i64>, Vec<bool>) =
            lanes.iter().map(|it| (it.count, it.is_scalable)).unzip();
        // SAFETY: both arrays have that length.
        unsafe {
            Type::from_raw(mlirVectorTypeGetScalable(
                lanes.len() as isize,
                sizes.as_ptr(),
                scalable.as_ptr(),
                self.to_raw(),
            ))
        }
    }

    fn memref_of(self, element: Type) -> Type {
        assert!(self.is_mem_ref(), "{self} is a ranked memref");
        let raw = self.to_raw();
        // SAFETY: the type is a ranked memref, and `sizes` has its rank.
        unsafe {
            let rank = mlirShapedTypeGetRank(raw) as isize;
            let sizes: Vec<i64> = (0..rank).map(|at| mlirShapedTypeGetDimSize(raw, at)).collect();
            let (layout, space) = (mlirMemRefTypeGetLayout(raw), mlirMemRefTypeGetMemorySpace(raw));
            Type::from_raw(mlirMemRefTypeGet(element.to_raw(), rank, sizes.as_ptr(), layout, space))
        }
    }

    fn base_buffer(self) -> Type {
        assert!(self.is_mem_ref(), "{self} is a ranked memref");
        let raw = self.to_raw();
        // SAFETY: the type is a ranked memref, and rank 0 needs no sizes.
        unsafe {
            let (element, space) = (mlirShapedTypeGetElementType(raw), mlirMemRefTypeGetMemorySpace(raw));
            Type::from_raw(mlirMemRefTypeContiguousGet(element, 0, std::ptr::null(), space))
        }
    }
}
