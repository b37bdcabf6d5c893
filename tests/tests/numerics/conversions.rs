//! Conversions between floats, in every rounding mode, and between floats and integers.

use std::cmp::Ordering::{Equal, Greater, Less};

use mlirplay_targets::Target;
use mlirplay_tests::Server;

use crate::Faults;
use crate::float::{Exact, Float, SMALL};
use crate::kernel::{Kernel, SHAPES};

const MODES: [&str; 6] = ["", "to_nearest_even", "to_nearest_away", "downward", "upward", "toward_zero"];

fn floats() -> impl Iterator<Item = Float> {
    SMALL.into_iter().chain(["f16", "bf16", "f32", "f64"]).map(Float::named)
}

/// An operation of a kernel, and the true value of each element, which is to be rounded to `to`.
struct Conversion {
    operation: String,
    to: Float,
    mode: &'static str,
    exact: Vec<Exact>,
}

async fn check(
    server: &Server,
    inputs: Vec<(String, Vec<u64>)>,
    conversions: &[Conversion],
    faults: &mut Faults,
) {
    let operations = conversions.iter().map(|it| (it.operation.clone(), it.to.name.to_owned())).collect();
    let kernel = Kernel { inputs, operations };
    let needs_x86 = conversions.iter().any(|conversion| conversion.operation.contains("f80"));
    for target in Target::ALL.into_iter().filter(|&target| !needs_x86 || target == Target::X86_64) {
        for shape in SHAPES {
            let rows = kernel.run(server, target, shape).await;
            faults.note((target, shape, &conversions[0].operation), rows.as_ref().err().cloned());
            for (Conversion { operation, to, mode, exact }, row) in
                conversions.iter().zip(rows.unwrap_or_default())
            {
                let fault = exact.iter().zip(row).find_map(|(&exact, got)| {
                    let expected = to.round(exact, mode);
                    let is_right = to.agree(got, expected, 0) || exact.0.is_nan() && !to.has_nan();
                    (!is_right).then(|| {
                        format!("{exact:?} gives {:?}, not {:?}", to.decode(got), to.decode(expected))
                    })
                });
                faults.note((target, shape, operation), fault);
            }
        }
    }
}

/// The numbers of `to` at its edges, and those halfway to the next.
fn ties(to: Float) -> Vec<f64> {
    let finite = to.edges().into_iter().filter(|&code| to.decode(code).is_finite());
    let halfway = |code: u64| {
        let (here, is_largest) = (to.decode(code), to.decode(code).abs() == to.decode(to.largest_code()));
        if is_largest {
            here + (here - to.decode(code - 1)) / 2.0
        } else {
            here.midpoint(to.decode(code + 1))
        }
    };
    finite.flat_map(|code| [to.decode(code), halfway(code)]).filter(|tie| tie.is_finite()).collect()
}

/// The codes of `from` at its own edges, and at and around the ties of `to`.
fn around_ties(from: Float, to: Float) -> Vec<u64> {
    let around = |code: u64| [code.saturating_sub(1), code, code.saturating_add(1)];
    let codes = ties(to).into_iter().flat_map(|tie| around(from.nearest(tie)));
    codes.filter(|&code| code <= u64::MAX >> (64 - from.bits)).chain(from.edges()).collect()
}

