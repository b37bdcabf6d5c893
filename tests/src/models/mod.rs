//! Whole neural networks of any depth, for the tests and benchmarks of large programs.

mod body;
mod resnet;
mod transformer;

pub use resnet::resnet;
pub use transformer::transformer;
