//! Limits how often a client, and all the clients at one address, may ask.

use std::hash::Hash;
use std::net::IpAddr;
use std::num::{NonZeroU32, NonZeroUsize};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use lru::LruCache;

use super::Client;

/// A whole allowance may be spent at once, and comes back evenly over this time.
const WINDOW: Duration = Duration::from_secs(60);
const REMEMBERED: NonZeroUsize = NonZeroUsize::new(1 << 14).unwrap();

pub struct RateLimit {
    spares_loopback: bool,
    accounts: Mutex<(Accounts<Client>, Accounts<IpAddr>)>,
}

struct Accounts<K> {
    cost: Duration,
    /// When each one's allowance is whole again.
    restored: LruCache<K, Instant>,
}

impl RateLimit {
    /// Without a `chosen` rate the `default` applies, and only to other machines. Both are per minute.
    pub fn new(chosen: Option<NonZeroU32>, default: u32, clients_per_address: NonZeroU32) -> Self {
        let cost = WINDOW / chosen.map_or(default, NonZeroU32::get);
        let accounts = (Accounts::new(cost), Accounts::new(cost / clients_per_address.get()));
        Self { spares_loopback: chosen.is_none(), accounts: Mutex::new(accounts) }
    }

    /// Counts a request, or says how long the client must wait. A refused request costs nothing.
    pub fn charge(&self, client: &Client, now: Instant) -> Result<(), Duration> {
        if self.spares_loopback && client.address.is_loopback() {
            return Ok(());
        }
        let (clients, addresses) =
            &mut *self.accounts.lock().expect("nothing panics while it holds the accounts");
        let (own, shared) = (clients.after_charge(client, now), addresses.after_charge(&client.address, now));
        let wait = own.max(shared).saturating_duration_since(now + WINDOW);
        if !wait.is_zero() {
            return Err(wait);
        }
        clients.restored.put(client.clone(), own);
        addresses.restored.put(client.address, shared);
        Ok(())
    }
}

impl<K: Eq + Hash> Accounts<K> {
    fn new(cost: Duration) -> Self {
        Self { cost, restored: LruCache::new(REMEMBERED) }
    }

    fn after_charge(&mut self, key: &K, now: Instant) -> Instant {
        self.restored.get(key).map_or(now, |&restored| restored.max(now)) + self.cost
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::admission::client;

    const TWO: NonZeroU32 = NonZeroU32::new(2).unwrap();

    fn granted(limit: &RateLimit, client: &Client, now: Instant) -> usize {
        (0..100).filter(|_| limit.charge(client, now).is_ok()).count()
    }

    #[test]
    fn an_allowance_comes_back_evenly() {
        let (limit, user, now) = (RateLimit::new(None, 6, TWO), client("192.0.2.1", "a"), Instant::now());
        assert_eq!(granted(&limit, &user, now), 6);
        assert_eq!(limit.charge(&user, now), Err(Duration::from_secs(10)));
        assert_eq!(granted(&limit, &user, now + Duration::from_secs(25)), 2);
        assert_eq!(granted(&limit, &user, now + Duration::from_secs(9999)), 6);
    }

    #[test]
    fn one_client_cannot_spend_a_whole_address_and_new_names_do_not_enlarge_it() {
        let (limit, now) = (RateLimit::new(None, 6, TWO), Instant::now());
        assert_eq!(["a", "b", "c"].map(|name| granted(&limit, &client("192.0.2.1", name), now)), [6, 6, 0]);
        assert_eq!(granted(&limit, &client("192.0.2.2", "a"), now), 6);
    }

    #[test]
    fn loopback_is_limited_only_by_a_chosen_rate() {
        let (local, now) = (client("127.0.0.1", ""), Instant::now());
        assert_eq!(granted(&RateLimit::new(None, 6, TWO), &local, now), 100);
        assert_eq!(granted(&RateLimit::new(Some(TWO), 6, TWO), &local, now), 2);
    }
}
