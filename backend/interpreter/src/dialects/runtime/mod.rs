//! The functions that a program may declare and call: the runtime's printers and clocks, and libm.
//!
//! One that is declared with other types than it has is left to compiled code, as is all of libc.

mod memrefs;

use std::rc::Rc;

use super::math::rounding_of;
use super::shared::printing;
use crate::float::Format;
use crate::ir::{Attribute, NumberType, Op, Type};
use crate::machine::{Function, Machine};
use crate::memory::unpredictable;
use crate::resolver::{Resolved, Unknown};
use crate::rounding::{self, FloatOp, Freedom};
use crate::scalar::Scalar;
use crate::stop::Flow;

/// `op` declares the function. Its attributes `inputs` and `outputs` list its types.
pub fn external(op: &Op) -> Resolved<Function> {
    let types = |name| {
        op.list(name)
            .iter()
            .filter_map(|it| if let Attribute::Type(ty) = &**it { Some(ty.clone()) } else { None })
            .collect()
    };
    let (name, inputs, outputs): (_, Vec<Rc<Type>>, Vec<Rc<Type>>) =
        (op.text("sym_name"), types("inputs"), types("outputs"));
    let numbers = |types: &[Rc<Type>]| {
        types.iter().map(|ty| ty.number().filter(|_| ty.is_number())).collect::<Option<Vec<_>>>()
    };
    let known = match numbers(&inputs).zip(numbers(&outputs)) {
        Some((inputs, outputs)) => on_numbers(name.trim_start_matches("_mlir_ciface_"), &inputs, &outputs),
        None => memrefs::function(name, &inputs, &outputs),
    };
    known.ok_or_else(|| Unknown { what: format!("the function @{name}"), location: op.location })
}

fn of_numbers(run: impl Fn(&mut Machine, &[Scalar]) -> Flow<Option<Scalar>> + 'static) -> Option<Function> {
    Some(Function::External(Box::new(move |m, arguments| {
        let arguments: Vec<Scalar> = arguments.iter().map(|argument| argument.numbers()[0]).collect();
        Ok(run(m, &arguments)?.into_iter().map(Into::into).collect())
    })))
}

fn printer(print: impl Fn(&mut Machine, &[Scalar]) -> Flow + 'static) -> Option<Function> {
    of_numbers(move |m, arguments| print(m, arguments).map(|()| None))
}

fn on_numbers(name: &str, inputs: &[NumberType], outputs: &[NumberType]) -> Option<Function> {
    let is_word = |ty: &NumberType| ty.float().is_none() && ty.bits() == 64;
    match (name, inputs, outputs) {
        ("printOpen", [], []) => printer(|m, _| printing::text(m, "( ")),
        ("printClose", [], []) => printer(|m, _| printing::text(m, " )")),
        ("printComma", [], []) => printer(|m, _| printing::text(m, ", ")),
        ("printNewline", [], []) => printer(|m, _| printing::text(m, "\n")),
        ("printI64", [ty], []) if is_word(ty) => {
            printer(|m, x| printing::integer(m, x[0], x[0].signed(64).to_string()))
        }
        ("printU64", [ty], []) if is_word(ty) => {
            printer(|m, x| printing::integer(m, x[0], x[0].word.to_string()))
        }
        ("printF32" | "printF64" | "printF16" | "printBF16", [ty], []) => {
            let format = Format::named(&name["print".len()..].to_lowercase())?;
            // The printers of 16 bits take an integer.
            let fits = if format.bits() == 16 {
                ty.float().is_none() && ty.bits() == 16
            } else {
                ty.float() == Some(format)
            };
            printer(move |m, x| printing::float(m, x[0], format)).filter(|_| fits)
        }
        // It writes to standard error, which is not compared.
        ("printFlops", [_], []) => printer(|m, x| m.require_defined(&x[0], "is printed here")),
        ("rtclock" | "nanoTime", [], [_]) => of_numbers(|_, _| Ok(Some(unpredictable(0)))),
        (_, _, [NumberType::Float(format)]) if inputs.iter().all(|ty| *ty == outputs[0]) => {
            libm(name, format, inputs.len())
        }
        _ => None,
    }
}

fn libm(name: &str, format: &'static Format, arity: usize) -> Option<Function> {
    let name = match format.name {
        "f32" => name.strip_suffix('f')?,
        "f64" => name,
        _ => return None,
    };
    let float = FloatOp::new(format, Freedom::default());
    match name {
        "rsqrt" | "powf" => None,
        "fabs" if arity == 1 => of_numbers(move |m, x| Ok(Some(float.with_sign(m, x[0], x[0], |_| false)))),
        "fma" if arity == 3 => of_numbers(move |m, x| float.fma(m, x[0], x[1], x[2]).map(Some)),
        _ if arity == 1
            && let Some(mode) = rounding_of(name) =>
        {
            of_numbers(move |m, x| Ok(Some(float.round_to_whole(m, mode, x[0]))))
        }
        _ => {
            let function = rounding::Function::named(if name == "pow" { "powf" } else { name })
                .filter(|it| it.arity == arity)?;
            of_numbers(move |m, x| float.call(m, function, [x[0], x[arity - 1]]).map(Some))
        }
    }
}
