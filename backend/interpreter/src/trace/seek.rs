//! The first run of a trace: finds the step that a pause means.

use mlirplay_values::trace::Pause;

use super::progress::Progress;
use crate::monitor::Monitor;
use crate::observer::{Observer, Operands};
use crate::stop::{Flow, Stop};

pub struct Seek {
    progress: Progress,
    pause: Pause,
    visits: u64,
    /// The step that comes nearest so far, and how near.
    pub step: Option<u64>,
    nearness: (usize, bool),
}

impl Seek {
    pub fn new(progress: Progress, pause: Pause) -> Self {
        Self { progress, pause, visits: 0, step: None, nearness: (0, false) }
    }

    /// Returns whether this step is the very one.
    fn consider(&mut self) -> bool {
        let Self { progress, .. } = self;
        match &self.pause {
            Pause::Visit { line, visit } if *line == progress.line() => {
                (self.visits, self.step) = (self.visits + 1, Some(progress.step));
                self.visits >= *visit
            }
            Pause::Iteration { line, since, iterations } if progress.step > *since => {
                let matching = progress.iterations().zip(iterations).take_while(|(a, b)| a == *b).count();
                let nearness = (matching, *line == progress.line());
                if self.step.is_none() || nearness > self.nearness {
                    (self.step, self.nearness) = (Some(progress.step), nearness);
                }
                nearness == (iterations.len(), true)
            }
            _ => false,
        }
    }
}

impl Observer for Seek {
    fn probe(&mut self, number: usize, _: Operands, _: &mut Monitor) -> Flow {
        let before = self.progress.step;
        self.progress.advance(number);
        if self.progress.step > before && self.consider() { Err(Stop::Budget.into()) } else { Ok(()) }
    }
}
