//! Declares the kernel so that C's calling convention puts each value where LLVM's expects it.

use mlirplay_api::convention::{Level, Span};
use mlirplay_protocol::kernel::ADAPTER;
use mlirplay_targets::{Capability, Target};
use mlirplay_values::prototype::{Symbol, is_identifier};
use mlirplay_values::signature::Signature;
use mlirplay_values::types::{Element, Scalar};

use super::types::{Types, declared, word};
use crate::form::{Form, Word};
use crate::interface::{Interface, Item, Shape};
use crate::text::{c_string, joined};

const XMM_BYTES: u64 = 16;
const XMM_TYPE: &str = "\
// LLVM passes each row of a vector in an SSE register, where C would use memory or other registers.
typedef char xmm __attribute__((vector_size(16)));";

const XMM_AT: &str = "
static inline xmm xmm_at(const void *vector, size_t offset, size_t size) {
  xmm lanes = {0};
  memcpy(&lanes, (const char *)vector + offset, size);
  return lanes;
}";

struct Parameter {
    declaration: Span,
    value: String,
}

pub struct CCall {
    /// C cannot make the call, and goes through the adapter.
    pub adapted: bool,
    /// What C calls the function, and its symbol if that differs.
    name: String,
    label: Option<String>,
    parameters: Vec<Parameter>,
    returned: Option<Span>,
}

/// The C declaration of the function.
pub fn declaration(signature: &Signature, symbol: Symbol) -> Level {
    let interface = Interface::new(signature, symbol);
    let mut types = Types::new(signature.abi);
    let invocation = CCall::new(&interface, &mut types);
    let is_complex =
        |item: &Item| item.shape == Shape::Value && matches!(item.form.element, Element::Complex(_));
    let note = if invocation.adapted {
        "C has no type that travels as LLVM passes this, so it calls a small adapter in LLVM IR."
    } else if interface.arguments.iter().any(is_complex) {
        "A complex number is two parameters, not a `_Complex`."
    } else {
        ""
    };
    Level {
        title: "In C".to_owned(),
        spans: invocation.spans(),
        note: note.to_owned(),
        definitions: types.definitions.text("\n").trim_end().to_owned(),
    }
}

impl CCall {
    pub fn new(interface: &Interface, types: &mut Types) -> Self {
        let direct = |types: &mut Types| Self::direct(interface, types);
        // A trial first, so that a failed attempt leaves no definitions behind.
        direct(&mut Types::new(interface.abi)).and_then(|_| direct(types)).unwrap_or_else(|| {
            let result = (!interface.results.is_empty()).then(|| result_pointer(interface, types));
            let arguments =
                interface.arguments.iter().map(|item| by_pointer(&types.of(item), &item.place, &[item.slot]));
            let parameters = result.into_iter().chain(arguments).collect();
            Self { adapted: true, name: ADAPTER.to_owned(), label: None, parameters, returned: None }
        })
    }

    fn direct(interface: &Interface, types: &mut Types) -> Option<Self> {
        let target = interface.abi.target;
        let mut parameters = Vec::new();
        let returned = match interface.results.as_slice() {
            [] => None,
            _ if interface.result_comes_first() => {
                parameters.push(result_pointer(interface, types));
                None
            }
            [only] => Some(Span::new(return_type(only, target, types)?, &[only.slot])),
            _ => return None,
        };
        for item in &interface.arguments {
            let (ty, name, slots) = (types.of(item), &item.place, [item.slot]);
            let parts = match item.shape {
                Shape::Value => by_value(&item.form, name, target, types)?,
                Shape::Bare => vec![(declared(&ty, name), name.clone())],
                _ if interface.symbol == Symbol::Wrapper => {
                    vec![(format!("{ty} *{name}"), format!("&{name}"))]
                }
                _ => return None,
            };
            parameters.extend(
                parts
                    .into_iter()
                    .map(|(text, value)| Parameter { declaration: Span::new(text, &slots), value }),
            );
        }
        // A plain symbol could be a keyword, or a function that a header declares.
        let symbol = interface.prototype.name.clone();
        let (name, label) = match interface.symbol {
            Symbol::Wrapper if is_identifier(&symbol) => (symbol, None),
            _ => ("kernel".to_owned(), Some(symbol)),
        };
        Some(Self { adapted: false, name, label, parameters, returned })
    }

    fn spans(&self) -> Vec<Span> {
        let returned = self.returned.clone().unwrap_or_else(|| Span::new("void", &[]));
        let gap = if returned.text.ends_with('*') { "" } else { " " };
        let opening = format!("{gap}{}({}", self.name, if self.parameters.is_empty() { "void" } else { "" });
        let label =
            self.label.as_ref().map(|symbol| format!(" __asm__({})", c_string(symbol))).unwrap_or_default();
        let parameters = self.parameters.iter().map(|parameter| parameter.declaration.clone());
        [vec![returned], Span::list(&opening, parameters, &format!("){label};"))].concat()
    }

    pub fn declaration_text(&self) -> String {
        self.spans().into_iter().map(|span| span.text).collect()
    }

