//! The type of a value, with the text that MLIR prints for it.

use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::type_text;
use crate::types::{BufferKind, Element, Slot};

/// In JSON it is the text alone, which is parsed once, on arrival.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ValueType {
    text: String,
    /// `None` for a value that is no tensor or memref.
    pub buffer: Option<BufferKind>,
    /// The type of its cells; `None` for a pointer, a struct or an array, whose elements are plain text.
    pub element: Option<Element>,
}

impl ValueType {
    pub fn text(&self) -> &str {
        &self.text
    }
}

impl From<&Slot> for ValueType {
    fn from(slot: &Slot) -> Self {
        let (element, buffer) = slot.ty.numeric().unzip();
        let (element, buffer) = (element.cloned(), buffer.flatten().map(|buffer| buffer.kind));
        Self { text: slot.text.clone(), buffer, element }
    }
}

impl From<&str> for ValueType {
    fn from(text: &str) -> Self {
        let spelled = type_text::spelled(text);
        let buffer = spelled.as_ref().and_then(|spelled| spelled.buffer);
        Self { text: text.to_owned(), buffer, element: spelled.map(|spelled| spelled.element) }
    }
}

impl fmt::Display for ValueType {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.text)
    }
}

impl Serialize for ValueType {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.text)
    }
}

impl<'de> Deserialize<'de> for ValueType {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer).map(|text| text.as_str().into())
    }
}
