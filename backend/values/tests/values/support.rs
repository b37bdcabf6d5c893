//! Types from their text, and short ways to read an argument.

use mlirplay_targets::Target;
use mlirplay_values::arguments::{self, ArgumentError};
use mlirplay_values::cancellation::Cancellation;
use mlirplay_values::files::Files;
use mlirplay_values::layout::Abi;
use mlirplay_values::limits::Limits;
use mlirplay_values::marshal::{self, Image, Plan};
use mlirplay_values::signature::{Function, Signature};
use mlirplay_values::types::{Buffer, BufferKind, Element, Slot, Strided, Type};
use mlirplay_values::value::{Elements, Value};

pub fn element(ty: &str) -> Element {
    let value = Value::new(ty, Vec::new(), Elements::default());
    value.ty.element.clone().unwrap_or_else(|| panic!("{ty} has no element type"))
}

/// An argument named `%x`, of a type as MLIR prints it.
pub fn slot(text: &str) -> Slot {
    let buffer = |kind, inner: &str| {
        let (shaped, layout) = inner.split_once(", strided<[").unzip();
        let sizes =
            shaped.unwrap_or(inner).split('x').take_while(|size| *size == "?" || size.parse::<u64>().is_ok());
        let shape = (!inner.starts_with('*')).then(|| sizes.map(|size| size.parse().ok()).collect());
        Type::Buffer(Buffer { kind, shape, element: element(text), layout: layout.map(strided) })
    };
    let ty = match text.split_once('<') {
        Some(("tensor", inner)) => buffer(BufferKind::Tensor, inner),
        Some(("memref", inner)) => buffer(BufferKind::Memref, inner),
        _ => Type::Element(element(text)),
    };
    Slot::new("%x".to_owned(), text.to_owned(), ty)
}

fn strided(text: &str) -> Strided {
    let (strides, rest) = text.trim_end_matches('>').split_once(']').unwrap();
    let offset = rest.strip_prefix(", offset: ").map_or(Some(0), |offset| offset.parse().ok());
    Strided { offset, strides: strides.split(", ").map(|stride| stride.parse().ok()).collect() }
}

pub fn function(arguments: &[&str], results: &[&str]) -> Function {
    let slots = |types: &[&str]| types.iter().map(|ty| slot(ty)).collect();
    Function {
        name: "f".to_owned(),
        public: true,
        line: 1,
        arguments: slots(arguments),
        results: slots(results),
    }
}

pub fn signature(target: Target, arguments: &[&str], results: &[&str]) -> Signature {
    let function = function(arguments, results);
    Signature { bufferized: function.clone(), function, abi: Abi::of(target), sparse: None }
}

pub fn prepare(
    signature: &Signature,
    args: &[String],
    limits: &Limits,
) -> Result<(Image, Plan), ArgumentError> {
    marshal::prepare(signature, (args, &Files::default()), limits, &Cancellation::default())
}

pub fn read(ty: &str, text: &str) -> Result<Value, ArgumentError> {
    arguments::value(&slot(ty), text, Abi::of(Target::X86_64), &Limits::default())
}

#[track_caller]
pub fn value(ty: &str, text: &str) -> Value {
    match read(ty, text) {
        Ok(value) => value,
        Err(error) => panic!("{text:?}: {error}"),
    }
}

/// Each case is a type, an argument, and the nested lists that it means.
#[track_caller]
pub fn assert_read(cases: &[(&str, &str, &str)]) {
    for (ty, text, meaning) in cases {
        assert_eq!(value(ty, text).literal(), *meaning, "{text:?} as {ty}");
    }
}

/// Each case is a type, an argument, and words of the cause.
#[track_caller]
pub fn assert_refused(cases: &[(&str, &str, &str)]) {
    for (ty, text, cause) in cases {
        let message = read(ty, text).map(|value| value.literal()).expect_err(text).to_string();
        assert!(message.starts_with(&format!("argument `%x: {ty}`")), "{message}");
        assert!(message.contains(cause), "{text:?} as {ty}: {message}");
    }
}
