//! Statements of `arith`, `math`, `index`, `complex` and `ub`.

use super::builder::{Builder, Statement};
use super::types::{FLOATS, INTEGERS, Kind, Ty, bits, scalar};

pub const ALL: &[Statement] = &[
    integers,
    integers,
    division,
    shift,
    extended,
    counting,
    floats,
    floats,
    function,
    function,
    comparison,
    integer_cast,
    float_cast,
    small_float,
    to_float,
    to_integer,
    bitcast,
    on_indices,
    complex,
    poison,
];

fn binary(b: &mut Builder, op: &str, flags: &str, ty: &Ty) {
    let (x, y) = (b.value(ty), b.value(ty));
    b.result(format!("{op} {x}, {y}{flags} : {ty}"), ty);
}

fn integers(b: &mut Builder) {
    let (ty, op) = (
        b.ty(&INTEGERS),
        b.pick(&["addi", "subi", "muli", "andi", "ori", "xori", "maxsi", "maxui", "minsi", "minui"]),
    );
    binary(b, &format!("arith.{op}"), "", &ty);
}

/// Its bit 1 is set and its bit 0 is clear, so it is neither 0 nor -1.
pub fn divisor(b: &mut Builder, ty: &Ty) -> String {
    let (any, two, even) = (b.value(ty), b.splat(2, ty), b.splat(-2, ty));
    let set = b.temporary(format!("arith.ori {any}, {two} : {ty}"));
    b.temporary(format!("arith.andi {set}, {even} : {ty}"))
}

fn division(b: &mut Builder) {
    let (ty, op) = (
        b.ty(&INTEGERS[1..]),
        b.pick(&["divsi", "divui", "ceildivsi", "ceildivui", "floordivsi", "remsi", "remui"]),
    );
    let (x, y) = (b.value(&ty), divisor(b, &ty));
    b.result(format!("arith.{op} {x}, {y} : {ty}"), &ty);
}

fn shift(b: &mut Builder) {
    let (ty, op) = (b.ty(&INTEGERS[1..]), b.pick(&["shli", "shrsi", "shrui"]));
    let (x, any, width) = (b.value(&ty), b.value(&ty), b.splat(bits(ty.element), &ty));
    let distance = b.temporary(format!("arith.remui {any}, {width} : {ty}"));
    b.result(format!("arith.{op} {x}, {distance} : {ty}"), &ty);
}

fn extended(b: &mut Builder) {
    let (ty, op) = (b.ty(&INTEGERS[1..7]), b.pick(&["addui", "mulsi", "mului"]));
    let (x, y, low, high) = (b.value(&ty), b.value(&ty), b.name(), b.name());
    let upper = if op == "addui" { ty.of("i1") } else { ty.clone() };
    let carry = if op == "addui" { format!(", {upper}") } else { String::new() };
    b.line(format!("{low}, {high} = arith.{op}_extended {x}, {y} : {ty}{carry}"));
    b.keep(&low, &ty);
    b.keep(&high, &upper);
}

fn counting(b: &mut Builder) {
    let (ty, op) = (b.ty(&INTEGERS[1..7]), b.pick(&["absi", "ctlz", "cttz", "ctpop", "ipowi"]));
    let x = b.value(&ty);
    let exponent = if op == "ipowi" { format!(", {}", b.small(0..7, &ty)) } else { String::new() };
    b.result(format!("math.{op} {x}{exponent} : {ty}"), &ty);
}

fn floats(b: &mut Builder) {
    let ops = [
        "addf", "subf", "mulf", "divf", "addf", "mulf", "remf", "maximumf", "minimumf", "maxnumf", "minnumf",
    ];
    let (ty, op) = (b.ty(&FLOATS), b.pick(&ops));
    let flags = b.pick(&["", "", "", " fastmath<contract>", " fastmath<reassoc,nsz,arcp>"]);
    binary(b, &format!("arith.{op}"), flags, &ty);
}

