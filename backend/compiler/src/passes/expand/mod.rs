//! Lowerings for the ops and types that no stock pass of MLIR 22 lowers. Each says the same with simpler ops.

pub mod aliased_tensors;
pub mod atomic_updates;
pub mod bf16;
pub mod constant_loads;
pub mod dynamic_rows;
pub mod flat_vectors;
pub mod float_classes;
pub mod indirect_calls;
pub mod nd_vector_access;
pub mod packing;
pub mod printed_floats;
pub mod scalable_lanes;
pub mod scalable_shapes;
pub mod scaled_conversions;
pub(super) mod script;
pub mod shape_ops;
pub mod single_elements;
pub mod small_floats;
pub mod softmax;
pub mod tensor_gathers;
pub mod tile_bounds;

use super::pass::InternalPass;

pub static ALL: &[&InternalPass] = &[
    &aliased_tensors::PASS,
    &atomic_updates::PASS,
    &bf16::PASS,
    &constant_loads::PASS,
    &dynamic_rows::PASS,
    &flat_vectors::PASS,
    &float_classes::PASS,
    &indirect_calls::PASS,
    &nd_vector_access::PASS,
    &packing::PASS,
    &printed_floats::PASS,
    &scalable_lanes::PASS,
    &scalable_shapes::PASS,
    &scaled_conversions::PASS,
    &shape_ops::PASS,
    &single_elements::PASS,
    &small_floats::PASS,
    &softmax::PASS,
    &tensor_gathers::PASS,
    &tile_bounds::PASS,
];
