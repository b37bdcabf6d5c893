//! What all jobs share.

use std::sync::Arc;

use mlirplay_values::limits::Limits;

use super::cache::Cache;
use super::clang::Clang;
use super::converter::Converter;
use super::pool::Pool;

pub(super) struct Shared {
    pub(super) limits: Limits,
    pub(super) pool: Arc<Pool>,
    pub(super) cache: Cache,
    pub(super) converter: Converter,
    pub(super) clang: Clang,
}