#[tokio::test]
async fn truncations_round_once_and_as_they_are_told() {
    let (server, mut faults) = (crate::server().await, Faults::default());
    for to in floats().filter(|to| to.bits < 64) {
        let sources: Vec<Float> = ["f8E5M2", "bf16", "f32", "f64"]
            .map(Float::named)
            .into_iter()
            .filter(|from| from.bits > to.bits)
            .collect();
        let codes: Vec<Vec<u64>> = sources.iter().map(|&from| around_ties(from, to)).collect();
        let length = codes.iter().map(Vec::len).max().unwrap();
        let codes: Vec<Vec<u64>> =
            codes.into_iter().map(|codes| codes.into_iter().cycle().take(length).collect()).collect();
        let mut conversions = Vec::new();
        for (at, from) in sources.iter().enumerate() {
            // Small floats are extended exactly first, so one source shows their modes.
            let modes = if to.bits >= 16 || from.bits == 64 { &MODES[..] } else { &MODES[..1] };
            conversions.extend(modes.iter().map(|&mode| Conversion {
                operation: format!("%r = arith.truncf %x{at} {mode} : <{}> to <{}>", from.name, to.name),
                to,
                mode,
                exact: codes[at].iter().map(|&code| (from.decode(code), Equal)).collect(),
            }));
        }
        let inputs = sources.iter().map(|from| from.name.to_owned()).zip(codes).collect();
        check(&server, inputs, &conversions, &mut faults).await;
    }
    faults.assert_none();
}

#[tokio::test]
async fn truncations_see_the_bits_that_an_f64_lacks() {
    let (server, mut faults) = (crate::server().await, Faults::default());
    for (from, to) in ["f80", "f128"]
        .into_iter()
        .flat_map(|from| ["f8E5M2", "f16", "bf16", "f32", "f64"].map(|to| (from, to)))
    {
        let to = Float::named(to);
        let ties = ties(to).into_iter().filter(|tie| tie.abs() > 1e-200);
        let exact: Vec<Exact> = ties.flat_map(|tie| [Less, Equal, Greater].map(|side| (tie, side))).collect();
        let rests =
            exact.iter().map(|&(tie, side)| (libm::ldexp(tie.abs(), -60) * f64::from(side as i8)).to_bits());
        let inputs = [exact.iter().map(|(tie, _)| tie.to_bits()).collect(), rests.collect()];
        let conversions = MODES.map(|mode| Conversion {
            operation: format!(
                "%tie = arith.extf %x0 : <f64> to <{from}>\n%rest = arith.extf %x1 : <f64> to <{from}>
                 %sum = arith.addf %tie, %rest : <{from}>\n%r = arith.truncf %sum {mode} : <{from}> to <{}>",
                to.name
            ),
            to,
            mode,
            exact: exact.clone(),
        });
        check(&server, inputs.map(|bits| ("f64".to_owned(), bits)).into(), &conversions, &mut faults).await;
    }
    faults.assert_none();
}

#[tokio::test]
async fn extensions_keep_every_value() {
    let (server, mut faults) = (crate::server().await, Faults::default());
    for from in floats().filter(|from| from.bits < 64) {
        let codes: Vec<u64> = if from.bits <= 8 { (0..1 << from.bits).collect() } else { from.edges() };
        let extension = |to: Float| Conversion {
            operation: format!("%r = arith.extf %x0 : <{}> to <{}>", from.name, to.name),
            to,
            mode: "",
            exact: codes.iter().map(|&code| (from.decode(code), Equal)).collect(),
        };
        let wider = ["f8E4M3FN", "f16", "bf16", "f32", "f64"]
            .map(Float::named)
            .into_iter()
            .filter(|to| to.bits > from.bits);
        let conversions: Vec<Conversion> = wider.map(extension).collect();
        check(&server, vec![(from.name.to_owned(), codes)], &conversions, &mut faults).await;
    }
    faults.assert_none();
}