    pub fn statements(&self, interface: &Interface, types: &mut Types) -> Vec<String> {
        let call =
            format!("{}({})", self.name, joined(self.parameters.iter().map(|parameter| &parameter.value)));
        let Some(first) = interface.results.first() else { return vec![format!("{call};")] };
        let variable = declared(&types.results(interface), interface.result_variable());
        match &self.returned {
            None => vec![format!("{variable};"), format!("{call};")],
            Some(returned) if first.shape == Shape::Value && !first.form.is_scalar() => vec![
                format!("{} returned = {call};", returned.text),
                format!("{variable};"),
                "memcpy(&result, &returned, sizeof result);".to_owned(),
            ],
            Some(_) => vec![format!("{variable} = {call};")],
        }
    }
}

fn by_pointer(ty: &str, name: &str, slots: &[usize]) -> Parameter {
    Parameter { declaration: Span::new(declared(ty, &format!("*{name}")), slots), value: format!("&{name}") }
}

fn result_pointer(interface: &Interface, types: &mut Types) -> Parameter {
    let slots: Vec<_> = interface.results.iter().map(|item| item.slot).collect();
    by_pointer(&types.results(interface), interface.result_variable(), &slots)
}

/// The parameters that carry a value, each with the expression to pass.
fn by_value(form: &Form, name: &str, target: Target, types: &mut Types) -> Option<Vec<(String, String)>> {
    let number = |name: &str, value: &str| match form.word {
        Word::Float(Scalar::F16 | Scalar::Bf16) if !target.has(Capability::HalvesInC) => None,
        // LLVM may split these between a register and the stack, which it never does to an i128.
        Word::Unsigned(128) if form.bits < 128 && target.has(Capability::OddIntegersAsTwoWords) => {
            Some(vec![
                (format!("uint64_t {name}_low"), format!("(uint64_t){value}")),
                (format!("uint64_t {name}_high"), format!("(uint64_t)({value} >> 64)")),
            ])
        }
        _ => Some(vec![(declared(&word(form.word), name), value.to_owned())]),
    };
    match form.element {
        Element::Scalar(_) => number(name, name),
        Element::Complex(_) => {
            let part = |at, suffix| number(&format!("{name}_{suffix}"), &format!("{name}.parts[{at}]"));
            Some([part(0, "re")?, part(1, "im")?].concat())
        }
        Element::Vector { .. } if !has_plain_lanes(form, target) => None,
        Element::Vector { .. } if fills_xmm(form) => {
            types.definitions.add(XMM_TYPE);
            types.definitions.add(XMM_AT);
            let size = form.row_bytes();
            let part = |at| (format!("xmm {name}_{at}"), format!("xmm_at(&{name}, {}, {size})", at * size));
            Some((0..form.extent.size / size).map(part).collect())
        }
        Element::Vector { .. } => {
            let lanes = (0..form.words()).filter(|at| at % form.lanes().next_power_of_two() < form.lanes());
            lanes.map(|at| number(&format!("{name}_{at}"), &format!("{name}.parts[{at}]"))?.pop()).collect()
        }
    }
}

/// Whether C can follow LLVM in passing the vector. Other lanes are widened or packed on the way, and where a
/// wider row travels depends on the processor.
fn has_plain_lanes(form: &Form, target: Target) -> bool {
    let is_plain = !form.is_odd() && !matches!(form.word, Word::Float(Scalar::F16 | Scalar::Bf16));
    target.has(Capability::SseVectorsInC)
        && is_plain
        && form.row_bytes() <= XMM_BYTES
        && form.extent.size <= 16 * XMM_BYTES
}

/// Whether each row travels in an SSE register. Otherwise each lane is a parameter.
fn fills_xmm(form: &Form) -> bool {
    form.lanes() > 1 && (form.lanes().is_power_of_two() || form.row_bytes() == XMM_BYTES)
}

fn return_type(item: &Item, target: Target, types: &mut Types) -> Option<String> {
    let form = &item.form;
    match (item.shape, &form.element, form.word) {
        (Shape::Bare, ..) => Some(types.of(item)),
        (Shape::Value, Element::Scalar(_), Word::Float(Scalar::F16 | Scalar::Bf16))
            if !target.has(Capability::HalvesInC) =>
        {
            None
        }
        // C would count on the callee to extend a narrow integer, and LLVM's does not.
        (Shape::Value, Element::Scalar(_), Word::Signed(..64) | Word::Unsigned(..64))
            if !target.has(Capability::CallerExtendsResults) =>
        {
            Some(format!("uint{}_t", 8 * target.pointer_bytes))
        }
        (Shape::Value, Element::Scalar(_), _) => Some(word(form.word)),
        (Shape::Value, Element::Vector { .. }, _)
            if has_plain_lanes(form, target) && fills_xmm(form) && form.rows().is_empty() =>
        {
            types.definitions.add(XMM_TYPE);
            Some("xmm".to_owned())
        }
        _ => None,
    }
}
