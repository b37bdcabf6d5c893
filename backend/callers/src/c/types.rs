//! The C types and literals of what crosses a call.

use mlirplay_values::layout::Abi;
use mlirplay_values::types::{Element, Scalar};

use crate::form::{Form, Word};
use crate::interface::{Interface, Item, Shape};
use crate::text::{Definitions, joined};

/// Names types, and collects the definitions of those that it has named.
pub struct Types {
    abi: Abi,
    pub definitions: Definitions,
}

impl Types {
    pub fn new(abi: Abi) -> Self {
        Self { abi, definitions: Definitions::default() }
    }

    pub fn index(&mut self) {
        self.definitions.add(format!("typedef int{}_t Index;", 8 * self.abi.index_bytes));
    }

    pub fn element(&mut self, form: &Form) -> String {
        let (word, words, name) = (word(form.word), form.words(), form.name());
        match form.element {
            Element::Scalar(_) => return word,
            Element::Complex(_) => {
                self.definitions.add(format!("typedef struct {{\n  {word} parts[2];\n}} {name};"))
            }
            Element::Vector { .. } => self.definitions.add(format!(
                "// A vector's rows are padded to a power of two bytes, and aligned to it.\n\
                 typedef struct {{\n  _Alignas({}) {word} parts[{words}];\n}} {name};",
                form.extent.align
            )),
        }
        name
    }

    pub fn ranked(&mut self, form: &Form, rank: usize) -> String {
        self.index();
        let (element, name) = (self.element(form), format!("memref_{rank}d_{}", form.name()));
        let lists = if rank == 0 {
            String::new()
        } else {
            format!("  Index sizes[{rank}];\n  Index strides[{rank}];\n")
        };
        self.definitions.add(format!(
            "typedef struct {{\n  {element} *allocated; // only for free()\n  {element} *aligned;   // where the data is\n  \
             Index offset;\n{lists}}} {name};"
        ));
        name
    }

    pub fn unranked(&mut self) -> &'static str {
        self.index();
        self.definitions.add("typedef struct {\n  Index rank;\n  void *descriptor;\n} memref_unranked;");
        "memref_unranked"
    }

    pub fn any_rank(&mut self) -> &'static str {
        self.index();
        self.definitions.add(
            "typedef struct {\n  void *allocated;\n  void *aligned;\n  Index offset;\n  Index sizes_then_strides[];\n} memref_any_rank;",
        );
        "memref_any_rank"
    }

    pub fn of(&mut self, item: &Item) -> String {
        match item.shape {
            Shape::Value => self.element(&item.form),
            Shape::Ranked(rank) => self.ranked(&item.form, rank),
            Shape::Unranked => self.unranked().to_owned(),
            Shape::Bare => format!("{} *", self.element(&item.form)),
        }
    }

    /// The type of all the results together.
    pub fn results(&mut self, interface: &Interface) -> String {
        if let [only] = interface.results.as_slice() {
            return self.of(only);
        }
        let member = |(number, item)| format!("  {};\n", declared(&self.of(item), &format!("r{number}")));
        let members: String = interface.results.iter().enumerate().map(member).collect();
        self.definitions.add(format!("typedef struct {{\n{members}}} Results;"));
        "Results".to_owned()
    }
}

/// `float x` or `float *x`.
pub fn declared(ty: &str, name: &str) -> String {
    if ty.ends_with('*') { format!("{ty}{name}") } else { format!("{ty} {name}") }
}

pub fn word(word: Word) -> String {
    match word {
        Word::Unsigned(128) => "unsigned __int128".to_owned(),
        Word::Unsigned(bits) => format!("uint{bits}_t"),
        Word::Signed(bits) => format!("int{bits}_t"),
        Word::Float(Scalar::F16) => "_Float16".to_owned(),
        Word::Float(Scalar::Bf16) => "__bf16".to_owned(),
        Word::Float(Scalar::F32) => "float".to_owned(),
        Word::Float(_) => "double".to_owned(),
    }
}

/// The initialiser of one element.
pub fn literal(form: &Form, cell: &[u8]) -> String {
    let spelled = |text: String| match (form.word, text.parse::<u128>()) {
        (Word::Float(_), _) if text.ends_with("nan") => text.to_uppercase(),
        (Word::Float(_), _) if text.ends_with("inf") => text.replace("inf", "INFINITY"),
        (Word::Float(Scalar::F32), _) => text + "f",
        (Word::Signed(64), _) if text == i64::MIN.to_string() => "INT64_MIN".to_owned(),
        (Word::Unsigned(_), Ok(wide)) if wide >> 64 != 0 => {
            format!("((unsigned __int128){:#x} << 64 | {:#x})", wide >> 64, wide as u64)
        }
        (Word::Unsigned(_), Ok(large)) if large >> 63 != 0 => text + "u",
        _ => text,
    };
    let words = joined(form.word.texts(cell).map(spelled));
    if form.is_scalar() { words } else { format!("{{{{{words}}}}}") }
}
