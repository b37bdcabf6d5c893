//! Statements of `scf`, `cf`, `affine` and `func`.

use super::builder::{Builder, Statement};
use super::types::{COMMON, Kind, Ty, scalar};

pub const ALL: &[Statement] = &[
    counted,
    conditional,
    repeated,
    switch,
    parallel,
    forall,
    branches,
    affine_loop,
    affine_indices,
    call,
    print,
];

fn yielding(b: &mut Builder, terminator: &str, base: &str, ty: &Ty) {
    let value = b.computed(base, ty);
    b.line(format!("{terminator} {value} : {ty}"));
}

fn counted(b: &mut Builder) {
    let ty = b.ty(&COMMON);
    let (initial, start, end, step) =
        (b.value(&ty), b.index_below(3), b.index_below(7), b.small(1..3, &scalar("index")));
    let (at, carried) = (b.name(), b.name());
    let result = b.temporary(format!(
        "scf.for {at} = {start} to {end} step {step} iter_args({carried} = {initial}) -> {ty} {{"
    ));
    b.region(&[(&at, &scalar("index")), (&carried, &ty)], |b| yielding(b, "scf.yield", &carried, &ty));
    b.line("}");
    b.keep(&result, &ty);
}

fn conditional(b: &mut Builder) {
    let ty = b.ty(&COMMON);
    let (condition, x, y) = (b.value(&scalar("i1")), b.value(&ty), b.value(&ty));
    let result = b.temporary(format!("scf.if {condition} -> {ty} {{"));
    for (base, closing) in [(x, "} else {"), (y, "}")] {
        b.region(&[], |b| yielding(b, "scf.yield", &base, &ty));
        b.line(closing);
    }
    b.keep(&result, &ty);
}

fn repeated(b: &mut Builder) {
    let ty = b.ty(&COMMON);
    let (initial, zero, one, trips) = (b.value(&ty), b.index(0), b.index(1), b.index_below(4));
    let [result, at, carried, more] = [(); 4].map(|()| b.name());
    b.line(format!(
        "{result}:2 = scf.while ({at} = {zero}, {carried} = {initial}) : (index, {ty}) -> (index, {ty}) {{"
    ));
    b.line(format!("  {more} = arith.cmpi ult, {at}, {trips} : index"));
    b.line(format!("  scf.condition({more}) {at}, {carried} : index, {ty}"));
    b.line(format!("}} do {{ ^bb0({at}: index, {carried}: {ty}):"));
    b.region(&[(&carried, &ty)], |b| {
        let (next, value) =
            (b.temporary(format!("arith.addi {at}, {one} : index")), b.computed(&carried, &ty));
        b.line(format!("scf.yield {next}, {value} : index, {ty}"));
    });
    b.line("}");
    b.keep(&format!("{result}#1"), &ty);
}

fn switch(b: &mut Builder) {
    let ty = b.ty(&COMMON);
    let (flag, base) = (b.index_below(4), b.value(&ty));
    let result = b.temporary(format!("scf.index_switch {flag} -> {ty}"));
    for label in ["case 2", "case 0", "default"] {
        b.line(format!("{label} {{"));
        b.region(&[], |b| yielding(b, "scf.yield", &base, &ty));
        b.line("}");
    }
    b.keep(&result, &ty);
}

fn parallel(b: &mut Builder) {
    let ty = scalar(b.pick(&COMMON));
    let (initial, zero, one, end) = (b.value(&ty), b.index(0), b.index(1), b.index_below(5));
    let [i, j, left, right, sum] = [(); 5].map(|()| b.name());
    let result = b.temporary(format!("scf.parallel ({i}, {j}) = ({zero}, {one}) to ({end}, {end}) step ({one}, {one}) init ({initial}) -> {ty} {{"));
    b.region(&[(&i, &scalar("index")), (&j, &scalar("index"))], |b| {
        b.is_scalar_only = true;
        let term = b.computed(&initial, &ty);
        b.line(format!("scf.reduce({term} : {ty}) {{ ^bb0({left}: {ty}, {right}: {ty}):"));
        b.line(format!("  {sum} = {} {left}, {right} : {ty}", ty.arith("add")));
        b.line(format!("  scf.reduce.return {sum} : {ty} }}"));
    });
    b.line("}");
    b.keep(&result, &ty);
}

fn forall(b: &mut Builder) {
    let ty = b.shaped(Kind::Tensor, 2);
    let (source, target, at, shared) = (b.value(&ty), b.value(&ty), b.name(), b.name());
    let (row, place) = (ty.shaped(&ty.shape[1..]), format!("[{at}, 0] [1, {}] [1, 1]", ty.shape[1]));
    let result = b.temporary(format!(
        "scf.forall ({at}) in ({}) shared_outs({shared} = {target}) -> {ty} {{",
        ty.shape[0]
    ));
    b.region(&[(&at, &scalar("index"))], |b| {
        let slice = b.temporary(format!("tensor.extract_slice {source}{place} : {ty} to {row}"));
        let changed = b.computed(&slice, &row);
        b.line(format!("scf.forall.in_parallel {{ tensor.parallel_insert_slice {changed} into {shared}{place} : {row} into {ty} }}"));
    });
    b.line("}");
    b.keep(&result, &ty);
}

