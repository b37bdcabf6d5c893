//! The ctypes and NumPy types of what crosses a call.

use mlirplay_values::layout::Abi;
use mlirplay_values::types::{Element, Scalar};

use crate::form::{Form, Word};
use crate::interface::{Interface, Item, Shape};
use crate::text::{Definitions, joined};

pub const VIEW: &str = r#"
def view(address, dtype, offset=0, sizes=(), strides=()):
    """The elements behind a pointer, not copied. MLIR counts strides in elements, and NumPy in bytes."""
    dtype = np.dtype(dtype)
    if 0 in sizes:
        return np.empty(tuple(sizes), dtype)
    first = np.frombuffer((ctypes.c_char * dtype.itemsize).from_address(address + offset * dtype.itemsize), dtype)
    steps = [stride * dtype.itemsize for stride in strides]
    return np.lib.stride_tricks.as_strided(first, (*sizes, *first.shape[1:]), (*steps, *first.strides[1:]))"#;

const RANKED: &str = r#"
def memref(rank):
    """The type of a descriptor."""

    class MemRef(ctypes.Structure):
        _fields_ = [
            ("allocated", ctypes.c_void_p),  # only for free()
            ("aligned", ctypes.c_void_p),  # where the data is
            ("offset", Index),
            ("sizes", Index * rank),
            ("strides", Index * rank),
        ]

        def to_numpy(self, dtype):
            return view(self.aligned, dtype, self.offset, self.sizes, self.strides)

    return MemRef"#;

const UNRANKED: &str = r#"
class Unranked(ctypes.Structure):
    _fields_ = [("rank", Index), ("descriptor", ctypes.c_void_p)]

    def ranked(self):
        return memref(self.rank).from_address(self.descriptor)"#;

const UNPACK: &str = r#"
def unpack(rows, bits, lanes, signed):
    """The integers that are packed, `bits` each, into the bytes along the last axis."""
    wholes = [int.from_bytes(row.tobytes(), "little") for row in rows.reshape(-1, rows.shape[-1])]
    numbers = [(whole >> lane * bits) % 2**bits for whole in wholes for lane in range(lanes)]
    numbers = [number - 2**bits if signed and number >> (bits - 1) else number for number in numbers]
    return np.array(numbers, object).reshape(*rows.shape[:-1], lanes)"#;

const BF16: &str = r#"
def from_bf16(bits):
    """NumPy has no bf16, which is the upper half of a float32."""
    return np.asarray(bits.astype(np.uint32) << np.uint32(16)).view(np.float32)"#;

/// Names types, and collects the definitions of those that it has named.
pub struct Types {
    abi: Abi,
    pub definitions: Definitions,
}

impl Types {
    pub fn new(abi: Abi) -> Self {
        Self { abi, definitions: Definitions::default() }
    }

    pub fn ranked(&mut self, rank: usize) -> String {
        self.definitions.add(format!("Index = ctypes.c_int{}", 8 * self.abi.index_bytes));
        self.definitions.add(VIEW);
        self.definitions.add(RANKED);
        format!("memref({rank})")
    }

    pub fn of(&mut self, item: &Item) -> String {
        match item.shape {
            Shape::Value => {
                ctype(&item.form).unwrap_or_else(|| format!("(ctypes.c_uint8 * {})", item.form.extent.size))
            }
            Shape::Bare => "ctypes.c_void_p".to_owned(),
            Shape::Ranked(rank) => self.ranked(rank),
            Shape::Unranked => {
                self.ranked(0);
                self.definitions.add(UNRANKED);
                "Unranked".to_owned()
            }
        }
    }

