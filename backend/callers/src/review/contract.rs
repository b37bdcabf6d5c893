//! What one symbol of a compiled function wants of whoever calls it, piece by piece.

use mlirplay_values::layout::Abi;
use mlirplay_values::prototype::{Piece, Prototype, Symbol, quoted};
use mlirplay_values::signature::Signature;
use mlirplay_values::type_text;
use mlirplay_values::types::{Buffer, Element, Scalar, Slot, Type};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Want {
    /// A pointer to the room for all the results.
    Results,
    /// A pointer to the slot's descriptor.
    Descriptor,
    /// A pointer to elements.
    Data(Element),
    Pointer,
    Number(Scalar),
    Vector {
        bytes: u64,
    },
}

#[derive(Clone, Debug)]
pub struct Wanted {
    /// As in `%x.size0`.
    pub name: String,
    pub slot: usize,
    /// For a piece of a result, where it lies among them all.
    pub offset: u64,
    pub want: Want,
}

pub struct Contract<'a> {
    pub signature: &'a Signature,
    pub symbol: Symbol,
    pub abi: Abi,
    /// It is a `func.func` with descriptors, and so has a C wrapper if it asks for one.
    pub can_be_wrapped: bool,
    pub has_wrapper: bool,
    /// False for a source in the LLVM dialect, whose pointers may not tell what they point at.
    pub knows_elements: bool,
    /// The arguments and then the results.
    pub(super) slots: Vec<Slot>,
    pub(super) argument_count: usize,
    pub(super) parameters: Vec<Wanted>,
    /// Whether they are returned or stored.
    pub(super) results: Vec<Wanted>,
}

impl<'a> Contract<'a> {
    pub fn new(signature: &'a Signature, symbol: Symbol, can_be_wrapped: bool, has_wrapper: bool) -> Self {
        let (abi, (arguments, results)) = (signature.abi, signature.passed());
        let (argument_count, slots) = (arguments.len(), [arguments, results].concat());
        let wanted = |piece: &Piece, is_parameter: bool| {
            let slot = piece.slots[0];
            let want = match &slots[slot].ty {
                _ if is_parameter && slot >= argument_count => Want::Results,
                Type::Buffer(_) if is_parameter && symbol == Symbol::Wrapper => Want::Descriptor,
                Type::Buffer(buffer) if abi.bare_pointers || piece.name.ends_with(".aligned") => {
                    Want::Data(buffer.element.clone())
                }
                _ => by_value(piece, abi),
            };
            Wanted { name: piece.name.clone(), slot, offset: piece.offset, want }
        };
        let parameters =
            Prototype::new(signature, symbol, abi).parameter_pieces().map(|it| wanted(it, true)).collect();
        let results = Prototype::new(signature, Symbol::Plain, abi)
            .result_pieces()
            .map(|it| wanted(it, false))
            .collect();
        let can_be_wrapped = can_be_wrapped && !abi.bare_pointers;
        Self {
            signature,
            symbol,
            abi,
            can_be_wrapped,
            has_wrapper,
            knows_elements: true,
            slots,
            argument_count,
            parameters,
            results,
        }
    }

    pub(super) fn of_wrapper(&self) -> Self {
        Self::new(self.signature, Symbol::Wrapper, self.can_be_wrapped, self.has_wrapper)
    }

    /// As in `@scale`.
    pub(super) fn function(&self) -> String {
        format!("@{}", quoted(&self.signature.function.name))
    }

    pub fn symbol_name(&self) -> String {
        self.symbol.name(&self.signature.function.name)
    }

    pub(super) fn result_comes_first(&self) -> bool {
        self.parameters.first().is_some_and(|first| first.want == Want::Results)
    }

    /// The pieces that the call itself returns.
    pub(super) fn returned(&self) -> &[Wanted] {
        if self.result_comes_first() { &[] } else { &self.results }
    }

    pub(super) fn result_slots(&self) -> std::ops::Range<usize> {
        self.argument_count..self.slots.len()
    }

    pub(super) fn buffer(&self, slot: usize) -> Option<&Buffer> {
        if let Type::Buffer(buffer) = &self.slots[slot].ty { Some(buffer) } else { None }
    }

    pub(super) fn takes_descriptors(&self) -> bool {
        !self.abi.bare_pointers && (0..self.argument_count).any(|slot| self.buffer(slot).is_some())
    }

    /// As in `%x of @scale`, or `the result of @scale`.
    pub(super) fn slot_name(&self, slot: usize) -> String {
        let is_only_result = self.result_slots() == (slot..slot + 1);
        format!(
            "{} of {}",
            if is_only_result { "the result" } else { &self.slots[slot].name },
            self.function()
        )
    }
}

fn by_value(piece: &Piece, abi: Abi) -> Want {
    let lane = piece.type_text.strip_suffix('>').and_then(|text| type_text::scalar(text.split_once('x')?.1));
    match (lane, type_text::scalar(&piece.type_text)) {
        (Some(lane), _) => Want::Vector { bytes: (piece.lanes * u64::from(abi.bits(lane))).div_ceil(8) },
        (None, Some(scalar)) => Want::Number(scalar),
        (None, None) => Want::Pointer,
    }
}
