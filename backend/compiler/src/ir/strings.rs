//! Text that crosses MLIR's C API. melior's own conversion panics on empty text, and on bytes that are not UTF-8.

use std::ffi::c_void;

use melior::StringRef;
use mlir_sys::{MlirStringCallback, MlirStringRef};

pub fn string_ref(text: &str) -> MlirStringRef {
    StringRef::new(text).to_raw()
}

/// # Safety
/// The text must outlive `'a`.
pub unsafe fn bytes<'a>(text: MlirStringRef) -> &'a [u8] {
    if text.length == 0 {
        return &[];
    }
    // SAFETY: a string that is not empty has `length` bytes at `data`.
    unsafe { std::slice::from_raw_parts(text.data.cast(), text.length) }
}

/// Hands `produce` a callback with its data, and passes each piece of text that it gets to `consume`.
fn receive(produce: impl FnOnce(MlirStringCallback, *mut c_void), mut consume: impl FnMut(&[u8])) {
    unsafe extern "C" fn visit(text: MlirStringRef, data: *mut c_void) {
        // SAFETY: `data` is the closure below, and `text` lives for this call.
        unsafe { (*data.cast::<&mut dyn FnMut(&[u8])>())(bytes(text)) }
    }
    let mut consume: &mut dyn FnMut(&[u8]) = &mut consume;
    produce(Some(visit), (&raw mut consume).cast());
}

pub fn collect_strings(produce: impl FnOnce(MlirStringCallback, *mut c_void)) -> Vec<String> {
    let mut strings = Vec::new();
    receive(produce, |piece| strings.push(String::from_utf8_lossy(piece).into_owned()));
    strings
}

pub fn collect_text(produce: impl FnOnce(MlirStringCallback, *mut c_void)) -> String {
    let mut text = Vec::new();
    receive(produce, |piece| text.extend_from_slice(piece));
    String::from_utf8_lossy(&text).into_owned()
}
