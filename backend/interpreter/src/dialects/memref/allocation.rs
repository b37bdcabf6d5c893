//! The ops that make memory and free it.

use std::collections::HashMap;

use crate::dialects::shared::constant;
use crate::dialects::shared::operands::{Mixed, evaluate};
use crate::ir::{AffineMap, MemrefLayout, Op, Type};
use crate::layout::{Layout, count, for_each_index};
use crate::machine::Machine;
use crate::memory::{Allocation, Memref, Storage};
use crate::resolver::{Resolved, Resolver, Unknown, action, registers};
use crate::scalar::Scalar;
use crate::stop::Flow;
use crate::value::Value;

pub fn resolve(resolver: &mut Resolver, op: &Op) -> Resolved {
    match op.mnemonic() {
        "dealloc" => {
            let memref = op.operand(0);
            action(move |m| m.memref(memref)?.allocation.free(m))
        }
        "get_global" => get_global(resolver, op),
        "realloc" => {
            let (old, result, ty) = (op.operand(0), op.result(), op.results[0].ty.clone());
            let shape = Mixed::shape(&ty, &op.operands[1..]);
            action(move |m| {
                let (old, shape, fill) = (m.memref(old)?, shape.sizes(m)?, m.uninitialised("memref.realloc"));
                let new = allocate_like(m, Storage::Heap, &ty, &shape, fill)?;
                let kept = old.contents(m)?.numbers;
                new.overwrite(m, kept.into_iter())?;
                // Only memory that grows has to move, so any can shrink.
                if shape[0] > old.layout.sizes[0] || old.allocation.storage == Storage::Heap {
                    old.allocation.free(m)?;
                    return m.give(result, new);
                }
                m.give(result, old.with_layout(new.layout))
            })
        }
        _ => allocate(op),
    }
}

/// Memory of a type's layout. Where that leaves a stride or the offset open, it is the row-major one.
pub fn allocate_like(
    m: &mut Machine,
    storage: Storage,
    ty: &Type,
    sizes: &[i64],
    fill: Scalar,
) -> Flow<Memref> {
    allocate_with(m, storage, ty, sizes, &[], fill)
}

fn allocate_with(
    m: &mut Machine,
    storage: Storage,
    ty: &Type,
    sizes: &[i64],
    symbols: &[i64],
    fill: Scalar,
) -> Flow<Memref> {
    let (mut layout, mut aliases) = (Layout::row_major(sizes), HashMap::new());
    match ty {
        Type::Memref { layout: MemrefLayout::Strided(strided), .. } => {
            let mut symbols = symbols.iter().copied();
            layout.offset = strided.offset.or_else(|| symbols.next()).unwrap_or(0);
            for (stride, fixed) in layout.strides.iter_mut().zip(&strided.strides) {
                *stride = fixed.or_else(|| symbols.next()).unwrap_or(*stride);
            }
        }
        Type::Memref { layout: MemrefLayout::Map(map), .. } => {
            aliases = find_aliases(m, map, sizes, symbols)?
        }
        _ => {}
    }
    let reach =
        sizes.iter().zip(&layout.strides).map(|(size, stride)| (size - 1).saturating_mul(*stride).max(0));
    let elements =
        if sizes.contains(&0) { 0 } else { reach.fold(layout.offset + 1, i64::saturating_add).max(0) };
    let mut allocation = Allocation::filled(m, storage, count(&[elements, ty.element().parts()]), fill)?;
    allocation.aliases = aliases;
    Ok(Memref::new(allocation, layout, ty))
}

/// Only loads and stores see such a layout, so all that matters is which indices it takes to one element.
fn find_aliases(m: &mut Machine, map: &AffineMap, sizes: &[i64], symbols: &[i64]) -> Flow<HashMap<i64, i64>> {
    let (mut firsts, mut aliases, mut position) = (HashMap::new(), HashMap::new(), 0);
    for_each_index(sizes, |index| {
        m.spend(10)?;
        let mut inputs = [index, symbols].concat();
        inputs.resize(map.inputs, 1);
        let first = *firsts.entry(evaluate(m, map, &inputs)?).or_insert(position);
        aliases.extend((first != position).then_some((position, first)));
        position += 1;
        Ok(())
    })?;
    Ok(aliases)
}

fn allocate(op: &Op) -> Resolved {
    let (name, result, ty) = (op.name, op.result(), op.results[0].ty.clone());
    let (shape, symbols) = (Mixed::shape(&ty, op.segments()[0]), registers(op.segments()[1]));
    let storage = if op.mnemonic() == "alloca" { Storage::Stack } else { Storage::Heap };
    action(move |m| {
        let (sizes, symbols, fill) = (shape.sizes(m)?, m.indices(&symbols)?, m.uninitialised(name));
        let memref = allocate_with(m, storage, &ty, &sizes, &symbols, fill)?;
        m.stack.extend((storage == Storage::Stack).then(|| memref.allocation.clone()));
        m.give(result, memref)
    })
}

fn get_global(resolver: &mut Resolver, op: &Op) -> Resolved {
    let (global, made) = resolver.global(op.text("name"), op.location)?;
    let initial = match global.attribute("initial_value") {
        None => {
            return Err(Unknown {
                what: format!("the external global @{}", op.text("name")),
                location: global.location,
            });
        }
        Some(initial) if initial.text() == "unit" => None,
        Some(_) => Some(constant::numbers_of(global, "initial_value")?),
    };
    let storage = if global.has("constant") { Storage::Constant } else { Storage::Global };
    let (result, ty, declared_at) = (op.result(), op.results[0].ty.clone(), global.location);
    action(move |m| {
        if made.get().is_none() {
            m.location = declared_at;
            let fill = m.uninitialised("memref.global");
            let number =
                |at| initial.as_ref().map_or(fill, |initial| constant::number_at(initial, at, ty.bits()));
            let contents = constant::array(m, &ty, number)?;
            let memref = Memref::holding(m, storage, contents)?;
            made.get_or_init(|| memref.into());
        }
        m.give(result, made.get().cloned().map_or(Value::Absent, Value::Memref))
    })
}
