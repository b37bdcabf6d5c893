//! The ops that give another view of the same memory, or tell of its layout.

use std::rc::Rc;

use mlirplay_values::types::Strided;

use crate::dialects::shared::operands::{Mixed, Slicing};
use crate::dialects::shared::reshape::Reshape;
use crate::ir::{MemrefLayout, Op, Type};
use crate::layout::{Layout, check_type, count, spell};
use crate::machine::Machine;
use crate::memory::{Memref, OVERLAP_TEST, Storage, unpredictable};
use crate::resolver::{Resolved, action, registers, unknown};
use crate::scalar::Scalar;
use crate::stop::Flow;

/// An op whose result views the memory of its first operand, in the layout that `change` gives.
fn relaid(op: &Op, change: impl Fn(&mut Machine, &Memref) -> Flow<Layout> + 'static) -> Resolved {
    let (source, result) = (op.operand(0), op.result());
    action(move |m| {
        m.spend(10)?;
        let source = m.memref(source)?;
        change(m, &source).and_then(|layout| m.give(result, source.with_layout(layout)))
    })
}

fn strided(ty: &Type) -> Option<&Strided> {
    if let Type::Memref { layout: MemrefLayout::Strided(strided), .. } = ty { Some(strided) } else { None }
}

pub fn resolve(op: &Op) -> Resolved {
    match op.mnemonic() {
        "distinct_objects" => {
            let (operands, results) = (registers(&op.operands), registers(&op.results));
            action(move |m| {
                let mut starts = std::collections::HashSet::new();
                for &operand in &operands {
                    let memref = m.memref(operand)?;
                    let start = (std::rc::Rc::as_ptr(&memref.allocation), memref.start, memref.layout.offset);
                    if !memref.layout.sizes.contains(&0) && !starts.insert(start) {
                        return m.fault(
                            "two of these memrefs start at the same element, and are promised to be distinct",
                        );
                    }
                }
                m.assign(&operands, &results);
                Ok(())
            })
        }
        "assume_alignment" | "memory_space_cast" => {
            let (operands, results) = (registers(&op.operands), registers(&op.results));
            action(move |m| {
                m.assign(&operands, &results);
                Ok(())
            })
        }
        "cast" => {
            let ty = op.results[0].ty.clone();
            relaid(op, move |m, source| check_cast(m, source, &ty).map(|()| source.layout.clone()))
        }
        "subview" => subview(op),
        "transpose" => {
            let order: Vec<_> = op.map("permutation").results.iter().filter_map(|it| it.input()).collect();
            relaid(op, move |_, source| Ok(source.layout.permuted(&order)))
        }
        "reinterpret_cast" => {
            let slicing = Slicing::of(op);
            relaid(op, move |m, _| {
                slicing.values(m).map(|it| Layout {
                    offset: it.offsets[0],
                    sizes: it.sizes,
                    strides: it.steps,
                })
            })
        }
        "reshape" | "expand_shape" | "collapse_shape" => reshape(op),
        "view" => view(op),
        "extract_strided_metadata" => metadata(op),
        "extract_aligned_pointer_as_index" if op.attribute(OVERLAP_TEST).is_some() => made_up_address(op),
        "extract_aligned_pointer_as_index" => {
            let (source, result) = (op.operand(0), op.result());
            action(move |m| m.memref(source).and_then(|_| m.give(result, unpredictable(0))))
        }
        _ => unknown(op),
    }
}

/// Code for a static layout never looks at the descriptor's.
fn check_cast(m: &Machine, source: &Memref, ty: &Type) -> Flow {
    let layout = &source.layout;
    check_type(m, &layout.sizes, &ty.shape())?;
    let fits = match (strided(ty), ty) {
        (Some(Strided { offset, strides }), _) => {
            let fits =
                |at: usize| layout.sizes[at] == 1 || strides[at].is_none_or(|it| it == layout.strides[at]);
            offset.is_none_or(|offset| offset == layout.offset) && (0..strides.len()).all(fits)
        }
        (_, Type::Memref { shape: Some(_), layout: MemrefLayout::RowMajor, .. }) => {
            layout.offset == 0 && layout.is_contiguous()
        }
        _ => true,
    };
    if fits || layout.sizes.contains(&0) {
        Ok(())
    } else if source.allocation.storage == Storage::Tensor {
        crate::stop::unsupported("cannot foresee the layout of a tensor's buffer")
    } else {
        m.fault(format!(
            "the layouts do not match: the memref has offset {} and strides {:?}, and the type says otherwise",
            layout.offset, layout.strides
        ))
    }
}

