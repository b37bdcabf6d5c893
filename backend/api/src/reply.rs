//! The small JSON replies of the HTTP API.

use serde::{Deserialize, Serialize};

/// The body of every reply with a status of 400 or more.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Refusal {
    pub message: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct ServerInfo {
    /// mlirplay's own.
    pub version: String,
    /// As a share made now would record it.
    pub toolchain: String,
    /// What a pipeline can name besides MLIR's own passes.
    pub internal_steps: Vec<InternalStep>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct InternalStep {
    pub name: String,
    pub reason: String,
}

/// Names a shared snippet, which opens at `/s/{id}`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct ShareLink {
    pub id: String,
}

/// Tells apart the clients behind one address, so that the queue is fair among them.
pub const CLIENT_HEADER: &str = "x-mlirplay-client";
