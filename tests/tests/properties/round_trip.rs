//! Functions of random signatures that return their arguments.
//!
//! A layout that is wrong both ways would survive that alone. So where MLIR can, the function also returns the
//! same value as a constant, or copied element by element, which only the compiler lays out.

use mlirplay_api::snippet::{Claim, Snippet};
use mlirplay_values::export;
use mlirplay_values::number::Format;
use mlirplay_values::types::{Buffer, BufferKind, Element, Scalar, Signedness, SmallFloat, Strided};
use mlirplay_values::value::Value;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

#[derive(Clone, Debug)]
struct Argument {
    element: Element,
    buffer: Option<Buffer>,
    value: Value,
    /// As it is typed.
    text: String,
}

#[derive(Clone, Copy, Debug)]
enum Container {
    ByValue,
    Tensor,
    Memref,
    Unranked,
    /// A view that takes every other element, from the last to the first.
    Strided,
}

pub fn snippets() -> impl Strategy<Value = Snippet> {
    (vec(argument(), 1..7), select(&[0, 2][..])).prop_map(|(arguments, opt_level)| {
        let (mut parameters, mut body, mut returned, mut claims) = (vec![], String::new(), vec![], vec![]);
        for (at, argument) in arguments.iter().enumerate() {
            let (name, value) = (format!("%a{at}"), &argument.value);
            parameters.push(format!("{name}: {}", value.ty));
            claims.push(Claim::Argument(at, value.literal()));
            let twin = argument.twin(&name).map(|(ops, ty)| {
                body.push_str(&ops);
                (format!("{name}_twin"), ty)
            });
            for result in [(name, value.ty.to_string())].into_iter().chain(twin) {
                returned.push(result);
                claims.push(Claim::Result(value.literal()));
            }
        }
        let (names, types): (Vec<_>, Vec<_>) = returned.into_iter().unzip();
        let (parameters, names, types) = (parameters.join(", "), names.join(", "), types.join(", "));
        let source =
            format!("func.func @f({parameters}) -> ({types}) {{\n{body}  return {names} : {types}\n}}\n");
        let args = arguments.into_iter().map(|argument| argument.text).collect();
        crate::exact_snippet(source, args, opt_level, claims)
    })
}

impl Argument {
    /// Ops that define `{name}_twin` with the same elements, and its type.
    fn twin(&self, name: &str) -> Option<(String, String)> {
        let ty = &self.value.ty;
        let is_signless = !matches!(
            self.element.scalar(),
            Scalar::Integer { sign: Signedness::Signed | Signedness::Unsigned, .. }
        );
        match (&self.buffer, &self.element) {
            (Some(buffer @ Buffer { kind: BufferKind::Memref, shape: Some(shape), .. }), _) => {
                let sizes = self.value.shape[..shape.len()].iter().copied().map(Some).collect();
                let dense = Buffer { shape: Some(sizes), layout: None, ..buffer.clone() };
                let copy = format!("linalg.copy ins({name} : {ty}) outs({name}_twin : {dense})");
                Some((format!("  {name}_twin = memref.alloc() : {dense}\n  {copy}\n"), dense.to_string()))
            }
            (_, Element::Scalar(_)) | (None, Element::Vector { .. }) if is_signless => {
                let attribute = export::dense(&self.value).unwrap();
                let ty = attribute.rsplit_once(" : ").map_or("i1", |(_, ty)| ty).to_owned();
                Some((format!("  {name}_twin = arith.constant {attribute}\n"), ty))
            }
            _ => None,
        }
    }
}

fn scalar() -> impl Strategy<Value = Scalar> {
    use Signedness::{Signed, Signless, Unsigned};
    let bits = prop_oneof![select(&[1, 8, 16, 32, 64, 128][..]), 1..=128u32];
    let integer = (bits, select(&[Signless, Signless, Signed, Unsigned][..]));
    prop_oneof![
        integer.prop_map(|(bits, sign)| Scalar::Integer { bits, sign }),
        select(&[Scalar::Index, Scalar::F16, Scalar::Bf16, Scalar::F32, Scalar::F64][..]),
        select(
            &[SmallFloat::F4E2M1FN, SmallFloat::F6E3M2FN, SmallFloat::F8E4M3FN, SmallFloat::F8E8M0FNU][..]
        )
        .prop_map(Scalar::Small),
    ]
}

