//! `stablehlo.fft`, of which the converter has only real transforms whose length is a power of two.

use std::f64::consts::TAU;

use super::attributes::keyword;
use super::operands::widen;
use crate::ir::{Builder, Op, Type, TypeExt, Value};
use crate::passes::{Action, InternalPass, Predicate};

pub static PASS: InternalPass = InternalPass {
    name: "lower-fft",
    reason: "A Fourier transform becomes one stage of Stockham's algorithm for each prime factor of its length, in f64.",
    predicate: Predicate::ops(&["stablehlo.fft"]),
    stand_in: None,
    action: Action::Replace(lower),
};

fn lower<'m>(op: Op<'m>, builder: Builder<'m>) -> Value<'m> {
    let (input, kind, lengths) = (op.operand(0), keyword(op, "fft_type"), op.integers("fft_length"));
    let (wide, is_inverse) = (builder.ty("complex<f64>"), kind.starts_with('I'));
    let (mut sizes, last) = (builder.sizes(input), input.ty().sizes().len() - 1);
    let tensor = builder.tensor_type(&vec![None; last + 1], wide);
    let mut data = builder
        .generate(tensor, &sizes, |inside, at| with_precision(inside.element(input, at), wide, inside));
    let mut scale = 1.0;
    for (dimension, &length) in (last + 1 - lengths.len()..).zip(&lengths) {
        if kind == "IRFFT" && dimension == last {
            sizes[last] = builder.index(length);
            data = mirrored(data, &sizes, builder);
        }
        data = transform(data, &sizes, dimension, length as u64, is_inverse, builder);
        scale /= if is_inverse { length as f64 } else { 1.0 };
    }
    let ty = op.result().ty();
    // A real transform keeps only the first half.
    sizes[last] = ty.sizes()[last].map_or(sizes[last], |size| builder.index(size));
    if kind == "RFFT" && ty.sizes()[last].is_none() {
        sizes[last] = builder.index(lengths[lengths.len() - 1] / 2 + 1);
    }
    builder.generate(ty, &sizes, |inside, at| {
        let [real, imaginary] = parts(inside.element(data, at), inside)
            .map(|part| inside.times(part, inside.float(scale, part.ty())));
        with_precision(inside.value("complex.create", &[real, imaginary], wide, &[]), ty.element(), inside)
    })
}

fn parts<'m>(number: Value<'m>, builder: Builder<'m>) -> [Value<'m>; 2] {
    match number.ty().complex_part() {
        Some(part) => ["complex.re", "complex.im"].map(|name| builder.cast(name, number, part)),
        None => [number, builder.float(0.0, number.ty())],
    }
}

/// A real or complex number as another, which takes only the real part if `ty` is real.
fn with_precision<'m>(number: Value<'m>, ty: Type, builder: Builder<'m>) -> Value<'m> {
    let both = parts(number, builder).map(|part| builder.convert_float(part, ty.scalar()));
    if ty.complex_part().is_some() { builder.value("complex.create", &both, ty, &[]) } else { both[0] }
}

/// The whole spectrum of a real signal, from its first half along the last dimension.
fn mirrored<'m>(half: Value<'m>, sizes: &[Value<'m>], builder: Builder<'m>) -> Value<'m> {
    let last = sizes.len() - 1;
    builder.generate(half.ty(), sizes, |inside, at| {
        let opposite = inside.minus(sizes[last], at[last]);
        let is_mirrored = inside.is_below(opposite, at[last]);
        let number =
            inside.element(half, &[&at[..last], &[inside.select(is_mirrored, opposite, at[last])]].concat());
        inside.select(is_mirrored, inside.cast("complex.conj", number, number.ty()), number)
    })
}

/// Without the division by the length that an inverse needs.
fn transform<'m>(
    mut data: Value<'m>,
    sizes: &[Value<'m>],
    dimension: usize,
    length: u64,
    is_inverse: bool,
    builder: Builder<'m>,
) -> Value<'m> {
    let (complex, float) = (data.ty().element(), builder.ty("f64"));
    let roots = builder.generate(
        builder.tensor_type(&[Some(length)], complex),
        &[builder.index(length)],
        |inside, at| {
            let step = inside.float(if is_inverse { TAU } else { -TAU } / length as f64, float);
            let angle = inside.times(inside.cast("arith.sitofp", widen(at[0], inside), float), step);
            inside.value(
                "complex.create",
                &["math.cos", "math.sin"].map(|name| inside.cast(name, angle, float)),
                complex,
                &[],
            )
        },
    );
    // Each stage combines `radix` transforms of length `done` into one.
    let mut done = 1;
    for radix in prime_factors(length) {
        let [done_before, done_after, gap, root_gap] =
            [done, done * radix, length / radix, length / done / radix].map(|it| builder.index(it));
        data = builder.generate(data.ty(), sizes, |inside, at| {
            let frequency = inside.binary("arith.remui", at[dimension], done_after);
            let block = inside.times(inside.binary("arith.divui", at[dimension], done_after), done_before);
            let first = inside.plus(block, inside.binary("arith.remui", frequency, done_before));
            let initial = [inside.number(0.0, complex), inside.index(0)];
            let sum = inside.for_range(
                [inside.index(0), inside.index(radix)],
                &initial,
                |inside, term, carried| {
                    let mut from = at.to_vec();
                    from[dimension] = inside.plus(first, inside.times(term, gap));
                    let root = inside.element(roots, &[inside.times(carried[1], root_gap)]);
                    let sum = inside.plus(carried[0], inside.times(inside.element(data, &from), root));
                    vec![sum, inside.binary("arith.remui", inside.plus(carried[1], frequency), done_after)]
                },
            );
            sum[0]
        });
        done *= radix;
    }
    data
}

fn prime_factors(mut number: u64) -> Vec<u64> {
    let (mut factors, mut factor) = (Vec::new(), 2);
    while number > 1 {
        if factor > number / factor {
            factor = number;
        }
        if number.is_multiple_of(factor) {
            factors.push(factor);
            number /= factor;
        } else {
            factor += 1;
        }
    }
    factors
}
