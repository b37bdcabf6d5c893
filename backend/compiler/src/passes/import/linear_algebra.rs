//! Cholesky and LU factors and triangular systems, as StableHLO has them and as JAX asks LAPACK for them. The converter
//! has none of these.

use melior::ir::TypeLike;

use super::attributes::{field, flag, keyword};
use crate::ir::{Builder, CmpfPredicate, CmpiPredicate, Op, TypeExt, Value};
use crate::passes::{Action, InternalPass, Predicate};

pub static PASS: InternalPass = InternalPass {
    name: "lower-linear-algebra",
    reason: "Factorizations and triangular systems become the loops of their textbook algorithms.",
    predicate: Predicate::ops(&["stablehlo.cholesky", "stablehlo.triangular_solve", "stablehlo.custom_call"])
        .that(|op| routine(op).is_some()),
    stand_in: None,
    action: Action::Rewrite(lower),
};

#[derive(Clone, Copy)]
enum Routine {
    Cholesky { is_lower: bool },
    Lu,
    Solve(System),
}

#[derive(Clone, Copy)]
struct System {
    is_left: bool,
    is_lower: bool,
    is_transposed: bool,
    has_unit_diagonal: bool,
}

/// `None` for complex numbers, and for a custom call whose types are not those that JAX gives it.
fn routine(op: Op) -> Option<Routine> {
    let matrix = op.operands().next()?.ty();
    let (rank, results) =
        (matrix.sizes().len(), op.results().map(|it| it.ty().sizes().len()).collect::<Vec<_>>());
    if !matrix.element().is_float() || rank < 2 || op.results().next()?.ty().element() != matrix.element() {
        return None;
    }
    // LAPACK's options are letters.
    let is = |option, letter: u8| field(op, "mhlo.backend_config", option) == [usize::from(letter)];
    let target = op.text("call_target_name").unwrap_or_default();
    Some(match (op.name(), target.strip_prefix("lapack_").and_then(|name| name.get(1..))) {
        ("stablehlo.cholesky", _) => Routine::Cholesky { is_lower: flag(op, "lower") },
        ("stablehlo.triangular_solve", _) => Routine::Solve(System {
            is_left: flag(op, "left_side"),
            is_lower: flag(op, "lower"),
            is_transposed: keyword(op, "transpose_a") != "NO_TRANSPOSE",
            has_unit_diagonal: flag(op, "unit_diagonal"),
        }),
        (_, Some("potrf_ffi")) if results == [rank, rank - 2] => {
            Routine::Cholesky { is_lower: is("uplo", b'L') }
        }
        (_, Some("getrf_ffi")) if results == [rank, rank - 1, rank - 2] => Routine::Lu,
        // Older releases pass a factor as a third operand, which is always 1.
        (_, Some("trsm_ffi")) if results == [rank] && op.operands().count() >= 2 => Routine::Solve(System {
            is_left: is("side", b'L'),
            is_lower: is("uplo", b'L'),
            is_transposed: !is("trans_x", b'N'),
            has_unit_diagonal: is("diag", b'U'),
        }),
        _ => return None,
    })
}

/// One matrix of a batch, perhaps read across.
#[derive(Clone, Copy)]
struct Matrix<'a, 'm> {
    batch: &'a [Value<'m>],
    is_transposed: bool,
}

impl<'m> Matrix<'_, 'm> {
    fn at(self, row: Value<'m>, column: Value<'m>) -> Vec<Value<'m>> {
        [self.batch, &if self.is_transposed { [column, row] } else { [row, column] }].concat()
    }
}