fn function(b: &mut Builder) {
    const UNARY: [&str; 30] = [
        "absf",
        "acos",
        "acosh",
        "asin",
        "asinh",
        "atan",
        "atanh",
        "cbrt",
        "ceil",
        "cos",
        "cosh",
        "erf",
        "erfc",
        "exp",
        "exp2",
        "expm1",
        "floor",
        "log",
        "log10",
        "log1p",
        "log2",
        "round",
        "roundeven",
        "rsqrt",
        "sin",
        "sinh",
        "sqrt",
        "tan",
        "tanh",
        "trunc",
    ];
    let ty = b.ty(&FLOATS);
    let [x, y, z] = [(); 3].map(|()| b.value(&ty));
    let op = match b.rng.u8(..16) {
        0 => format!("arith.negf {x}"),
        1 => format!("math.fma {x}, {y}, {z}"),
        2 | 3 => format!("math.{} {x}, {y}", b.pick(&["atan2", "copysign", "powf"])),
        4 => {
            let exponent = b.small(-4..7, &ty.of("i32"));
            b.result(format!("math.fpowi {x}, {exponent} : {ty}, {}", ty.of("i32")), &ty);
            return;
        }
        5 => {
            let class = b.pick(&["isfinite", "isinf", "isnan", "isnormal"]);
            b.result(format!("math.{class} {x} : {ty}"), &ty.of("i1"));
            return;
        }
        _ => format!("math.{} {x}", b.pick(&UNARY)),
    };
    b.result(format!("{op} : {ty}"), &ty);
}

fn comparison(b: &mut Builder) {
    let is_float = b.rng.bool();
    let (ty, predicate) = match is_float {
        true => (
            b.ty(&FLOATS),
            b.pick(&[
                "oeq", "ogt", "oge", "olt", "ole", "one", "ord", "ueq", "ugt", "uge", "ult", "ule", "une",
                "uno",
            ]),
        ),
        false => {
            (b.ty(&INTEGERS), b.pick(&["eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"]))
        }
    };
    let [x, y, z] = [(); 3].map(|()| b.value(&ty));
    let holds = b.result(format!("{} {predicate}, {x}, {y} : {ty}", ty.arith("cmp")), &ty.of("i1"));
    let condition = if ty.kind == Kind::Scalar { String::new() } else { format!("{}, ", ty.of("i1")) };
    b.result(format!("arith.select {holds}, {x}, {z} : {condition}{ty}"), &ty);
}

fn cast(b: &mut Builder, op: &str, from: &Ty, to: &Ty) {
    let x = b.value(from);
    b.result(format!("arith.{op} {x} : {from} to {to}"), to);
}

fn integer_cast(b: &mut Builder) {
    let from = b.ty(&INTEGERS);
    let to = from.of(b.pick(&INTEGERS));
    let op = match bits(from.element).cmp(&bits(to.element)) {
        _ if from == to => "bitcast",
        _ if from.element == "index" || to.element == "index" => b.pick(&["index_cast", "index_castui"]),
        std::cmp::Ordering::Less => b.pick(&["extsi", "extui"]),
        _ => "trunci",
    };
    if op == "bitcast" { integers(b) } else { cast(b, op, &from, &to) }
}

fn float_cast(b: &mut Builder) {
    let wide = b.ty(&["f32", "f64"]);
    let narrow = wide.of(b.pick(&["f16", "bf16", "f32"][..if wide.element == "f32" { 2 } else { 3 }]));
    if b.rng.bool() {
        return cast(b, "extf", &narrow, &wide);
    }
    let (x, mode) =
        (b.value(&wide), b.pick(&["", "", "downward", "upward", "toward_zero", "to_nearest_away"]));
    b.result(format!("arith.truncf {x} {mode} : {wide} to {narrow}"), &narrow);
}

/// Through a type that cannot cross a call.
fn small_float(b: &mut Builder) {
    let ty = b.ty(&["f32"]);
    let other = ty.of(b.pick(&[
        "f8E4M3FN",
        "f8E5M2",
        "f8E4M3FNUZ",
        "f8E3M4",
        "f8E8M0FNU",
        "f6E3M2FN",
        "f4E2M1FN",
        "f128",
    ]));
    let [there, back] = if other.element == "f128" { ["extf", "truncf"] } else { ["truncf", "extf"] };
    let [x, y] =
        [(); 2].map(|()| b.value(&ty)).map(|it| b.temporary(format!("arith.{there} {it} : {ty} to {other}")));
    let op = b.pick(&["addf", "mulf", "divf"]);
    let computed = b.temporary(format!("arith.{op} {x}, {y} : {other}"));
    b.result(format!("arith.{back} {computed} : {other} to {ty}"), &ty);
}