fn branches(b: &mut Builder) {
    let ty = scalar(b.pick(&COMMON));
    let (flag, condition, x, y) =
        (b.value(&scalar("i8")), b.value(&scalar("i1")), b.value(&ty), b.value(&ty));
    // MLIR's parser takes no `%results#1` for a successor of `cf.switch`.
    let x = b.temporary(format!("arith.select {condition}, {x}, {y} : {ty}"));
    let y = b.temporary(format!("arith.select {condition}, {y}, {x} : {ty}"));
    let (first, second) = (b.name(), b.name());
    let result = b.temporary(format!("scf.execute_region -> {ty} {{"));
    b.line(format!(
        "  cf.switch {flag} : i8, [default: ^one({x} : {ty}), -3: ^two({y} : {ty}), 4: ^one({y} : {ty})]"
    ));
    b.line(format!("^one({first}: {ty}):"));
    b.region(&[(&first, &ty)], |b| {
        b.is_scalar_only = true;
        let value = b.computed(&first, &ty);
        b.line(format!("cf.cond_br {condition}, ^two({value} : {ty}), ^two({first} : {ty})"));
    });
    b.line(format!("^two({second}: {ty}):\n    scf.yield {second} : {ty} }}"));
    b.keep(&result, &ty);
}

/// Its bounds are constants, which are valid symbols anywhere.
fn affine_loop(b: &mut Builder) {
    let (ty, index) = (scalar(b.pick(&COMMON)), scalar("index"));
    let (initial, at, carried, end, step) =
        (b.value(&ty), b.name(), b.name(), b.rng.i8(-1..7), b.rng.u8(1..3));
    let (is_parallel, combiner) = (b.rng.bool(), ty.arith(b.pick(&["add", "mul"])));
    let result = b.temporary(match is_parallel {
        true => format!(
            "affine.parallel ({at}) = (-1) to ({end}) step ({step}) reduce (\"{}\") -> {ty} {{",
            combiner.trim_start_matches("arith.")
        ),
        false => {
            format!("affine.for {at} = -1 to {end} step {step} iter_args({carried} = {initial}) -> {ty} {{")
        }
    });
    let base = if is_parallel { &initial } else { &carried };
    b.region(&[(&at, &index)], |b| {
        b.is_scalar_only = true;
        let chosen = b
            .temporary(format!("affine.if affine_set<(d0) : (d0 mod 3 == 0, 4 - d0 >= 0)>({at}) -> {ty} {{"));
        for closing in ["} else {", "}"] {
            b.region(&[], |b| yielding(b, "affine.yield", base, &ty));
            b.line(closing);
        }
        b.line(format!("affine.yield {chosen} : {ty}"));
    });
    b.line("}");
    b.keep(&result, &ty);
}

fn expression(b: &mut Builder, depth: u8) -> String {
    match b.rng.u8(..if depth == 0 { 2 } else { 6 }) {
        0 => b.pick(&["d0", "d1"]).to_owned(),
        1 => format!("({} - {})", b.pick(&["d0", "d1"]), b.rng.u8(..30)),
        2 | 3 => {
            format!("({} {} {})", expression(b, depth - 1), b.pick(&["+", "-"]), expression(b, depth - 1))
        }
        _ => format!(
            "({} {} {})",
            expression(b, depth - 1),
            b.pick(&["*", "floordiv", "ceildiv", "mod"]),
            b.rng.u8(1..7)
        ),
    }
}

fn affine_indices(b: &mut Builder) {
    let (index, x, y) = (scalar("index"), b.index_below(40), b.index_below(5));
    let (op, results) = b.pick(&[("apply", 1), ("min", 2), ("max", 3)]);
    let results = (0..results).map(|_| expression(b, 3)).collect::<Vec<_>>().join(", ");
    b.result(format!("affine.{op} affine_map<(d0, d1) -> ({results})>({x}, {y})"), &index);
    let joined = b.result(format!("affine.linearize_index [{x}, {y}] by (5) : index"), &index);
    let digits = b.name();
    b.line(format!("{digits}:3 = affine.delinearize_index {joined} into (3, 4) : index, index, index"));
    (0..3).for_each(|at| b.keep(&format!("{digits}#{at}"), &index));
}

fn call(b: &mut Builder) {
    let ty = b.ty(&COMMON);
    let (x, y, function) = (b.value(&ty), b.value(&ty), b.name().replace('%', "@"));
    let (op, signature) = (ty.arith("sub"), format!("({ty}, {ty}) -> {ty}"));
    b.symbols += &format!(
        "func.func private {function}(%a: {ty}, %b: {ty}) -> {ty} {{\n  %r = {op} %b, %a : {ty}\n  return %r : {ty}\n}}\n"
    );
    if ty.kind == Kind::Tensor || b.rng.bool() {
        b.result(format!("func.call {function}({x}, {y}) : {signature}"), &ty);
    } else {
        let pointer = b.temporary(format!("func.constant {function} : {signature}"));
        b.result(format!("func.call_indirect {pointer}({x}, {y}) : {signature}"), &ty);
    }
}

fn print(b: &mut Builder) {
    let ty = b.ty(&["i1", "i8", "i13", "i64", "index", "f16", "bf16", "f32", "f64"]);
    let ty = if ty.kind == Kind::Tensor { ty.in_kind(Kind::Vector) } else { ty };
    let value = b.value(&ty);
    b.line(format!("vector.print {value} : {ty}"));
}
