//! Everything imported from JavaScript. `www/src/boot.ts` provides it.

use wasm_bindgen::prelude::*;
use web_sys::HtmlElement;

#[wasm_bindgen(js_namespace = mlirplay)]
extern "C" {
    pub type Editor;

    #[wasm_bindgen(constructor)]
    pub fn new(
        parent: &HtmlElement,
        language: &str,
        label: &str,
        on_change: &Closure<dyn Fn(String)>,
        on_line: &Closure<dyn Fn(u32)>,
        on_fix: &Closure<dyn Fn(usize)>,
        on_note: &Closure<dyn Fn(u32)>,
    ) -> Editor;
    #[wasm_bindgen(method)]
    pub fn open(this: &Editor, text: &str);
    #[wasm_bindgen(method, js_name = setText)]
    pub fn set_text(this: &Editor, text: &str);
    #[wasm_bindgen(method, js_name = setDiagnostics)]
    pub fn set_diagnostics(this: &Editor, json: &str);
    #[wasm_bindgen(method)]
    pub fn mark(this: &Editor, lines: &[u32]);
    #[wasm_bindgen(method, js_name = setNotes)]
    pub fn set_notes(this: &Editor, json: Option<&str>);
    #[wasm_bindgen(method)]
    pub fn reveal(this: &Editor, line: u32, column: u32);
    #[wasm_bindgen(method)]
    pub fn format(this: &Editor);
    #[wasm_bindgen(method)]
    pub fn search(this: &Editor);
    #[wasm_bindgen(method)]
    pub fn destroy(this: &Editor);

    pub type Listing;

    #[wasm_bindgen(constructor)]
    pub fn new(parent: &HtmlElement, label: &str, on_line: &Closure<dyn Fn(u32)>) -> Listing;
    #[wasm_bindgen(method)]
    pub fn show(this: &Listing, text: &str, language: &str, original: Option<&str>);
    #[wasm_bindgen(method)]
    pub fn mark(this: &Listing, lines: &[u32]);
    #[wasm_bindgen(method)]
    pub fn destroy(this: &Listing);

    #[wasm_bindgen(catch)]
    pub async fn copy(text: &str) -> Result<(), JsValue>;
    pub fn download(name: &str, bytes: &[u8]);

    #[wasm_bindgen(js_name = listDrafts)]
    pub async fn list_drafts() -> JsValue;
    #[wasm_bindgen(catch, js_name = readDraft)]
    pub async fn read_draft(id: &str) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(catch, js_name = writeDraft)]
    pub async fn write_draft(summary: &str, body: &str) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(catch, js_name = renameDraft)]
    pub async fn rename_draft(id: &str, name: Option<&str>) -> Result<(), JsValue>;
    #[wasm_bindgen(catch, js_name = deleteDraft)]
    pub async fn delete_draft(id: &str) -> Result<(), JsValue>;
}