#[tokio::test]
async fn integers_round_once() {
    let (server, mut faults) = (crate::server().await, Faults::default());
    for bits in [1_u32, 8, 32, 64, 128] {
        // Just below, at and just above a tie, for floats of each precision. An i128 is a sum of two such halves.
        let held = bits.min(64);
        let tie =
            |precision: u32| (1_u64 << (held - 1) >> 1) | (1_u64 << (held - 1) >> (precision + 1).min(63));
        let near = [3, 8, 11, 24, 53]
            .into_iter()
            .flat_map(|precision| [u64::MAX, 0, 1].map(|step| tie(precision).wrapping_add(step)));
        let codes: Vec<u64> = near
            .chain([0, 1, 7, 1 << (held - 1), 65519, 65520])
            .flat_map(|code| [code, code.wrapping_neg()])
            .map(|code| code & u64::MAX >> (64 - held))
            .collect();
        let mut conversions = Vec::new();
        for (op, to) in ["sitofp", "uitofp"]
            .into_iter()
            .flat_map(|op| ["f8E5M2", "f8E8M0FNU", "f16", "bf16", "f32", "f64"].map(|to| (op, to)))
        {
            let exact = |&code: &u64| {
                let wide = if bits == 128 {
                    u128::from(code) << 64 | u128::from(code % 2)
                } else {
                    u128::from(code) << (128 - bits)
                };
                let (is_negative, magnitude) = match wide as i128 >> (128 - bits) {
                    signed if op == "sitofp" => (signed < 0, signed.unsigned_abs()),
                    _ => (false, wide >> (128 - bits)),
                };
                let near = magnitude as f64;
                let rest = if near == 2f64.powi(128) { Less } else { magnitude.cmp(&(near as u128)) };
                if is_negative { (-near, rest.reverse()) } else { (near, rest) }
            };
            let operand = match bits {
                128 => "%odd = arith.trunci %x0 : <i64> to <i1>\n%low = arith.extui %odd : <i1> to <i128>
                        %half = arith.extui %x0 : <i64> to <i128>\n%zero = arith.xori %x0, %x0 : <i64>
                        %width = math.ctlz %zero : <i64>\n%shift = arith.extui %width : <i64> to <i128>
                        %high = arith.shli %half, %shift : <i128>\n%n = arith.ori %high, %low : <i128>"
                    .to_owned(),
                _ => format!("%n = arith.bitcast %x0 : <i{bits}> to <i{bits}>"),
            };
            conversions.push(Conversion {
                operation: format!("{operand}\n%r = arith.{op} %n : <i{bits}> to <{to}>"),
                to: Float::named(to),
                mode: "",
                exact: codes.iter().map(exact).collect(),
            });
        }
        check(&server, vec![(format!("i{held}"), codes)], &conversions, &mut faults).await;
    }
    faults.assert_none();
}

#[tokio::test]
async fn floats_in_range_become_integers_towards_zero() {
    let (server, mut faults) = (crate::server().await, Faults::default());
    for from in ["f4E2M1FN", "f8E5M2", "f16", "bf16", "f32", "f64"].map(Float::named) {
        let large = [127.0, 255.0, 2e9, 4e9, 9e18, 1.8e19].into_iter().flat_map(|number| [number, -number]);
        let codes: Vec<u64> = large.map(|number| from.nearest(number)).chain(from.edges()).collect();
        for (op, bits) in ["fptosi", "fptoui"].into_iter().flat_map(|op| [8, 32, 64].map(|bits| (op, bits))) {
            let range = if op == "fptosi" { -(1_i128 << (bits - 1))..1 << (bits - 1) } else { 0..1 << bits };
            let is_defined = |number: f64| number.is_finite() && range.contains(&(number as i128));
            let codes: Vec<u64> =
                codes.iter().copied().filter(|&code| is_defined(from.decode(code))).collect();
            let kernel = Kernel {
                inputs: vec![(from.name.to_owned(), codes.clone())],
                operations: vec![(
                    format!("%r = arith.{op} %x0 : <{}> to <i{bits}>", from.name),
                    format!("i{bits}"),
                )],
            };
            for (target, shape) in
                Target::ALL.into_iter().flat_map(|target| SHAPES.map(|shape| (target, shape)))
            {
                let fault = kernel.run(&server, target, shape).await.map_or_else(Some, |rows| {
                    let mut pairs = codes.iter().map(|&code| from.decode(code)).zip(&rows[0]);
                    let wrong =
                        pairs.find(|&(number, &got)| got != number as i128 as u64 & u64::MAX >> (64 - bits));
                    wrong.map(|(number, got)| format!("{number} gives {got}"))
                });
                faults.note((target, shape, from.name, op, bits), fault);
            }
        }
    }
    faults.assert_none();
}
