//! Creates ops that work on a tensor one element at a time, and the arithmetic on their indices.

use melior::dialect::arith::CmpiPredicate;
use melior::ir::TypeLike;

use super::Builder;
use crate::ir::op::Value;
use crate::ir::structured::LinearIndex;
use crate::ir::types::{Type, TypeExt};

impl<'m> Builder<'m> {
    pub fn index(self, number: impl std::fmt::Display) -> Value<'m> {
        self.constant(number, self.ty("index"))
    }

    /// `operation` is `add`, `sub`, `mul` or `div`, on floats, complex numbers, or integers that are not negative.
    pub fn arithmetic(self, operation: &str, left: Value, right: Value) -> Value<'m> {
        let name = match (left.ty(), operation) {
            (ty, _) if ty.is_complex() => format!("complex.{operation}"),
            (ty, _) if ty.is_float() => format!("arith.{operation}f"),
            (_, "div") => "arith.divui".to_owned(),
            _ => format!("arith.{operation}i"),
        };
        self.binary(&name, left, right)
    }

    pub fn plus(self, left: Value, right: Value) -> Value<'m> {
        self.arithmetic("add", left, right)
    }

    pub fn minus(self, left: Value, right: Value) -> Value<'m> {
        self.arithmetic("sub", left, right)
    }

    pub fn times(self, left: Value, right: Value) -> Value<'m> {
        self.arithmetic("mul", left, right)
    }

    /// A negative number is below none.
    pub fn is_below(self, number: Value, bound: Value) -> Value<'m> {
        self.compare(CmpiPredicate::Ult, number, bound)
    }

    pub fn all(self, conditions: impl IntoIterator<Item = Value<'m>>) -> Value<'m> {
        let both = conditions.into_iter().reduce(|first, second| self.binary("arith.andi", first, second));
        both.unwrap_or_else(|| self.constant(1, self.ty("i1")))
    }

    /// A real number as a float, a complex number or an integer.
    pub fn number(self, number: f64, ty: Type) -> Value<'m> {
        match ty.complex_part() {
            Some(part) => {
                self.value("complex.create", &[self.float(number, part), self.float(0.0, part)], ty, &[])
            }
            None if ty.is_float() => self.float(number, ty),
            None => self.constant(number, ty),
        }
    }

    /// `None` stands for `?`.
    pub fn tensor_type(self, sizes: &[Option<u64>], element: Type) -> Type {
        let spell = |size: &Option<u64>| size.map_or("?x".to_owned(), |size| format!("{size}x"));
        self.ty(&format!("tensor<{}{element}>", sizes.iter().map(spell).collect::<String>()))
    }

    /// Those of a ranked tensor.
    pub fn sizes(self, tensor: Value) -> Vec<Value<'m>> {
        let size = |(at, size): (usize, Option<u64>)| match size {
            Some(size) => self.index(size),
            None => self.value("tensor.dim", &[tensor, self.index(at)], self.ty("index"), &[]),
        };
        tensor.ty().sizes().into_iter().enumerate().map(size).collect()
    }

    /// `sizes` has one for each dimension.
    pub fn empty(self, ty: Type, sizes: &[Value<'m>]) -> Value<'m> {
        self.value("tensor.empty", &dynamic_sizes(ty, sizes), ty, &[])
    }

    /// A tensor of which `element` computes the element at the indices that it is given.
    pub fn generate(
        self,
        ty: Type,
        sizes: &[Value<'m>],
        element: impl FnOnce(Self, &[Value<'m>]) -> Value<'m>,
    ) -> Value<'m> {
        let indices = vec![self.ty("index"); sizes.len()];
        let generated = self.with_regions("tensor.generate", &dynamic_sizes(ty, sizes), &[ty], &[&indices]);
        self.fill(generated, 0, "tensor.yield", |inside, indices| vec![element(inside, &indices)]);
        generated.result()
    }

    /// A `linalg.generic` whose last operand is its output. `body` is given an element of each, and returns what to yield.
    pub fn generic(
        self,
        operands: &[Value<'m>],
        maps: &[Vec<LinearIndex>],
        reductions: &[bool],
        body: impl FnOnce(Self, Vec<Value<'m>>) -> Vec<Value<'m>>,
    ) -> Value<'m> {
        let list = |items: &mut dyn Iterator<Item = String>| items.collect::<Vec<_>>().join(", ");
        let loops = list(&mut (0..reductions.len()).map(|at| format!("d{at}")));
        let map = |indices: &Vec<LinearIndex>| {
            format!("affine_map<({loops}) -> ({})>", list(&mut indices.iter().map(LinearIndex::to_string)))
        };
        let iterator = |&reduces: &bool| {
            format!("#linalg.iterator_type<{}>", if reduces { "reduction" } else { "parallel" })
        };
        let (inputs, elements) =
            (operands.len() - 1, Vec::from_iter(operands.iter().map(|it| it.ty().element())));
        let op = self.with_regions("linalg.generic", operands, &[operands[inputs].ty()], &[&elements]);
        op.set_attribute("indexing_maps", self.attribute(&format!("[{}]", list(&mut maps.iter().map(map)))));
        op.set_attribute(
            "iterator_types",
            self.attribute(&format!("[{}]", list(&mut reductions.iter().map(iterator)))),
        );
        let (name, counts) = self.operand_counts(&[inputs, 1]);
        op.set_attribute(name, counts);
        self.fill(op, 0, "linalg.yield", body);
        op.result()
    }

    pub fn element(self, tensor: Value, indices: &[Value]) -> Value<'m> {
        self.value("tensor.extract", &[&[tensor], indices].concat(), tensor.ty().element(), &[])
    }

    /// The tensor with another element at these indices.
    pub fn with_element(self, tensor: Value, indices: &[Value], element: Value) -> Value<'m> {
        self.value("tensor.insert", &[&[element, tensor], indices].concat(), tensor.ty(), &[])
    }

    /// The same tensor, in a buffer of its own.
    pub fn copy(self, tensor: Value) -> Value<'m> {
        self.value("bufferization.alloc_tensor", &[tensor], tensor.ty(), &[self.operand_counts(&[0, 1, 0])])
    }

    /// A tensor of rank 0.
    pub fn boxed(self, element: Value) -> Value<'m> {
        self.value("tensor.from_elements", &[element], self.tensor_type(&[], element.ty()), &[])
    }
}

fn dynamic_sizes<'m>(ty: Type, sizes: &[Value<'m>]) -> Vec<Value<'m>> {
    ty.sizes().into_iter().zip(sizes).filter(|(fixed, _)| fixed.is_none()).map(|(_, &size)| size).collect()
}
