//! What clang makes of a caller. `mlirplay-clang` writes it, and the server hands it to a compiler without reading it.

use std::ops::Range;

use mlirplay_api::diagnostic::Severity;
use serde::Deserialize;

use crate::frame::FrameError;

/// The caller's name in clang's file system, and in the line tables of its bitcode.
pub const CALLER_FILE: &str = "/mlirplay/caller";

/// Offsets and ranges count the bytes of the caller. They are `None` for what lies in a header or within a macro.
#[derive(Debug, Deserialize)]
pub struct Translation {
    pub messages: Vec<ClangMessage>,
    /// Those with external linkage that the caller itself declares or defines.
    pub functions: Vec<CFunction>,
    /// Empty after an error.
    #[serde(skip)]
    pub bitcode: Vec<u8>,
}

impl Translation {
    pub fn join(description: &[u8], bitcode: &[u8]) -> Vec<u8> {
        [&(description.len() as u64).to_le_bytes(), description, bitcode].concat()
    }

    pub fn decode(bytes: &[u8]) -> Result<Self, FrameError> {
        let (length, rest) = bytes.split_first_chunk().ok_or(FrameError::Malformed)?;
        let (description, bitcode) =
            rest.split_at_checked(u64::from_le_bytes(*length) as usize).ok_or(FrameError::Malformed)?;
        let described = serde_json::from_slice(description).map_err(|_| FrameError::Malformed)?;
        Ok(Self { bitcode: bitcode.to_vec(), ..described })
    }
}

#[derive(Debug, Deserialize)]
pub struct ClangMessage {
    pub severity: Severity,
    pub text: String,
    /// For a message about a header, the `#include`.
    pub at: Option<usize>,
    #[serde(default)]
    pub is_in_header: bool,
    /// Clang's own fix.
    pub edits: Vec<(Option<Range<usize>>, String)>,
}

#[derive(Debug, Default, Deserialize)]
pub struct CFunction {
    pub name: String,
    /// Its name for the linker: mangled in C++, or that of an `__asm__` label.
    pub symbol: String,
    /// A declaration in the bitcode that has just the parameters below.
    pub model: String,
    pub is_defined: bool,
    pub is_used: bool,
    /// Of its name.
    pub at: Option<usize>,
    /// Of the whole declaration, with any `extern "C"`.
    pub start: Option<usize>,
    /// From its result type to its closing parenthesis.
    pub header: Option<Range<usize>>,
    /// Where the declaration leaves them open, they are the arguments of its first call.
    pub parameters: Vec<CParameter>,
    pub result: CParameter,
    pub calls: Vec<CCall>,
}

#[derive(Debug, Default, Deserialize)]
pub struct CParameter {
    /// Empty if it has none.
    pub name: String,
    pub range: Option<Range<usize>>,
    /// For a `void *`, the pointer that the first call passes.
    pub ty: CType,
    pub passing: Passing,
    /// The first call passes `&variable`, and so not the start of an array.
    #[serde(default)]
    pub is_one_object: bool,
}

#[derive(Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Passing {
    /// The offset and size of each piece that is an operand of the call.
    Pieces(Vec<(u64, u64)>),
    /// A pointer to a copy, or to the room for a result.
    Reference,
    /// LLVM's `byval`: the code generator copies it to the stack.
    Copy,
}

impl Default for Passing {
    fn default() -> Self {
        Self::Pieces(Vec::new())
    }
}

#[derive(Debug, Deserialize)]
pub struct CCall {
    pub callee: Option<Range<usize>>,
    pub arguments: Vec<Option<Range<usize>>>,
}

#[derive(Clone, Debug, Default, Deserialize)]
pub struct CType {
    /// Without its `const`.
    pub spelling: String,
    pub size: u64,
    pub is_const: bool,
    pub shape: CShape,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum CShape {
    #[default]
    Void,
    Signed,
    Unsigned,
    Float,
    Bfloat,
    Vector,
    /// Or a reference.
    Pointer(Box<CType>),
    /// Or a complex number.
    Array {
        count: Option<u64>,
        of: Box<CType>,
    },
    /// `body` is its text with the braces. It `is_plain` if that has nothing but fields, and is no template.
    Record {
        fields: Vec<CField>,
        body: Option<Range<usize>>,
        is_plain: bool,
    },
    /// A union, an incomplete type, or anything else whose layout says nothing.
    Opaque,
}

#[derive(Clone, Debug, Deserialize)]
pub struct CField {
    pub name: String,
    pub offset: u64,
    pub ty: CType,
    pub name_range: Option<Range<usize>>,
    /// The `int` of `int sizes[2]`.
    pub specifier: Option<Range<usize>>,
}
