//! Runs a structured op: its loops in order, and its region at each point.

use std::collections::HashSet;
use std::mem;

use crate::dialects::shared::operands::evaluate;
use crate::ir::{AffineMap, Op, Register};
use crate::layout::{Layout, check_index, count, for_each_index};
use crate::machine::{Machine, Region};
use crate::resolver::{Resolved, Resolver, action, registers};
use crate::stop::Flow;
use crate::value::{Buffer, Element};

struct Structured {
    operands: Vec<Operand>,
    /// How many of them, at the end, are outputs.
    outputs: usize,
    body: Region,
    loops: usize,
    loop_indices: Vec<(usize, Register)>,
    results: Vec<Register>,
    steps_per_point: i64,
}

struct Operand {
    register: Register,
    map: AffineMap,
    /// `None` for one that is no tensor or memref, and is given to the region whole.
    element: Option<Element>,
    /// The region's argument for it, if the region uses that.
    argument: Option<Register>,
}

/// An operand while the op runs.
struct Cursor<'o> {
    operand: &'o Operand,
    buffer: Buffer,
    /// Takes a point to the position of its element, if the map is linear. It is in bounds throughout.
    linear: Option<Layout>,
    row_start: i64,
    step: i64,
}

pub fn resolve(resolver: &mut Resolver, op: &Op) -> Resolved {
    let (block, outputs) = (&op.regions[0][0], op.terminator(0).operands.len());
    let mut used = HashSet::new();
    block
        .ops
        .iter()
        .for_each(|op| op.walk(&mut |op| used.extend(op.operands.iter().map(|it| it.register.index))));
    let describe = |(at, (operand, map)): (usize, (&crate::ir::Value, AffineMap))| Operand {
        register: operand.register,
        map,
        element: (operand.ty.is_tensor() || operand.ty.is_memref()).then(|| Element::of(&operand.ty)),
        argument: block.arguments.get(at).map(|it| it.register).filter(|it| used.contains(&it.index)),
    };
    let operands: Vec<_> = op.operands.iter().zip(op.indexing_maps()).enumerate().map(describe).collect();
    let iterators = op.list("iterator_types");
    let reduces = iterators.iter().any(|it| it.text().contains("reduction"));
    let accumulators = if reduces { &block.arguments[operands.len() - outputs..] } else { &[] };

    let outer_indices = mem::take(&mut resolver.loop_indices);
    let body = resolver.reduction(&op.regions[0], accumulators)?;
    let loop_indices = mem::replace(&mut resolver.loop_indices, outer_indices);
    let steps_per_point = (operands.iter().filter(|it| it.argument.is_some()).count() + outputs) as i64;
    let results = registers(&op.results);
    let structured = Structured {
        operands,
        outputs,
        body,
        loops: iterators.len(),
        loop_indices,
        results,
        steps_per_point,
    };
    action(move |m| structured.run(m))
}

impl Structured {
    fn run(&self, m: &mut Machine) -> Flow {
        m.spend(30 * self.operands.len() as i64)?;
        let mut cursors = Vec::new();
        for operand in self.operands.iter().filter(|operand| operand.element.is_some()) {
            cursors.push(Cursor {
                operand,
                buffer: m.take_buffer(operand.register)?,
                linear: None,
                row_start: 0,
                step: 0,
            });
        }
        let sizes = self.loop_sizes(m, &cursors)?;
        if !sizes.contains(&0) {
            let per_point = self.steps_per_point + self.body.0[0].op_count + 1;
            m.foresee(count(&sizes).saturating_mul(per_point))?;
            cursors.iter_mut().try_for_each(|cursor| cursor.prepare(m, &sizes))?;
            m.announce_sizes(&sizes);
            self.iterate(m, &mut cursors, &sizes)?;
        }
        let outputs = cursors.split_off(cursors.len() - self.outputs).into_iter().map(|cursor| cursor.buffer);
        let tensors = outputs.filter(|buffer| matches!(buffer, Buffer::Tensor(_)));
        self.results.iter().zip(tensors).try_for_each(|(&result, tensor)| m.give(result, tensor))
    }

