//! `scf`: structured loops and conditionals. The iterations of a parallel loop run in row-major order.

use super::shared::loops::{Range, Sequential, for_each_point, ranges};
use super::shared::operands::Mixed;
use super::tensor::Insertion;
use crate::ir::Op;
use crate::resolver::{Resolved, Resolver, action, registers, unknown};
use crate::scalar::Scalar;
use crate::stop::Flow;

pub fn resolve(resolver: &mut Resolver, op: &Op) -> Resolved {
    let results = registers(&op.results);
    match op.mnemonic() {
        "for" if op.operands[0].ty.bits() <= 64 => counted(resolver, op),
        "if" => {
            let (condition, then) = (op.operand(0), resolver.region(&op.regions[0])?);
            let otherwise = resolver.region(&op.regions[1])?;
            action(move |m| {
                let chosen = if m.condition(condition)? { &then } else { &otherwise };
                if chosen.0.is_empty() { Ok(()) } else { chosen.run_into(m, &results) }
            })
        }
        "index_switch" => {
            let (flag, cases) = (op.operand(0), op.integers("cases"));
            let regions =
                op.regions.iter().map(|region| resolver.region(region)).collect::<Resolved<Vec<_>>>()?;
            action(move |m| {
                m.spend(cases.len() as i64 / 8)?;
                let flag = m.decisive(flag, "decides this branch")?.signed(m.index_bits);
                regions[cases.iter().position(|&case| case == flag).map_or(0, |at| at + 1)]
                    .run_into(m, &results)
            })
        }
        "execute_region" => {
            let body = resolver.region(&op.regions[0])?;
            action(move |m| body.run_into(m, &results))
        }
        "while" => {
            let (before, after) = (resolver.region(&op.regions[0])?, resolver.region(&op.regions[1])?);
            let (initial, tested_at) = (registers(&op.operands), op.terminator(0).location);
            action(move |m| {
                m.assign(&initial, before.arguments());
                loop {
                    let (&condition, forwarded) = before.run(m)?.split_first().expect("it has a condition");
                    m.location = tested_at;
                    if !m.condition(condition)? {
                        m.assign(forwarded, &results);
                        return Ok(());
                    }
                    m.assign(forwarded, after.arguments());
                    after.run_into(m, before.arguments())?;
                }
            })
        }
        "parallel" => parallel(resolver, op),
        "forall" => forall(resolver, op),
        _ => unknown(op),
    }
}

fn counted(resolver: &mut Resolver, op: &Op) -> Resolved {
    let (bounds, bits, is_unsigned) = (op.inputs::<3>(), op.operands[0].ty.bits(), op.has("unsignedCmp"));
    let (initial, results) = (registers(&op.operands[3..]), registers(&op.results));
    let sequential = Sequential { body: resolver.region(&op.regions[0])?, initial, results, bits };
    action(move |m| {
        let read =
            |bound: Scalar| if is_unsigned { i128::from(bound.word) } else { bound.signed(bits).into() };
        let [start, end, step] = bounds.map(|bound| m.decisive(bound, "is a bound of this loop").map(read));
        let range = Range::new(m, start?, end?, step?)?;
        sequential.run(m, range)
    })
}

fn parallel(resolver: &mut Resolver, op: &Op) -> Resolved {
    let [starts, ends, steps, initial] = [0, 1, 2, 3].map(|at| registers(op.segments()[at]));
    let (body, results) = (resolver.region(&op.regions[0])?, registers(&op.results));
    let reductions =
        op.terminator(0).regions.iter().map(|region| resolver.reduction(region, &region[0].arguments));
    let reductions = reductions.collect::<Resolved<Vec<_>>>()?;
    action(move |m| {
        let (starts, ends, steps) = (m.indices(&starts)?, m.indices(&ends)?, m.indices(&steps)?);
        let ranges = ranges(m, &starts, &ends, &steps)?;
        m.assign(&initial, &results);
        for_each_point(m, &ranges, body.arguments(), |m| {
            let yielded = body.run(m)?;
            for ((reduction, &next), &result) in reductions.iter().zip(yielded).zip(&results) {
                m.assign(&[result, next], reduction.arguments());
                reduction.run_into(m, &[result])?;
            }
            Ok(())
        })
    })
}

/// Every iteration sees the shared outputs as they were before the loop.
fn forall(resolver: &mut Resolver, op: &Op) -> Resolved {
    let lists = op.segments();
    let bounds = [(0, "staticLowerBound"), (1, "staticUpperBound"), (2, "staticStep")];
    let bounds = bounds.map(|(at, name)| Mixed::new(op, name, lists[at]));
    let (outputs, results) = (registers(lists[3]), registers(&op.results));
    let body = resolver.region(&op.regions[0])?;
    let rank = body.arguments().len() - outputs.len();
    let mut insertions = Vec::new();
    for insert in &op.terminator(0).regions[0][0].ops {
        let shared = body.arguments()[rank..].iter().position(|it| it.index == insert.operand(1).index);
        match shared.filter(|_| insert.name == "tensor.parallel_insert_slice") {
            Some(at) => insertions.push((Insertion::of(insert), results[at], insert.location)),
            None => return unknown(insert),
        }
    }
    action(move |m| {
        let (starts, ends, steps) = (bounds[0].values(m)?, bounds[1].values(m)?, bounds[2].values(m)?);
        let ranges = ranges(m, &starts, &ends, &steps)?;
        m.assign(&outputs, &results);
        let before: Vec<_> = results.iter().map(|&result| m.get(result).clone()).collect();
        let (variables, shared) = body.arguments().split_at(rank);
        for_each_point(m, &ranges, variables, |m| -> Flow {
            shared.iter().zip(&before).for_each(|(&register, value)| m.set(register, value.clone()));
            body.run(m)?;
            for (insertion, result, location) in &insertions {
                m.location = *location;
                let target = crate::ir::Register { is_last_use: true, ..*result };
                insertion.run(m, target, *result)?;
            }
            Ok(())
        })
    })
}
