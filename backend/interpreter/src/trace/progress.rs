//! How far a traced run has come: its step, its calls and loops, and when each probe was last passed.

use std::rc::Rc;

use mlirplay_values::trace::TraceFrame;

use super::probes::{BlockRole, Frame, ProbeKind, Probes};

#[derive(Clone)]
pub struct Progress {
    probes: Rc<Probes>,
    pub step: u64,
    /// The probe of that step.
    pub current: usize,
    /// These two have an item for each probe.
    pub counts: Vec<u64>,
    pub latest: Vec<Latest>,
    pub frames: Vec<OpenFrame>,
    /// For the first probe of each function, how many of its calls have not returned.
    open_calls: Vec<u32>,
}

#[derive(Clone, Copy, Default)]
pub struct Latest {
    /// 0 if it was never passed.
    pub step: u64,
    /// It was passed in a recursive call that has returned.
    is_of_inner_call: bool,
}

#[derive(Clone)]
pub struct OpenFrame {
    /// The probe before its op.
    before: usize,
    since: u64,
    /// How many have started.
    iterations: u64,
    sizes: Option<Vec<u64>>,
    /// The first probe of the function that a call has entered, and for a recursive one what its caller had computed.
    callee: Option<(usize, Rc<[Latest]>)>,
}

impl Progress {
    pub fn new(probes: Rc<Probes>) -> Self {
        let count = probes.probes.len();
        let (counts, latest, open_calls) = (vec![0; count], vec![Latest::default(); count], vec![0; count]);
        Self { probes, step: 0, current: 0, counts, latest, frames: Vec::new(), open_calls }
    }

    /// Returns the frame that the probe ends, if it ends one.
    pub fn advance(&mut self, number: usize) -> Option<OpenFrame> {
        self.counts[number] += 1;
        let mut ended = None;
        match &self.probes.probes[number].kind {
            ProbeKind::Before { frame } => {
                let (since, iterations, sizes, callee) = (self.step, 0, None, None);
                self.frames.extend(frame.as_ref().map(|_| OpenFrame {
                    before: number,
                    since,
                    iterations,
                    sizes,
                    callee,
                }));
                return None;
            }
            ProbeKind::Block { role: BlockRole::Iteration, .. } => {
                self.frames.last_mut().into_iter().for_each(|frame| frame.iterations += 1);
            }
            ProbeKind::Block { role: BlockRole::Function, scope } => {
                let callers = if self.open_calls[number] > 0 { &self.latest[scope.clone()] } else { &[] };
                if let Some(frame) = self.frames.last_mut().filter(|frame| frame.callee.is_none()) {
                    frame.callee = Some((number, callers.into()));
                    self.open_calls[number] += 1;
                } else if self.step == 0 {
                    self.open_calls[number] += 1;
                }
            }
            ProbeKind::Block { .. } => {}
            ProbeKind::After { before, .. } => ended = self.frames.pop_if(|frame| frame.before == *before),
        }
        if let Some((first, callers)) = ended.as_ref().and_then(|frame| frame.callee.as_ref()) {
            self.return_to(*first, callers);
        }
        (self.step, self.current) = (self.step + 1, number);
        self.latest[number] = Latest { step: self.step, is_of_inner_call: false };
        ended
    }

    /// After a recursive call, the function's names stand for the caller's values again.
    fn return_to(&mut self, first: usize, callers: &[Latest]) {
        self.open_calls[first] -= 1;
        for (latest, caller) in self.latest[first..].iter_mut().zip(callers) {
            let is_callers = caller.step >= callers[0].step;
            *latest = if is_callers { *caller } else { Latest { is_of_inner_call: true, ..*latest } };
        }
    }

    pub fn announce_sizes(&mut self, sizes: &[i64]) {
        // Once an iteration has started, the sizes are those of an op inside it.
        if let Some(frame) = self.frames.last_mut().filter(|frame| frame.iterations == 0) {
            frame.sizes = Some(sizes.iter().map(|&size| size as u64).collect());
        }
    }

    pub fn line(&self) -> u32 {
        self.probes.probes[self.current].location.line
    }

    /// How many steps it has taken on that line.
    pub fn visits(&self, line: u32) -> u64 {
        let probes = self.probes.probes.iter().zip(&self.counts);
        probes
            .filter(|(probe, _)| probe.is_step() && probe.location.line == line)
            .map(|(_, count)| count)
            .sum()
    }

    /// That of each loop around the step, outermost first.
    pub fn iterations(&self) -> impl Iterator<Item = u64> {
        self.frames.iter().filter_map(|frame| frame.iterations.checked_sub(1))
    }

    /// For each probe, whether a block around it has started anew since it was passed.
    pub fn stale(&self) -> Vec<bool> {
        // The end of each scope around the probe, and the latest step at which it or an outer one started.
        let mut scopes: Vec<(usize, u64)> = Vec::new();
        let is_stale = |(number, latest): (usize, &Latest)| {
            while scopes.pop_if(|(end, _)| *end <= number).is_some() {}
            let started = scopes.last().map_or(0, |&(_, started)| started);
            if let ProbeKind::Block { scope, .. } = &self.probes.probes[number].kind {
                scopes.push((scope.end, started.max(latest.step)));
            }
            latest.is_of_inner_call || latest.step < started
        };
        self.latest.iter().enumerate().map(is_stale).collect()
    }

    /// `now` is a frame at a pause, and `last` the same one at this step, where it has ended or the run has.
    pub fn describe(&self, now: &OpenFrame, last: &OpenFrame) -> TraceFrame {
        let probe = &self.probes.probes[now.before];
        let ProbeKind::Before { frame: Some(Frame { name, is_loop }) } = &probe.kind else {
            unreachable!("only such a probe opens a frame")
        };
        let sizes = last.sizes.clone().unwrap_or_else(|| vec![last.iterations]);
        TraceFrame {
            line: probe.location.line,
            name: name.clone(),
            iteration: now.iterations.checked_sub(1),
            sizes: if *is_loop { sizes } else { Vec::new() },
            since: now.since,
            until: self.step,
        }
    }
}
