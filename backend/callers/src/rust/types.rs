//! The Rust types and literals of what crosses a call.

use mlirplay_values::layout::Abi;
use mlirplay_values::types::{Element, Scalar};

use crate::form::{Form, Word};
use crate::interface::{Interface, Item, Shape};
use crate::text::{Definitions, joined};

const RANKED: &str = "
#[repr(C)]
struct MemRef<T, const RANK: usize> {
    /// Only for `free`.
    allocated: *mut T,
    /// Where the data is.
    aligned: *mut T,
    offset: Index,
    sizes: [Index; RANK],
    strides: [Index; RANK],
}";

const RANKED_ELEMENTS: &str = "
impl<T: std::fmt::Display, const RANK: usize> MemRef<T, RANK> {
    unsafe fn elements(&self) -> String {
        unsafe { elements(self.aligned, self.offset, &self.sizes, &self.strides) }
    }
}";

const UNRANKED: &str = "
#[repr(C)]
struct Unranked<T> {
    rank: Index,
    /// Its sizes and strides are really `rank` long.
    descriptor: *mut MemRef<T, 0>,
}";

const UNRANKED_ELEMENTS: &str = "
impl<T: std::fmt::Display> Unranked<T> {
    unsafe fn elements(&self) -> String {
        let rank = self.rank as usize;
        unsafe {
            let numbers = std::slice::from_raw_parts((&raw const (*self.descriptor).sizes).cast(), 2 * rank);
            elements((*self.descriptor).aligned, (*self.descriptor).offset, &numbers[..rank], &numbers[rank..])
        }
    }
}";

const NESTED: &str = r#"
/// Element `[i, j, ...]` is at `offset + i * strides[0] + j * strides[1] + ...`.
fn nested(offset: Index, sizes: &[Index], strides: &[Index], show: &dyn Fn(Index) -> String) -> String {
    let Some(&size) = sizes.first() else { return show(offset) };
    let rows: Vec<_> = (0..size).map(|i| nested(offset + i * strides[0], &sizes[1..], &strides[1..], show)).collect();
    format!("[{}]", rows.join(", "))
}"#;

const ELEMENTS: &str = "
/// The buffer must be alive.
unsafe fn elements<T: std::fmt::Display>(data: *mut T, offset: Index, sizes: &[Index], strides: &[Index]) -> String {
    nested(offset, sizes, strides, &|at| unsafe { &*data.offset(at as isize) }.to_string())
}";

const BITS: &str = "
/// The integer in `count` bits from bit `first` on, in the high bits. The bits around it are undefined.
fn bits(bytes: &[u8], first: usize, count: usize) -> u128 {
    (first..first + count).fold(0, |number, bit| number >> 1 | u128::from(bytes[bit / 8] >> (bit % 8)) << 127)
}";

const F16: &str = "
fn f16_to_f32(bits: u16) -> f32 {
    let shifted = u32::from(bits & 0x8000) << 16 | u32::from(bits & 0x7fff) << 13;
    if bits & 0x7c00 == 0x7c00 { f32::from_bits(shifted | 0x7f80_0000) } else { f32::from_bits(shifted) * 2_f32.powi(112) }
}";

/// Names types, and collects the definitions of those that it has named.
pub struct Types {
    abi: Abi,
    pub definitions: Definitions,
}

impl Types {
    pub fn new(abi: Abi) -> Self {
        Self { abi, definitions: Definitions::default() }
    }

    fn index(&mut self) {
        self.definitions.add(format!("type Index = i{};", 8 * self.abi.index_bytes));
    }

    pub fn element(&mut self, form: &Form) -> String {
        let (name, word) = (name(form), word(form));
        if !is_native(form) {
            let (align, words) = (form.extent.align, form.extent.size as usize / word.bytes());
            self.definitions.add(format!(
                "/// `{}` as it lies in memory.\n#[derive(Clone, Copy)]\n#[repr(C, align({align}))]\nstruct {name}([{}; {words}]);",
                form.element,
                word_name(word)
            ));
        }
        name
    }

    pub fn ranked(&mut self) {
        self.index();
        self.definitions.add(RANKED);
    }

    pub fn unranked(&mut self) {
        self.ranked();
        self.definitions.add(UNRANKED);
    }

