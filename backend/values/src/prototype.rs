//! The LLVM types that MLIR's lowering gives a function's plain symbol and its C wrapper.

use std::fmt::Write;

use mlirplay_targets::Capability;

use crate::cell::product;
use crate::layout::{Abi, Leaf, Role};
use crate::signature::Signature;
use crate::types::{Element, Scalar, Slot, Type};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Symbol {
    /// Takes each descriptor field by field, and returns one value.
    Plain,
    /// Takes descriptors by pointer, and returns a struct through a first parameter.
    Wrapper,
}

impl Symbol {
    pub fn name(self, function: &str) -> String {
        match self {
            Self::Plain => function.to_owned(),
            Self::Wrapper => format!("_mlir_ciface_{function}"),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum LlvmType {
    Pointer,
    Scalar(Scalar),
    Vector(u64, Scalar),
    Array(u64, Box<Self>),
    Struct(Vec<Self>),
}

/// A parameter or a result of an LLVM function.
#[derive(Clone, Debug)]
pub struct Operand {
    pub name: String,
    pub slots: Vec<usize>,
    pub ty: LlvmType,
    /// Where it lies in its slot.
    pub offset: u64,
    pub pieces: Vec<Piece>,
}

/// A pointer, a number or a one-dimensional vector: what LLVM is left with once it has taken structs and
/// arrays apart.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Piece {
    pub name: String,
    pub slots: Vec<usize>,
    pub type_text: String,
    /// 1 unless it is a vector.
    pub lanes: u64,
    /// For a piece of a result, where it lies in the result struct.
    pub offset: u64,
}

#[derive(Clone, Debug)]
pub struct Prototype {
    pub name: String,
    abi: Abi,
    pub parameters: Vec<Operand>,
    /// Several are returned as one struct.
    pub results: Vec<Operand>,
}

impl Prototype {
    /// Pieces stop at this many rows of one vector, far more than a table can show.
    const MOST_ROWS: u64 = 1024;

    pub fn new(signature: &Signature, symbol: Symbol, abi: Abi) -> Self {
        let (written, compiled) = (&signature.function, &signature.bufferized);
        let named =
            |(written, compiled): (&Slot, &Slot)| Slot { name: written.name.clone(), ..compiled.clone() };
        let arguments: Vec<_> = written.arguments.iter().zip(&compiled.arguments).map(named).collect();
        let results: Vec<_> = written.results.iter().zip(&compiled.results).map(named).collect();
        let places = abi.frame(&results).into_iter().flat_map(|frame| frame.members);
        let result = |((number, slot), (at, _))| whole(number, slot, at, abi);
        let mut results: Vec<_> = (arguments.len()..).zip(&results).zip(places).map(result).collect();
        let mut parameters = Vec::new();
        let returns_struct =
            results.len() > 1 || results.iter().any(|only| matches!(only.ty, LlvmType::Struct(_)));
        if symbol == Symbol::Wrapper && returns_struct {
            let name = if results.len() > 1 { "%results" } else { "%result" };
            parameters.push(pointer(name, results.drain(..).flat_map(|result| result.slots).collect()));
        }
        for (number, slot) in arguments.iter().enumerate() {
            let operand = whole(number, slot, 0, abi);
            match (&slot.ty, symbol) {
                (Type::Buffer(_), Symbol::Wrapper) => parameters.push(pointer(&slot.name, vec![number])),
                (Type::Buffer(_), Symbol::Plain) => parameters.extend(flattened(operand)),
                _ => parameters.push(operand),
            }
        }
        Self { name: symbol.name(&compiled.name), abi, parameters, results }
    }

    pub fn parameter_pieces(&self) -> impl Iterator<Item = &Piece> {
        self.parameters.iter().flat_map(|operand| &operand.pieces)
    }

    pub fn result_pieces(&self) -> impl Iterator<Item = &Piece> {
        self.results.iter().flat_map(|operand| &operand.pieces)
    }

    /// A line of LLVM IR that declares the function.
    pub fn declaration(&self) -> String {
        let parameters: Vec<_> = self.parameters.iter().map(|operand| operand.ty.ir(self.abi)).collect();
        format!("declare {} @{}({})", self.result_ir(), quoted(&self.name), parameters.join(", "))
    }

    pub fn result_ir(&self) -> String {
        match self.results.as_slice() {
            [] => "void".to_owned(),
            [only] => only.ty.ir(self.abi),
            several => {
                LlvmType::Struct(several.iter().map(|result| result.ty.clone()).collect()).ir(self.abi)
            }
        }
    }
}

/// A symbol as both MLIR and LLVM IR spell it.
pub fn quoted(name: &str) -> String {
    if is_identifier(name) {
        return name.to_owned();
    }
    let mut text = String::from('"');
    for byte in name.bytes() {
        match byte {
            b' '..=b'~' if !matches!(byte, b'"' | b'\\') => text.push(byte.into()),
            _ => _ = write!(text, "\\{byte:02X}"),
        }
    }
    text + "\""
}

fn pointer(name: &str, slots: Vec<usize>) -> Operand {
    let piece = Piece {
        name: name.to_owned(),
        slots: slots.clone(),
        type_text: "ptr".to_owned(),
        lanes: 1,
        offset: 0,
    };
    Operand { name: name.to_owned(), slots, ty: LlvmType::Pointer, offset: 0, pieces: vec![piece] }
}

/// A descriptor's fields as parameters of their own.
fn flattened(descriptor: Operand) -> impl Iterator<Item = Operand> {
    descriptor.pieces.into_iter().map(|piece| Operand {
        name: piece.name.replace("s[", "").replace(']', ""),
        slots: piece.slots.clone(),
        ty: if piece.type_text == "ptr" { LlvmType::Pointer } else { LlvmType::Scalar(Scalar::Index) },
        offset: piece.offset,
        pieces: vec![piece],
    })
}

/// A slot as one value, which lies `at` bytes into its frame.
fn whole(number: usize, slot: &Slot, at: u64, abi: Abi) -> Operand {
    let (ty, parts) = match &slot.ty {
        Type::Element(element) => element_parts(element, abi),
        Type::Pointer | Type::Struct(_) | Type::Array { .. } => aggregate_parts(&slot.ty, abi),
        other => buffer_parts(other, abi),
    };
    let piece = |(suffix, type_text, offset, lanes): Part| Piece {
        name: format!("{}{suffix}", slot.name.replace(' ', "")),
        slots: vec![number],
        type_text,
        lanes,
        offset: at + offset,
    };
    Operand {
        name: slot.name.clone(),
        slots: vec![number],
        ty,
        offset: 0,
        pieces: parts.into_iter().map(piece).collect(),
    }
}

/// What a piece adds to its slot's name, its type, its offset and its lanes.
type Part = (String, String, u64, u64);

fn element_parts(element: &Element, abi: Abi) -> (LlvmType, Vec<Part>) {
    let scalar = element.scalar();
    let part = |suffix: &str, offset| (suffix.to_owned(), scalar.to_string(), offset, 1);
    match element {
        Element::Scalar(_) => (LlvmType::Scalar(scalar), vec![part("", 0)]),
        Element::Complex(_) => (
            LlvmType::Struct(vec![LlvmType::Scalar(scalar); 2]),
            vec![part(".re", 0), part(".im", abi.scalar(scalar).size)],
        ),
        Element::Vector { shape, .. } => {
            let (&lanes, rows) = shape.split_last().unwrap_or((&1, &[]));
            let nest = |inner, &count: &u64| LlvmType::Array(count, Box::new(inner));
            let row = |number: u64| {
                let index = |depth| format!("[{}]", number / product(&rows[depth + 1..]) % rows[depth]);
                let offset = number * abi.vector_row(lanes, scalar).size;
                ((0..rows.len()).map(index).collect(), format!("vector<{lanes}x{scalar}>"), offset, lanes)
            };
            let parts = (0..product(rows).min(Prototype::MOST_ROWS)).map(row).collect();
            (rows.iter().rev().fold(LlvmType::Vector(lanes, scalar), nest), parts)
        }
    }
}

fn aggregate_parts(ty: &Type, abi: Abi) -> (LlvmType, Vec<Part>) {
    let parts = |leaf: Leaf| match &leaf.element {
        None => vec![(leaf.path, "ptr".to_owned(), leaf.offset, 1)],
        Some(element) => {
            let within = |(suffix, text, offset, lanes): Part| {
                (leaf.path.clone() + &suffix, text, leaf.offset + offset, lanes)
            };
            element_parts(element, abi).1.into_iter().map(within).collect()
        }
    };
    (aggregate_type(ty, abi), abi.leaves(ty).0.into_iter().flat_map(parts).collect())
}

fn aggregate_type(ty: &Type, abi: Abi) -> LlvmType {
    match ty {
        Type::Element(element) => element_parts(element, abi).0,
        Type::Struct(members) => {
            LlvmType::Struct(members.iter().map(|member| aggregate_type(member, abi)).collect())
        }
        Type::Array { count, of } => LlvmType::Array(*count, aggregate_type(of, abi).into()),
        _ => LlvmType::Pointer,
    }
}

fn buffer_parts(buffer: &Type, abi: Abi) -> (LlvmType, Vec<Part>) {
    let fields = abi.record(buffer).map(|record| record.fields).unwrap_or_default();
    let index = LlvmType::Scalar(Scalar::Index);
    let ty = match fields.len() as u64 {
        1 => LlvmType::Pointer,
        2 => LlvmType::Struct(vec![index, LlvmType::Pointer]),
        3 => LlvmType::Struct(vec![LlvmType::Pointer, LlvmType::Pointer, index]),
        count => {
            let list = LlvmType::Array(count.saturating_sub(3) / 2, Box::new(index.clone()));
            LlvmType::Struct(vec![LlvmType::Pointer, LlvmType::Pointer, index, list.clone(), list])
        }
    };
    let parts = fields.iter().map(|field| {
        let is_pointer = matches!(field.role, Role::Allocated | Role::Aligned | Role::Descriptor);
        let suffix = if abi.bare_pointers { String::new() } else { format!(".{}", field.role) };
        (suffix, if is_pointer { "ptr" } else { "index" }.to_owned(), field.offset, 1)
    });
    (ty, parts.collect())
}

impl LlvmType {
    pub fn ir(&self, abi: Abi) -> String {
        match self {
            Self::Pointer => "ptr".to_owned(),
            Self::Scalar(Scalar::F16) => "half".to_owned(),
            // Where LLVM has no bf16, the lowering passes its bits.
            Self::Scalar(Scalar::Bf16) if !abi.target.has(Capability::Bf16) => "i16".to_owned(),
            Self::Scalar(Scalar::Bf16) => "bfloat".to_owned(),
            Self::Scalar(Scalar::F32) => "float".to_owned(),
            Self::Scalar(Scalar::F64) => "double".to_owned(),
            Self::Scalar(integer) => format!("i{}", abi.bits(*integer)),
            Self::Vector(lanes, scalar) => format!("<{lanes} x {}>", Self::Scalar(*scalar).ir(abi)),
            Self::Array(count, inner) => format!("[{count} x {}]", inner.ir(abi)),
            Self::Struct(members) => {
                format!(
                    "{{ {} }}",
                    members.iter().map(|member| member.ir(abi)).collect::<Vec<_>>().join(", ")
                )
            }
        }
    }

    /// As the LLVM dialect prints it.
    pub fn mlir(&self, abi: Abi) -> String {
        let prefix = if matches!(self, Self::Scalar(_) | Self::Vector(..)) { "" } else { "!llvm." };
        format!("{prefix}{}", self.nested_mlir(abi))
    }

    pub fn nested_mlir(&self, abi: Abi) -> String {
        match self {
            Self::Pointer | Self::Scalar(Scalar::Integer { .. } | Scalar::Index | Scalar::Small(_)) => {
                self.ir(abi)
            }
            Self::Scalar(Scalar::Bf16) if !abi.target.has(Capability::Bf16) => self.ir(abi),
            Self::Scalar(float) => float.to_string(),
            Self::Vector(lanes, scalar) => format!("vector<{lanes}x{}>", Self::Scalar(*scalar).mlir(abi)),
            Self::Array(count, inner) => format!("array<{count} x {}>", inner.nested_mlir(abi)),
            Self::Struct(members) => {
                let members: Vec<_> = members.iter().map(|member| member.nested_mlir(abi)).collect();
                format!("struct<({})>", members.join(", "))
            }
        }
    }
}

pub fn is_identifier(name: &str) -> bool {
    name.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
        && name.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_')
}
