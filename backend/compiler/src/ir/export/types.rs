//! Types, as the interpreter knows them.

use std::collections::HashMap;
use std::rc::Rc;

use melior::ir::TypeLike;
use mlir_sys::*;
use mlirplay_interpreter::ir::{
    self as plain, AffineExpr, AffineMap, AffineOperator, MemrefLayout, NumberType,
};
use mlirplay_interpreter::{Architecture, Format};
use mlirplay_values::types::Strided;

use crate::ir::types::{Type, TypeExt};

/// An LLVM array with more members than this is data, and no descriptor.
const MAX_MEMBERS: usize = 256;

pub struct Types {
    architecture: Architecture,
    known: HashMap<usize, Rc<plain::Type>>,
}

impl Types {
    pub fn new(architecture: Architecture) -> Self {
        Self { architecture, known: HashMap::new() }
    }

    pub fn convert(&mut self, ty: Type) -> Rc<plain::Type> {
        let key = ty.to_raw().ptr as usize;
        if let Some(known) = self.known.get(&key) {
            return known.clone();
        }
        let converted = Rc::new(
            self.describe(ty).unwrap_or_else(|| plain::Type::Other(format!("{:.200}", ty.to_string()))),
        );
        self.known.insert(key, converted.clone());
        converted
    }

    fn describe(&mut self, ty: Type) -> Option<plain::Type> {
        let sizes =
            |ty: Type| Some(ty.shape()?.sizes?.into_iter().map(|size| size.map(|it| it as i64)).collect());
        Some(if ty.is_vector() {
            let lanes = ty.lanes();
            let scale = |is_scalable| if is_scalable { self.architecture.vscale } else { Some(1) };
            let shape = lanes.iter().map(|it| Some((it.count as i64).saturating_mul(scale(it.is_scalable)?)));
            let scalable = lanes.iter().map(|it| it.is_scalable).collect();
            plain::Type::Vector {
                shape: shape.collect::<Option<_>>()?,
                scalable,
                lane: self.number(ty.element())?,
            }
        } else if ty.is_tensor() && !ty.is_sparse() {
            plain::Type::Tensor { shape: sizes(ty), element: self.convert(ty.element()) }
        } else if ty.is_mem_ref() || ty.is_unranked_mem_ref() {
            plain::Type::Memref { shape: sizes(ty), element: self.convert(ty.element()), layout: layout(ty) }
        } else if let Some(part) = ty.complex_part() {
            plain::Type::Complex(self.number(part)?)
        } else if ty.is_function() {
            plain::Type::Function
        } else if let Some(number) = self.number(ty) {
            plain::Type::Number(number)
        } else {
            let members = ty.members().filter(|members| members.len() <= MAX_MEMBERS)?;
            plain::Type::Aggregate(members.into_iter().map(|member| self.convert(member)).collect())
        })
    }

    fn number(&self, ty: Type) -> Option<NumberType> {
        if let Some((bits @ 1.., sign)) = ty.integer_bits().zip(ty.signedness()) {
            return Some(NumberType::Integer { bits, sign });
        }
        match ty.is_index() {
            true => Some(NumberType::Index { bits: self.architecture.index_bits }),
            false => ty.is_float().then(|| Format::named(&ty.to_string()))?.map(NumberType::Float),
        }
    }
}

fn layout(memref: Type) -> MemrefLayout {
    match memref.strides() {
        _ if memref.has_identity_layout() => MemrefLayout::RowMajor,
        Some((offset, strides)) => MemrefLayout::Strided(Strided { offset, strides }),
        // SAFETY: an unranked memref has the identity layout, so this one is ranked.
        None => MemrefLayout::Map(affine_map(unsafe { mlirMemRefTypeGetAffineMap(memref.to_raw()) })),
    }
}

pub fn affine_map(map: MlirAffineMap) -> AffineMap {
    // SAFETY: the context owns the map, and the positions are within it.
    unsafe {
        let dimensions = mlirAffineMapGetNumDims(map);
        let result = |at| affine_expr(mlirAffineMapGetResult(map, at), dimensions);
        AffineMap {
            inputs: mlirAffineMapGetNumInputs(map) as usize,
            results: (0..mlirAffineMapGetNumResults(map)).map(result).collect(),
        }
    }
}

/// `dimensions` is how many the map has, after which its symbols are counted.
pub fn affine_expr(expr: MlirAffineExpr, dimensions: isize) -> AffineExpr {
    // SAFETY: the context owns the expression, and each getter is given its own kind.
    unsafe {
        let operator = match expr {
            _ if mlirAffineExprIsAConstant(expr) => {
                return AffineExpr::Constant(mlirAffineConstantExprGetValue(expr));
            }
            _ if mlirAffineExprIsADim(expr) => {
                return AffineExpr::Input(mlirAffineDimExprGetPosition(expr) as usize);
            }
            _ if mlirAffineExprIsASymbol(expr) => {
                return AffineExpr::Input((dimensions + mlirAffineSymbolExprGetPosition(expr)) as usize);
            }
            _ if mlirAffineExprIsAAdd(expr) => AffineOperator::Add,
            _ if mlirAffineExprIsAMul(expr) => AffineOperator::Mul,
            _ if mlirAffineExprIsAMod(expr) => AffineOperator::Mod,
            _ if mlirAffineExprIsAFloorDiv(expr) => AffineOperator::FloorDiv,
            _ => AffineOperator::CeilDiv,
        };
        let sides = [mlirAffineBinaryOpExprGetLHS(expr), mlirAffineBinaryOpExprGetRHS(expr)];
        AffineExpr::Binary(operator, sides.map(|side| affine_expr(side, dimensions)).into())
    }
}
