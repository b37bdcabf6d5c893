//! Passes that steer around faults of MLIR and LLVM 22.
//!
//! Each file links upstream, and `tests/snippets/workarounds` has a folder of the pass's name with programs that go wrong
//! without it. A test fails once they no longer do. Then delete the pass, and move its snippets to `lowering`.

pub mod bare_results;
pub mod call_libm;
pub mod clamp;
pub mod collapsed_strides;
pub mod column_reads;
pub mod complex_functions;
pub mod contractions;
pub mod empty_reductions;
pub mod float_conversions;
pub mod index_division;
pub mod index_switch;
pub mod integer_powers;
pub mod loop_stack;
pub mod narrow_fma;
pub mod negative_strides;
pub mod nested_masks;
pub mod padded_elements;
pub mod partial_writes;
pub mod permuted_masks;
pub mod reductions;
pub mod returned_aliases;
pub mod safeguards;
pub mod sincos;
pub mod sparse_zeros;
pub mod stepped_subviews;
pub mod strided_casts;
pub mod strided_masks;
pub mod switch_results;
pub mod tile_strides;
pub mod tosa_casts;
pub mod tosa_extrema;
pub mod uneven_bitcasts;
pub mod vector_type_casts;
pub mod wide_extrema;
pub mod wide_floor_division;

use super::pass::InternalPass;

pub static ALL: &[&InternalPass] = &[
    &bare_results::PASS,
    &call_libm::PASS,
    &clamp::PASS,
    &collapsed_strides::PASS,
    &column_reads::PASS,
    &complex_functions::PASS,
    &contractions::PASS,
    &empty_reductions::PASS,
    &float_conversions::PASS,
    &index_division::PASS,
    &index_switch::PASS,
    &integer_powers::PASS,
    &loop_stack::PASS,
    &narrow_fma::PASS,
    &negative_strides::PASS,
    &nested_masks::PASS,
    &partial_writes::PASS,
    &permuted_masks::PASS,
    &padded_elements::PASS,
    &reductions::PASS,
    &returned_aliases::PASS,
    &safeguards::PASS,
    &sincos::PASS,
    &sparse_zeros::PASS,
    &stepped_subviews::PASS,
    &strided_casts::PASS,
    &strided_masks::PASS,
    &switch_results::PASS,
    &tile_strides::PASS,
    &tosa_casts::PASS,
    &tosa_extrema::PASS,
    &uneven_bitcasts::PASS,
    &vector_type_casts::PASS,
    &wide_extrema::PASS,
    &wide_floor_division::PASS,
];
