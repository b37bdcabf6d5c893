//! The process that loads MLIR once and forks workers. It has one thread, and never sees a request.
//!
//! With each role that it asks for, the server sends the worker's channel, its two output pipes and a
//! lifeline. A byte on the lifeline asks the worker to stop, closing it kills the worker, and the worker's
//! wait status comes back on it.

use std::io::{self, Read, Write};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;

use anyhow::{Context, Result};
use mlirplay_compiler::Compiler;
use mlirplay_protocol::process::{Greeting, Settings, WorkerRole};
use mlirplay_sandbox::Gate;
use nix::errno::Errno;
use nix::poll::{PollFd, PollFlags, PollTimeout, poll};
use nix::sys::resource::{Resource, getrlimit, setrlimit};
use nix::sys::signal::{SigSet, Signal, kill};
use nix::sys::signalfd::{SfdFlags, SignalFd};
use nix::unistd::{ForkResult, Pid, fork};

use crate::descriptors;
use crate::spare::{Inheritance, Streams};

/// A worker that has not been reaped, so that its id is still its own.
struct Child {
    pid: Pid,
    /// `None` once the server has let go.
    lifeline: Option<UnixStream>,
    gate: Option<Gate>,
}

#[derive(Clone, Copy)]
enum Polled {
    Lifeline(usize),
    Gate(usize),
    Exits,
    Control,
}

struct Parent {
    control: UnixStream,
    exits: SignalFd,
    children: Vec<Child>,
    inheritance: Inheritance,
}

pub fn serve(settings: &Settings) -> Result<()> {
    let mut control = UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?);
    let (_, most_files) = getrlimit(Resource::RLIMIT_NOFILE)?;
    setrlimit(Resource::RLIMIT_NOFILE, most_files, most_files)?;
    let child_signal = SigSet::from(Signal::SIGCHLD);
    child_signal.thread_set_mask()?;
    let exits = SignalFd::with_flags(&child_signal, SfdFlags::SFD_NONBLOCK)?;
    let inheritance = Inheritance::new(settings)?;
    let greeting = Greeting {
        toolchain: toolchain(),
        internal_steps: Compiler::internal_steps(),
        workarounds: Compiler::workarounds(),
    };
    writeln!(control, "{}", serde_json::to_string(&greeting)?).context("cannot greet the server")?;

    let mut parent = Parent { control, exits, children: Vec::new(), inheritance };
    let served = parent.run();
    parent.children.iter().for_each(|child| child.signal(Signal::SIGKILL));
    while nix::sys::wait::wait().is_ok() {}
    // Freeing MLIR would only delay the server's exit.
    std::mem::forget(parent);
    served
}

fn toolchain() -> String {
    let (mut major, mut minor, mut patch) = (0, 0, 0);
    // SAFETY: the three pointers are valid for writing.
    unsafe { llvm_sys::core::LLVMGetVersion(&mut major, &mut minor, &mut patch) };
    format!("MLIR {major}.{minor}.{patch}")
}

impl Parent {
    /// Returns when the server has gone.
    fn run(&mut self) -> Result<()> {
        loop {
            for (source, events) in self.wait()? {
                match source {
                    Polled::Lifeline(at) => self.children[at].obey(),
                    Polled::Gate(at) => {
                        let gate = &mut self.children[at].gate;
                        *gate =
                            gate.take().filter(|_| events.contains(PollFlags::POLLIN)).and_then(Gate::answer);
                    }
                    Polled::Exits => self.reap(),
                    Polled::Control => {
                        let Ok(Some((role, descriptors))) = descriptors::receive(&self.control) else {
                            return Ok(());
                        };
                        // The server learns of a failure from the descriptors that close.
                        if let Err(error) = self.fork(role, descriptors) {
                            eprintln!("mlirplay-worker: cannot start a worker: {error:#}");
                        }
                    }
                }
            }
        }
    }

    /// What is ready to be read. Those that change `children` come last.
    fn wait(&self) -> Result<Vec<(Polled, PollFlags)>> {
        let mut sources: Vec<(Polled, BorrowedFd)> = Vec::new();
        for (at, child) in self.children.iter().enumerate() {
            sources.extend(child.lifeline.as_ref().map(|lifeline| (Polled::Lifeline(at), lifeline.as_fd())));
            sources.extend(child.gate.as_ref().map(|gate| (Polled::Gate(at), gate.as_fd())));
        }
        sources.extend([(Polled::Exits, self.exits.as_fd()), (Polled::Control, self.control.as_fd())]);
        let mut polled: Vec<_> = sources.iter().map(|(_, fd)| PollFd::new(*fd, PollFlags::POLLIN)).collect();
        match poll(&mut polled, PollTimeout::NONE) {
            Ok(_) | Err(Errno::EINTR) => {}
            Err(error) => return Err(error.into()),
        }
        let events = polled.iter().map(|polled| polled.revents().unwrap_or(PollFlags::POLLERR));
        Ok(sources
            .iter()
            .map(|(source, _)| *source)
            .zip(events)
            .filter(|(_, events)| !events.is_empty())
            .collect())
    }

    fn fork(&mut self, role: u8, descriptors: Vec<OwnedFd>) -> Result<()> {
        let role = WorkerRole::decode(role).context("the role is unknown")?;
        let [channel, stdout, stderr, lifeline] =
            descriptors.try_into().ok().context("descriptors are missing")?;
        self.inheritance.prepare_for(role);
        let (gate_in, gate_out) = UnixStream::pair()?;
        // SAFETY: this process has one thread, so the child inherits no lock that is held.
        match unsafe { fork() }? {
            ForkResult::Child => {
                self.inheritance.become_worker(role, Streams { channel, stdout, stderr, gate_out })
            }
            ForkResult::Parent { child: pid } => {
                drop(gate_out);
                let handed_over = matches!(role, WorkerRole::Emulator { .. } | WorkerRole::Converter)
                    .then(|| descriptors::receive(&gate_in));
                let gate = handed_over.and_then(|received| received.ok()??.1.pop()).map(Gate::new);
                self.children.push(Child { pid, lifeline: Some(lifeline.into()), gate });
                Ok(())
            }
        }
    }

    fn reap(&mut self) {
        while let Ok(Some(_)) = self.exits.read_signal() {}
        let mut status = 0;
        // SAFETY: `status` is valid for writing. The raw call serves real-time signals too, unlike nix's.
        while let pid @ 1.. = unsafe { libc::waitpid(-1, &mut status, libc::WNOHANG) } {
            for child in self.children.extract_if(.., |child| child.pid.as_raw() == pid) {
                // The server may have stopped listening.
                child.lifeline.map(|mut lifeline| lifeline.write_all(&status.to_le_bytes()));
            }
        }
    }
}

impl Child {
    fn obey(&mut self) {
        if self.lifeline.as_mut().is_some_and(|lifeline| lifeline.read_exact(&mut [0]).is_ok()) {
            self.signal(Signal::SIGTERM);
        } else {
            self.lifeline = None;
            self.signal(Signal::SIGKILL);
        }
    }

    fn signal(&self, signal: Signal) {
        // This fails only if the child has just died.
        kill(self.pid, signal).ok();
    }
}
