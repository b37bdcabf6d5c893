//! Whether a C type can stand for a number, or for a pointer to elements, and what C calls such a number.

use mlirplay_api::caller::CallerLanguage;
use mlirplay_api::diagnostic::Edit;
use mlirplay_protocol::translation::{CShape, CType};
use mlirplay_targets::Capability;
use mlirplay_values::layout::Abi;
use mlirplay_values::types::{Element, Scalar, Signedness};

use super::leaves::{innermost, is_integer, is_untyped, pointee};

/// Who writes a value, and who reads it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Flow {
    ToKernel,
    FromKernel,
    InMemory,
}

/// Why a type does not fit.
pub struct Misfit {
    pub message: String,
    pub help: String,
    /// A remark on the field that is at fault, and its offset in the caller.
    pub field: Option<(usize, String)>,
    pub repair: Repair,
}

pub enum Repair {
    /// The parameter gets the type that a generated caller would have.
    Retype,
    /// It becomes a pointer to this type.
    PointAt(String),
    /// The same, and its calls pass an address.
    TakeAddress(String),
    /// The parameter stays, and the struct that it points at is mended.
    Struct(Vec<Edit>),
}

impl Misfit {
    pub fn new(message: String, help: impl Into<String>) -> Self {
        Self { message, help: help.into(), field: None, repair: Repair::Retype }
    }
}

pub fn holds_number(ty: &CType, scalar: Scalar, flow: Flow, abi: Abi) -> bool {
    let (bytes, word) = (abi.scalar(scalar).size, abi.target.pointer_bytes);
    let holds_bits = is_integer(ty) && ty.size == bytes;
    match scalar {
        Scalar::F16 | Scalar::F32 | Scalar::F64 if matches!(ty.shape, CShape::Float) => ty.size == bytes,
        Scalar::Bf16 if matches!(ty.shape, CShape::Bfloat) => true,
        Scalar::Bf16 if !abi.target.has(Capability::Bf16) => holds_bits,
        Scalar::F16 | Scalar::Bf16 => holds_bits && flow == Flow::InMemory,
        Scalar::F32 | Scalar::F64 => false,
        _ if holds_bits => true,
        _ if pointee(ty).is_some() => flow != Flow::InMemory && bytes == word,
        // The function reads the low bits of the register.
        _ if flow == Flow::ToKernel => is_integer(ty) && (bytes..=word).contains(&ty.size),
        // That is how a caller takes the whole register, to narrow it itself.
        _ if flow == Flow::FromKernel && !abi.target.has(Capability::CallerExtendsResults) => {
            bytes < word && ty.spelling == format!("uint{}_t", 8 * word)
        }
        _ => false,
    }
}

/// Whether a pointer to `pointed` can walk over such elements.
pub fn holds_elements(pointed: &CType, element: &Element, abi: Abi) -> bool {
    let ty = innermost(pointed);
    match ty.shape {
        _ if is_untyped(ty) || is_raw_byte(ty) => true,
        CShape::Vector => true,
        CShape::Record { .. } => ty.size == abi.element(element).size,
        _ => holds_number(ty, element.scalar(), Flow::InMemory, abi),
    }
}

pub fn is_raw_byte(ty: &CType) -> bool {
    ty.spelling.ends_with("char") || ty.spelling.ends_with("byte")
}

pub fn c_name(scalar: Scalar, abi: Abi, language: CallerLanguage) -> String {
    let bits = 8 * abi.scalar(scalar).size;
    match scalar {
        Scalar::Index if abi.index_bytes == abi.target.pointer_bytes => "intptr_t".into(),
        Scalar::Integer { bits: 1, .. } => {
            if language == CallerLanguage::C { "_Bool" } else { "bool" }.into()
        }
        Scalar::Integer { bits, .. } if scalar.is_wide() => format!("_BitInt({bits})"),
        Scalar::Integer { .. } if bits == 128 => "__int128".into(),
        Scalar::Integer { sign: Signedness::Unsigned, .. } | Scalar::Small(_) => format!("uint{bits}_t"),
        Scalar::Integer { .. } | Scalar::Index => format!("int{bits}_t"),
        Scalar::Bf16 if !abi.target.has(Capability::Bf16) => "uint16_t".into(),
        Scalar::Bf16 => "__bf16".into(),
        Scalar::F16 => "_Float16".into(),
        Scalar::F32 => "float".into(),
        Scalar::F64 => "double".into(),
    }
}

/// What goes wrong if `ty` stands for such a number.
pub fn consequence(ty: &CType, scalar: Scalar, flow: Flow, abi: Abi) -> String {
    let is_float = |ty: &CType| matches!(ty.shape, CShape::Float | CShape::Bfloat);
    let wants_float = matches!(scalar, Scalar::F16 | Scalar::Bf16 | Scalar::F32 | Scalar::F64);
    match (is_float(ty), is_integer(ty), wants_float) {
        (true, _, true) => {
            "Nothing converts it on the way: the bits of one format are read as the other.".into()
        }
        (true, _, false) | (_, true, true) if flow != Flow::InMemory => {
            "Nothing converts it on the way, and floats and integers do not travel alike.".into()
        }
        (_, true, false) => {
            let (bits, label) = (abi.bits(scalar), abi.target.label);
            let mut widths = format!("`{}` has {} bits", ty.spelling, 8 * ty.size);
            if scalar == Scalar::Index {
                widths = format!("On {label} an `index` has {bits} bits, and {widths}");
            }
            if flow == Flow::FromKernel && ty.size > abi.scalar(scalar).size {
                format!("{widths}, of which only the lowest {bits} would be set.")
            } else {
                format!("{widths}.")
            }
        }
        _ => "Nothing converts it on the way.".into(),
    }
}