fn lower<'m>(op: Op<'m>, builder: Builder<'m>) {
    let (input, i32) = (op.operand(0), builder.ty("i32"));
    let sizes = builder.sizes(input);
    let (batch, &[rows, columns]) = sizes.split_last_chunk().expect("it has two dimensions");
    let integers = |sizes: &[Value<'m>], at: usize| {
        let ty = op.results().nth(at).map_or(builder.tensor_type(&vec![None; sizes.len()], i32), Value::ty);
        builder.generate(ty, sizes, |inside, _| inside.constant(0, i32))
    };
    let results = match routine(op).expect("it was found so") {
        Routine::Cholesky { is_lower } => {
            builder.for_each_index(batch, &[input, integers(batch, 1)], &|inside, batch, tensors| {
                cholesky(Matrix { batch, is_transposed: !is_lower }, rows, tensors, inside)
            })
        }
        Routine::Lu => {
            let steps = builder.binary("arith.minui", rows, columns);
            let initial = [input, integers(&[batch, &[steps]].concat(), 1), integers(batch, 2)];
            builder.for_each_index(batch, &initial, &|inside, batch, tensors| {
                lu(Matrix { batch, is_transposed: false }, [rows, columns, steps], tensors, inside)
            })
        }
        Routine::Solve(system) => {
            let count = builder.sizes(op.operand(1))[batch.len() + usize::from(system.is_left)];
            builder.for_each_index(&[batch, &[count]].concat(), &[op.operand(1)], &|inside, at, solution| {
                let (&column, batch) = at.split_last().expect("one was added");
                solve(system, input, batch, [rows, column], solution, inside)
            })
        }
    };
    builder.replace_all(op, results);
}

/// `start`, less the products that `factors` gives for each number in `range`.
fn reduced<'m>(
    start: Value<'m>,
    range: [Value<'m>; 2],
    builder: Builder<'m>,
    factors: impl FnOnce(Builder<'m>, Value<'m>) -> [Value<'m>; 2],
) -> Value<'m> {
    builder.for_range(range, &[start], |inside, at, rest| {
        let [left, right] = factors(inside, at);
        vec![inside.minus(rest[0], inside.times(left, right))]
    })[0]
}

/// LAPACK's `info` counts from 1 to the first step that failed.
fn note_failure<'m>(
    infos: Value<'m>,
    batch: &[Value<'m>],
    step: Value<'m>,
    has_failed: Value<'m>,
    builder: Builder<'m>,
) -> Value<'m> {
    let info = builder.element(infos, batch);
    let is_first =
        builder.all([has_failed, builder.compare(CmpiPredicate::Eq, info, builder.constant(0, info.ty()))]);
    builder.with_element(infos, batch, builder.select(is_first, counted_from_one(step, builder), info))
}

fn counted_from_one<'m>(index: Value<'m>, builder: Builder<'m>) -> Value<'m> {
    builder.cast("arith.index_cast", builder.plus(index, builder.index(1)), builder.ty("i32"))
}

/// `tensors` are the matrices and their `info`s. The other triangle becomes zeros.
fn cholesky<'m>(
    matrix: Matrix<'_, 'm>,
    size: Value<'m>,
    tensors: &[Value<'m>],
    builder: Builder<'m>,
) -> Vec<Value<'m>> {
    let (first, zero) = (builder.index(0), builder.float(0.0, tensors[0].ty().element()));
    builder.for_range([first, size], tensors, |inside, column, tensors| {
        let rest = |tensor, row, inside: Builder<'m>| {
            let factors =
                |inside: Builder<'m>, k| [row, column].map(|row| inside.element(tensor, &matrix.at(row, k)));
            reduced(inside.element(tensor, &matrix.at(row, column)), [first, column], inside, factors)
        };
        let square = rest(tensors[0], column, inside);
        let root = inside.cast("math.sqrt", square, square.ty());
        let with_root = inside.with_element(tensors[0], &matrix.at(column, column), root);
        let factor = inside.for_range(
            [inside.plus(column, inside.index(1)), size],
            &[with_root],
            |inside, row, factor| {
                let below = inside.arithmetic("div", rest(factor[0], row, inside), root);
                vec![inside.with_element(
                    inside.with_element(factor[0], &matrix.at(row, column), below),
                    &matrix.at(column, row),
                    zero,
                )]
            },
        );
        let has_failed = inside.compare_floats(CmpfPredicate::Ule, square, zero);
        vec![factor[0], note_failure(tensors[1], matrix.batch, column, has_failed, inside)]
    })
}

