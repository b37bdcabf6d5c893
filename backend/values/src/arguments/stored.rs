//! Arguments that came as an array of a file, and were never text.

use std::sync::Arc;

use super::error::Problem;
use super::literal::{Literal, Outline};
use super::numbers::Contents;
use super::reader::Reader;
use crate::cell::product;
use crate::dtype::Dtype;
use crate::files::Array;

impl Reader<'_> {
    pub fn stored(&self, array: &Arc<Array>) -> Result<Literal, Problem> {
        match Dtype::spelling(&array.element) {
            Some(dtype) => self.check_dtype(dtype.name())?,
            None => self.check_stated(&array.element)?,
        }
        let (cell, own) = (array.cell(), self.cell);
        let is_as_wanted =
            self.takes(&array.element) && (cell.format.bits(), cell.size) == (own.format.bits(), own.size);
        let source = if is_as_wanted && own.lanes == 1 {
            Contents::Stored(array.clone())
        } else {
            // NumPy lacks the type, so the file has a wider one, and each number must fit.
            let mut numbers = self.numbers();
            for at in 0..product(&array.shape) {
                self.push_element(&array.text(at), &mut numbers)
                    .map_err(|it| it.at(format!("element {at}")))?;
            }
            Contents::Listed(numbers)
        };
        // As in text, one number fills any shape.
        Ok(match array.shape[..] {
            [] => self.list_or_element(&array.text(0))?,
            _ => Literal { source, outline: Outline::Stated(array.shape.clone()) },
        })
    }
}
