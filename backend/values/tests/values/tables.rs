//! Tables as spreadsheets, pandas, R, NumPy and MATLAB write them are read as meant, or refused with the cause.

use crate::support::{assert_read, assert_refused};

const MATRIX: &str = "tensor<?x?xf32>";
const LIST: &str = "tensor<?xf32>";

#[track_caller]
fn assert_all_refused(cause: &str, texts: &[&str]) {
    texts.iter().for_each(|text| assert_refused(&[(MATRIX, text, cause)]));
}

#[test]
fn one_matrix_however_it_was_saved() {
    for text in [
        "1,2.5\n3,4",
        "1\t2.5\r\n3\t4\r\n",
        "1 2.5\r3   4",
        "\n1, 2.5,\n\n3, 4\n\n",
        "\u{feff}1;2.5\n3;4",
        "1;2,5\n3;4",
        "\"1\",\"2.5\"\n\"3\",\"4\"",
        "1,\"2,5\"\n3,4",
        "Weights\n\nleft,right\n1,2.5\n\n3,4\n\n",
        "Weights\n\n1;2,5\n3;4",
        "Weights,\n,\n1,2.5\n3,4",
        "The weights of layer 1\n1 2.5\n3 4",
        "Weights, 2024\n,\nleft,right\n(kg),(kg)\n1,2.5\n3,4",
        "Weights,,,\n,,,\n,left,right,\n,1,2.5,\n,3,4,",
        "true_label,inf_norm\n1,2.5\n3,4",
        "\u{fffd}\u{fffd}\u{fffd}1;\u{fffd}\u{fffd}\u{fffd}2\n1;2,5\n3;4",
        "# left right\n1.0e+00 2.5e+00\n3.0e+00 4.0e+00",
        "  a   b\n1.0 2.5\n3.0 4.0",
        "\"a\" \"b\"\n1 2.5\n3 4",
        "A =\n\n    1.0000    2.5000\n    3.0000    4.0000\n\n",
        "2×2 Matrix{Float64}:\n 1.0  2.5\n 3.0  4.0",
        "| a | b |\n|---|--:|\n| 1 | 2.5 |\n| 3 | 4 |",
        "```csv\n1,2.5\n3,4\n```\n",
        "sep=;\n1;2.5\n3;4",
    ] {
        assert_read(&[(MATRIX, text, "[[1, 2.5], [3, 4]]")]);
    }
}

#[test]
fn rows_take_the_rank_of_the_type() {
    assert_read(&[
        ("tensor<?xi32>", "1, 2, 3", "[1, 2, 3]"),
        ("tensor<?xi32>", "1\n2\n3", "[1, 2, 3]"),
        ("tensor<?xi32>", "x\r\r\n1\r\r\n2\r\r\n", "[1, 2]"),
        ("tensor<?x?xi32>", "1\n2", "[[1], [2]]"),
        ("tensor<2x1x2xi32>", "1,2\n3,4", "[[[1, 2]], [[3, 4]]]"),
    ]);
}

#[test]
fn a_first_row_of_numbers_is_no_title() {
    assert_read(&[
        (MATRIX, "–1,–2\n1,2", "[[-1, -2], [1, 2]]"),
        (MATRIX, "－1,5;‑2\n1;2", "[[-1.5, -2], [1, 2]]"),
        (MATRIX, "NaN,-Inf\n1,2", "[[nan, -inf], [1, 2]]"),
        (MATRIX, "0,1\n2,3.5", "[[0, 1], [2, 3.5]]"),
    ]);
    for first in [
        "NA,NA",
        "NA 2",
        "<NA>,<NA>",
        "-,-",
        "—,—",
        "?,?",
        ".,.",
        "\\N,\\N",
        "n.a.,n.a.",
        "#NV,#¡VALOR!",
        "###,###",
        "Err:502,Err:502",
        "missing,missing",
        "\u{fffd}1,\u{fffd}2",
        "<0.1,<0.1",
        "'1,'2",
        "¥1,¥2",
        "１,２",
        "x,2",
        "NA_real_,NA_real_",
    ] {
        assert_refused(&[(MATRIX, &format!("{first}\n3,4"), "line 1, column 1")]);
    }
    assert_all_refused("a title or a row", &["l 2\n3 4"]);
    assert_all_refused("a second header or a row", &["a,b\nfailed,failed\n1,2"]);
    assert_read(&[(MATRIX, "tensor(1.5),tensor(2.5)\n1,2", "[[1.5, 2.5], [1, 2]]")]);
}

#[test]
fn a_row_of_missing_values_is_not_dropped() {
    assert_all_refused(
        "line 3 is empty",
        &[
            "a,b\n1.0,4.0\n,\n3.0,6.0",
            "a;b\n1;4\n;\n",
            "a\tb\n1\t4\n\t\n",
            "a b\n1.0 4.0\n \n3.0 6.0",
            "  a   b\n1.0 4.0\n       ",
            "a,b\n1,4\n\"\",\"\"\n3,6",
            "a\n1.0\n\"\"\n",
            "a\n1\n\n3",
        ],
    );
    assert_all_refused("line 2 is empty", &["a,b\n,\n1,4", "a\n\n1\n2"]);
    assert_all_refused("line 1 is empty", &[",\n1,4", "\t\n1\t4"]);
}

