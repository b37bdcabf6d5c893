//! Files in and out. NumPy wrote those in `npy`.

use std::fs;

use mlirplay_targets::Target;
use mlirplay_values::export::{self, ExportError};
use mlirplay_values::files::{Files, assign};
use mlirplay_values::import::{Kind, npy, text_argument};
use mlirplay_values::limits::Limits;
use mlirplay_values::marshal::read_arguments;
use mlirplay_values::value::Value;

use crate::support::{assert_read, assert_refused, function, signature, value};

const FLOATS: &str = "[[1.5, -2, 0.1], [4, inf, nan]]";

pub fn npy_file(name: &str) -> Vec<u8> {
    fs::read(format!("{}/tests/values/npy/{name}.npy", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

const WRITTEN_ALIKE: [(&str, &str, &str); 6] = [
    ("f32", "tensor<2x3xf32>", FLOATS),
    ("f16", "tensor<2x3xf16>", FLOATS),
    ("bool", "vector<3xi1>", "[true, false, true]"),
    ("complex64", "tensor<?xcomplex<f32>>", "[(3,4), (-0,-1)]"),
    ("u64-rank-0", "ui64", "18446744073709551615"),
    ("empty", "tensor<?x?xi32>", "array([], shape=(0, 3))"),
];

#[test]
fn numpys_files_are_read() {
    let other_orders = [
        ("f64-big-endian", "tensor<?x?xf64>", FLOATS),
        ("i16-fortran", "tensor<*xi16>", "[[[-1, 0], [1, 2], [3, 4]], [[5, 6], [7, 8], [9, 10]]]"),
    ];
    for (name, ty, meaning) in WRITTEN_ALIKE.into_iter().chain(other_orders) {
        let array = npy("x.npy", &npy_file(name)).unwrap();
        assert_read(&[(ty, &array.literal(), meaning)]);
        let files = Files(vec![("x.npy".to_owned(), vec![array.into()])]);
        let (signature, given) =
            (signature(Target::X86_64, &[ty], &[]), (&["@x.npy".to_owned()][..], &files));
        let read = read_arguments(&signature, given, &Limits::default(), &Default::default()).unwrap();
        assert_eq!(read[0].0.value(u64::MAX).literal(), meaning, "{name} as bytes");
    }
}

#[test]
fn a_saved_file_is_byte_for_byte_numpys() {
    for (name, ty, text) in WRITTEN_ALIKE {
        assert_eq!(export::npy(&value(ty, text)).unwrap(), npy_file(name), "{name}");
    }
}

#[test]
fn a_type_that_numpy_lacks_is_widened_exactly() {
    let file = export::npy(&value("tensor<1xbf16>", "0.1")).unwrap();
    assert_eq!(npy("x.npy", &file).unwrap().literal(), "array([0.100097656], dtype=float32)");
    assert!(matches!(export::npy(&value("i128", "1")), Err(ExportError::NoDtype(_))));
}

#[test]
fn a_file_that_is_no_array_says_what_it_is() {
    let whole = npy_file("f32");
    for (name, bytes, cause) in [
        ("x.npy", &whole[..whole.len() - 1], "23 bytes of data, but its shape (2, 3) needs 24"),
        ("x.npy", &whole[..20], "damaged"),
        ("x.npy", &npy_file("text"), "dtype"),
        ("x.NPY", b"1,2", "does not start as a .npy file"),
    ] {
        let message = npy(name, bytes).unwrap_err().to_string();
        assert!(message.starts_with(name) && message.contains(cause), "{message}");
    }
}

#[test]
fn a_text_file_keeps_its_last_empty_cells_and_holds_no_nul() {
    assert_eq!(Kind::of("x.tsv", b"1\t2"), Kind::Text);
    assert_eq!(text_argument("x.tsv", "1\t2\r\n\t\r\n").unwrap(), "1\t2\r\n\t");
    assert!(text_argument("x.csv", "1\0,\0").unwrap_err().to_string().contains("byte order mark"));
}

#[test]
fn csv_has_a_line_for_each_row() {
    assert_eq!(export::csv(&value("tensor<2x3xf32>", FLOATS)), "1.5,-2,0.1\n4,inf,nan\n");
    assert_eq!(export::csv(&value("tensor<2xcomplex<f32>>", "(1,2)")), "\"(1,2)\",\"(1,2)\"\n");
}

#[test]
fn a_saved_csv_reads_back_with_its_shape_into_any_type_that_fits() {
    let shapes = "|1x|5x|1x1x|1x5x|5x1x|2x3x|1x1x1x|2x1x3x|3x2x1x|2x3x4x5x|0x|0x3x|3x0x|2x0x3x";
    for (sizes, element) in
        shapes.split('|').flat_map(|it| ["f32", "i64", "i1", "complex<f64>"].map(|ty| (it, ty)))
    {
        let saved = value(&format!("tensor<{sizes}{element}>"), "random(1)");
        let file = text_argument("x.csv", &export::csv(&saved)).unwrap();
        for sizes in [sizes, "*x", &"?x".repeat(saved.shape.len())] {
            let read = value(&format!("tensor<{sizes}{element}>"), &file);
            assert_eq!(
                (&read.shape, &read.elements),
                (&saved.shape, &saved.elements),
                "{file} as {}",
                read.ty
            );
        }
    }
}

#[test]
fn a_csv_states_only_a_shape_that_its_rows_do_not_show() {
    for (ty, file) in [
        ("i8", "0\n"),
        ("tensor<2xi8>", "0,1\n"),
        ("tensor<2x1xi8>", "0\n1\n"),
        ("tensor<1x2xi8>", "# shape: 1x2\n0,1\n"),
        ("tensor<2x1x2xi8>", "# shape: 2x1x2\n0,1\n2,3\n"),
        ("tensor<0x3xi8>", "# shape: 0x3\n"),
    ] {
        assert_eq!(export::csv(&value(ty, "iota")), file);
    }
}

#[test]
fn a_stated_shape_survives_a_spreadsheet_and_must_be_true() {
    let (any, meaning) = ("tensor<*xf32>", "[[[0, 1]], [[2.5, 3.5]]]");
    assert_read(&[
        (any, "# shape: 2x1x2,\r\n0,1\r\n2.5,3.5", meaning),
        (any, "sep=;\n\"# shape: 2x1x2\";\n0;1\n2,5;3,5", meaning),
        (any, "# shape: 2x1x2\t\n0\t1\n2.5\t3.5", meaning),
        (any, "Title\n\n# shape: 0x3", "array([], shape=(0, 3))"),
        // Without the line, a static type still gives the shape.
        ("tensor<2x1x2xf32>", "0,1\n2.5,3.5", meaning),
    ]);
    assert_refused(&[
        (any, "# shape: 2x2x2\n1,2\n3,4", "says that it is of shape 2x2x2"),
        (any, "# shape: 2x2x2\n1", "says that it is of shape 2x2x2"),
        (any, "# shape: 0x2\n1,2", "says that it is of shape 0x2"),
        (any, "# shape: 2x2x2", "has no rows"),
        ("tensor<?x?xf32>", "# shape: 2x1x2\n1,2\n3,4", "is of shape 2x1x2, but the type needs shape ?x?"),
    ]);
}

#[test]
fn attributes_are_spelled_as_mlir_wants_them() {
    for (ty, text, attribute) in [
        ("memref<?xf32>", "[1, 1e-9, -inf]", "dense<[1.0, 1.0e-9, 0xFF800000]> : tensor<3xf32>"),
        ("vector<2xi1>", "true", "dense<[true, true]> : vector<2xi1>"),
        ("tensor<0xi8>", "[]", "dense<> : tensor<0xi8>"),
        ("f64", "2", "2.0 : f64"),
    ] {
        assert_eq!(export::dense(&value(ty, text)).unwrap(), attribute);
    }
}

#[test]
fn a_cut_value_is_never_saved_as_if_whole() {
    let mut cut = Value { cut: true, ..value("tensor<2x2xi32>", "iota") };
    cut.elements.truncate(2);
    assert_eq!(export::npy(&cut), Err(ExportError::Cut));
    assert_eq!(export::dense(&cut), Err(ExportError::Cut));
    assert_eq!(export::csv(&cut), "0,1\n...\n");
}

#[test]
fn an_array_goes_to_the_argument_with_its_key_its_name_or_its_position() {
    let mut function = function(&["f32"; 5], &[]);
    for (slot, name) in function.arguments.iter_mut().zip(["%0", "%bias", "%arg2", "%a_b", "%none"]) {
        slot.name = name.to_owned();
    }
    function.arguments[0].key = Some("fc_weight".to_owned());
    let found = assign(&function, "w", &["bias", "fc.weight", "arr_2", "a.b", "a/b"]);
    let found: Vec<_> = found.iter().map(Option::as_deref).collect();
    assert_eq!(found, [Some("@w:fc.weight"), Some("@w:bias"), Some("@w:arr_2"), None, None]);
}
