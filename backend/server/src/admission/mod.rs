//! Decides who is served, and when: rate limits and a fair queue.
//!
//! A request is first charged to its client's [`RateLimit`]. It then joins a [`Queue`], whose few slots go to the clients
//! in turn, so that one who sends many requests delays the others by one run at most. Its [`Ticket`] holds the slot.

mod queue;
mod rate;

use std::net::{IpAddr, Ipv6Addr};
use std::sync::Arc;

pub use queue::{Queue, Ticket};
pub use rate::RateLimit;

/// Who asks. Names tell apart the people behind one address. Anyone can make them up, so a name only ever
/// divides what its address is given.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Client {
    pub address: IpAddr,
    name: Arc<str>,
}

const NAME_LENGTH: usize = 64;

impl Client {
    pub fn new(address: IpAddr, name: &str) -> Self {
        let address = match address.to_canonical() {
            // One IPv6 subscriber has a whole /64 to choose from.
            IpAddr::V6(address) if !address.is_loopback() => {
                Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into()
            }
            address => address,
        };
        Self { address, name: name[..name.floor_char_boundary(NAME_LENGTH)].into() }
    }
}

#[cfg(test)]
fn client(address: &str, name: &str) -> Client {
    Client::new(address.parse().unwrap(), name)
}

#[test]
fn one_subscriber_has_one_address() {
    assert_eq!(client("2001:db8::1", ""), client("2001:db8::2:3", ""));
    assert_ne!(client("2001:db8::1", ""), client("2001:db8:0:1::1", ""));
    assert_eq!(client("::ffff:192.0.2.1", ""), client("192.0.2.1", ""));
    assert!(client("::1", "").address.is_loopback());
}
