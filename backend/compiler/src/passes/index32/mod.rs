//! What a target needs whose `index` has 32 bits, since several stock passes take it to have 64.
//!
//! The module's data layout says the width, the conversions get the options that make them read it, and the casts that are
//! still left between the two widths become extensions and truncations.

pub mod conversion_options;
pub mod index_width;
mod resize;
pub mod resize_casts;
pub mod vector_conversion;

use super::pass::InternalPass;

pub static ALL: &[&InternalPass] = &[&index_width::PASS, &resize_casts::PASS, &vector_conversion::PASS];
