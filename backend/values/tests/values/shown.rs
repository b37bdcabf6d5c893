//! Values as tables show and compare them.

use mlirplay_values::compare::{Comparison, Tolerance, differences, same_output, same_value, ulps};
use mlirplay_values::display::{Style, styled, summary};
use mlirplay_values::printed::memrefs;

use crate::support::{element, value};

#[test]
fn precision_and_hex() {
    for (ty, text, style, shown) in [
        ("f32", "0.7310586", Style::Digits(4), "0.7311"),
        ("f64", "-inf", Style::Digits(4), "-inf"),
        ("i64", "123456789", Style::Digits(2), "123456789"),
        ("f32", "1", Style::Hex, "0x3F800000"),
        ("i12", "-1", Style::Hex, "0xFFF"),
        ("complex<f16>", "(1,-2)", Style::Hex, "(0x3C00,0xC000)"),
    ] {
        assert_eq!(styled(text, &element(ty), style), shown);
    }
}

#[test]
fn the_summary_skips_nans_and_orders_wide_integers_exactly() {
    let figures = |ty, text| {
        let summary = summary(&value(ty, text));
        (summary.min.into_iter().chain(summary.max).collect::<Vec<_>>().join(" "), summary.nans)
    };
    assert_eq!(figures("tensor<?xf32>", "[nan, 2, -inf, nan]"), ("-inf 2".to_owned(), 2));
    assert_eq!(figures("tensor<?xf32>", "[nan]"), (String::new(), 1));
    let close = figures("tensor<?xi64>", "[9007199254740993, 9007199254740992]");
    assert_eq!(close.0, "9007199254740992 9007199254740993");
}

#[test]
fn distances_count_representable_numbers() {
    for (ty, a, b, distance) in [
        ("f32", "1", "1.0000001", Some(1)),
        ("f32", "-1e-45", "1e-45", Some(2)),
        ("f16", "65504", "inf", Some(1)),
        ("f64", "nan", "nan", Some(0)),
        ("f64", "nan", "1", None),
        ("i8", "-128", "127", Some(255)),
        ("complex<bf16>", "(256,256)", "(258,262)", Some(3)),
    ] {
        assert_eq!(ulps(a, b, &element(ty)), distance, "{a} and {b}");
    }
}

#[test]
fn differing_cells_are_listed() {
    let loose = Tolerance { relative: 1e-3 };
    let compared = |ty, a, b, tolerance| differences(&value(ty, a), &value(ty, b), tolerance);
    let (a, b) = ("[1, nan, inf, 5]", "[1.0001, nan, 3e38, 5]");
    assert_eq!(compared("tensor<?xf32>", a, b, Tolerance::EXACT), Comparison::Cells(vec![0, 2]));
    assert_eq!(compared("tensor<?xf32>", a, b, loose), Comparison::Cells(vec![2]));
    assert_eq!(compared("i32", "100000", "100001", loose), Comparison::Cells(vec![0]));
    assert_eq!(compared("tensor<*xi32>", "[1]", "[[1]]", loose), Comparison::Shape);
}

#[test]
fn values_are_the_same_if_their_shapes_and_numbers_are() {
    let is_same = |a, b| same_value(&value("tensor<*xf32>", a), &value("tensor<*xf32>", b));
    assert!(is_same("[0, nan, 1]", "[-0, nan, 1]"));
    assert!(!is_same("[0, 1]", "[0, 1.0000001]") && !is_same("[1]", "[[1]]"));
}

#[test]
fn output_is_compared_without_its_addresses_and_spacing() {
    let same = |a, b| same_output(a, b, Tolerance::EXACT);
    assert!(same("base@ = 0x55aa10\n[1,   2]", "base@ = 0x7f0000 [1, 2]"));
    assert!(!same("[1, 2]", "[1, 3]"));
    assert!(!same("[1, 2]", "[1, 2] 3"));
    assert!(!same("9007199254740993", "9007199254740992"));
}

#[test]
fn other_hexadecimal_numbers_and_integers_in_output_must_be_equal() {
    let same = |a, b| same_output(a, b, Tolerance { relative: 1e-6 });
    assert!(same("base@ = 0x10 at 0x55d0c8a012c0", "base@ = 0x4000802000 at 0x7ffc3a5e1b40"));
    assert!(same("0x7ffc3a5e1b40", "0x400402bbac"));
    assert!(same("crc 0xDEADBEEF", "crc 0xdeadbeef"));
    for (a, b) in [
        ("crc 0xdeadbeef", "crc 0x12345678"),
        ("base@ = 0x10 crc = 0x1234", "base@ = 0x10 crc = 0x1235"),
        ("0x3ff0000000000000", "0x3ff0000000000001"),
        ("0x7ff8000000000000", "0xffffffffffffffff"),
        ("0x00007f0000000000", "0x00007f0000000001"),
        ("0x3ff0000000000000", "1"),
        ("0x7ffc3a5e1b40", "0x0"),
        ("It is 10000001.", "It is 10000002."),
        ("+10000001", "+10000002"),
    ] {
        assert!(!same(a, b), "{a} and {b}");
    }
}

#[test]
fn printed_memrefs_become_values() {
    let printout = |sizes, data| {
        format!(
            "Unranked Memref base@ = 0x10 rank = 9 offset = 0 sizes = [{sizes}] strides = [] data = \n{data}"
        )
    };
    for (sizes, data, meaning) in [
        ("2, 2", "[[1,   2.5], \n [-nan,   1e+10]]", "[[1, 2.5], [nan, 1e+10]]"),
        ("", "[7]", "7"),
        ("2", "[(1,2),  (3,4)]", "[(1,2), (3,4)]"),
        ("2", "[(1, 2),  (3, 4)]", "[[1, 2], [3, 4]]"),
    ] {
        let whole = printout(sizes, data);
        let output = format!("before\n{whole}\nafter");
        let [printed] = &memrefs(&output)[..] else { panic!("not one table in {output}") };
        assert_eq!((printed.value.literal().as_str(), &output[printed.range.clone()]), (meaning, &*whole));
    }
    assert_eq!(memrefs(&printout("3", "[1,  2")), []);
    assert_eq!(memrefs(&printout("3", "[1,  2]")), []);
}
