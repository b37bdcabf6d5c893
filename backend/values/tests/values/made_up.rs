//! Made-up arguments fit their types, and suit the programs that have such types.

use mlirplay_values::arguments::made_up;
use mlirplay_values::value::Value;

use crate::support::{function, value};

fn values(types: &[&str]) -> Vec<Value> {
    types.iter().zip(made_up(&function(types, &[]))).map(|(ty, text)| value(ty, &text)).collect()
}

#[test]
fn dynamic_sizes_agree_with_each_other_and_with_a_static_one() {
    let shapes = |types| values(types).into_iter().map(|value| value.shape).collect::<Vec<_>>();
    assert_eq!(shapes(&["tensor<?x?xf32>", "tensor<?xf32>"]), [vec![4, 4], vec![4]]);
    assert_eq!(shapes(&["tensor<?x?xf32>", "tensor<7xf32>"]), [vec![7, 7], vec![7]]);
}

#[test]
fn indices_are_in_range() {
    for indices in &values(&["memref<3x5xf32>", "index", "index", "i32", "tensor<3xi64>"])[1..] {
        assert!(indices.elements.iter().all(|index| index.parse::<u64>().unwrap() < 3), "{indices:?}");
    }
}

#[test]
fn nothing_divides_by_zero() {
    for numbers in values(&["i32", "ui2", "f32", "tensor<100xi8>", "tensor<100xbf16>", "vector<4xi16>"]) {
        assert!(numbers.elements.iter().all(|number| number != "0"), "{numbers:?}");
    }
}

#[test]
fn a_large_argument_has_a_short_text() {
    let texts = made_up(&function(&["tensor<1024x1024xf32>", "tensor<?x1024xf32>"], &[]));
    assert_eq!(texts, ["random(1)", "4x1024xf32=random(2)"]);
}
