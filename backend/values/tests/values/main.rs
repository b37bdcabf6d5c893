//! Values through the model's public interface: read, marshalled, shown, compared and saved.

mod files;
mod forms;
mod fuzz;
mod laws;
mod made_up;
mod marshal;
mod numbers;
mod refusals;
mod shown;
mod support;
mod tables;
mod unusual_numbers;
