//! Tells a small argument by its text alone, before its type is known.

/// The most elements that a small argument's text can give to a type with dynamic sizes.
pub const SMALL_ELEMENTS: u64 = 200;

/// An element that is written out takes two characters. Otherwise the shape comes from a file, a view, or sizes such as `2x3x`.
pub fn is_small(text: &str) -> bool {
    let size = |before: &str| {
        before.rsplit(|it: char| !it.is_ascii_digit()).next().filter(|it| !it.is_empty()).map(str::parse)
    };
    let sizes = text.split(['x', 'X']).rev().skip(1).filter_map(|before| size(before.trim_end()));
    text.len() as u64 <= 2 * SMALL_ELEMENTS
        && !text.contains('@')
        && !text.contains("view")
        && sizes.fold(1, |all: u64, size| all.saturating_mul(size.unwrap_or(u64::MAX))) <= SMALL_ELEMENTS
}

#[test]
fn a_short_text_may_still_ask_for_many_elements() {
    for text in ["3", "[[1, 2], [3, 4]]", "10x20xf32=random(1)", "dense<1.0> : tensor<4x4xindex>"] {
        assert!(is_small(text), "{text}");
    }
    for text in [
        "256x256xf32=1",
        "dense<1.0> : tensor<300xf32>",
        "@x.npy",
        "view(iota, sizes=[300])",
        &"1 ".repeat(201),
    ] {
        assert!(!is_small(text), "{text}");
    }
}
