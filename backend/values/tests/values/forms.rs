//! Every form of an argument means what its author meant.

use crate::support::{assert_read, value};

const MATRIX: &str = "tensor<?x?xf32>";

#[test]
fn scalars() {
    assert_read(&[
        ("i32", " -3 ", "-3"),
        ("i32", "+0x10", "16"),
        ("i32", "0xf32", "3890"),
        ("i32", "1e3", "1000"),
        ("i32", "2.0", "2"),
        ("i8", "255", "-1"),
        ("ui8", "255", "255"),
        ("i1", "TRUE", "true"),
        ("i1", "0", "false"),
        ("index", "4 : index", "4"),
        ("f32", "−1.5e3", "-1500"),
        ("f32", "0x3F800000", "1"),
        ("f64", "NaN", "nan"),
        ("f64", "-Infinity", "-inf"),
        ("complex<f32>", "(3, 4)", "(3,4)"),
        ("complex<f32>", "1e-2-4j", "(0.01,-4)"),
        ("complex<f64>", "2", "(2,0)"),
    ]);
}

#[test]
fn one_matrix_in_every_notation() {
    for text in [
        "[[1, 2.5], [3, 4]]",
        "[[1, 2.5,], [3, 4],]",
        "[[1.  2.5]\n [3.  4. ]]",
        "{{1, 2.5}, {3, 4}}",
        "( ( 1, 2.5 ), ( 3, 4 ) )",
        "array([[1. , 2.5],\n       [3. , 4. ]], dtype=float32)",
        "np.array([[1, 2.5], [3, 4]], dtype=np.float32)",
        "tensor([[1.0000, 2.5000],\n        [3.0000, 4.0000]], device='cuda:0', grad_fn=<AddBackward0>)",
        "Array([[1. , 2.5], [3. , 4. ]], dtype=float32, weak_type=True)",
        "dense<[[1.0, 2.5], [3.0, 4.0]]> : tensor<2x2xf32>",
        "dense<\"0x0000803F000020400000404000008040\"> : tensor<2x2xf32>",
        "2x2xf32=1 2.5 3 4",
        "2x2xf32=[1 2.5][3 4]",
        "--input=\"2x2xf32=1,2.5,3,4\"",
    ] {
        assert_read(&[(MATRIX, text, "[[1, 2.5], [3, 4]]"), ("vector<2x2xf32>", text, "[[1, 2.5], [3, 4]]")]);
    }
}

#[test]
fn numpy_scalars_and_other_names_of_dtypes() {
    assert_read(&[
        ("f32", "np.float32(1.5)", "1.5"),
        ("i1", "np.True_", "true"),
        ("tensor<?xi1>", "[np.True_, np.False_, np.bool_(True)]", "[true, false, true]"),
        ("tensor<?xf32>", "[np.float32(1.0), numpy.float32(-inf)]", "[1, -inf]"),
        ("tensor<?xf32>", "np.float32(1.0), np.float32(2.0)", "[1, 2]"),
        ("tensor<?xf32>", "[tensor(1.5), tensor(2.)]", "[1.5, 2]"),
        ("tensor<?xf32>", "tensor(1.5), tensor(2.)", "[1.5, 2]"),
        ("tensor<?xf32>", "np.float32([1, 2])", "[1, 2]"),
        ("tensor<?xi64>", "(np.int64(1), np.int64(2))", "[1, 2]"),
        (MATRIX, "np.float32(1.0),np.float32(2.0)\n3,4", "[[1, 2], [3, 4]]"),
        ("tensor<?xcomplex<f32>>", "[np.complex64(1+2j), np.complex64(-1j)]", "[(1,2), (0,-1)]"),
        ("tensor<1xf32>", "torch.tensor([1], dtype=torch.float)", "[1]"),
        ("tensor<1xf64>", "torch.tensor([1], dtype=torch.double)", "[1]"),
        ("tensor<1xf16>", "torch.tensor([1], dtype=torch.half)", "[1]"),
        ("tensor<1xi32>", "torch.tensor([1], dtype=torch.int)", "[1]"),
        ("tensor<1xi64>", "torch.tensor([1], dtype=torch.long)", "[1]"),
        ("tensor<1xf64>", "np.array([1], dtype=float)", "[1]"),
        ("tensor<1xi64>", "np.array([1], dtype=int)", "[1]"),
        ("tensor<1xf32>", "array([1.], dtype='>f4')", "[1]"),
    ]);
}