#[test]
fn a_column_of_missing_values_is_not_dropped() {
    assert_all_refused(
        "every cell is empty",
        &["a,b,c\n,4.0,1.0\n,5.0,2.0", "a,b,c\n4,1,\n5,2,", "a\tb\n4\t\n5\t\n"],
    );
    assert_all_refused("column 1 is empty", &[",4,1\n,5,2", "\t4\t1"]);
    assert_all_refused("column 3 is empty", &["4,1,\n5,2,", "4\t1\t\n5\t2\t\n"]);
    assert_all_refused(
        "a column may be missing",
        &["a,b,c\n4,1\n5,2", "a b c\n 4.0 1.0\n 5.0 2.0", "a  b  c\n4     1\n5     2"],
    );
    assert_all_refused("a space too many", &[" 1.5 2.5\n3.5  4.5\n5.5 6.5 "]);
    assert_read(&[
        (MATRIX, " 1 10\n10  1", "[[1, 10], [10, 1]]"),
        (MATRIX, "1  10\n10 1 ", "[[1, 10], [10, 1]]"),
    ]);
    assert_refused(&[("tensor<2x2xf32>", "a,b,c\n,4,1\n,5,2", "every cell is empty")]);
}

#[test]
fn labels_do_not_become_data() {
    assert_all_refused(
        "row labels",
        &[
            ",a,b\n0,1,2\n1,3,4",
            ",a,b\nx,1,2\ny,3,4",
            "Unnamed: 0,a\n0,1\n1,3",
            "\"\",\"a\"\n\"1\",1\n\"2\",3",
            ",a,b\nid,,\n0,1,2",
            "     a    b\n0  1.0  4.0\n1  2.0  5.0",
            "a    b\n0  1.0  4.0\n1  2.0  5.0",
            "Title\n\n       a\n0.5  1.0\n1.5  2.0",
            "   col a  b\n0      1  4\n1      2  5",
            "      a    b\nid\n7   1.0  4.0",
            "a,b\n0,1.5,4\n1,2.5,5",
            "a,b\n0,1.5,\n1,2.5,",
            "a\tb\n\n7\t1\t4\n3\t2\t5",
            "a\n0,1.5\n1,2.5",
            "\"a\" \"b\"\n\"1\" 1 4\n\"2\" 2 5",
            "\"1\" 1 4\n\"2\" 2 5",
        ],
    );
    assert_refused(&[("tensor<2x2xf32>", "     a\n0  1.0\n1  2.0", "row labels")]);
    assert_all_refused(
        "numbers the columns",
        &["0,1\n0.37,0.95", "0;1\n1,0;4\n2,5;5", "0\n1.0\n2.5", "0\n1.5\n2.5", "0,1\n1.5,2\n3.5,4"],
    );
    assert_all_refused("no other is quoted", &["\"2019\",\"2020\"\n1.5,2.5"]);
}

#[test]
fn a_decimal_mark_is_not_guessed() {
    assert_all_refused(
        "thousands separator",
        &[
            "1,500;2\n3;4",
            "1.500;2\n3;4",
            "1.500;2,5\n3;4",
            "\"1,500\",2\n3,4",
            "Wert\n1,5\n2,25",
            "Wert\n\n1,5\n2\n-3,75E-02",
            "Der Wert\n1.234,5\n2.345,5",
            "Mass, kg\n1,5\n2,25",
            "Total\n1,234,567\n2,345,678",
            "Somme\n1 234\n2 345",
            "1,05\n2,50",
        ],
    );
    assert_all_refused("another separator", &["a,b\n1,5,2,5\n3,5,4,5"]);
    assert_all_refused("could end a row", &["1,2;3,4", "1,2;\n3,4"]);
    assert_refused(&[(LIST, "1,5\n2,25", "decimal comma"), ("tensor<?xi32>", "1,000", "thousands")]);
    assert_read(&[
        (LIST, "sep=;\nWert\n1,5\n2\n2,25", "[1.5, 2, 2.25]"),
        (LIST, "Wert\n\"1,5\"\n\"2,25\"", "[1.5, 2.25]"),
        (LIST, "a;b\n1,5;2,5", "[1.5, 2.5]"),
        (MATRIX, "1.500;0.125\n3;4", "[[1.5, 0.125], [3, 4]]"),
        (MATRIX, "1,5\n2,25", "[[1, 5], [2, 25]]"),
    ]);
}

#[test]
fn a_type_that_fixes_a_size_leaves_one_reading() {
    for (ty, text) in [
        ("tensor<2x?xi32>", "a,b\n1,2\n,\n3,4\n,"),
        ("tensor<?x2xi32>", ",1,2,\n,3,4,"),
        ("tensor<?x2xi32>", "Weights\n1,2\n3,4"),
        ("tensor<2x2xi32>", "Table 1\n1 2\n3 4"),
    ] {
        assert_read(&[(ty, text, "[[1, 2], [3, 4]]")]);
    }
    assert_read(&[
        ("tensor<2xi32>", "x\n\n1\n\n2", "[1, 2]"),
        ("tensor<?xi32>", "1,\n2,", "[1, 2]"),
        ("tensor<2x2xf32>", "0,1\n0.5,1.5", "[[0, 1], [0.5, 1.5]]"),
    ]);
}
