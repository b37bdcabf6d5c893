//! Takes StableHLO, CHLO, torch and ONNX to MLIR's own dialects.
//!
//! IREE's converter does most of it, in the steps of `convert`. The other passes come before or after it, for the ops
//! that it refuses, gets wrong, or turns into ops that only IREE can run. They follow StableHLO's specification, and
//! where that leaves a choice, do what XLA does on a CPU.
//!
//! MLIR 22 does not know these dialects, so the passes see ops in the generic form. The converter has verified them.

pub mod accumulators;
pub mod annotations;
pub mod attention;
mod attributes;
pub mod convert;
pub mod custom_calls;
pub mod dynamic_shapes;
pub mod fft;
pub mod gather;
pub mod instance_norm;
pub mod integers;
pub mod linear_algebra;
pub mod onnx_ops;
mod operands;
mod refusals;
mod saturation;
mod scalars;
pub mod scan;
pub mod scatter;
pub mod select_and_scatter;
pub mod sort;
pub mod torch_dtypes;
mod torch_numbers;
pub mod torch_ops;
pub mod uncalled;
pub mod windows;

use super::pass::InternalPass;

/// In the order in which they run.
pub static ALL: &[&InternalPass] = &[
    &annotations::PASS,
    &uncalled::PASS,
    &instance_norm::PASS,
    &onnx_ops::PASS,
    &convert::ONNX,
    &torch_ops::PASS,
    &torch_dtypes::PASS,
    &convert::TORCH,
    &convert::CHLO,
    &linear_algebra::PASS,
    &custom_calls::PASS,
    &accumulators::PASS,
    &integers::PASS,
    &dynamic_shapes::PASS,
    &windows::PASS,
    &gather::PASS,
    &scatter::PASS,
    &select_and_scatter::PASS,
    &sort::PASS,
    &scan::PASS,
    &fft::PASS,
    &attention::PASS,
    &convert::STABLEHLO,
];
