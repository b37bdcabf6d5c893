//! The loops and indexing maps of a structured op, named or generic.

use mlir_sys::*;

use super::op::Op;
use super::strings::bytes;

unsafe extern "C" {
    fn mlirplay_structure(op: MlirOperation, maps: &mut MlirAttribute, iterators: &mut MlirAttribute)
    -> bool;
}

/// One result of an indexing map: a constant, plus a multiple of each loop's counter.
#[derive(Clone)]
pub struct LinearIndex {
    pub constant: i64,
    pub factors: Vec<i64>,
}

impl Op<'_> {
    /// The arrays `indexing_maps` and `iterator_types`, which a named op does not have as attributes.
    pub(super) fn structure(self) -> Option<[MlirAttribute; 2]> {
        // SAFETY: the op is live, and a null attribute is a valid value to overwrite.
        unsafe {
            let (mut maps, mut iterators) = (mlirAttributeGetNull(), mlirAttributeGetNull());
            (self.dialect() == "linalg" && mlirplay_structure(self.raw(), &mut maps, &mut iterators))
                .then_some([maps, iterators])
        }
    }

    /// For each loop, whether it is a reduction. Empty if the op is not structured.
    pub fn reduction_loops(self) -> Vec<bool> {
        let iterators = self.structure().into_iter().flat_map(|[_, iterators]| items(iterators));
        // SAFETY: they are strings, which the context owns.
        iterators.map(|name| unsafe { bytes(mlirStringAttrGetValue(name)) } == b"reduction").collect()
    }

    /// The indices of each operand. `None` if one is not linear, such as `i mod 2`.
    pub fn linear_maps(self) -> Option<Vec<Vec<LinearIndex>>> {
        // SAFETY: the attributes are maps, which the context owns, and the positions are within them.
        let indices = |map| unsafe {
            let map = mlirAffineMapAttrGetValue(map);
            let index = |at| linear(mlirAffineMapGetResult(map, at), mlirAffineMapGetNumDims(map) as usize);
            (0..mlirAffineMapGetNumResults(map)).map(index).collect()
        };
        items(self.structure()?[0]).map(indices).collect()
    }
}

impl LinearIndex {
    /// The loop whose counter it is, if it is nothing more.
    pub fn as_loop(&self) -> Option<usize> {
        let at = self.factors.iter().position(|&factor| factor == 1)?;
        (self.constant == 0 && self.loop_count() == 1).then_some(at)
    }

    pub fn loop_count(&self) -> usize {
        self.factors.iter().filter(|&&factor| factor != 0).count()
    }
}

/// As in an `affine_map` whose dimensions are `d0`, `d1` and so on.
impl std::fmt::Display for LinearIndex {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.factors.iter().enumerate().try_for_each(|(at, factor)| write!(f, "d{at} * {factor} + "))?;
        write!(f, "{}", self.constant)
    }
}

fn items(array: MlirAttribute) -> impl Iterator<Item = MlirAttribute> {
    // SAFETY: callers pass an array, and the positions are within it.
    unsafe { (0..mlirArrayAttrGetNumElements(array)).map(move |at| mlirArrayAttrGetElement(array, at)) }
}

fn linear(expr: MlirAffineExpr, loops: usize) -> Option<LinearIndex> {
    let mut index = LinearIndex { constant: 0, factors: vec![0; loops] };
    let mut pending = vec![(expr, 1i64)];
    while let Some((expr, scale)) = pending.pop() {
        // SAFETY: the context owns the expression, and each getter is given its own kind.
        unsafe {
            let sides = || [mlirAffineBinaryOpExprGetLHS(expr), mlirAffineBinaryOpExprGetRHS(expr)];
            let scaled = |constant| scale.checked_mul(mlirAffineConstantExprGetValue(constant));
            if mlirAffineExprIsAConstant(expr) {
                index.constant = index.constant.checked_add(scaled(expr)?)?;
            } else if mlirAffineExprIsADim(expr) {
                let factor = &mut index.factors[mlirAffineDimExprGetPosition(expr) as usize];
                *factor = factor.checked_add(scale)?;
            } else if mlirAffineExprIsAAdd(expr) {
                pending.extend(sides().map(|side| (side, scale)));
            } else if mlirAffineExprIsAMul(expr) && mlirAffineExprIsAConstant(sides()[1]) {
                pending.push((sides()[0], scaled(sides()[1])?));
            } else {
                return None;
            }
        }
    }
    Some(index)
}
