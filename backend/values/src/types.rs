//! The MLIR types that can cross a call.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::encoding::{ENCODINGS, Encoding};

pub const MAX_INTEGER_BITS: u32 = 1024;

/// The widest integer that is one number. A wider one is held in limbs of this size, and is never a lane or a part.
pub const LIMB_BITS: u32 = 128;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum Scalar {
    Integer { bits: u32, sign: Signedness },
    Index,
    F16,
    Bf16,
    F32,
    F64,
    Small(SmallFloat),
}

/// The floats of under 16 bits, on which no processor computes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, strum::VariantArray)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub enum SmallFloat {
    F4E2M1FN,
    F6E2M3FN,
    F6E3M2FN,
    F8E3M4,
    F8E4M3,
    F8E4M3B11FNUZ,
    F8E4M3FN,
    F8E4M3FNUZ,
    F8E5M2,
    F8E5M2FNUZ,
    F8E8M0FNU,
}

impl SmallFloat {
    pub fn encoding(self) -> &'static Encoding {
        &ENCODINGS[self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum Signedness {
    Signless,
    Signed,
    Unsigned,
}

/// What travels by value, or fills one cell of a buffer.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum Element {
    Scalar(Scalar),
    Complex(Scalar),
    Vector { shape: Vec<u64>, scalar: Scalar },
}

/// A tensor or a memref. `None` stands for MLIR's `?` and `*`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Buffer {
    pub kind: BufferKind,
    pub shape: Option<Vec<Option<u64>>>,
    pub element: Element,
    /// `None` is the identity layout: row-major, with offset 0.
    pub layout: Option<Strided>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum BufferKind {
    Tensor,
    Memref,
}

/// A layout, counted in elements.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Strided {
    pub offset: Option<i64>,
    pub strides: Vec<Option<i64>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum Type {
    Element(Element),
    Buffer(Buffer),
    /// `!llvm.ptr`. An argument says for itself what it points at.
    Pointer,
    /// `!llvm.struct`, of elements, pointers, structs and arrays.
    #[cfg_attr(feature = "openapi", schema(no_recursion))]
    Struct(Vec<Type>),
    /// `!llvm.array`, of the same.
    #[cfg_attr(feature = "openapi", schema(no_recursion))]
    Array {
        count: u64,
        of: Box<Type>,
    },
    /// A type that cannot be passed, and why.
    Unsupported {
        reason: String,
    },
}

impl Scalar {
    /// It is held in several limbs.
    pub fn is_wide(self) -> bool {
        matches!(self, Self::Integer { bits, .. } if bits > LIMB_BITS)
    }
}

impl Type {
    /// The type of a value's numbers, and the buffer that holds them if there is one.
    pub fn numeric(&self) -> Option<(&Element, Option<&Buffer>)> {
        match self {
            Self::Element(element) => Some((element, None)),
            Self::Buffer(buffer) => Some((&buffer.element, Some(buffer))),
            _ => None,
        }
    }

    /// What a struct or an array holds, one for each position.
    pub fn members(&self) -> Option<Vec<&Self>> {
        match self {
            Self::Struct(members) => Some(members.iter().collect()),
            Self::Array { count, of } => Some(vec![of; *count as usize]),
            _ => None,
        }
    }
}

impl Element {
    pub fn scalar(&self) -> Scalar {
        match *self {
            Self::Scalar(scalar) | Self::Complex(scalar) | Self::Vector { scalar, .. } => scalar,
        }
    }

    /// The dimensions that it adds to its container's.
    pub fn shape(&self) -> &[u64] {
        match self {
            Self::Vector { shape, .. } => shape,
            Self::Scalar(_) | Self::Complex(_) => &[],
        }
    }
}

impl fmt::Display for Scalar {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Integer { bits, sign: Signedness::Signless } => write!(f, "i{bits}"),
            Self::Integer { bits, sign: Signedness::Signed } => write!(f, "si{bits}"),
            Self::Integer { bits, sign: Signedness::Unsigned } => write!(f, "ui{bits}"),
            Self::Index => f.write_str("index"),
            Self::F16 => f.write_str("f16"),
            Self::Bf16 => f.write_str("bf16"),
            Self::F32 => f.write_str("f32"),
            Self::F64 => f.write_str("f64"),
            Self::Small(float) => f.write_str(float.encoding().name),
        }
    }
}

impl fmt::Display for Element {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Scalar(scalar) => scalar.fmt(f),
            Self::Complex(scalar) => write!(f, "complex<{scalar}>"),
            Self::Vector { shape, scalar } => {
                f.write_str("vector<")?;
                shape.iter().try_for_each(|size| write!(f, "{size}x"))?;
                write!(f, "{scalar}>")
            }
        }
    }
}

impl fmt::Display for Buffer {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self.kind {
            BufferKind::Tensor => "tensor<",
            BufferKind::Memref => "memref<",
        })?;
        match &self.shape {
            Some(shape) => shape.iter().try_for_each(|&size| write!(f, "{}x", or_dynamic(size)))?,
            None => f.write_str("*x")?,
        }
        self.element.fmt(f)?;
        if let Some(layout) = &self.layout {
            write!(f, ", {layout}")?;
        }
        f.write_str(">")
    }
}

impl fmt::Display for Strided {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let strides: Vec<_> = self.strides.iter().map(|&stride| or_dynamic(stride)).collect();
        write!(f, "strided<[{}]", strides.join(", "))?;
        if self.offset != Some(0) {
            write!(f, ", offset: {}", or_dynamic(self.offset))?;
        }
        f.write_str(">")
    }
}

fn or_dynamic(number: Option<impl ToString>) -> String {
    number.map_or_else(|| "?".to_owned(), |number| number.to_string())
}

/// An argument or a result.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Slot {
    /// `%x` as in the source, or `result 0`.
    pub name: String,
    /// The type as MLIR prints it.
    pub text: String,
    #[serde(rename = "type")]
    pub ty: Type,
    /// Another name that the source gives it, under which a file may hold its value.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub key: Option<String>,
    /// What it stands for, if it is no parameter in the source: `the constant on line 3, whose data is elided`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub origin: Option<String>,
}

impl Slot {
    pub fn new(name: String, text: String, ty: Type) -> Self {
        Self { name, text, ty, key: None, origin: None }
    }
}