fn to_float(b: &mut Builder) {
    let (from, op) = (b.ty(&INTEGERS[..7]), b.pick(&["sitofp", "uitofp"]));
    let to = from.of(b.pick(&FLOATS));
    cast(b, op, &from, &to);
}

/// What is out of range gives poison, which is then not selected.
fn to_integer(b: &mut Builder) {
    let (from, (op, lowest)) = (b.ty(&FLOATS), b.pick(&[("fptosi", "-128.0"), ("fptoui", "0.0")]));
    let (to, flags) = (from.of(b.pick(&INTEGERS[1..7])), from.of("i1"));
    let (x, low, high, fallback) =
        (b.value(&from), b.splat(lowest, &from), b.splat("127.0", &from), b.value(&to));
    let above = b.temporary(format!("arith.cmpf oge, {x}, {low} : {from}"));
    let below = b.temporary(format!("arith.cmpf ole, {x}, {high} : {from}"));
    let fits = b.temporary(format!("arith.andi {above}, {below} : {flags}"));
    let whole = b.temporary(format!("arith.{op} {x} : {from} to {to}"));
    let condition = if to.kind == Kind::Scalar { String::new() } else { format!("{flags}, ") };
    b.result(format!("arith.select {fits}, {whole}, {fallback} : {condition}{to}"), &to);
}

fn bitcast(b: &mut Builder) {
    let (float, integer) = b.pick(&[("f32", "i32"), ("f64", "i64"), ("f16", "i16"), ("bf16", "i16")]);
    let ty = b.ty(&[float]);
    if b.rng.bool() {
        cast(b, "bitcast", &ty, &ty.of(integer))
    } else {
        cast(b, "bitcast", &ty.of(integer), &ty)
    }
}

fn on_indices(b: &mut Builder) {
    let ty = scalar("index");
    let x = b.value(&ty);
    let (op, y) = match b.rng.u8(..3) {
        0 => {
            (b.pick(&["add", "sub", "mul", "and", "or", "xor", "maxs", "maxu", "mins", "minu"]), b.value(&ty))
        }
        1 => {
            (b.pick(&["divs", "divu", "ceildivs", "ceildivu", "floordivs", "rems", "remu"]), divisor(b, &ty))
        }
        _ => (b.pick(&["shl", "shrs", "shru"]), b.index_below(32)),
    };
    let result = b.result(format!("index.{op} {x}, {y}"), &ty);
    let (predicate, cast) = (b.pick(&["eq", "slt", "uge"]), b.pick(&["casts", "castu"]));
    b.result(format!("index.cmp {predicate}({result}, {x})"), &scalar("i1"));
    b.result(format!("index.{cast} {result} : index to i64"), &scalar("i64"));
}

fn complex(b: &mut Builder) {
    let part = scalar(b.pick(&["f32", "f64"]));
    let ty = format!("complex<{part}>");
    let [z, w] = [(); 2].map(|()| {
        let (real, imaginary) = (b.value(&part), b.value(&part));
        b.temporary(format!("complex.create {real}, {imaginary} : {ty}"))
    });
    let result = if b.rng.bool() {
        let op = b.pick(&["add", "sub", "mul", "div", "pow"]);
        b.temporary(format!("complex.{op} {z}, {w} : {ty}"))
    } else {
        let op = b.pick(&[
            "conj", "cos", "exp", "expm1", "log", "log1p", "neg", "rsqrt", "sign", "sin", "sqrt", "tan",
            "tanh",
        ]);
        b.temporary(format!("complex.{op} {z} : {ty}"))
    };
    for op in ["re", "im", b.pick(&["abs", "angle"])] {
        b.result(format!("complex.{op} {result} : {ty}"), &part);
    }
}

fn poison(b: &mut Builder) {
    let ty = scalar(b.pick(&["i32", "f64"]));
    let (poison, x, small, bound) =
        (b.temporary(format!("ub.poison : {ty}")), b.value(&ty), b.index_below(5), b.index(5));
    let spoilt = b.temporary(format!("{} {poison}, {x} : {ty}", ty.arith("add")));
    let always = b.temporary(format!("arith.cmpi ult, {small}, {bound} : index"));
    b.result(format!("arith.select {always}, {x}, {spoilt} : {ty}"), &ty);
}
