//! The operations by which reductions and atomic updates combine two numbers.

use crate::float::Arithmetic;
use crate::integer::{IntegerOp, Operation, wrap};
use crate::ir::NumberType;
use crate::monitor::Monitor;
use crate::rounding::{Extremum, FloatOp, Freedom};
use crate::scalar::Scalar;
use crate::stop::Flow;

/// `arith`'s `AtomicRMWKind`, in its order, under the names of `vector`'s kinds.
const ATOMIC_KINDS: [&str; 16] = [
    "add", "add", "and", "assign", "maximumf", "maxnumf", "maxsi", "maxui", "minimumf", "minnumf", "minsi",
    "minui", "mul", "mul", "or", "xor",
];

#[derive(Clone, Copy)]
pub enum Combiner {
    Integer(IntegerOp),
    Arithmetic(FloatOp, Arithmetic),
    Extremum(FloatOp, Extremum),
    /// Keeps the second.
    Assign,
}

impl Combiner {
    /// `kind` is as in `#vector.kind<…>`.
    pub fn new(kind: &str, number: NumberType, freedom: Freedom) -> Self {
        let float = number.float().map(|format| FloatOp::new(format, freedom));
        let operation = match (kind, float) {
            ("assign", _) => return Self::Assign,
            ("add", Some(float)) => return Self::Arithmetic(float, Arithmetic::Add),
            ("mul", Some(float)) => return Self::Arithmetic(float, Arithmetic::Mul),
            (_, Some(float)) => {
                let extremum =
                    Extremum { is_maximum: kind.starts_with("max"), propagates_nan: kind.ends_with("imumf") };
                return Self::Extremum(
                    FloatOp { freedom: Freedom { ignores_sign_of_zero: false, ..freedom }, ..float },
                    extremum,
                );
            }
            ("add", _) => Operation::Add,
            ("mul", _) => Operation::Mul,
            ("and", _) => Operation::And,
            ("or", _) => Operation::Or,
            ("xor", _) => Operation::Xor,
            ("maxsi" | "maxui", _) => Operation::Max,
            _ => Operation::Min,
        };
        Self::Integer(IntegerOp::new(operation, number.bits(), !kind.ends_with("ui")))
    }

    pub fn atomic(kind: i64, number: NumberType, freedom: Freedom) -> Self {
        Self::new(ATOMIC_KINDS[kind as usize], number, freedom)
    }

    #[inline]
    pub fn apply(&self, monitor: &mut Monitor, a: Scalar, b: Scalar) -> Flow<Scalar> {
        match self {
            Self::Integer(integer) => integer.apply(monitor, a, b),
            Self::Arithmetic(float, operation) => float.apply(monitor, *operation, a, b),
            Self::Extremum(float, extremum) => Ok(float.extremum(monitor, *extremum, a, b)),
            Self::Assign => Ok(b),
        }
    }

    /// Combines a number into what has been combined so far, if anything has.
    #[inline]
    pub fn fold(&self, monitor: &mut Monitor, so_far: Option<Scalar>, next: Scalar) -> Flow<Scalar> {
        so_far.map_or(Ok(next), |so_far| self.apply(monitor, so_far, next))
    }

    /// What a reduction of no numbers gives.
    pub fn identity(&self, monitor: &mut Monitor) -> Scalar {
        match *self {
            Self::Integer(IntegerOp { operation, bits, is_signed, .. }) => {
                let smallest = -(num_bigint::BigInt::from(is_signed) << (bits - 1));
                match operation {
                    Operation::Mul => Scalar::integer(1, bits),
                    Operation::And => Scalar::integer(-1, bits),
                    Operation::Max => wrap(smallest, bits),
                    Operation::Min => wrap(smallest - 1, bits),
                    _ => Scalar::new(0),
                }
            }
            Self::Arithmetic(float, operation) => {
                let identity = Scalar::from_f64(f64::from(operation == Arithmetic::Mul), float.format);
                float.finish(monitor, &[], identity)
            }
            Self::Extremum(float, Extremum { is_maximum, propagates_nan: true }) => {
                Scalar::from_f64(if is_maximum { f64::NEG_INFINITY } else { f64::INFINITY }, float.format)
            }
            Self::Extremum(float, _) => {
                crate::rounding::ball(float.format, float.format.nearest(f64::NAN), 0.0)
            }
            Self::Assign => monitor.poison("an `assign` reduction has no iteration to take its value from"),
        }
    }
}
