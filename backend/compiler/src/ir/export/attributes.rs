//! Attributes, as the interpreter knows them.

use std::collections::HashMap;
use std::ffi::c_void;
use std::rc::Rc;

use mlir_sys::*;
use mlirplay_interpreter::Architecture;
use mlirplay_interpreter::ir::{AffineMap, Attribute, Numbers};

use super::types::{Types, affine_expr, affine_map};
use crate::ir::strings::{bytes, collect_text};

type Visit = unsafe extern "C" fn(words: *const u64, count: usize, words_each: usize, data: *mut c_void);

unsafe extern "C" {
    fn mlirplay_attribute_words(attribute: MlirAttribute, visit: Visit, data: *mut c_void);
}

/// The elements of a sparse attribute are spelled out here, so a few characters could ask for any number.
const MAX_ELEMENTS: i64 = 1 << 24;

pub struct Attributes {
    pub types: Types,
    known: HashMap<usize, Rc<Attribute>>,
}

impl Attributes {
    pub fn new(architecture: Architecture) -> Self {
        Self { types: Types::new(architecture), known: HashMap::new() }
    }

    pub fn convert(&mut self, attribute: MlirAttribute) -> Rc<Attribute> {
        if let Some(known) = self.known.get(&(attribute.ptr as usize)) {
            return known.clone();
        }
        let converted = Rc::new(self.describe(attribute));
        self.known.insert(attribute.ptr as usize, converted.clone());
        converted
    }

    fn describe(&mut self, attribute: MlirAttribute) -> Attribute {
        // SAFETY: the context owns the attribute, and each getter is given its own kind.
        unsafe {
            let text = |text| Attribute::Text(String::from_utf8_lossy(bytes(text)).into_owned());
            if mlirAttributeIsASparseElements(attribute)
                && mlirElementsAttrGetNumElements(attribute) > MAX_ELEMENTS
            {
                Attribute::Text(String::new())
            } else if let Some(numbers) = numbers(attribute) {
                Attribute::Numbers(numbers)
            } else if mlirAttributeIsAString(attribute) {
                text(mlirStringAttrGetValue(attribute))
            } else if mlirAttributeIsAFlatSymbolRef(attribute) {
                text(mlirFlatSymbolRefAttrGetValue(attribute))
            } else if mlirAttributeIsAAffineMap(attribute) {
                Attribute::Map(affine_map(mlirAffineMapAttrGetValue(attribute)))
            } else if mlirAttributeIsAIntegerSet(attribute) {
                integer_set(mlirIntegerSetAttrGetValue(attribute))
            } else if mlirAttributeIsAArray(attribute) {
                let item = |at| self.convert(mlirArrayAttrGetElement(attribute, at));
                Attribute::List((0..mlirArrayAttrGetNumElements(attribute)).map(item).collect())
            } else if mlirAttributeIsAType(attribute) || mlirAttributeIsAElements(attribute) {
                // No op's meaning needs their text, which is slow to make.
                Attribute::Text(String::new())
            } else {
                Attribute::Text(collect_text(|visit, data| mlirAttributePrint(attribute, visit, data)))
            }
        }
    }
}

fn numbers(attribute: MlirAttribute) -> Option<Numbers> {
    unsafe extern "C" fn keep(words: *const u64, count: usize, words_each: usize, data: *mut c_void) {
        // SAFETY: `data` is the variable below, and there are `count` words at a pointer that is not null.
        unsafe {
            *data.cast() =
                Some(Numbers { words: std::slice::from_raw_parts(words, count).to_vec(), words_each })
        }
    }
    let mut numbers: Option<Numbers> = None;
    // SAFETY: the callback gets the data that it expects.
    unsafe { mlirplay_attribute_words(attribute, keep, (&raw mut numbers).cast()) };
    numbers
}

fn integer_set(set: MlirIntegerSet) -> Attribute {
    // SAFETY: the context owns the set, and the positions are within it.
    unsafe {
        let constraints = || 0..mlirIntegerSetGetNumConstraints(set);
        let results = constraints()
            .map(|at| affine_expr(mlirIntegerSetGetConstraint(set, at), mlirIntegerSetGetNumDims(set)));
        let map = AffineMap { inputs: mlirIntegerSetGetNumInputs(set) as usize, results: results.collect() };
        Attribute::Set(map, constraints().map(|at| mlirIntegerSetIsConstraintEq(set, at)).collect())
    }
}
