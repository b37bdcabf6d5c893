//! The browser's local storage, which may be full, or denied to a framed page.

use gloo::utils::window;
use serde::Serialize;
use serde::de::DeserializeOwned;
use web_sys::Storage;

const PREFIX: &str = "mlirplay.";

fn local() -> Option<Storage> {
    window().local_storage().ok()?
}

pub fn read<T: DeserializeOwned>(key: &str) -> Option<T> {
    serde_json::from_slice(local()?.get_item(&format!("{PREFIX}{key}")).ok()??.as_bytes()).ok()
}

/// Whether the browser kept it.
pub fn write(key: &str, value: &impl Serialize) -> bool {
    let (Some(storage), Ok(json)) = (local(), serde_json::to_string(value)) else { return false };
    storage.set_item(&format!("{PREFIX}{key}"), &json).is_ok()
}
