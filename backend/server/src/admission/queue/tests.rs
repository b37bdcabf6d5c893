//! The queue's order and its bounds.

use std::iter;

use super::*;
use crate::admission::client;

const SCHOOL: &str = "192.0.2.1";
const HOME: &str = "192.0.2.2";

/// Queues a job for each one-letter name, and returns the names in the order in which their jobs start.
fn order(arrivals: &[(&str, &str)]) -> String {
    let queue = Queue::new(1, 100);
    let mut tickets = Vec::new();
    for (address, names) in arrivals {
        tickets.extend(
            names.chars().map(|name| (name, queue.join(&client(address, &name.to_string())).unwrap())),
        );
    }
    let mut order = String::new();
    while let Some(running) = tickets.iter_mut().position(|(_, ticket)| ticket.position().is_none()) {
        order.push(tickets.remove(running).0);
    }
    let state = queue.state();
    assert!(state.running == 0 && state.addresses.0.is_empty() && state.clients.0.is_empty());
    order
}

#[test]
fn clients_behind_one_address_take_turns() {
    assert_eq!(order(&[(SCHOOL, "aaaaabbc")]), "abcabaaa");
}

#[test]
fn an_address_gains_nothing_from_many_names() {
    assert_eq!(order(&[(SCHOOL, "abcde"), (HOME, "zz")]), "azbzcde");
}

#[test]
fn a_client_whose_job_still_runs_lets_others_go_first() {
    let queue = Queue::new(2, 100);
    let join = |name| queue.join(&client(SCHOOL, name)).unwrap();
    let (_slow, quick, mut again, mut newcomer) = (join("a"), join("b"), join("a"), join("c"));
    assert_eq!([newcomer.position(), again.position()], [Some(1), Some(2)]);
    drop(quick);
    assert_eq!([newcomer.position(), again.position()], [None, Some(1)]);
}

#[test]
fn leaving_moves_the_others_up() {
    let queue = Queue::new(1, 100);
    let join = || queue.join(&client(HOME, "")).unwrap();
    let (_running, first, mut second) = (join(), join(), join());
    assert_eq!(second.position(), Some(2));
    drop(first);
    assert_eq!((second.position(), queue.running(), queue.waiting()), (Some(1), 1, 1));
}

#[test]
fn nobody_can_take_every_place() {
    let queue = Queue::new(1, 90);
    let flood: Vec<_> = iter::from_fn(|| queue.join(&client(SCHOOL, "flood"))).collect();
    assert_eq!(flood.len(), 1 + 45);
    let _class: Vec<_> =
        (0..).map_while(|name: u32| queue.join(&client(SCHOOL, &name.to_string()))).collect();
    assert_eq!(queue.waiting(), 80);
    let others = (0..=u8::MAX).map_while(|host| queue.join(&client(&format!("198.51.100.{host}"), "")));
    assert_eq!(others.collect::<Vec<_>>().len(), 10);
}

#[test]
fn without_places_only_free_slots_are_given() {
    let queue = Queue::new(2, 0);
    assert_eq!(iter::from_fn(|| queue.join(&client(HOME, ""))).collect::<Vec<_>>().len(), 2);
}