#[test]
fn complex_lists() {
    assert_read(&[
        ("tensor<2xcomplex<f64>>", "array([ 1. +2.j, -3.5-1.j])", "[(1,2), (-3.5,-1)]"),
        ("tensor<2xcomplex<f64>>", "[ 1. +2.j -3.5-1.j]", "[(1,2), (-3.5,-1)]"),
        ("tensor<2xcomplex<f32>>", "dense<(1.0,2.0)> : tensor<2xcomplex<f32>>", "[(1,2), (1,2)]"),
        ("tensor<2xcomplex<i8>>", "[(1, -2), (3, 4)]", "[(1,-2), (3,4)]"),
    ]);
}

#[test]
fn fills() {
    assert_read(&[
        ("tensor<2x2xi8>", "7", "[[7, 7], [7, 7]]"),
        ("tensor<2x2xf16>", "iota", "[[0, 1], [2, 3]]"),
        ("tensor<?xi32>", "3xi32=iota", "[0, 1, 2]"),
        ("tensor<?xi32>", "dense<5> : tensor<2xi32>", "[5, 5]"),
        ("memref<2xvector<2xi32>>", "iota", "[[0, 1], [2, 3]]"),
    ]);
}

/// Stored snippets name a seed and expect its numbers. These follow from SplitMix64's reference outputs.
#[test]
fn a_seed_gives_the_same_numbers_in_every_release() {
    let outputs = [0xe220_a839_7b1d_cdaf_u64, 0x6e78_9e6a_a1b9_65f4, 0x06c4_5d18_8009_454f];
    let integers = outputs.map(|output| (1 + output % 9).to_string());
    let floats = outputs.map(|output| (((output >> 41) + 1) as f32 / (1 << 23) as f32).to_string());
    assert_eq!(value("tensor<3xi32>", "random(0)").elements, integers);
    assert_eq!(value("tensor<3xf32>", "random(0)").elements, floats);
    assert_ne!(value("tensor<3xf32>", "random(1)").elements, floats);
}

#[test]
fn open_and_empty_shapes() {
    for (ty, text, shape) in [
        ("tensor<f32>", "3", &[][..]),
        ("memref<*xf32>", "3", &[]),
        ("memref<*xf32>", "[[[1], [2]]]", &[1, 2, 1]),
        ("tensor<?xf32>", "[]", &[0]),
        ("tensor<0x3xf32>", "[]", &[0, 3]),
        (MATRIX, "[[], []]", &[2, 0]),
        (MATRIX, "array([], shape=(0, 3), dtype=float32)", &[0, 3]),
        (MATRIX, "dense<> : tensor<3x0xf32>", &[3, 0]),
    ] {
        assert_eq!(value(ty, text).shape, shape, "{text} as {ty}");
    }
}

#[test]
fn views() {
    let any = "memref<?x?xi32, strided<[?, ?], offset: ?>>";
    assert_read(&[
        (any, "view([10,20,30,40,50], offset=1, sizes=[2,2], strides=[1,2])", "[[20, 40], [30, 50]]"),
        (any, "view(iota, offset=3, sizes=[2,2], strides=[-2,-1])", "[[3, 2], [1, 0]]"),
        (any, "view([1, 2], sizes=[2,2], strides=[0,1])", "[[1, 2], [1, 2]]"),
        ("memref<2xi32, strided<[2], offset: 1>>", "view([1, 2, 3, 4])", "[2, 4]"),
        ("tensor<2xi32>", "view([1, 2, 3], strides=[2])", "[1, 3]"),
    ]);
}
