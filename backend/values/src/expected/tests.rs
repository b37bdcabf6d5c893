use super::*;

fn floats(elements: &[&str]) -> Value {
    Value::new(
        "memref<?xf32>",
        vec![elements.len() as u64],
        elements.iter().map(|it| it.to_string()).collect(),
    )
}

fn against(expected: &[&str], radii: &[Radius], got: &[&str]) -> Agreement {
    let results = vec![Bounded { value: floats(expected), radii: radii.to_vec() }];
    Expected { results, ..Expected::default() }.compare(&[floats(got)], &[], "")
}

#[test]
fn an_exact_number_allows_not_even_a_last_digit_or_the_sign_of_zero() {
    let differs = Agreement::Differs("result 0 at [1] is 1.0000001, where the reference has 1".to_owned());
    assert_eq!(against(&["nan", "1"], &[], &["nan", "1.0000001"]), differs);
    assert!(matches!(against(&["0"], &[], &["-0"]), Agreement::Differs(_)));
    assert!(matches!(against(&["0"], &[Radius::SIGN_OF_ZERO], &["-0"]), Agreement::Rounding(_)));
}

#[test]
fn each_number_has_its_own_radius() {
    let radii = [Radius::new(0.5), Radius::new(1e-3)];
    assert!(matches!(against(&["1", "2"], &radii, &["1.5", "2"]), Agreement::Rounding(_)));
    assert!(matches!(against(&["1", "2"], &radii, &["1.5", "2.5"]), Agreement::Differs(_)));
    assert!(matches!(against(&["1", "2"], &radii, &["nan", "2"]), Agreement::Differs(_)));
}

#[test]
fn output_may_differ_only_in_the_marked_places() {
    let pieces = [
        Piece::Exact("at ".to_owned()),
        Piece::Unpredictable("0x0".to_owned()),
        Piece::Exact("\n[".to_owned()),
        Piece::Rounded { text: "2.5".to_owned(), range: Some(["2.49999".to_owned(), "2.50001".to_owned()]) },
        Piece::Exact(", 7]\n".to_owned()),
    ];
    let compared = |got| output::compare(&pieces, got);
    assert_eq!(compared("at 0x55aa\n[2.5, 7]\n"), Agreement::Exact);
    assert!(matches!(compared("at 0x55aa\n[2.50001, 7]\n"), Agreement::Rounding(_)));
    let differs = Agreement::Differs(
        "line 2 of the output has `[2.5, 8]`, where the reference has `[2.5, 7]`".to_owned(),
    );
    assert_eq!(compared("at 0x55aa\n[2.5, 8]\n"), differs);
    for got in ["at 0x55aa\n[2.51, 7]\n", "at 0x55aa\n[2.5, 7]\nmore", "at 0x55aa\n[", ""] {
        assert!(matches!(compared(got), Agreement::Differs(_)), "{got}");
    }
}