/// Where several dimensions of size 1 could have been dropped, the strides in the types tell which were.
fn subview(op: &Op) -> Resolved {
    let (slicing, from, to) = (Slicing::of(op), &op.operands[0].ty, &op.results[0].ty);
    let stride = |ty: &Type, at: usize| match strided(ty) {
        Some(strided) => strided.strides[at],
        None => ty.shape()?[at + 1..].iter().try_fold(1i64, |product, size| product.checked_mul((*size)?)),
    };
    let sliced =
        |at| stride(from, at).zip(slicing.fixed_step(at)).map(|(stride, step)| stride.wrapping_mul(step));
    let kept = slicing.kept_in(to, |at, position| sliced(at) == stride(to, position));
    relaid(op, move |m, source| slicing.select(m, &source.layout, &kept))
}

fn reshape(op: &Op) -> Resolved {
    let (reshape, name) = (Reshape::of(op), op.mnemonic());
    relaid(op, move |m, Memref { layout: source, .. }| {
        let mut layout =
            Layout { offset: source.offset, ..Layout::row_major(&reshape.sizes(m, &source.sizes)?) };
        for (at, group) in reshape.groups.iter().enumerate() {
            if name == "expand_shape" {
                let inner = Layout::row_major(&layout.permuted(group).sizes).strides;
                group
                    .iter()
                    .zip(inner)
                    .for_each(|(&own, inner)| layout.strides[own] = inner.wrapping_mul(source.strides[at]));
                continue;
            }
            let mut moving = group.iter().rev().filter(|&&it| source.sizes[it] != 1);
            let innermost = *moving.next().or(group.last()).expect("a group is not empty");
            layout.strides[at] = source.strides[innermost];
            let mut expected = source.strides[innermost].wrapping_mul(source.sizes[innermost]);
            for &outer in moving.filter(|_| !source.sizes.contains(&0)) {
                if source.strides[outer] != expected {
                    let (sizes, strides) = (spell(&source.sizes), &source.strides);
                    return m.fault(format!(
                        "these dimensions are not contiguous: sizes {sizes} with strides {strides:?}"
                    ));
                }
                expected = expected.wrapping_mul(source.sizes[outer]);
            }
        }
        Ok(layout)
    })
}

/// Takes bytes for elements. A vector's lanes must fill its bytes, or LLVM would pack or pad them.
fn view(op: &Op) -> Resolved {
    let ([source, shift], result, ty) = (op.inputs(), op.result(), &op.results[0].ty);
    let (shape, parts, Some(number)) =
        (Mixed::shape(ty, &op.operands[2..]), ty.element().parts(), ty.number())
    else {
        return unknown(op);
    };
    let is_packed = number.bytes() * 8 == i64::from(number.bits());
    if ty.element().lanes().last().is_some_and(|&lanes| !is_packed || lanes.count_ones() != 1) {
        return unknown(op);
    }
    action(move |m| {
        let (source, shift, sizes) = (m.memref(source)?, m.index(shift)?, shape.sizes(m)?);
        let (wanted, whole) = (count(&[count(&sizes), parts, number.bytes()]), source.layout.sizes[0]);
        if wanted > 0 && (shift < 0 || wanted > whole - shift) {
            return m.fault(format!(
                "out-of-bounds access: a view of {wanted} bytes from byte {shift} of {whole}"
            ));
        }
        let (allocation, start) = (Rc::clone(&source.allocation), source.start.wrapping_add(shift));
        m.give(
            result,
            Memref {
                allocation,
                start,
                layout: Layout::row_major(&sizes),
                parts,
                viewed_bits: Some(number.bits()),
            },
        )
    })
}

fn made_up_address(op: &Op) -> Resolved {
    let (source, result) = (op.operand(0), op.result());
    action(move |m| {
        let source = m.memref(source)?;
        let address = source.allocation.made_up_address(&mut m.next_address).wrapping_add(source.start);
        m.set_index(result, address);
        Ok(())
    })
}

fn metadata(op: &Op) -> Resolved {
    let (source, results, ty) = (op.operand(0), registers(&op.results), op.operands[0].ty.clone());
    action(move |m| {
        m.spend(10)?;
        let source = m.memref(source)?;
        let Layout { offset, sizes, strides } = &source.layout;
        m.set(results[0], source.with_layout(Layout::row_major(&[])));
        let open = strided(&ty).filter(|_| source.allocation.storage == Storage::Tensor);
        let is_open = |at: usize| {
            open.is_some_and(|it| {
                at == 0 && it.offset.is_none()
                    || at > sizes.len() && it.strides[at - 1 - sizes.len()].is_none()
            })
        };
        for (at, (&result, &number)) in
            results[1..].iter().zip([offset].into_iter().chain(sizes).chain(strides)).enumerate()
        {
            let number = Scalar::integer(number, m.index_bits);
            m.set(result, if is_open(at) { unpredictable(number.word) } else { number });
        }
        Ok(())
    })
}
