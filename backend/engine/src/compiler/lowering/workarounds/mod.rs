//! Steps that steer around faults of MLIR and LLVM 22. Numbers are reports in llvm/llvm-project.
//!
//! `tests/tests/compiler/upstream.rs` shows each fault in stock MLIR, and fails once one is mended.
//! The faults that no step can steer around are in `cpp/safeguards.cpp`.

pub mod clamp;
pub mod collapsed_strides;
pub mod complex_functions;
pub mod contractions;
pub mod empty_reductions;
pub mod index_division;
pub mod index_switch;
pub mod integer_powers;
pub mod loop_stack;
pub mod negative_strides;
pub mod nested_masks;
pub mod padded_elements;
pub mod reductions;
pub mod sparse_zeros;
pub mod strided_masks;
pub mod tosa_casts;
pub mod tosa_extrema;
pub mod uneven_bitcasts;
pub mod wide_extrema;
pub mod wide_floor_division;
