//! Loops of random integer ops, on scalars and vectors of many widths, beside an interpreter for them.

use mlirplay_api::snippet::{Claim, Snippet};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};

/// The loop carries this many values.
const CARRIED: usize = 3;
const TRIPS: usize = 3;

/// What keeps an op's second operand away from undefined behaviour.
#[derive(Clone, Copy, Debug)]
enum Guard {
    None,
    /// Made positive.
    Divisor,
    /// Taken modulo the width.
    Shift,
}

/// Its meaning gets both operands without and with a sign.
#[derive(Clone, Copy, Debug)]
struct Op(&'static str, Guard, fn([u128; 2], [i128; 2]) -> u128);

const OPS: &[Op] = &[
    Op("addi", Guard::None, |[a, b], _| a.wrapping_add(b)),
    Op("subi", Guard::None, |[a, b], _| a.wrapping_sub(b)),
    Op("muli", Guard::None, |[a, b], _| a.wrapping_mul(b)),
    Op("andi", Guard::None, |[a, b], _| a & b),
    Op("ori", Guard::None, |[a, b], _| a | b),
    Op("xori", Guard::None, |[a, b], _| a ^ b),
    Op("minui", Guard::None, |[a, b], _| a.min(b)),
    Op("maxsi", Guard::None, |_, [a, b]| a.max(b) as u128),
    Op("divui", Guard::Divisor, |[a, b], _| a / b),
    Op("remui", Guard::Divisor, |[a, b], _| a % b),
    Op("ceildivui", Guard::Divisor, |[a, b], _| a.div_ceil(b)),
    Op("divsi", Guard::Divisor, |_, [a, b]| (a / b) as u128),
    Op("remsi", Guard::Divisor, |_, [a, b]| (a % b) as u128),
    Op("floordivsi", Guard::Divisor, |_, [a, b]| a.div_euclid(b) as u128),
    Op("shli", Guard::Shift, |[a, b], _| a << b),
    Op("shrui", Guard::Shift, |[a, b], _| a >> b),
    Op("shrsi", Guard::Shift, |[_, b], [a, _]| (a >> b) as u128),
];

#[derive(Clone, Debug)]
struct Program {
    bits: u32,
    /// `None` for scalars.
    lanes: Option<usize>,
    /// Each takes two of the values before it.
    steps: Vec<(Op, Index, Index)>,
}

prop_compose! {
    pub fn snippets()(
        bits in select(&[7, 8, 16, 24, 32, 33, 64, 100, 128][..]),
        lanes in select(&[None, None, Some(3), Some(4)][..]),
        steps in vec((select(OPS), any::<Index>(), any::<Index>()), CARRIED..12),
        inputs in vec(any::<[u128; CARRIED]>(), 4),
        opt_level in 0..=3u8,
    ) -> Snippet {
        let program = Program { bits, lanes, steps };
        let inputs = &inputs[..lanes.unwrap_or(1)];
        let outputs: Vec<_> = inputs.iter().map(|&lane| program.interpret(lane)).collect();
        let claims = program.texts(&outputs).into_iter().map(Claim::Result).collect();
        crate::exact_snippet(program.source(), program.texts(inputs), opt_level, claims)
    }
}

impl Program {
    fn mask(&self) -> u128 {
        u128::MAX >> (128 - self.bits)
    }

    fn signed(&self, number: u128) -> i128 {
        (number << (128 - self.bits)) as i128 >> (128 - self.bits)
    }

    fn texts(&self, lanes: &[[u128; CARRIED]]) -> Vec<String> {
        let text = |at: usize| {
            let numbers: Vec<_> = lanes.iter().map(|lane| self.signed(lane[at])).collect();
            if self.lanes.is_some() { format!("{numbers:?}") } else { numbers[0].to_string() }
        };
        (0..CARRIED).map(text).collect()
    }

    /// Each trip adds its last values to the carried ones, so that they do not decay to 0.
    fn interpret(&self, inputs: [u128; CARRIED]) -> [u128; CARRIED] {
        (0..TRIPS).fold(inputs.map(|input| input & self.mask()), |carried, _| {
            let mut values = carried.to_vec();
            for (Op(_, guard, meaning), a, b) in &self.steps {
                let (a, b) = (*a.get(&values), *b.get(&values));
                let b = match guard {
                    Guard::None => b,
                    Guard::Divisor => b >> (self.bits / 2) | 1,
                    Guard::Shift => b % u128::from(self.bits),
                };
                values.push(meaning([a, b], [self.signed(a), self.signed(b)]) & self.mask());
            }
            std::array::from_fn(|at| carried[at].wrapping_add(values[self.steps.len() + at]) & self.mask())
        })
    }

    fn source(&self) -> String {
        let scalar = format!("i{}", self.bits);
        let ty = self.lanes.map_or(scalar.clone(), |lanes| format!("vector<{lanes}x{scalar}>"));
        let list = |item: &dyn Fn(usize) -> String| (0..CARRIED).map(item).collect::<Vec<_>>().join(", ");
        let (parameters, types) = (list(&|at| format!("%in{at}: !t")), list(&|_| "!t".to_owned()));

        let mut lines = vec![format!("!t = {ty}\nfunc.func @f({parameters}) -> ({types}) {{")];
        for (name, number) in [("one", 1), ("half", self.bits / 2), ("width", self.bits)] {
            let literal = self.lanes.map_or(number.to_string(), |_| format!("dense<{number}>"));
            lines.push(format!("  %{name} = arith.constant {literal} : !t"));
        }
        let carried = list(&|at| format!("%v{at} = %in{at}"));
        lines.push(format!(
            "  %out:{CARRIED} = affine.for %i = 0 to {TRIPS} iter_args({carried}) -> ({types}) {{"
        ));
        let mut emit = |result: &str, op: &str, a: &str, b: &str| {
            lines.push(format!("    %{result} = arith.{op} %{a}, %{b} : !t"));
            result.to_owned()
        };
        for (at, (Op(op, guard, _), a, b)) in (CARRIED..).zip(&self.steps) {
            let b = format!("v{}", b.index(at));
            let b = match guard {
                Guard::None => b,
                Guard::Divisor => {
                    let positive = emit(&format!("high{at}"), "shrui", &b, "half");
                    emit(&format!("divisor{at}"), "ori", &positive, "one")
                }
                Guard::Shift => emit(&format!("shift{at}"), "remui", &b, "width"),
            };
            emit(&format!("v{at}"), op, &format!("v{}", a.index(at)), &b);
        }
        for at in 0..CARRIED {
            emit(&format!("next{at}"), "addi", &format!("v{at}"), &format!("v{}", self.steps.len() + at));
        }
        lines.push(format!("    affine.yield {} : {types}\n  }}", list(&|at| format!("%next{at}"))));
        lines.push(format!("  return {} : {types}\n}}\n", list(&|at| format!("%out#{at}"))));
        lines.join("\n")
    }
}
