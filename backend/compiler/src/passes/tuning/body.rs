//! The arithmetic of a structured op that adds a term to an accumulator, or combines the two in a like way.

use std::collections::HashMap;

use melior::ir::TypeLike;

use crate::ir::{Op, Type, TypeExt, Value};

const SUMS: [&str; 4] = ["arith.addf", "arith.addi", "arith.subf", "arith.subi"];
const PRODUCTS: [&str; 2] = ["arith.mulf", "arith.muli"];
const FMA: &str = "math.fma";
#[rustfmt::skip]
const OTHER_COMBINERS: [&str; 11] = [
    "arith.maximumf", "arith.maxnumf", "arith.maxsi", "arith.maxui", "arith.minimumf", "arith.minnumf", "arith.minsi",
    "arith.minui", "arith.andi", "arith.ori", "arith.xori",
];
/// These are defined for any operands, so they may also run on the zeros that pad a vector.
#[rustfmt::skip]
const OTHER_OPS: [&str; 14] = [
    "arith.cmpf", "arith.cmpi", "arith.constant", "arith.divf", "arith.extf", "arith.extsi", "arith.extui", "arith.negf",
    "arith.select", "arith.sitofp", "arith.truncf", "arith.trunci", "arith.uitofp", "math.absf",
];

#[derive(Clone, Copy)]
pub struct Body<'m> {
    op: Op<'m>,
    /// The only user of the accumulator. Its result is yielded.
    combiner: Op<'m>,
}

impl<'m> Body<'m> {
    pub fn of(op: Op<'m>) -> Option<Self> {
        let (accumulator, end) = (op.arguments().pop()?, op.children().pop()?);
        let &[(combiner, place)] = &accumulator.uses()[..] else { return None };
        let is_combiner = match combiner.name() {
            FMA => place == 2,
            "arith.subf" | "arith.subi" => place == 0,
            name => SUMS.contains(&name) || OTHER_COMBINERS.contains(&name),
        };
        (is_combiner && end.operands().eq([combiner.result()])).then_some(Self { op, combiner })
    }

    pub fn accumulator_type(self) -> Type {
        self.combiner.result().ty()
    }

    /// Whether it adds up products. A product may be converted first.
    pub fn sums_products(self) -> bool {
        let is_converted_product =
            |term: Op| term.operands().count() == 1 && term.operand(0).definition().is_some_and(is_product);
        let has_product = || self.terms().any(|term| is_product(term) || is_converted_product(term));
        self.combiner.name() == FMA || SUMS.contains(&self.combiner.name()) && has_product()
    }

    fn terms(self) -> impl Iterator<Item = Op<'m>> {
        self.combiner.operands().filter_map(Value::definition)
    }

    fn ops(self) -> Vec<Op<'m>> {
        let mut ops = self.op.children();
        ops.pop();
        ops
    }

    /// Whether every target can do it on vectors. A sum of halves stays as it is, since it rounds too coarsely to reorder.
    pub fn can_vectorize(self) -> bool {
        let is_known = |op: Op| {
            [&SUMS[..], &PRODUCTS, &[FMA], &OTHER_COMBINERS, &OTHER_OPS]
                .iter()
                .any(|it| it.contains(&op.name()))
                && op.attribute("roundingmode").is_none()
        };
        let is_condition = |op: Op, value: Value| {
            op.name() == "arith.select"
                && value.definition().is_some_and(|it| it.name().starts_with("arith.cmp"))
        };
        let is_plain =
            |op: Op| op.operands().all(|value| is_plain_number(value.ty()) || is_condition(op, value));
        self.accumulator_type().float_bits() != Some(16)
            && self.ops().into_iter().all(|op| is_known(op) && is_plain(op))
    }

    /// The numbers that it takes from outside or as a whole operand, but for constants.
    pub fn scalars(self) -> Vec<Value<'m>> {
        let mut scalars = Vec::new();
        for value in self.ops().into_iter().flat_map(Op::operands).filter_map(|value| self.outside(value)) {
            if constant(value).is_none() && !scalars.contains(&value) {
                scalars.push(value);
            }
        }
        scalars
    }

    /// What a value of the body is outside it, unless it changes from one point to the next.
    fn outside(self, value: Value<'m>) -> Option<Value<'m>> {
        match self.op.arguments().iter().position(|&argument| argument == value) {
            Some(at) => Some(self.op.operand(at)).filter(|operand| !operand.ty().is_shaped()),
            None => Some(value).filter(|value| value.definition().and_then(Op::parent) != Some(self.op)),
        }
    }

    /// The lines of a region like this one. `%element0` and so on stand for the elements of the operands at `positions`, and
    /// `%scalar0` for the first of [`Self::scalars`]. The product may be fused with the sum, which may also be reordered.
    pub fn text(self, positions: &[usize], reorders: bool) -> String {
        let (arguments, scalars, mut lines) = (self.op.arguments(), self.scalars(), String::new());
        let mut names: HashMap<Value, String> = positions
            .iter()
            .enumerate()
            .map(|(at, &position)| (arguments[position], format!("%element{at}")))
            .collect();
        for op in self.ops() {
            let mut operands = Vec::new();
            for value in op.operands() {
                if let (None, Some(outside)) = (names.get(&value), self.outside(value)) {
                    let name = match scalars.iter().position(|&scalar| scalar == outside) {
                        Some(at) => format!("%scalar{at}"),
                        None => format!("%{}", names.len()),
                    };
                    lines.extend(
                        constant(outside).map(|number| format!("{name} = arith.constant {number}\n")),
                    );
                    names.insert(value, name);
                }
                operands.push(names[&value].clone());
            }
            let (name, types) =
                (format!("%{}", names.len()), op.operands().map(|value| value.ty().to_string()));
            lines += &format!(
                "{name} = \"{}\"({}) {} : ({}) -> {}\n",
                op.name(),
                operands.join(", "),
                self.attributes(op, reorders),
                types.collect::<Vec<_>>().join(", "),
                op.result().ty()
            );
            names.insert(op.result(), name);
        }
        lines + &format!("linalg.yield {} : {}", names[&self.combiner.result()], self.accumulator_type())
    }

    /// The source's own flags are dropped: the zeros in a padded vector could break what they promise.
    fn attributes(self, op: Op, reorders: bool) -> String {
        let is_float_sum = self.accumulator_type().is_float() && SUMS.contains(&self.combiner.name());
        let is_fused = op == self.combiner || is_product(op) && self.terms().any(|term| term == op);
        if is_float_sum && is_fused {
            let reassoc = if reorders && op == self.combiner { "reassoc," } else { "" };
            return format!("<{{fastmath = #arith.fastmath<{reassoc}contract>}}>");
        }
        ["predicate", "value"]
            .into_iter()
            .filter_map(|name| Some(format!("<{{{name} = {}}}>", op.attribute(name)?)))
            .collect()
    }
}

fn is_product(op: Op) -> bool {
    PRODUCTS.contains(&op.name())
}

fn is_plain_number(ty: Type) -> bool {
    let is_usual_integer = matches!(ty.integer_bits(), Some(8 | 16 | 32 | 64));
    is_usual_integer || ty.is_f16() || ty.is_bf16() || ty.is_f32() || ty.is_f64()
}

fn constant(value: Value) -> Option<String> {
    let definition = value.definition().filter(|op| op.name() == "arith.constant")?;
    Some(definition.attribute("value")?.to_string())
}
