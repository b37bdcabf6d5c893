//! A bounded queue in which addresses take turns, and within an address its clients do.

use std::collections::HashMap;
use std::hash::Hash;
use std::net::IpAddr;
use std::sync::{Arc, Mutex, MutexGuard};

use tokio::sync::watch;

use super::Client;

/// An address may hold this many places for each one still free, and a client one. So nobody can fill the
/// queue alone, and a class behind one address gets most of it.
const PLACES_PER_FREE_ONE: usize = 8;

pub struct Queue {
    slots: usize,
    places: usize,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// Ticks at every arrival, start and end.
    clock: u64,
    running: usize,
    /// In the order in which they would start now.
    waiting: Vec<Waiter>,
    addresses: Standings<IpAddr>,
    clients: Standings<Client>,
}

struct Waiter {
    arrival: u64,
    client: Client,
    position: watch::Sender<u32>,
}

/// A place in the queue, and then a slot. Dropping it gives up either.
pub struct Ticket {
    queue: Arc<Queue>,
    arrival: u64,
    client: Client,
    position: watch::Receiver<u32>,
}

impl Queue {
    /// `slots` jobs run at once, and up to `places` wait.
    pub fn new(slots: usize, places: usize) -> Arc<Self> {
        Arc::new(Self { slots, places, state: Mutex::default() })
    }

    /// `None` if there is no place for this client.
    pub fn join(self: &Arc<Self>, client: &Client) -> Option<Ticket> {
        let mut state = self.state();
        let free = self.places - state.waiting.len();
        let has_place = state.clients.of(client).waiting < free
            && state.addresses.of(&client.address).waiting < free.saturating_mul(PLACES_PER_FREE_ONE);
        if state.running == self.slots && !has_place {
            return None;
        }
        state.clock += 1;
        let arrival = state.clock;
        let (sender, position) = watch::channel(u32::MAX);
        state.update(client, |standing| standing.waiting += 1);
        state.waiting.push(Waiter { arrival, client: client.clone(), position: sender });
        state.advance(self.slots);
        Some(Ticket { queue: self.clone(), arrival, client: client.clone(), position })
    }

    pub fn running(&self) -> usize {
        self.state().running
    }

    pub fn waiting(&self) -> usize {
        self.state().waiting.len()
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().expect("nothing panics while it holds the queue")
    }
}

impl State {
    fn update(&mut self, client: &Client, change: impl Fn(&mut Standing)) {
        self.addresses.update(client.address, self.clock, &change);
        self.clients.update(client.clone(), self.clock, &change);
    }

    /// Fills the free slots, and tells the others where they stand.
    fn advance(&mut self, slots: usize) {
        self.sort();
        while self.running < slots && !self.waiting.is_empty() {
            let next = self.waiting.remove(0);
            self.running += 1;
            self.clock += 1;
            let since = self.clock;
            self.update(&next.client, |it| {
                *it = Standing { running: it.running + 1, waiting: it.waiting - 1, since }
            });
            next.position.send_replace(0);
            self.sort();
        }
        for (position, waiter) in (1..).zip(&self.waiting) {
            waiter.position.send_if_modified(|known| std::mem::replace(known, position) != position);
        }
    }

    fn sort(&mut self) {
        self.waiting.sort_by_key(|waiter| waiter.arrival);
        self.clients.interleave(&mut self.waiting, |waiter| &waiter.client);
        self.addresses.interleave(&mut self.waiting, |waiter| &waiter.client.address);
    }
}

/// Kept only for those who run or wait.
struct Standings<K>(HashMap<K, Standing>);

#[derive(Clone, Copy, Default)]
struct Standing {
    running: usize,
    waiting: usize,
    /// When a job of its own last started or ended, or else when it arrived.
    since: u64,
}

impl<K> Default for Standings<K> {
    fn default() -> Self {
        Self(HashMap::new())
    }
}

impl<K: Clone + Eq + Hash> Standings<K> {
    fn of(&self, key: &K) -> Standing {
        self.0.get(key).copied().unwrap_or_default()
    }

    fn update(&mut self, key: K, now: u64, change: impl Fn(&mut Standing)) {
        let mut standing = self.0.remove(&key).unwrap_or(Standing { since: now, ..Standing::default() });
        change(&mut standing);
        if standing.running + standing.waiting > 0 {
            self.0.insert(key, standing);
        }
    }

    /// Deals the waiters out in rounds, one for each key, keeping their order within a key. A running job
    /// counts as a turn taken, so a client with slow jobs lets the others go first.
    fn interleave(&self, waiting: &mut Vec<Waiter>, key: impl Fn(&Waiter) -> &K) {
        let mut rounds = HashMap::new();
        let turn = |waiter: Waiter| {
            let standing = self.of(key(&waiter));
            let round = rounds.entry(key(&waiter).clone()).or_insert(standing.running);
            *round += 1;
            ((*round, standing.since), waiter)
        };
        let mut turns: Vec<_> = waiting.drain(..).map(turn).collect();
        turns.sort_by_key(|&(turn, _)| turn);
        waiting.extend(turns.into_iter().map(|(_, waiter)| waiter));
    }
}

impl Ticket {
    /// 1 is next; `None` once the job may run.
    pub fn position(&mut self) -> Option<u32> {
        Some(*self.position.borrow_and_update()).filter(|&position| position > 0)
    }

    /// Waits for a position other than the one last read.
    pub async fn moved(&mut self) {
        // The sender goes only when the job starts, which is a move too.
        self.position.changed().await.ok();
    }

    pub async fn turn(&mut self) {
        while self.position().is_some() {
            self.moved().await;
        }
    }
}

impl Drop for Ticket {
    fn drop(&mut self) {
        let mut state = self.queue.state();
        if let Some(at) = state.waiting.iter().position(|waiter| waiter.arrival == self.arrival) {
            state.waiting.remove(at);
            state.update(&self.client, |standing| standing.waiting -= 1);
        } else {
            state.running -= 1;
            state.clock += 1;
            let since = state.clock;
            state.update(&self.client, |it| *it = Standing { running: it.running - 1, since, ..*it });
        }
        state.advance(self.queue.slots);
    }
}

#[cfg(test)]
mod tests;
