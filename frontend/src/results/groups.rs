//! Gathers the targets that gave the same value.

use std::rc::Rc;

use mlirplay_targets::Target;
use mlirplay_values::compare::{self, Rest};
use mlirplay_values::value::Value;

use crate::table::Baseline;
use crate::words;

pub struct Group {
    pub targets: Vec<Target>,
    pub value: Rc<Value>,
    pub baseline: Option<Rc<Baseline>>,
    /// How much of the value the targets were compared in, if not in all of it.
    pub extent: Option<String>,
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
    let groups = gather(values.iter().cloned(), |a, b| compare::agree(a, b));
    let group = |(at, (targets, value)): (usize, &(Vec<Target>, Rc<Value>))| {
        let other = groups.get(usize::from(at == 0));
        let baseline =
            other.and_then(|(targets, other)| Baseline::new(words::targets(targets), other.clone(), value));
        let members = values.iter().filter(|(target, _)| targets.contains(target)).map(|(_, member)| member);
        let partial = members.filter(|member| compare::rest(value, member) == Rest::Unknown);
        let extent = partial.min_by_key(|member| member.elements.len()).map(|it| compare::extent(value, it));
        Group { targets: targets.clone(), value: value.clone(), baseline: baseline.map(Rc::new), extent }
    };
    groups.iter().enumerate().map(group).collect()
}
