//! The two addresses of a connection.

use std::net::IpAddr;

/// The addresses of a request's connection.
#[derive(Clone, Copy)]
pub struct Endpoints {
    pub peer: IpAddr,
    pub local: IpAddr,
}
