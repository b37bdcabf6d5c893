//! Stands between the user's own caller and a function, so that the runtime's `boundary.c` sees what crosses the call.
//!
//! A shim has exactly the function's type. So it receives what the function would, whatever the caller has declared.
//! Only a narrow integer result may be widened, to see the rest of its register.

use mlirplay_protocol::watch::DYNAMIC;
use mlirplay_targets::Capability;
use mlirplay_values::layout::{Abi, Frame};
use mlirplay_values::prototype::{Operand, Prototype, Symbol};
use mlirplay_values::signature::Signature;
use mlirplay_values::types::{Slot, Type};

use super::ir::{Builder, Module, Value};
use super::trampoline::{read, write};
use super::watch::POSITION;

pub struct Shim<'a> {
    /// That symbol of the signature's.
    pub function: Value,
    pub signature: &'a Signature,
    pub symbol: Symbol,
    /// Its position among the bound functions.
    pub number: usize,
    /// The caller's declaration, if what that assumes of a narrow result is to be checked.
    pub declaration: Option<Value>,
    /// The caller's types would also fit if it passed the result pointer last.
    pub may_be_reversed: bool,
}

/// How C expects a narrow integer to be returned.
struct Extension {
    bits: u32,
    is_signed: bool,
}

impl Shim<'_> {
    pub(super) fn add_to(&self, module: &Module) -> Value {
        let Self { function, signature, symbol, number, .. } = *self;
        let (abi, (arguments, results)) = (signature.abi, signature.passed());
        let [inward, outward] =
            [&arguments, &results].map(|slots| abi.frame(slots).expect("every type can be passed"));
        let extension = self.extension();
        let result = extension.as_ref().map_or(function.result_type(), |it| module.integer(it.bits));
        let shim = module.add_glue_like(&format!("mlirplay.shim.{number}"), function, result);
        let (builder, parameters, word) =
            (Builder::in_empty_body(module, shim), shim.parameters(), module.integer(64));
        let (frame, mut stored) = (builder.frame(inward.extent.size), builder.frame(outward.extent.size));
        let mut is_returned = !results.is_empty();
        for (operand, &parameter) in Prototype::new(signature, symbol, abi).parameters.iter().zip(&parameters)
        {
            let slot = operand.slots[0];
            match inward.members.get(slot) {
                None => (stored, is_returned) = (builder.address(parameter), false),
                Some((start, record))
                    if symbol == Symbol::Wrapper && matches!(arguments[slot].ty, Type::Buffer(_)) =>
                {
                    builder.copy(builder.offset(frame, *start), parameter, record.extent.size);
                }
                Some((start, _)) => write(&builder, parameter, builder.offset(frame, start + operand.offset)),
            }
        }

        let mut plan = [
            number as u64,
            abi.index_bytes,
            inward.extent.size,
            outward.extent.size,
            arguments.len() as u64,
            (arguments.len() + results.len()) as u64,
        ]
        .map(|it| it as i64)
        .to_vec();
        let memrefs: Vec<_> = memrefs(&arguments, &inward, 0, abi)
            .chain(memrefs(&results, &outward, arguments.len(), abi))
            .collect();
        let has_room = !is_returned && !results.is_empty();
        plan.extend(
            [memrefs.len() as i64, has_room.into(), self.may_be_reversed.into()]
                .into_iter()
                .chain(memrefs.concat()),
        );
        let plan = module.add_variable(module.words(&plan));
        let position = builder.load(word, module.external_variable(POSITION, word));
        let call = builder.call_runtime("mlirplay_enter", word, &[plan, frame, stored]);
        let mut returned = builder.call_as(function, result, &parameters);
        returned.pass_like(function);
        if let Some(Extension { is_signed, .. }) = extension {
            let narrow = builder.resize(returned, function.result_type());
            let meant =
                if is_signed { builder.extend_sign(narrow, result) } else { builder.resize(narrow, result) };
            let widen = |value| {
                if is_signed { builder.extend_sign(value, word) } else { builder.resize(value, word) }
            };
            let is_signed = word.constant(is_signed.into());
            builder.call_runtime(
                "mlirplay_check_extension",
                module.void(),
                &[plan, widen(returned), widen(meant), is_signed],
            );
            returned = meant;
            builder.store(narrow, stored);
        } else if is_returned {
            builder.store(returned, stored);
        }
        builder.call_runtime("mlirplay_leave", module.void(), &[plan, frame, stored, call, position]);
        // The runtime may have changed a descriptor.
        let has_descriptor = results.iter().any(|slot| matches!(slot.ty, Type::Buffer(_)));
        builder.ret(if is_returned && has_descriptor {
            builder.load(returned.ty(), stored)
        } else {
            returned
        });
        shim
    }

    /// Without `llvm.zeroext` or `llvm.signext`, a function leaves the rest of its register undefined. C may count on it.
    fn extension(&self) -> Option<Extension> {
        let (declaration, target) = (self.declaration?, self.signature.abi.target);
        let [own, declared] = [self.function, declaration].map(|it| it.result_type().integer_bits());
        let [zeros, sign] = ["zeroext", "signext"].map(|name| declaration.has_result_attribute(name));
        let fills_register = (zeros || sign) && !target.has(Capability::CallerExtendsResults);
        let bits = if fills_register { target.index_bits() } else { declared?.max(8) };
        let is_promised = ["zeroext", "signext"].iter().any(|name| self.function.has_result_attribute(name));
        let is_assumed = own == declared || own == Some(1) && declared == Some(8);
        (is_assumed && !is_promised && own? < bits)
            .then_some(Extension { bits, is_signed: sign && own != Some(1) })
    }
}

