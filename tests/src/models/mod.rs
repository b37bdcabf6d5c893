//! Whole neural networks of any depth, for the tests and benchmarks of large programs.

mod body;
mod resnet;
mod resnet18;
mod transformer;

pub use resnet::resnet;
pub use resnet18::resnet18;
pub use transformer::transformer;
