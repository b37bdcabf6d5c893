//! Functions, as their callers see them.

use serde::{Deserialize, Serialize};

use crate::layout::Abi;
use crate::types::{Buffer, Slot, Type};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Function {
    /// Without `@` or quotes.
    pub name: String,
    pub public: bool,
    /// The source line that defines it, or 0.
    pub line: u32,
    pub arguments: Vec<Slot>,
    pub results: Vec<Slot>,
}

/// A compiled entry. None of its types is [`Type::Unsupported`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Signature {
    /// As written, unless the pipeline added or dropped arguments or results.
    pub function: Function,
    /// After bufferization, slot for slot.
    pub bufferized: Function,
    pub abi: Abi,
    /// As written, if it has sparse tensors. For each of those, `function` has the buffers and sizes that store it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sparse: Option<Function>,
}

impl Signature {
    /// The function whose arguments a request gives, and whose values a run reports.
    pub fn shown(&self) -> &Function {
        self.sparse.as_ref().unwrap_or(&self.function)
    }

    /// The arguments and the results under their written names, with the types that cross the call.
    pub fn passed(&self) -> (Vec<Slot>, Vec<Slot>) {
        let Self { function, bufferized, abi, .. } = self;
        (
            passed(&function.arguments, &bufferized.arguments, *abi),
            passed(&function.results, &bufferized.results, *abi),
        )
    }
}

/// The function that runs when a request names none.
pub fn default_entry(functions: &[Function]) -> Option<&Function> {
    let main = functions.iter().find(|function| function.name == "main");
    main.or_else(|| functions.iter().find(|function| function.public)).or(functions.first())
}

/// The slots as written, since users think in those types, but with the layouts that the compiled code has.
fn passed(written: &[Slot], bufferized: &[Slot], abi: Abi) -> Vec<Slot> {
    let merge = |(written, compiled): (&Slot, &Slot)| {
        let ty = match (&written.ty, &compiled.ty) {
            (Type::Buffer(a), Type::Buffer(b)) if abi.element(&a.element) == abi.element(&b.element) => {
                Type::Buffer(Buffer { kind: a.kind, element: a.element.clone(), ..b.clone() })
            }
            (Type::Element(a), Type::Element(b)) if abi.element(a) == abi.element(b) => written.ty.clone(),
            _ => compiled.ty.clone(),
        };
        Slot { ty, ..written.clone() }
    };
    written.iter().zip(bufferized).map(merge).collect()
}