/// The words of each `Memref` of the runtime's.
fn memrefs(slots: &[Slot], frame: &Frame, first: usize, abi: Abi) -> impl Iterator<Item = Vec<i64>> {
    (first..).zip(slots).zip(&frame.members).filter_map(move |((number, slot), (at, _))| {
        let (Type::Buffer(buffer), false) = (&slot.ty, abi.bare_pointers) else { return None };
        let rank = buffer.shape.as_ref().map(Vec::len);
        let offset = buffer.layout.as_ref().map_or(Some(0), |layout| layout.offset);
        let element_bytes = abi.element(&buffer.element).size;
        let head = [
            number as i64,
            *at as i64,
            rank.map_or(DYNAMIC, |it| it as i64),
            element_bytes as i64,
            buffer.layout.is_none().into(),
        ];
        let sizes = buffer.shape.iter().flatten().map(|size| size.map(|it| it as i64));
        let strides = (0..rank.unwrap_or(0)).map(|at| *buffer.layout.as_ref()?.strides.get(at)?);
        let known = [offset].into_iter().chain(sizes).chain(strides);
        Some(head.into_iter().chain(known.map(|it| it.unwrap_or(DYNAMIC))).collect())
    })
}

/// What a generated caller's `adapter.ll` defines: a function that takes the result and each argument by pointer, and
/// calls `plain`.
pub fn add_adapter(module: &Module, plain: Value, signature: &Signature) -> Value {
    let first = usize::from(!signature.bufferized.results.is_empty());
    let adapter = module
        .add_glue("mlirplay.adapter", &vec![module.pointer(); first + signature.bufferized.arguments.len()]);
    let (builder, pointers) = (Builder::in_new_body(module, adapter), adapter.parameters());
    let operands = Prototype::new(signature, Symbol::Plain, signature.abi)
        .parameters
        .into_iter()
        .zip(plain.parameters());
    let load = |(operand, parameter): (Operand, Value)| {
        read(&builder, parameter.ty(), builder.offset(pointers[first + operand.slots[0]], operand.offset))
    };
    let returned = builder.call(plain, &operands.map(load).collect::<Vec<_>>());
    returned.pass_like(plain);
    if first == 1 {
        builder.store(returned, pointers[0]);
    }
    adapter
}
