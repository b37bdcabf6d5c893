//! Reads a run's events as they arrive.

use std::collections::VecDeque;
use std::io::BufRead;

use mlirplay_api::event::{Event, EventBody};
use reqwest::{Response, StatusCode};

/// Dropping it closes the connection.
pub struct Events {
    response: Response,
    unread: VecDeque<u8>,
}

impl Events {
    /// Panics if the run was refused.
    pub async fn of(response: Response) -> Self {
        let status = response.status();
        assert_eq!(status, StatusCode::OK, "{}", response.text().await.unwrap());
        Self { response, unread: VecDeque::new() }
    }

    pub async fn next(&mut self) -> Option<Event> {
        let mut line = Vec::new();
        loop {
            self.unread.read_until(b'\n', &mut line).unwrap();
            if line.ends_with(b"\n") {
                return Some(serde_json::from_slice(&line).unwrap());
            }
            let Some(chunk) = self.response.chunk().await.unwrap() else {
                assert!(line.is_empty(), "the reply ends within a line");
                return None;
            };
            self.unread.extend(&chunk[..]);
        }
    }

    /// Skips to the program's first output, which shows that it runs.
    pub async fn until_output(mut self) -> Self {
        while !matches!(self.next().await.expect("nothing was printed").body, EventBody::Stdout { .. }) {}
        self
    }

    /// All that are still to come.
    pub async fn rest(mut self) -> Vec<Event> {
        let mut events = Vec::new();
        while let Some(event) = self.next().await {
            events.push(event);
        }
        events
    }
}
