//! Why a pipeline cannot be read.

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum PipelineError {
    #[error("the pipeline has a quote that is never closed, or ends in a backslash")]
    Quoting,
    #[error("the pipeline has a `{0}` that is never closed")]
    Unclosed(char),
    #[error("the pipeline has `{0}` where a pass should be")]
    Unexpected(String),
    #[error("`{0}` needs a value")]
    MissingValue(String),
}
