//! The rewrites of old spellings that take more than a template. Each reads the groups of its row in the table.

use regex_lite::Captures;

pub enum Verdict {
    /// The match is today's spelling after all.
    Current,
    ByHand,
    Rewrite(String),
}

use Verdict::{ByHand, Current, Rewrite};

/// The ops of the standard dialect by their new dialect; `old=new` where the name changed too.
const STANDARD_OPS: [(&str, &str); 5] = [
    (
        "arith",
        "constant addf addi subf subi mulf muli divf remf negf cmpf cmpi select index_cast sitofp uitofp fptosi fptoui \
         trunci and=andi or=ori xor=xori divi_signed=divsi divi_unsigned=divui remi_signed=remsi remi_unsigned=remui \
         shift_left=shli shift_right_signed=shrsi shift_right_unsigned=shrui sexti=extsi zexti=extui fpext=extf \
         fptrunc=truncf maxf=maximumf minf=minimumf",
    ),
    (
        "math",
        "absf ceilf=ceil floorf=floor copysign cos exp exp2 fmaf=fma log log10 log2 powf rsqrt sin sqrt tanh",
    ),
    (
        "memref",
        "alloc alloca dealloc dim load store subview view get_global_memref=get_global memref_cast=cast",
    ),
    ("cf", "assert br cond_br"),
    (
        "tensor",
        "extract_element=extract subtensor=extract_slice subtensor_insert=insert_slice tensor_cast=cast",
    ),
];

fn group<'a>(found: &Captures<'a>, at: usize) -> &'a str {
    found.get(at).map_or("", |group| group.as_str())
}

pub fn standard_op(found: &Captures) -> Verdict {
    let (before, name, after) = (&found[1], &found[2], &found[3]);
    let is_whole_name = after.starts_with([' ', '\t', '(']);
    if !is_whole_name || name == "constant" && after.ends_with('@') {
        return Current;
    }
    if matches!(name, "return" | "call") && found[0].contains("std.") {
        return Rewrite(format!("{before}func.{name}{after}"));
    }
    let renamed = |(dialect, ops): (&str, &str)| {
        let mut ops = ops.split_whitespace().map(|op| op.split_once('=').unwrap_or((op, op)));
        ops.find(|&(old, _)| old == name).map(|(_, new)| Rewrite(format!("{before}{dialect}.{new}{after}")))
    };
    STANDARD_OPS.into_iter().find_map(renamed).unwrap_or(Current)
}

/// What stood inside `ptr<…>`, as a type that can stand alone and the opaque pointer. `None` if it is opaque.
fn pointee(inside: &str) -> Option<(String, String)> {
    if inside.trim_start().starts_with(|first: char| first.is_ascii_digit() || first == '#') {
        return None;
    }
    let (ty, pointer) = match inside.rsplit_once(',').filter(|(_, space)| space.trim().parse::<u32>().is_ok())
    {
        Some((ty, space)) => (ty.trim(), format!("ptr<{}>", space.trim())),
        None => (inside.trim(), "ptr".to_owned()),
    };
    let needs_dialect = ["ptr", "array", "struct", "func"].iter().any(|keyword| ty.starts_with(keyword));
    Some((if needs_dialect { format!("!llvm.{ty}") } else { ty.to_owned() }, pointer))
}

pub fn pointer(found: &Captures) -> Verdict {
    pointee(&found[1]).map_or(Current, |(_, pointer)| Rewrite(pointer))
}

pub fn load(found: &Captures) -> Verdict {
    if found.get(3).is_some() {
        return Current;
    }
    let typed = found.get(2).and_then(|inside| pointee(inside.as_str()));
    typed.map_or(ByHand, |(ty, pointer)| Rewrite(format!("{}!llvm.{pointer} -> {ty}", &found[1])))
}

pub fn store(found: &Captures) -> Verdict {
    pointee(&found[2]).map_or(Current, |(ty, pointer)| Rewrite(format!("{}{ty}, !llvm.{pointer}", &found[1])))
}

pub fn element_pointer(found: &Captures) -> Verdict {
    let rewrite =
        |(ty, pointer)| Rewrite(format!("{}!llvm.{pointer}{}!llvm.{pointer}, {ty}", &found[1], &found[3]));
    pointee(&found[2]).map_or(Current, rewrite)
}

