//! Gathers the targets that gave the same value.

use std::rc::Rc;

use mlirplay_model::compare::same_value;
use mlirplay_model::target::Target;
use mlirplay_model::value::Value;

use crate::table::Baseline;
use crate::words;

pub struct Group {
    pub targets: Vec<Target>,
    pub value: Rc<Value>,
    pub baseline: Option<Rc<Baseline>>,
}

/// Each of `items` joins the first group whose item `agrees` with it.
pub fn gather<T>(
    items: impl IntoIterator<Item = (Target, T)>,
    agree: impl Fn(&T, &T) -> bool,
) -> Vec<(Vec<Target>, T)> {
    let mut groups: Vec<(Vec<Target>, T)> = Vec::new();
    for (target, item) in items {
        match groups.iter_mut().find(|(_, first)| agree(first, &item)) {
            Some((targets, _)) => targets.push(target),
            None => groups.push((vec![target], item)),
        }
    }
    groups
}

/// Later groups are compared with the first, and the first with the second.
pub fn compare_targets(values: &[(Target, Rc<Value>)]) -> Vec<Group> {
    let groups = gather(values.iter().cloned(), |a, b| same_value(a, b));
    let group = |(at, (targets, value)): (usize, &(Vec<Target>, Rc<Value>))| {
        let other = groups.get(usize::from(at == 0));
        let baseline =
            other.and_then(|(targets, other)| Baseline::new(words::targets(targets), other.clone(), value));
        Group { targets: targets.clone(), value: value.clone(), baseline: baseline.map(Rc::new) }
    };
    groups.iter().enumerate().map(group).collect()
}
