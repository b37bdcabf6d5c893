//! The second run of a trace: goes to the end, and notes how things stood at the pause.

use mlirplay_values::trace::TraceFrame;

use super::non_finite::Origins;
use super::progress::Progress;
use crate::monitor::Monitor;
use crate::observer::{Observer, Operands};
use crate::stop::Flow;

pub struct Survey {
    pub progress: Progress,
    pub origins: Origins,
    pause: Option<u64>,
    pub paused: Option<Progress>,
    /// Those of the frames at the pause that have ended since, innermost first.
    ended: Vec<TraceFrame>,
}

impl Survey {
    pub fn new(progress: Progress, origins: Origins, pause: Option<u64>) -> Self {
        Self { progress, origins, pause, paused: None, ended: Vec::new() }
    }

    /// Those at the pause, or else at the end.
    pub fn frames(&self) -> Vec<TraceFrame> {
        let shown = &self.paused.as_ref().unwrap_or(&self.progress).frames;
        let open = shown[..shown.len() - self.ended.len()].iter().zip(&self.progress.frames);
        open.map(|(now, last)| self.progress.describe(now, last))
            .chain(self.ended.iter().rev().cloned())
            .collect()
    }
}

impl Observer for Survey {
    fn probe(&mut self, number: usize, operands: Operands, monitor: &mut Monitor) -> Flow {
        let Self { progress, paused, ended, .. } = self;
        // A run that stops here has not taken the step.
        self.origins.look(number, progress, operands, monitor)?;
        if let (Some(last), Some(paused)) = (progress.advance(number), &paused)
            && progress.frames.len() + ended.len() < paused.frames.len()
        {
            ended.push(progress.describe(&paused.frames[progress.frames.len()], &last));
        }
        monitor.trace_step = progress.step;
        if paused.is_none() && Some(progress.step) == self.pause {
            *paused = Some(progress.clone());
        }
        Ok(())
    }

    fn announce_sizes(&mut self, sizes: &[i64]) {
        self.progress.announce_sizes(sizes);
    }
}