fn element() -> impl Strategy<Value = Element> {
    prop_oneof![
        3 => scalar().prop_map(Element::Scalar),
        1 => select(&[Scalar::F16, Scalar::Bf16, Scalar::F32, Scalar::F64][..]).prop_map(Element::Complex),
        2 => (vec(1..6u64, 1..3), scalar()).prop_map(|(shape, scalar)| Element::Vector { shape, scalar }),
    ]
}

prop_compose! {
    fn argument()(
        element in element(),
        container in {
            use Container::*;
            select(&[ByValue, ByValue, Tensor, Memref, Unranked, Strided][..])
        },
        dimensions in vec((select(&[0, 1, 2, 2, 3, 3][..]), any::<bool>()), 0..4),
        noise in vec(prop_oneof![any::<u128>(), select(&[0, 1, u128::MAX][..])], 23),
    ) -> Argument {
        let dimensions = if matches!(container, Container::ByValue) { &[] } else { &dimensions[..] };
        let sizes: Vec<u64> = dimensions.iter().map(|&(size, _)| size).collect();
        let ranked = Some(dimensions.iter().map(|&(size, is_static)| is_static.then_some(size)).collect());
        let of = |kind, shape, layout| Some(Buffer { kind, shape, element: element.clone(), layout });
        let buffer = match container {
            Container::ByValue => None,
            Container::Tensor => of(BufferKind::Tensor, ranked, None),
            Container::Memref => of(BufferKind::Memref, ranked, None),
            Container::Unranked => of(BufferKind::Memref, None, None),
            Container::Strided => {
                of(BufferKind::Memref, ranked, Some(Strided { offset: None, strides: vec![None; sizes.len()] }))
            }
        };
        let shape = [&sizes, element.shape()].concat();
        let mut numbers = noise.into_iter().cycle().map(|noise| number(element.scalar(), noise));
        let mut next = || numbers.next().unwrap();
        let mut one = |_| if matches!(element, Element::Complex(_)) { format!("({},{})", next(), next()) } else { next() };
        let elements = (0..shape.iter().product()).map(&mut one).collect();
        let ty = buffer.as_ref().map_or(element.to_string(), Buffer::to_string);
        let value = Value::new(&*ty, shape, elements);
        let text = if matches!(container, Container::Strided) { reversed_view(&value, &sizes) } else { value.literal() };
        Argument { element, buffer, value, text }
    }
}

/// Each cell is stored twice, and the last one first.
fn reversed_view(value: &Value, sizes: &[u64]) -> String {
    let lanes = value.shape[sizes.len()..].iter().product::<u64>() as usize;
    let elements: Vec<_> = value.elements.iter().collect();
    let stored: Vec<_> = elements.chunks(lanes).rev().flat_map(|cell| [cell, cell].concat()).collect();
    let stride = |at: usize| -2 * sizes[at + 1..].iter().product::<u64>() as i64;
    let strides: Vec<_> = (0..sizes.len()).map(stride).collect();
    let offset = (stored.len() / lanes).saturating_sub(1);
    format!("view([{}], offset={offset}, sizes={sizes:?}, strides={strides:?})", stored.join(", "))
}

/// A number of the type, from anywhere in its range.
fn number(scalar: Scalar, noise: u128) -> String {
    let signed = |bits: u32| (noise << (128 - bits)) as i128 >> (128 - bits);
    match scalar {
        Scalar::Integer { bits: 1, sign: Signedness::Signless } => (noise & 1 == 1).to_string(),
        Scalar::Integer { bits, sign: Signedness::Unsigned } => (noise >> (128 - bits)).to_string(),
        Scalar::Integer { bits, .. } => signed(bits).to_string(),
        Scalar::Index => signed(32).to_string(),
        Scalar::F16 => format!("{:e}", signed(11) as f64 * 2f64.powi((noise >> 16) as u8 as i32 % 30 - 24)),
        Scalar::Bf16 => format!("{:e}", f32::from_bits((noise as u32) << 16)),
        Scalar::F32 => format!("{:e}", f32::from_bits(noise as u32)),
        Scalar::F64 => format!("{:e}", f64::from_bits(noise as u64)),
        Scalar::Small(_) => Format::widest(scalar).text(noise >> (128 - Format::widest(scalar).bits())),
    }
}
