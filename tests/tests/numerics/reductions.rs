//! Every kind of reduction, in every op that has one, against a fold over the lanes.

use mlirplay_targets::Target;

use crate::Faults;
use crate::float::Float;
use crate::kernel::{from_bits, shaped, to_bits};

/// MLIR that reduces the four lanes of `%v` to `%r`, and whether `%acc` and `%mask` take part.
const FORMS: [(&str, bool, bool); 11] = [
    ("%r = vector.reduction <KIND>, %v : V into T", false, false),
    ("%r = vector.reduction <KIND>, %v, %acc : V into T", true, false),
    ("%r = vector.mask %mask { vector.reduction <KIND>, %v : V into T } : vector<4xi1> -> T", false, true),
    ("%r = vector.mask %mask { vector.reduction <KIND>, %v, %acc : V into T } : vector<4xi1> -> T", true, true),
    ("%r = vector.multi_reduction <KIND>, %v, %acc [0] : V to T", true, false),
    ("%r = vector.mask %mask { vector.multi_reduction <KIND>, %v, %acc [0] : V to T } : vector<4xi1> -> T", true, true),
    (
        "%square = vector.shape_cast %v : V to vector<2x2xT>
         %r = vector.multi_reduction <KIND>, %square, %acc [0, 1] : vector<2x2xT> to T",
        true,
        false,
    ),
    (
        "%start = vector.broadcast %acc : T to vector<T>
         %all, %last = vector.scan <KIND>, %v, %start {inclusive = true, reduction_dim = 0} : V, vector<T>
         %r = vector.extract %all[3] : T from V",
        false,
        false,
    ),
    ("%r = vector.contract {DOT, kind = #vector.kind<KIND>} %v, %ones, %acc : V, V into T", true, false),
    (
        "%r = vector.mask %mask { vector.contract {DOT, kind = #vector.kind<KIND>} %v, %ones, %acc : V, V into T }
           : vector<4xi1> -> T",
        true,
        true,
    ),
    (
        "%cell = memref.alloca() : memref<T>
         memref.store %acc, %cell[] : memref<T>
         affine.for %lane = 0 to 4 {
           %element = vector.extract %v[%lane] : T from V
           %old = memref.atomic_rmw ATOMIC %element, %cell[] : (T, memref<T>) -> T
         }
         %r = memref.load %cell[] : memref<T>",
        true,
        false,
    ),
];

const DOT: &str = r#"indexing_maps = [affine_map<(k) -> (k)>, affine_map<(k) -> (k)>, affine_map<(k) -> ()>],
    iterator_types = ["reduction"]"#;

/// A kind, its name in `memref.atomic_rmw`, and what it makes of two elements' bits.
type Kind<'a> = (&'static str, &'static str, &'a dyn Fn(u64, u64) -> u64);

/// Four lanes, the accumulator, and how many lanes the mask has on.
type Row = [u64; 6];

/// Each pair of values next to each other and as the accumulator, under masks of each length.
fn rows(values: &[u64]) -> Vec<Row> {
    let pairs = values.iter().flat_map(|&a| values.iter().map(move |&b| (a, b)));
    pairs.zip((1..=4).cycle()).flat_map(|((a, b), on)| [[a, b, a, b, a, on], [a, a, a, a, b, on]]).collect()
}

fn source(ty: &str, one: &str, operations: &[String], count: usize) -> String {
    let (input, output) =
        (format!("memref<{}xi64>", count * 6), format!("memref<{}x{count}xi64>", operations.len()));
    let reduce = |(row, operation): (usize, &String)| {
        format!(
            "scf.execute_region {{\n{operation}\n{}%row = arith.constant {row} : index
             memref.store %r_64, %out[%row, %i] : {output}\nscf.yield\n}}\n",
            shaped(&to_bits(ty), "")
        )
    };
    format!(
        "func.func @reduce(%in: {input}) -> {output} {{
           %out = memref.alloc() : {output}
           %ones = arith.constant dense<{one}> : vector<4x{ty}>
           affine.for %i = 0 to {count} {{
             %v_64 = affine.vector_load %in[%i * 6] : {input}, vector<4xi64>
             %acc_64 = affine.load %in[%i * 6 + 4] : {input}
             %on_64 = affine.load %in[%i * 6 + 5] : {input}
             %on = arith.index_cast %on_64 : i64 to index
             %mask = vector.create_mask %on : vector<4xi1>
             {}{}{}
           }}
           return %out : {output}
         }}",
        shaped(&from_bits("v", ty), "4x"),
        shaped(&from_bits("acc", ty), ""),
        operations.iter().enumerate().map(reduce).collect::<String>()
    )
}