    fn of(&mut self, item: &Item) -> String {
        let element = self.element(&item.form);
        match item.shape {
            Shape::Value => element,
            Shape::Bare => format!("*mut {element}"),
            Shape::Ranked(rank) => {
                self.ranked();
                format!("MemRef<{element}, {rank}>")
            }
            Shape::Unranked => {
                self.unranked();
                format!("Unranked<{element}>")
            }
        }
    }

    /// The type of all the results together.
    pub fn results(&mut self, interface: &Interface) -> String {
        if let [only] = interface.results.as_slice() {
            return self.of(only);
        }
        let member = |(number, item)| format!("    r{number}: {},\n", self.of(item));
        let members: String = interface.results.iter().enumerate().map(member).collect();
        self.definitions.add(format!("#[repr(C)]\nstruct Results {{\n{members}}}"));
        "Results".to_owned()
    }

    fn nested(&mut self) {
        self.index();
        self.definitions.add(NESTED);
    }

    /// Defines what it takes to print the item.
    pub fn display(&mut self, item: &Item) {
        if !is_native(&item.form) {
            self.display_element(&item.form);
        }
        if item.shape != Shape::Value {
            self.nested();
            self.definitions.add(ELEMENTS);
        }
        match item.shape {
            Shape::Ranked(_) => self.definitions.add(RANKED_ELEMENTS),
            Shape::Unranked => self.definitions.add(UNRANKED_ELEMENTS),
            Shape::Value | Shape::Bare => {}
        }
    }

    fn display_element(&mut self, form: &Form) {
        let number = self.number(form);
        let output = match &form.element {
            Element::Scalar(_) => "write!(f, \"{}\", number(0))".to_owned(),
            Element::Complex(_) => {
                format!(
                    "write!(f, \"({{}},{{}})\", number(0), number({}))",
                    if form.is_odd() { 8 * form.row_bytes() } else { 1 }
                )
            }
            Element::Vector { shape, .. } => {
                self.nested();
                let (sizes, strides) = (joined(shape), joined(form.lane_strides()));
                format!(
                    "f.write_str(&nested(0, &[{sizes}], &[{strides}], &|at| number(at as usize).to_string()))"
                )
            }
        };
        self.definitions.add(format!(
            "impl std::fmt::Display for {} {{\n    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {{\n        \
             let number = |at: usize| {number};\n        {output}\n    }}\n}}",
            name(form)
        ));
    }

    /// An expression for the number at word `at`, or at bit `at` if it is odd.
    fn number(&mut self, form: &Form) -> String {
        let (count, unused) = (form.bits, 128 - form.bits);
        if form.is_odd() {
            self.definitions.add(BITS);
        }
        match form.word {
            _ if form.is_bool() => "bits(&self.0, at, 1) != 0".to_owned(),
            _ if form.is_odd() && form.is_signed() => {
                format!("bits(&self.0, at, {count}) as i128 >> {unused}")
            }
            _ if form.is_odd() => format!("bits(&self.0, at, {count}) >> {unused}"),
            Word::Float(Scalar::Bf16) => "f32::from_bits(u32::from(self.0[at]) << 16)".to_owned(),
            Word::Float(Scalar::F16) => {
                self.definitions.add(F16);
                "f16_to_f32(self.0[at])".to_owned()
            }
            _ => "self.0[at]".to_owned(),
        }
    }
}

/// Odd integers are kept as bytes, and 16-bit floats as their bits.
fn word(form: &Form) -> Word {
    match form.word {
        _ if form.is_odd() => Word::Unsigned(8),
        Word::Float(Scalar::F16 | Scalar::Bf16) => Word::Unsigned(16),
        other => other,
    }
}

fn word_name(word: Word) -> String {
    match word {
        Word::Signed(bits) => format!("i{bits}"),
        Word::Unsigned(bits) => format!("u{bits}"),
        Word::Float(scalar) => scalar.to_string(),
    }
}

fn is_native(form: &Form) -> bool {
    form.is_scalar() && !form.is_odd() && word(form) == form.word
}

fn name(form: &Form) -> String {
    if is_native(form) {
        return word_name(form.word);
    }
    form.name().split('_').map(|part| part[..1].to_uppercase() + &part[1..]).collect()
}

pub fn literal(form: &Form, cell: &[u8]) -> String {
    let word = word(form);
    let spelled = |text: String| {
        text.replace("nan", &format!("{}::NAN", word_name(word)))
            .replace("inf", &format!("{}::INFINITY", word_name(word)))
    };
    let words = joined(word.texts(cell).map(spelled));
    if is_native(form) { words } else { format!("{}([{words}])", name(form)) }
}
