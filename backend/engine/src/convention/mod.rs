//! What the compiler can tell about a call: where its pieces travel, and what callers are built with.

mod probe;
mod runtime;

use llvm_sys::core::{
    LLVMCreateMemoryBufferWithMemoryRangeCopy, LLVMDisposeMemoryBuffer, LLVMDisposeMessage,
    LLVMDisposeModule, LLVMGetFirstFunction, LLVMGetFunctionCallConv, LLVMGetModuleContext,
    LLVMGetNamedFunctionWithLength, LLVMIsDeclaration, LLVMSetFunctionCallConv,
};
use llvm_sys::ir_reader::LLVMParseIRInContext2;
use llvm_sys::prelude::{LLVMModuleRef, LLVMValueRef};
use llvm_sys::target_machine::LLVMTargetMachineRef;
use mlirplay_model::convention::{
    Convention, Leg, Parameter, Piece, Prototype, Route, Symbol, Written, levels,
};
use mlirplay_model::layout::Abi;
use mlirplay_model::signature::Signature;
use mlirplay_model::target::Target;

use probe::Locations;
pub use runtime::runtime_source;

/// Each piece costs a function with all of them as parameters, and each lane may be a parameter of its own.
const MOST_PIECES: usize = 400;
const MOST_LANES: u64 = 4096;

/// A module before optimisation, with the entry and its C wrapper, if it has one.
#[derive(Clone, Copy)]
pub struct Translated<'a> {
    module: LLVMModuleRef,
    signature: &'a Signature,
}

impl<'a> Translated<'a> {
    /// # Safety
    ///
    /// `module` must outlive the result.
    pub unsafe fn new(module: LLVMModuleRef, signature: &'a Signature) -> Self {
        Self { module, signature }
    }

    /// # Safety
    ///
    /// The machines must be alive.
    pub unsafe fn describe(
        self,
        written: Written,
        machine: &dyn Fn(Target) -> LLVMTargetMachineRef,
    ) -> Convention {
        let mut convention =
            Convention { levels: levels(written, self.signature, self.entrance()), ..Convention::default() };
        let own = self.signature.abi;
        let wrapper = Some(self.entrance()).filter(|&entrance| entrance == Symbol::Wrapper);
        for symbol in [Symbol::Plain].into_iter().chain(wrapper) {
            let prototype = Prototype::new(self.signature, symbol, own);
            // SAFETY: the caller vouches for the machines.
            let locate = |target| unsafe { self.locate(symbol, target, machine(target)) };
            let Some(found) = Target::ALL.into_iter().map(locate).collect::<Option<Vec<_>>>() else { break };
            let route = route(&prototype, &found);
            if symbol == Symbol::Plain {
                let column = Target::ALL.iter().position(|&target| target == own.target).unwrap_or(0);
                convention.parameters = machine_parameters(&route.inward, column);
                convention.results = machine_parameters(&route.outward, column);
            }
            convention.routes.push(route);
        }
        convention
    }

    fn definition(self, name: &str) -> Option<LLVMValueRef> {
        // SAFETY: the module is alive, and the name is passed with its length.
        unsafe {
            let function =
                non_null(LLVMGetNamedFunctionWithLength(self.module, name.as_ptr().cast(), name.len()))?;
            (LLVMIsDeclaration(function) == 0).then_some(function)
        }
    }

    fn entrance(self) -> Symbol {
        let wrapper = Symbol::Wrapper.name(&self.signature.bufferized.name);
        if self.definition(&wrapper).is_some() { Symbol::Wrapper } else { Symbol::Plain }
    }

    /// Probes the function itself on its own target, and on the others a declaration with their `index`.
    unsafe fn locate(
        self,
        symbol: Symbol,
        target: Target,
        machine: LLVMTargetMachineRef,
    ) -> Option<Locations> {
        let own = self.signature.abi;
        let abi = if target == own.target {
            own
        } else {
            Abi { bare_pointers: own.bare_pointers, ..Abi::of(target) }
        };
        let prototype = Prototype::new(self.signature, symbol, abi);
        let pieces = || prototype.parameter_pieces().chain(prototype.result_pieces());
        if pieces().count() > MOST_PIECES || pieces().map(|piece| piece.lanes).sum::<u64>() > MOST_LANES {
            return None;
        }
        let function = self.definition(&prototype.name)?;
        // SAFETY: every object is alive where it is used, and those made here are disposed of once.
        unsafe {
            if target == own.target {
                return Some(probe::locate(machine, function, &prototype));
            }
            let text = prototype.declaration();
            let buffer =
                LLVMCreateMemoryBufferWithMemoryRangeCopy(text.as_ptr().cast(), text.len(), c"".as_ptr());
            let (mut module, mut error) = (std::ptr::null_mut(), std::ptr::null_mut());
            let failed =
                LLVMParseIRInContext2(LLVMGetModuleContext(self.module), buffer, &mut module, &mut error);
            LLVMDisposeMemoryBuffer(buffer);
            if failed != 0 {
                LLVMDisposeMessage(error);
                return None;
            }
            let declared = LLVMGetFirstFunction(module);
            // Any other convention that an `llvm.func` may name belongs to one machine, and aborts the rest.
            if LLVMGetFunctionCallConv(function) == llvm_sys::LLVMCallConv::LLVMFastCallConv as u32 {
                LLVMSetFunctionCallConv(declared, LLVMGetFunctionCallConv(function));
            }
            let found = probe::locate(machine, declared, &prototype);
            LLVMDisposeModule(module);
            Some(found)
        }
    }
}

fn non_null(value: LLVMValueRef) -> Option<LLVMValueRef> {
    (!value.is_null()).then_some(value)
}

/// `found` is target by target.
fn route(prototype: &Prototype, found: &[Locations]) -> Route {
    let leg = |piece: &Piece, places: &dyn Fn(&Locations) -> Vec<String>| Leg {
        name: piece.name.clone(),
        ty: piece.type_text.clone(),
        slots: piece.slots.clone(),
        locations: found.iter().map(places).collect(),
    };
    let hidden = found.iter().any(|found| found.hidden_pointer.is_some()).then(|| {
        let mut slots: Vec<_> = prototype.result_pieces().flat_map(|piece| piece.slots.clone()).collect();
        slots.dedup();
        let locations = found.iter().map(|found| found.hidden_pointer.iter().cloned().collect()).collect();
        Leg { name: "hidden result pointer".to_owned(), ty: "ptr".to_owned(), slots, locations }
    });
    let parameters = prototype.parameter_pieces().enumerate();
    let results = prototype.result_pieces().enumerate();
    Route {
        symbol: prototype.name.clone(),
        inward: hidden
            .into_iter()
            .chain(parameters.map(|(at, piece)| leg(piece, &|found| found.parameters[at].clone())))
            .collect(),
        outward: results.map(|(at, piece)| leg(piece, &|found| found.results[at].clone())).collect(),
    }
}

fn machine_parameters(legs: &[Leg], column: usize) -> Vec<Parameter> {
    let mut parameters = Vec::new();
    for leg in legs {
        let places = &leg.locations[column];
        parameters.extend(places.iter().enumerate().map(|(part, location)| Parameter {
            name: if places.len() == 1 { leg.name.clone() } else { format!("{}, part {part}", leg.name) },
            location: location.clone(),
        }));
    }
    parameters
}
