//! The ops of `math`, against the `libm` crate in `f64`.

use mlirplay_targets::Target;
use mlirplay_tests::Server;

use crate::Faults;
use crate::float::Float;
use crate::kernel::{Kernel, SHAPES};

/// An op, by how many units in the last place it may miss, and what it computes.
type Reference<const N: usize> = (&'static str, u64, fn([f64; N]) -> f64);

/// The bound that glibc documents for its least exact function of these, `erfc`, and so for any difference.
const LIBM: u64 = 5;

const UNARY: [Reference<1>; 30] = [
    ("math.absf", 0, |[x]| x.abs()),
    ("math.acos", LIBM, |[x]| libm::acos(x)),
    ("math.acosh", LIBM, |[x]| if x < 1.0 { f64::NAN } else { libm::acosh(x) }),
    ("math.asin", LIBM, |[x]| libm::asin(x)),
    ("math.asinh", LIBM, |[x]| libm::asinh(x)),
    ("math.atan", LIBM, |[x]| libm::atan(x)),
    ("math.atanh", LIBM, |[x]| libm::atanh(x)),
    ("math.cbrt", LIBM, |[x]| libm::cbrt(x)),
    ("math.ceil", 0, |[x]| x.ceil()),
    ("math.cos", LIBM, |[x]| libm::cos(x)),
    ("math.cosh", LIBM, |[x]| libm::cosh(x)),
    ("math.erf", LIBM, |[x]| libm::erf(x)),
    ("math.erfc", LIBM, |[x]| libm::erfc(x)),
    ("math.exp", LIBM, |[x]| libm::exp(x)),
    ("math.exp2", LIBM, |[x]| libm::exp2(x)),
    ("math.expm1", LIBM, |[x]| libm::expm1(x)),
    ("math.floor", 0, |[x]| x.floor()),
    ("math.log", LIBM, |[x]| libm::log(x)),
    ("math.log10", LIBM, |[x]| libm::log10(x)),
    ("math.log1p", LIBM, |[x]| libm::log1p(x)),
    ("math.log2", LIBM, |[x]| libm::log2(x)),
    ("math.round", 0, |[x]| x.round()),
    ("math.roundeven", 0, |[x]| x.round_ties_even()),
    ("math.rsqrt", 1, |[x]| 1.0 / x.sqrt()),
    ("math.sin", LIBM, |[x]| libm::sin(x)),
    ("math.sinh", LIBM, |[x]| libm::sinh(x)),
    ("math.sqrt", 0, |[x]| x.sqrt()),
    ("math.tan", LIBM, |[x]| libm::tan(x)),
    ("math.tanh", LIBM, |[x]| libm::tanh(x)),
    ("math.trunc", 0, |[x]| x.trunc()),
];

const BINARY: [Reference<2>; 6] = [
    ("math.atan2", LIBM, |[y, x]| libm::atan2(y, x)),
    ("math.copysign", 0, |[x, sign]| x.copysign(sign)),
    ("math.powf", LIBM, |[x, y]| libm::pow(x, y)),
    ("arith.remf", 0, |[x, y]| libm::fmod(x, y)),
    ("arith.maximumf", 0, |[x, y]| libm::fmaximum(x, y)),
    ("arith.minimumf", 0, |[x, y]| libm::fminimum(x, y)),
];

/// The type of the data, and the type that it is computed in.
const TYPES: [(&str, &str); 9] = [
    ("f4E2M1FN", "f4E2M1FN"),
    ("f8E4M3FN", "f8E4M3FN"),
    ("f8E5M2", "f8E5M2"),
    ("f16", "f16"),
    ("bf16", "bf16"),
    ("f32", "f32"),
    ("f64", "f64"),
    ("f64", "f80"),
    ("f64", "f128"),
];

/// wasm32 refuses these for an `f128`, which `tests/snippets/explains/wide-libm-on-wasm32.mlir` checks.
const DOUBLE_ONLY: [&str; 15] = [
    "acosh", "asinh", "atanh", "cosh", "erf", "erfc", "exp", "expm1", "log", "log10", "log1p", "log2",
    "powf", "sinh", "tanh",
];

/// An operation on the kernel's floats, and for each element the number that it should come to.
struct Check {
    operation: String,
    ulps: u64,
    expected: Vec<f64>,
}

/// `operation` works on `%y0` and so on, and defines `%z`. `<T>` is their type.
async fn check(
    server: &Server,
    types: (&'static str, &str),
    inputs: &[Vec<u64>],
    checks: &[Check],
    faults: &mut Faults,
) {
    let (float, computed) = (Float::named(types.0), types.1);
    let [extend, truncate] =
        if float.name == computed { ["arith.bitcast"; 2] } else { ["arith.extf", "arith.truncf"] };
    let widening: String =
        (0..inputs.len()).map(|at| format!("%y{at} = {extend} %x{at} : <{}> to <T>\n", float.name)).collect();
    let operation = |check: &Check| {
        let text = format!("{widening}{}\n%r = {truncate} %z : <T> to <{}>", check.operation, float.name);
        (text.replace("<T>", &format!("<{computed}>")), float.name.to_owned())
    };
    for target in Target::ALL.into_iter().filter(|&target| computed != "f80" || target == Target::X86_64) {
        let is_refused = |check: &&Check| {
            (target, computed) == (Target::Wasm32, "f128")
                && DOUBLE_ONLY.iter().any(|op| check.operation.contains(&format!("math.{op} ")))
        };
        let checks: Vec<&Check> = checks.iter().filter(|check| !is_refused(check)).collect();
        let kernel = Kernel {
            inputs: inputs.iter().map(|bits| (float.name.to_owned(), bits.clone())).collect(),
            operations: checks.iter().copied().map(operation).collect(),
        };
        for shape in SHAPES {
            let rows = kernel.run(server, target, shape).await;
            faults.note((target, shape, computed), rows.as_ref().err().cloned());
            for (check, row) in checks.iter().zip(rows.unwrap_or_default()) {
                let ulps = match computed {
                    // These are computed in f32, so only the last rounding can differ.
                    _ if float.bits < 32 => check.ulps.min(1),
                    // A root is rounded twice, and f80 has too few bits for that to be harmless.
                    "f80" if check.operation.contains("sqrt") => 1,
                    _ => check.ulps,
                };
                let wrong = (0..row.len()).find(|&at| {
                    let is_defined = float.has_nan() || !check.expected[at].is_nan();
                    is_defined && !float.agree(row[at], float.nearest(check.expected[at]), ulps)
                });
                let describe = |at: usize| {
                    let operands: Vec<f64> = inputs.iter().map(|bits| float.decode(bits[at])).collect();
                    format!("{operands:?} gives {:?}, not {:?}", float.decode(row[at]), check.expected[at])
                };
                faults.note((target, shape, computed, &check.operation), wrong.map(describe));
            }
        }
    }
}

fn plain<const N: usize>((op, ulps, reference): Reference<N>, float: Float, inputs: &[Vec<u64>; N]) -> Check {
    let operands: Vec<String> = (0..N).map(|at| format!("%y{at}")).collect();
    let expected =
        (0..inputs[0].len()).map(|at| reference(inputs.each_ref().map(|bits| float.decode(bits[at]))));
    Check {
        operation: format!("%z = {op} {} : <T>", operands.join(", ")),
        ulps,
        expected: expected.collect(),
    }
}

fn pairs(values: &[u64]) -> [Vec<u64>; 2] {
    let (left, right) =
        values.iter().flat_map(|&left| values.iter().map(move |&right| (left, right))).unzip();
    [left, right]
}

#[tokio::test]
async fn functions_of_one_float() {
    let (server, mut faults) = (crate::server().await, Faults::default());
    for types in TYPES {
        let float = Float::named(types.0);
        let inputs = [float.edges()];
        let custom = |operation: &str, ulps, reference| Check {
            operation: operation.to_owned(),
            ..plain(("", ulps, reference), float, &inputs)
        };
        let class = |op: &str, reference| {
            custom(&format!("%is = math.{op} %y0 : <T>\n%z = arith.uitofp %is : <i1> to <T>"), 0, reference)
        };
        let mut checks: Vec<Check> = UNARY.into_iter().map(|op| plain(op, float, &inputs)).collect();
        checks.extend([
            custom("%z, %cos = math.sincos %y0 : <T>", LIBM, |[x]| libm::sin(x)),
            custom("%sin, %z = math.sincos %y0 : <T>", LIBM, |[x]| libm::cos(x)),
            class("isnan", |[x]| x.is_nan().into()),
            class("isinf", |[x]| x.is_infinite().into()),
            class("isfinite", |[x]| x.is_finite().into()),
        ]);
        // Every f64 but zero is normal in a wider type.
        let smallest = if types.0 == types.1 { float.smallest_normal() } else { f64::from_bits(1) };
        let is_normal = |&bits: &u64| (smallest..f64::INFINITY).contains(&float.decode(bits).abs()).into();
        checks.push(Check {
            expected: inputs[0].iter().map(is_normal).collect(),
            ..class("isnormal", |_| 0.0)
        });
        check(&server, types, &inputs, &checks, &mut faults).await;
    }
    faults.assert_none();
}

#[tokio::test]
async fn functions_of_two_floats() {
    let (server, mut faults) = (crate::server().await, Faults::default());
    for types in TYPES {
        let float = Float::named(types.0);
        let inputs = pairs(&float.edges());
        let checks = BINARY.map(|op| plain(op, float, &inputs));
        check(&server, types, &inputs, &checks, &mut faults).await;
    }
    faults.assert_none();
}

/// The product is exact. An addend too small to show in an `f64` is enlarged, so that it still breaks a tie.
fn narrow_fma([x, y, z]: [f64; 3]) -> f64 {
    let least = libm::ldexp((x * y).abs(), -51);
    x * y + if z != 0.0 && z.abs() < least && least.is_finite() { least.copysign(z) } else { z }
}

#[tokio::test]
async fn functions_of_three_floats() {
    let (server, mut faults) = (crate::server().await, Faults::default());
    for types in TYPES {
        let float = Float::named(types.0);
        let [left, right] = pairs(&float.edges());
        // The sum then leaves only what a separate multiplication would have rounded away.
        let cancelling =
            left.iter().zip(&right).map(|(&x, &y)| float.nearest(-float.decode(x) * float.decode(y)));
        let third: Vec<u64> =
            cancelling.chain(float.edges().into_iter().rev().cycle().skip(3).take(left.len())).collect();
        let inputs = [left.repeat(2), right.repeat(2), third];
        let fma: fn([f64; 3]) -> f64 =
            if float.bits == 64 { |[x, y, z]| libm::fma(x, y, z) } else { narrow_fma };
        let clamp: fn([f64; 3]) -> f64 = |[x, low, high]| libm::fmaximum(libm::fminimum(x, high), low);
        let checks = [
            plain(("math.fma", u64::from(types.0 != types.1), fma), float, &inputs),
            Check {
                operation:
                    "%high = arith.maximumf %y1, %y2 : <T>\n%z = math.clampf %y0 to [%y1, %high] : <T>"
                        .to_owned(),
                ..plain(("", 0, clamp), float, &inputs)
            },
        ];
        // f80 has too few bits to hold a product of two f64.
        check(&server, types, &inputs, &checks[usize::from(types.1 == "f80")..], &mut faults).await;
    }
    faults.assert_none();
}

#[tokio::test]
async fn powers_with_an_integer_exponent() {
    let (server, mut faults) = (crate::server().await, Faults::default());
    for types in TYPES {
        let float = Float::named(types.0);
        let exponents = [0.0, 1.0, -1.0, 2.0, -2.0, 3.0, -3.0, 6.0, 127.0, -128.0].map(|n| float.nearest(n));
        let (bases, exponents) =
            float.edges().into_iter().flat_map(|base| exponents.map(|n| (base, n))).unzip();
        let inputs = [bases, exponents];
        let checks = ["i16", "i32", "i64"].map(|ty| Check {
            operation: format!(
                "%n = arith.fptosi %y1 : <T> to <{ty}>\n%z = math.fpowi %y0, %n : <T>, <{ty}>"
            ),
            ..plain(("", LIBM, |[x, n]| libm::pow(x, n)), float, &inputs)
        });
        check(&server, types, &inputs, &checks, &mut faults).await;
    }
    faults.assert_none();
}

#[tokio::test]
async fn functions_of_integers() {
    let (server, mut faults) = (crate::server().await, Faults::default());
    for bits in [1, 4, 8, 16, 32, 64] {
        let (ty, mask) = (format!("i{bits}"), u64::MAX >> (64 - bits));
        let signed = |x: u64| (x << (64 - bits)) as i64 >> (64 - bits);
        let edges = [0, 1, 2, 3, 7, mask / 2, mask / 2 + 1, mask - 1, mask].map(|edge| edge & mask);
        let [left, right] = pairs(&edges);
        let (left, right): (Vec<u64>, Vec<u64>) =
            left.into_iter().zip(right).filter(|&(x, n)| x != 0 || signed(n) >= 0).unzip();
        let power = |x: u64, n: u64| match signed(x) {
            -1 if n % 2 == 1 => mask,
            -1 | 1 => 1,
            _ if signed(n) < 0 => 0,
            _ => (0..64).rev().fold(1_u64, |power, bit| {
                power.wrapping_mul(power).wrapping_mul(x.pow((n >> bit) as u32 & 1))
            }),
        };
        type Reference<'a> = &'a dyn Fn(u64, u64) -> u64;
        let references: [(&str, Reference); 5] = [
            ("absi %x0", &|x, _| signed(x).unsigned_abs()),
            ("ctlz %x0", &|x, _| (x.leading_zeros() - (64 - bits)).into()),
            ("cttz %x0", &|x, _| x.trailing_zeros().min(bits).into()),
            ("ctpop %x0", &|x, _| x.count_ones().into()),
            ("ipowi %x0, %x1", &power),
        ];
        let kernel = Kernel {
            inputs: vec![(ty.clone(), left.clone()), (ty.clone(), right.clone())],
            operations: references
                .iter()
                .map(|(op, _)| (format!("%r = math.{op} : <{ty}>"), ty.clone()))
                .collect(),
        };
        for (target, shape) in Target::ALL.into_iter().flat_map(|target| SHAPES.map(|shape| (target, shape)))
        {
            let rows = kernel.run(&server, target, shape).await;
            faults.note((target, shape, &ty), rows.as_ref().err().cloned());
            for ((op, reference), row) in references.iter().zip(rows.unwrap_or_default()) {
                let wrong = (0..row.len()).find(|&at| row[at] != reference(left[at], right[at]) & mask);
                let describe = |at: usize| format!("{} and {} give {}", left[at], right[at], row[at]);
                faults.note((target, shape, &ty, op), wrong.map(describe));
            }
        }
    }
    faults.assert_none();
}
