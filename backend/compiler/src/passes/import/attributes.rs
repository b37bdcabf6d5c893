//! Reads StableHLO's attributes, which MLIR 22 has only as text.

use crate::ir::Op;

fn text(op: Op, attribute: &str) -> String {
    op.attribute(attribute).map(|it| it.to_string()).unwrap_or_default()
}

/// The numbers of a field of `#stablehlo.scatter<inserted_window_dims = [0], index_vector_dim = 1>`. The printer leaves
/// out an empty list and a 0.
pub fn field(op: Op, attribute: &str, name: &str) -> Vec<usize> {
    let text = text(op, attribute);
    let after = [format!("<{name} = "), format!(" {name} = "), format!("{{{name} = ")]
        .into_iter()
        .find_map(|start| text.split_once(&start));
    let value = after.map_or("", |(_, rest)| match rest.strip_prefix('[') {
        Some(list) => list.split(']').next().unwrap_or_default(),
        None => rest.split([',', '>', ' ']).next().unwrap_or_default(),
    });
    value.split(',').filter_map(|number| number.trim().parse().ok()).collect()
}

/// The `FFT` of `#stablehlo<fft_type FFT>`.
pub fn keyword(op: Op, attribute: &str) -> String {
    text(op, attribute).trim_end_matches('>').rsplit(' ').next().unwrap_or_default().to_owned()
}

pub fn flag(op: Op, attribute: &str) -> bool {
    text(op, attribute) == "true"
}

/// The `count` numbers of an optional list, or as many defaults.
pub fn numbers_or(op: Op, attribute: &str, default: i64, count: usize) -> Vec<i64> {
    Some(op.integers(attribute))
        .filter(|numbers| numbers.len() == count)
        .unwrap_or_else(|| vec![default; count])
}

/// For a convolution's input, kernel and output in `#stablehlo.conv<[b, 0, f]x[0, i, o]->[b, 0, f]>`, the dimensions that
/// are `b` or `o`, `f` or `i`, and then 0, 1 and so on.
pub fn layouts(op: Op) -> [Vec<usize>; 3] {
    let text = text(op, "dimension_numbers");
    let mut lists = text.split('[').skip(1).map(|list| list.split(']').next().unwrap_or_default());
    std::array::from_fn(|_| {
        let mut dimensions: Vec<_> = lists.next().unwrap_or_default().split(", ").enumerate().collect();
        dimensions
            .sort_by_key(|(_, role)| role.parse().unwrap_or(if ["b", "o"].contains(role) { -2 } else { -1 }));
        dimensions.into_iter().map(|(at, _)| at).collect()
    })
}