pub fn empty_tensor(found: &Captures) -> Verdict {
    let dynamic: Vec<&str> =
        found[1].split(',').map(str::trim).filter(|size| size.starts_with('%')).collect();
    Rewrite(format!("tensor.empty({})", dynamic.join(", ")))
}

pub fn elementwise(found: &Captures) -> Verdict {
    let attributes = group(found, 2);
    let named = attributes.split_once("ary_fn<").and_then(|(_, rest)| rest.split('>').next());
    let kind = named.unwrap_or(if &found[1] == "binary" { "add" } else { "exp" });
    // The new op casts nothing.
    if attributes.contains("cast") {
        ByHand
    } else {
        Rewrite(format!("linalg.elementwise kind=#linalg.elementwise_kind<{kind}> "))
    }
}

pub fn transposed_product(found: &Captures) -> Verdict {
    let batch = group(found, 1);
    let outer = if batch.is_empty() { "" } else { "b, " };
    let operands = if &found[2] == "a" { ["k, m", "k, n", "m, n"] } else { ["m, k", "n, k", "m, n"] };
    let maps = operands.map(|indices| format!("affine_map<({outer}m, n, k) -> ({outer}{indices})>"));
    Rewrite(format!("linalg.{batch}matmul indexing_maps = [{}]", maps.join(", ")))
}

pub fn both_types(found: &Captures) -> Verdict {
    let (before, memref) = (&found[1], &found[3]);
    let tensor = format!("tensor<{}>", found[4].split(',').next().unwrap_or_default());
    match (&found[2], found.get(5)) {
        (_, Some(_)) => Current,
        ("buffer", None) => Rewrite(format!("{before}{tensor} to {memref}")),
        (_, None) => Rewrite(format!("{before}{memref} to {tensor}")),
    }
}

pub fn tensor_store(found: &Captures) -> Verdict {
    let (value, buffer, memref) = (&found[1], &found[2], &found[3]);
    let tensor = found[4].split(',').next().unwrap_or_default();
    Rewrite(format!(
        "bufferization.materialize_in_destination {value} in writable {buffer} : (tensor<{tensor}>, {memref}) -> ()"
    ))
}

/// The sizes and the element of `2x[4]xindex`.
fn dimensions(shape: &str) -> (Vec<&str>, &str) {
    let (mut sizes, mut rest) = (Vec::new(), shape.trim());
    while let Some((size, after)) = rest.split_once('x').filter(|_| !rest.starts_with(char::is_alphabetic)) {
        sizes.push(size);
        rest = after;
    }
    (sizes, rest)
}

pub fn splat(found: &Captures) -> Verdict {
    Rewrite(format!("vector.broadcast{}{} to vector<{}>", &found[1], dimensions(&found[2]).1, &found[2]))
}

pub fn element_access(found: &Captures) -> Verdict {
    let (indent, result, verb, operands, shape) = (&found[1], &found[2], &found[3], &found[4], &found[7]);
    let (position, cast) = match (group(found, 5), group(found, 6)) {
        (position, "" | "index") => (position.to_owned(), String::new()),
        (position, ty) => (
            format!("%at_{result}"),
            format!("{indent}%at_{result} = arith.index_cast {position} : {ty} to index\n"),
        ),
    };
    let (element, preposition) = (dimensions(shape).1, if verb == "extract" { "from" } else { "into" });
    Rewrite(format!(
        "{cast}{indent}%{result} = vector.{verb} {operands}[{position}] : {element} {preposition} vector<{shape}>"
    ))
}

pub fn extract(found: &Captures) -> Verdict {
    let (sizes, element) = dimensions(&found[3]);
    let indexed = found[2].split(',').filter(|index| !index.trim().is_empty()).count();
    let result = match sizes.get(indexed..) {
        _ if found.get(4).is_some() => return Current,
        None => return ByHand,
        Some([]) => element.to_owned(),
        Some(rest) => format!("vector<{}x{element}>", rest.join("x")),
    };
    Rewrite(format!("{}{result} from vector<{}>", &found[1], &found[3]))
}

pub fn expand_shape(found: &Captures) -> Verdict {
    let (sizes, _) = dimensions(&found[3]);
    if sizes.contains(&"?") {
        ByHand
    } else {
        Rewrite(format!("{} output_shape [{}]{}", &found[1], sizes.join(", "), &found[2]))
    }
}