/// With partial pivoting. `tensors` are the matrices, their pivots and their `info`s.
fn lu<'m>(
    matrix: Matrix<'_, 'm>,
    [rows, columns, steps]: [Value<'m>; 3],
    tensors: &[Value<'m>],
    builder: Builder<'m>,
) -> Vec<Value<'m>> {
    let (first, zero) = (builder.index(0), builder.float(0.0, tensors[0].ty().element()));
    builder.for_range([first, steps], tensors, |inside, step, tensors| {
        let next = inside.plus(step, inside.index(1));
        let pivot_row = inside.for_range([next, rows], &[step], |inside, row, best| {
            let [candidate, greatest] = [row, best[0]].map(|row| {
                inside.cast("math.absf", inside.element(tensors[0], &matrix.at(row, step)), zero.ty())
            });
            vec![inside.select(inside.compare_floats(CmpfPredicate::Ogt, candidate, greatest), row, best[0])]
        })[0];
        let swapped = inside.for_range([first, columns], &tensors[..1], |inside, column, tensor| {
            let [here, there] = [step, pivot_row].map(|row| matrix.at(row, column));
            let [upper, lower] = [&here, &there].map(|at| inside.element(tensor[0], at));
            vec![inside.with_element(inside.with_element(tensor[0], &here, lower), &there, upper)]
        });
        let pivot = inside.element(swapped[0], &matrix.at(step, step));
        let is_singular = inside.compare_floats(CmpfPredicate::Oeq, pivot, zero);
        let eliminated = inside.for_range([next, rows], &swapped, |inside, row, tensor| {
            let below = inside.element(tensor[0], &matrix.at(row, step));
            let multiplier = inside.select(is_singular, below, inside.arithmetic("div", below, pivot));
            inside.for_range(
                [next, columns],
                &[inside.with_element(tensor[0], &matrix.at(row, step), multiplier)],
                |inside, column, tensor| {
                    let [own, above] =
                        [row, step].map(|row| inside.element(tensor[0], &matrix.at(row, column)));
                    vec![inside.with_element(
                        tensor[0],
                        &matrix.at(row, column),
                        inside.minus(own, inside.times(multiplier, above)),
                    )]
                },
            )
        });
        let pivots = inside.with_element(
            tensors[1],
            &[matrix.batch, &[step]].concat(),
            counted_from_one(pivot_row, inside),
        );
        vec![eliminated[0], pivots, note_failure(tensors[2], matrix.batch, step, is_singular, inside)]
    })
}

/// Substitutes through one column of the right-hand sides. A system with its matrix on the right is the transpose of
/// one with its matrix on the left.
fn solve<'m>(
    system: System,
    triangle: Value<'m>,
    batch: &[Value<'m>],
    [size, column]: [Value<'m>; 2],
    solution: &[Value<'m>],
    builder: Builder<'m>,
) -> Vec<Value<'m>> {
    let matrix = Matrix { batch, is_transposed: system.is_transposed == system.is_left };
    let (unknowns, runs_forwards) =
        (Matrix { batch, is_transposed: !system.is_left }, system.is_lower != matrix.is_transposed);
    let (first, one) = (builder.index(0), builder.index(1));
    builder.for_range([first, size], solution, |inside, step, solution| {
        let row = if runs_forwards { step } else { inside.minus(inside.minus(size, one), step) };
        let known = if runs_forwards { [first, row] } else { [inside.plus(row, one), size] };
        let factors = |inside: Builder<'m>, k| {
            [
                inside.element(triangle, &matrix.at(row, k)),
                inside.element(solution[0], &unknowns.at(k, column)),
            ]
        };
        let mut unknown =
            reduced(inside.element(solution[0], &unknowns.at(row, column)), known, inside, factors);
        if !system.has_unit_diagonal {
            unknown = inside.arithmetic("div", unknown, inside.element(triangle, &matrix.at(row, row)));
        }
        vec![inside.with_element(solution[0], &unknowns.at(row, column), unknown)]
    })
}