    /// The type of all the results together.
    pub fn results(&mut self, interface: &Interface) -> String {
        if let [only] = interface.results.as_slice() {
            return self.of(only);
        }
        let (mut members, mut end) = (String::new(), 0);
        for (number, (item, (at, record))) in
            interface.results.iter().zip(&interface.frame.members).enumerate()
        {
            if *at > end {
                members += &format!("        (\"padding{number}\", ctypes.c_uint8 * {}),\n", at - end);
            }
            members += &format!("        (\"r{number}\", {}),\n", self.of(item));
            end = at + record.extent.size;
        }
        // Room for a store that covers the padding at the end too.
        if interface.frame.extent.size > end {
            members +=
                &format!("        (\"padding\", ctypes.c_uint8 * {}),\n", interface.frame.extent.size - end);
        }
        self.definitions.add(format!("class Results(ctypes.Structure):\n    _fields_ = [\n{members}    ]"));
        "Results".to_owned()
    }

    /// Turns an array of `cell_dtype` into one of the element's numbers.
    pub fn decoded(&mut self, form: &Form, mut array: String) -> String {
        let has_lanes = !form.element.shape().is_empty();
        if form.is_odd() {
            self.definitions.add(UNPACK);
            let signed = if form.is_signed() { "True" } else { "False" };
            array = format!("unpack({array}, {}, {}, signed={signed})", form.bits, form.lanes());
            array += if has_lanes { "" } else { "[..., 0]" };
            array += if form.is_bool() { ".astype(bool)" } else { "" };
        } else if has_lanes && !form.lanes().is_power_of_two() {
            array += &format!("[..., :{}]", form.lanes());
        }
        if form.word == Word::Float(Scalar::Bf16) {
            self.definitions.add(BF16);
            array = format!("from_bf16({array})");
        }
        array
    }
}

/// How the item has to be aligned, if more strictly than ctypes knows.
pub fn align(item: &Item) -> u64 {
    if item.shape == Shape::Value { item.form.extent.align } else { 1 }
}

/// The ctypes type that travels as this scalar does.
pub fn ctype(form: &Form) -> Option<String> {
    match form.word {
        _ if !form.is_scalar() => None,
        Word::Unsigned(128) | Word::Float(Scalar::F16 | Scalar::Bf16) => None,
        Word::Signed(bits) => Some(format!("ctypes.c_int{bits}")),
        Word::Unsigned(bits) => Some(format!("ctypes.c_uint{bits}")),
        Word::Float(Scalar::F32) => Some("ctypes.c_float".to_owned()),
        Word::Float(_) => Some("ctypes.c_double".to_owned()),
    }
}

/// NumPy has neither 128-bit integers nor bf16.
fn word(form: &Form) -> Word {
    match form.word {
        Word::Unsigned(128) => Word::Unsigned(64),
        Word::Float(Scalar::Bf16) => Word::Unsigned(16),
        other => other,
    }
}

pub fn words(form: &Form, bytes: &[u8]) -> impl Iterator<Item = String> {
    word(form).texts(bytes).map(|text| text.replace("nan", "np.nan").replace("inf", "np.inf"))
}

pub fn word_dtype(form: &Form) -> String {
    match word(form) {
        Word::Signed(bits) => format!("np.int{bits}"),
        Word::Unsigned(bits) => format!("np.uint{bits}"),
        Word::Float(_) => format!("np.float{}", form.bits),
    }
}

/// The dtype of one element, padding included.
pub fn cell_dtype(form: &Form) -> String {
    let mut shape = match (&form.element, form.word) {
        (Element::Complex(_), Word::Float(Scalar::F32 | Scalar::F64)) => {
            return format!("np.complex{}", 2 * form.bits);
        }
        (Element::Complex(_), _) => vec![2],
        _ => form.rows().to_vec(),
    };
    if form.is_odd() {
        shape.push(form.row_bytes());
        return format!("(np.uint8, {})", tuple(&shape));
    }
    if !form.element.shape().is_empty() {
        shape.push(form.lanes().next_power_of_two());
    }
    if shape.is_empty() { word_dtype(form) } else { format!("({}, {})", word_dtype(form), tuple(&shape)) }
}

pub(super) fn tuple(numbers: &[impl ToString]) -> String {
    format!(
        "({}{})",
        joined(numbers.iter().map(ToString::to_string)),
        if numbers.len() == 1 { "," } else { "" }
    )
}
