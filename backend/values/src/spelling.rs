//! Finds the name that a misspelt one was meant to be.

use std::collections::BTreeSet;

/// The candidate with the fewest edits, if it is close enough to be a slip.
pub fn nearest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    all_nearest(name, candidates).first().copied()
}

/// Every candidate that is as near as the [`nearest`], in alphabetical order.
pub fn all_nearest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Vec<&'a str> {
    let allowed = (name.len() / 3).clamp(1, 8);
    let lowercase = name.to_lowercase();
    let near: BTreeSet<(usize, &str)> = candidates
        .into_iter()
        .filter(|candidate| *candidate != name && candidate.len().abs_diff(name.len()) <= allowed)
        .map(|candidate| (strsim::osa_distance(&lowercase, &candidate.to_lowercase()), candidate))
        .filter(|&(distance, _)| distance <= allowed)
        .collect();
    let least = near.first().map(|&(distance, _)| distance);
    near.into_iter()
        .take_while(|&(distance, _)| Some(distance) == least)
        .map(|(_, candidate)| candidate)
        .collect()
}
