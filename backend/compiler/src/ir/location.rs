//! Where in the user's source an op comes from.

use melior::StringRef;
use melior::ir::Location;

/// The file that the user's source is said to be in locations.
pub const SOURCE_FILE: &str = "input.mlir";

/// A line and a column in the user's source, both from 1. The column counts bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SourceLocation {
    pub line: u32,
    pub byte: u32,
}

impl SourceLocation {
    /// The first place in the user's source that a location mentions.
    pub(super) fn of(location: Location) -> Option<Self> {
        if location.is_file_line_col_range() {
            let file = location.file_line_col_range_filename();
            let line = location.file_line_col_range_start_line() as u32;
            let byte = location.file_line_col_range_start_column() as u32;
            (file.as_string_ref() == StringRef::new(SOURCE_FILE) && line > 0).then_some(Self { line, byte })
        } else if location.is_name() {
            Self::of(location.name_child_location())
        } else if location.is_call_site() {
            Self::of(location.call_site_callee()).or_else(|| Self::of(location.call_site_caller()))
        } else if location.is_fused() {
            (0..location.fused_num_locations()).find_map(|at| Self::of(location.fused_location(at)))
        } else {
            None
        }
    }
}
