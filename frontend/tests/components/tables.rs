//! Tables of every shape.

use std::rc::Rc;

use mlirplay_frontend::table::{Look, Precision, ValueTable};
use mlirplay_values::types::{Element, Scalar};
use mlirplay_values::value::Value;
use wasm_bindgen_test::wasm_bindgen_test;
use yew::html;

use crate::page::Page;
use crate::{floats, opened};

async fn table(value: Value) -> Page {
    let look = Look { heat_map: true, ..Look::default() };
    Page::show(opened(), html!(<ValueTable value={Rc::new(value)} label="value" {look} />)).await
}

#[wasm_bindgen_test]
async fn a_matrix_has_index_headers_figures_and_shades() {
    let page = table(floats(&[2, 3], ["1", "-4", "nan", "2", "0", "inf"])).await;
    assert_eq!((page.text("th[scope=col]"), page.text("th[scope=row]")), ("0 1 2".into(), "0 1".into()));
    assert_eq!(page.texts(".figures b"), ["2×3", "-4", "inf", "1"]);
    let heat: Vec<_> =
        page.all("td").iter().map(|cell| cell.style().get_property_value("--heat").unwrap()).collect();
    assert_eq!(heat, ["25", "100", "0", "50", "0", "0"]);
    page.click("td", "2").await;
    assert_eq!(page.text(".cell-detail"), "[1, 0] 2 · 0x40000000");
}

#[wasm_bindgen_test]
async fn a_slice_is_picked_in_each_outer_dimension() {
    let page = table(floats(&[2, 3, 1, 2], 0..12)).await;
    assert_eq!(page.text("td"), "0 1");
    page.fill(".slice input:first-of-type", "1").await;
    page.fill(".slice input:last-of-type", "99").await;
    assert_eq!(page.text("td"), "10 11");
}

#[wasm_bindgen_test]
async fn a_long_list_wraps_into_rows_of_ten() {
    let page = table(floats(&[23], 0..23)).await;
    assert_eq!(
        (page.text("th[scope=row]"), page.text("tr:last-child td")),
        ("0 10 20".into(), "20 21 22".into())
    );
}

#[wasm_bindgen_test]
async fn scalars_empty_and_cut_values_say_what_they_are() {
    assert_eq!(table(floats(&[], [5])).await.texts("th, td"), ["5"]);
    assert_eq!(table(floats(&[0, 3], [0; 0])).await.text("p"), "No elements: the shape is 0×3.");
    let page = table(Value { cut: true, ..floats(&[1 << 40, 2, 2], 0..5) }).await;
    page.fill(".slice input", "1").await;
    assert_eq!(
        (page.text("td"), page.text("p.caution")),
        ("4".into(), "Cut: only the first 5 elements were sent.".into())
    );
    page.fill(".slice input", "1099511627775").await;
    assert!(page.all("td").is_empty());
}

#[wasm_bindgen_test]
fn rounding_keeps_whole_and_small_numbers() {
    let shown = |text| Precision::Decimals(4).show(text, Some(&Element::Scalar(Scalar::F32)));
    let exact = ["0.26894143", "123456.79", "16777216", "0.00012345679", "-1.2345679", "1.2345679e30", "0.1"];
    assert_eq!(
        exact.map(shown),
        ["0.2689", "123456.79", "16777216", "0.0001235", "-1.2346", "1.235e30", "0.1"]
    );
}