    /// Every dimension that a loop indexes directly must have that loop's size.
    fn loop_sizes(&self, m: &Machine, cursors: &[Cursor]) -> Flow<Vec<i64>> {
        let mut sizes = vec![None; self.loops];
        for Cursor { operand, buffer, .. } in cursors {
            for (result, &size) in operand.map.results.iter().zip(&buffer.layout().sizes) {
                if let Some(at) = result.input()
                    && let first = *sizes[at].get_or_insert(size)
                    && first != size
                {
                    return m.fault(format!(
                        "the sizes do not match: loop d{at} runs over a dimension of size {first}, and over one of size {size}"
                    ));
                }
            }
        }
        Ok(sizes.into_iter().map(|size| size.expect("the verifier finds a size for each loop")).collect())
    }

    fn iterate(&self, m: &mut Machine, cursors: &mut [Cursor], sizes: &[i64]) -> Flow {
        let (&length, rows) = sizes.split_last().unwrap_or((&1, &[]));
        let whole = self.operands.iter().filter(|operand| operand.element.is_none());
        let whole: Vec<_> = whole.filter_map(|it| Some((it.argument?, m.get(it.register).clone()))).collect();
        let (first_output, mut point) = (cursors.len() - self.outputs, vec![0; sizes.len()]);
        for_each_index(rows, |row| {
            m.spend(length.saturating_mul(self.steps_per_point) + cursors.len() as i64)?;
            point[..row.len()].copy_from_slice(row);
            cursors.iter_mut().for_each(|cursor| {
                cursor.row_start = cursor.linear.as_ref().map_or(0, |it| it.position(row))
            });
            for at in 0..length {
                point.last_mut().into_iter().for_each(|last| *last = at);
                whole.iter().for_each(|(argument, value)| m.set(*argument, value.clone()));
                self.loop_indices
                    .iter()
                    .for_each(|&(dimension, result)| m.set_index(result, point[dimension]));
                for cursor in cursors.iter() {
                    if let Operand { argument: Some(argument), element: Some(element), .. } = cursor.operand {
                        let position = cursor.position(m, &point, at)?;
                        let value = cursor.buffer.load(m, position, element)?;
                        m.set(*argument, value);
                    }
                }
                for (cursor, &yielded) in cursors[first_output..].iter_mut().zip(self.body.run(m)?) {
                    let (position, value) = (cursor.position(m, &point, at)?, m.take(yielded));
                    cursor.buffer.store(m, position, &value)?;
                }
            }
            Ok(())
        })
    }
}

impl Cursor<'_> {
    /// A linear index is extreme at a corner of the loops, so it is checked once.
    fn prepare(&mut self, m: &mut Machine, sizes: &[i64]) -> Flow {
        let (map, layout) = (&self.operand.map, self.buffer.layout());
        if !map.results.iter().all(|result| result.is_linear()) {
            return Ok(());
        }
        let mut point = vec![0; map.inputs];
        let origin = evaluate(m, map, &point)?;
        let (mut lowest, mut highest, mut strides) = (origin.clone(), origin.clone(), Vec::new());
        for (dimension, size) in sizes.iter().enumerate() {
            point[dimension] = 1;
            let next = evaluate(m, map, &point)?;
            point[dimension] = 0;
            for at in 0..origin.len() {
                let reach = next[at].wrapping_sub(origin[at]).saturating_mul(size - 1);
                (lowest[at], highest[at]) =
                    (lowest[at].saturating_add(reach.min(0)), highest[at].saturating_add(reach.max(0)));
            }
            strides.push(layout.position(&next).wrapping_sub(layout.position(&origin)));
        }
        for extremes in [&highest, &lowest] {
            extremes.iter().zip(&layout.sizes).try_for_each(|(&index, &size)| check_index(m, index, size))?;
        }
        self.step = strides.last().copied().unwrap_or(0);
        self.linear = Some(Layout { offset: layout.position(&origin), sizes: sizes.to_vec(), strides });
        Ok(())
    }

    /// `along_row` is the last index of the point.
    #[inline]
    fn position(&self, m: &mut Machine, point: &[i64], along_row: i64) -> Flow<i64> {
        if self.linear.is_some() {
            return Ok(self.row_start.wrapping_add(along_row.wrapping_mul(self.step)));
        }
        let index = evaluate(m, &self.operand.map, point)?;
        self.buffer.layout().checked_position(m, &index)
    }
}
