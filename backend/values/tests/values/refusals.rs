//! An argument that does not fit is refused with its name and the cause.

use mlirplay_targets::Target;
use mlirplay_values::arguments;
use mlirplay_values::layout::Abi;
use mlirplay_values::limits::Limits;

use crate::support::{assert_refused, read, slot};

const MATRIX: &str = "tensor<?x?xf32>";

#[test]
fn nothing_is_cast() {
    assert_refused(&[
        ("i32", "5000000000", "out of range for i32"),
        ("i8", "-129", "out of range"),
        ("si8", "128", "out of range"),
        ("ui8", "-1", "out of range"),
        ("i128", "1e39", "out of range"),
        ("i1", "2", "true or false"),
        ("i32", "1.5", "not a whole number"),
        ("i64", "9007199254740993.5", "not a whole number"),
        ("i32", "nan", "not a number of type i32"),
        ("i32", "true", "not a number of type i32"),
        ("f16", "65520", "out of range for f16"),
        ("f32", "1e39", "out of range"),
        ("f32", "0x10", "a value or a bit pattern"),
        ("i32", "4 : i64", "i64, not i32"),
        ("tensor<2xf32>", "dense<[1, 2]> : tensor<2xi32>", "i32, not f32"),
        ("tensor<2xf32>", "2xf64=1 2", "f64, not f32"),
        ("tensor<2xf32>", "array([1., 2.], dtype=float64)", "float64"),
        ("tensor<2xf32>", "[np.float32(1.0), np.float64(2.0)]", "at [1], the value has dtype `float64`"),
        ("tensor<1xf32>", "np.array([1], dtype=float)", "dtype `float`"),
        ("tensor<1xf64>", "torch.tensor([1], dtype=torch.float)", "dtype `torch.float`"),
        ("tensor<1xi64>", "torch.tensor([1], dtype=torch.int)", "dtype `torch.int`"),
        ("i32", "np.True_", "not a number of type i32"),
        ("tensor<300xi8>", "iota", "`299` is out of range"),
    ]);
}

#[test]
fn a_fault_is_located() {
    assert_refused(&[
        (MATRIX, "[[1, 2], [3, x]]", "at [1, 1], `x`"),
        (MATRIX, "1,2\n3,x", "line 2, column 2"),
        (MATRIX, "[[1, 2], [3]]", "ragged: [1] has length 1"),
        (MATRIX, "[[1, 2], 3]", "ragged"),
        (MATRIX, "1,2\n\n3", "ragged: line 3"),
        (MATRIX, "1,,2\n3,4,5", "the cell is empty"),
        (MATRIX, "[[1,, 2]]", "an element is missing"),
        (MATRIX, "[[1, 2]", "never closed"),
        (MATRIX, "[1, 2], [3, 4]", "follows the end of the list"),
        ("tensor<?xi64>", "array([   0,    1, ..., 1998, 1999], shape=(2000,))", "cut short"),
        ("f32", "", "no value"),
        ("f32", "@x.npy", "names a file"),
    ]);
}

#[test]
fn shapes() {
    assert_refused(&[
        ("tensor<3x2xf32>", "[[1, 1], [2, 1]]", "shape 2x2, but the type needs shape 3x2"),
        ("tensor<?x2xf32>", "[1, 2]", "needs shape ?x2"),
        ("f32", "[1]", "a single number"),
        (MATRIX, "iota", "dynamic sizes"),
        (MATRIX, "2x2xf32=1 2 3", "4 elements, but 3"),
        (MATRIX, "dense<[[1.0]]> : tensor<2x2xf32>", "says that it is of shape 2x2"),
        ("memref<*xvector<4xf32>>", "[1, 2]", "ends in 4"),
    ]);
}

#[test]
fn views() {
    let any = "memref<?xi32, strided<[?], offset: ?>>";
    assert_refused(&[
        (any, "view([1, 2, 3], offset=1, sizes=[2], strides=[2])", "leaves its buffer"),
        (any, "view([1, 2, 3], sizes=[2], strides=[-1])", "position -1"),
        (any, "view([1, 2, 3], sizes=[2], strides=[1, 1])", "1 sizes but 2 strides"),
        (any, "view([1, 2, 3])", "needs `sizes`"),
        (any, "view([1, 2, 3], size=[2])", "unexpected"),
        ("memref<2xi32>", "view([1, 2, 3], offset=1)", "contradicts the type's layout"),
        ("memref<2xi32, strided<[2]>>", "view([1, 2, 3], strides=[1])", "contradicts"),
        ("memref<2xi32, strided<[0]>>", "[1, 2]", "must be equal"),
        ("i32", "view([1])", "only a memref"),
    ]);
}

#[test]
fn limits_name_their_flags() {
    assert_refused(&[
        (MATRIX, "100000x100000xf32=0", "--max-arguments"),
        (MATRIX, "18446744073709551615x18446744073709551615xf32=0", "--max-arguments"),
        ("memref<2xf32, strided<[4000000000]>>", "1", "--max-arguments"),
        (MATRIX, &"[".repeat(100_000), "--max-nesting"),
    ]);
}

#[test]
fn an_index_has_the_range_of_its_target() {
    let fits =
        |target| arguments::check(&slot("index"), "5000000000", Abi::of(target), &Limits::default()).is_ok();
    assert_eq!(Target::ALL.map(fits), [true, true, false, true]);
}

#[test]
fn help_offers_the_cure() {
    let help = |ty, text| read(ty, text).unwrap_err().help.unwrap();
    assert!(help("tensor<2xf32>", "itoa").contains("`iota`"));
    assert!(help("tensor<?x3xf32>", "random(7)").contains("4x3xf32=random(7)"));
    assert!(help("tensor<1xf32>", "array([1.], dtype=float64)").contains("astype(np.float32)"));
}