async fn check(
    ty: &str,
    one: &str,
    values: &[u64],
    kinds: &[Kind<'_>],
    agree: impl Fn(&str, u64, u64) -> bool,
    faults: &mut Faults,
) {
    let (server, rows) = (crate::server().await, rows(values));
    // Processors have atomics only for whole bytes.
    let has_atomics = ty != "i1";
    let forms = FORMS.into_iter().filter(|(text, ..)| has_atomics || !text.contains("ATOMIC"));
    let cases: Vec<_> = forms.flat_map(|form| kinds.iter().map(move |kind| (form, kind))).collect();
    let spell = |((text, ..), (kind, atomic, _)): &((&str, bool, bool), &Kind)| {
        let text = text.replace("KIND", kind).replace("ATOMIC", atomic).replace("DOT", DOT);
        text.replace('V', "vector<4xT>").replace('T', ty)
    };
    let operations: Vec<String> = cases.iter().map(spell).collect();
    for target in Target::ALL {
        let results =
            crate::call(&server, &source(ty, one, &operations, rows.len()), target, &[rows.concat()]).await;
        faults.note((target, ty), results.as_ref().err().cloned());
        for (at, results) in results.unwrap_or_default().chunks(rows.len()).enumerate() {
            let ((_, has_accumulator, has_mask), (kind, _, combine)) = cases[at];
            let fault = rows.iter().zip(results).find_map(|(row, &got)| {
                let lanes = &row[..if has_mask { row[5] as usize } else { 4 }];
                let all = has_accumulator.then_some(row[4]).into_iter().chain(lanes.iter().copied());
                let expected = all.reduce(combine).unwrap();
                (!agree(kind, got, expected)).then(|| format!("{row:x?} gives {got:x}, not {expected:x}"))
            });
            faults.note((target, &operations[at]), fault);
        }
    }
}

#[tokio::test]
async fn floats() {
    let mut faults = Faults::default();
    for float in ["f8E5M2", "f16", "bf16", "f32", "f64"].map(Float::named) {
        // Sums and products of these are exact, so the order of the lanes makes no difference.
        let values =
            [0.0, -0.0, 1.0, -1.0, f64::INFINITY, f64::NEG_INFINITY, f64::NAN].map(|it| float.nearest(it));
        let lift = |op: fn(f64, f64) -> f64| move |a, b| float.nearest(op(float.decode(a), float.decode(b)));
        let kinds: [Kind; 6] = [
            ("add", "addf", &lift(|a, b| a + b)),
            ("mul", "mulf", &lift(|a, b| a * b)),
            ("maximumf", "maximumf", &lift(libm::fmaximum)),
            ("minimumf", "minimumf", &lift(libm::fminimum)),
            ("maxnumf", "maxnumf", &lift(f64::max)),
            ("minnumf", "minnumf", &lift(f64::min)),
        ];
        // `maxnumf` and `minnumf` may take either zero.
        let agree = |kind: &str, got, expected| {
            float.agree(got, expected, 0)
                || kind.ends_with("numf") && float.decode(got) == float.decode(expected)
        };
        check(float.name, "1.0", &values, &kinds, agree, &mut faults).await;
    }
    faults.assert_none();
}

#[tokio::test]
async fn integers() {
    let mut faults = Faults::default();
    for bits in [1, 8, 16, 32, 64] {
        let mask = u64::MAX >> (64 - bits);
        let signed = |x: &u64| (x << (64 - bits)) as i64;
        let values = [0, 1, 3, mask / 2, mask / 2 + 1, mask].map(|value| value & mask);
        let kinds: [Kind; 9] = [
            ("add", "addi", &|a, b| a.wrapping_add(b) & mask),
            ("mul", "muli", &|a, b| a.wrapping_mul(b) & mask),
            ("and", "andi", &|a, b| a & b),
            ("or", "ori", &|a, b| a | b),
            ("xor", "xori", &|a, b| a ^ b),
            ("minui", "minu", &u64::min),
            ("maxui", "maxu", &u64::max),
            ("minsi", "mins", &|a, b| std::cmp::min_by_key(a, b, signed)),
            ("maxsi", "maxs", &|a, b| std::cmp::max_by_key(a, b, signed)),
        ];
        check(&format!("i{bits}"), "1", &values, &kinds, |_, got, expected| got == expected, &mut faults)
            .await;
    }
    faults.assert_none();
}
