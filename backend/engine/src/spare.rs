//! The life of a worker: it confines itself, warms up while it waits, and serves one job.

use std::cell::RefCell;
use std::convert::Infallible;
use std::fs::File;
use std::os::fd::{AsFd, FromRawFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::path::PathBuf;
use std::rc::Rc;
use std::time::Instant;

use anyhow::{Context, Result, bail, ensure};
use mlirplay_compiler::{Compiled, Compiler, Environment, Failure};
use mlirplay_protocol::compile::{CompileJob, CompileNote};
use mlirplay_protocol::compiling::{CompileReport, CompiledEntry};
use mlirplay_protocol::order::Order;
use mlirplay_protocol::process::{EXIT_OUT_OF_MEMORY, STACK_BYTES, Settings, WorkerRole};
use mlirplay_protocol::running::RunReport;
use mlirplay_sandbox::Budget;
use mlirplay_targets::Target;
use mlirplay_values::limits::Limits;
use nix::sys::signal::{SigSet, Signal, raise};
use nix::unistd::{Pid, getpid, getppid};

use crate::channel::{Channel, exit};
use crate::clang::{self, Frontends};
use crate::runner::{Backend, Runtimes, Unloadable, flush_output, loaded_bytes, provided, qemu};
use crate::{converter, descriptors, memory};

const REHEARSAL: &str = include_str!("rehearsal.mlir");

/// What the parent prepares once, and every worker starts with.
pub struct Inheritance {
    limits: Limits,
    parent: Pid,
    null: File,
    converter: Option<PathBuf>,
    frontends: Option<Frontends>,
    compiler: Compiler,
    runtimes: Runtimes,
}

pub struct Streams {
    pub channel: OwnedFd,
    pub stdout: OwnedFd,
    pub stderr: OwnedFd,
    /// Carries the gate of an emulator or a converter to the parent.
    pub gate_out: UnixStream,
}

impl Inheritance {
    pub fn new(settings: &Settings) -> Result<Self> {
        memory::keep_freed_pages();
        let null =
            File::options().read(true).write(true).open("/dev/null").context("cannot open /dev/null")?;
        let environment = Environment {
            nesting_limit: settings.limits.nesting,
            library_symbols: Target::ALL.map(|target| (target, provided(target).collect())).into(),
            disabled_workaround: settings.disabled_workaround.clone(),
            ..Environment::default()
        };
        let (compiler, runtimes) = (Compiler::new(environment), Runtimes::load(settings.cache.as_deref())?);
        // Before the heap is tidied, since clang's driver leaves many gaps in it.
        let frontends = settings.long_lived.then(Frontends::new);
        if settings.long_lived {
            memory::move_code_to_huge_pages();
            compiler.prepare();
            memory::use_up_free_blocks();
        }
        Ok(Self {
            limits: settings.limits,
            parent: getpid(),
            null,
            converter: settings.converter.clone(),
            frontends,
            compiler,
            runtimes,
        })
    }

    /// Asks QEMU for its version, and clang for its headers, when the first worker needs that. Other runs do not wait.
    pub fn prepare_for(&mut self, role: WorkerRole) {
        if role == WorkerRole::Clang {
            self.frontends.get_or_insert_with(Frontends::new);
        }
        if let WorkerRole::Compiler(target) = role {
            self.compiler
                .environment
                .emulator_versions
                .entry(target)
                .or_insert_with(|| qemu::version(target));
        }
    }

    /// Call this in a newly forked child.
    pub fn become_worker(&mut self, role: WorkerRole, streams: Streams) -> ! {
        std::panic::set_hook(Box::new(|panic| {
            eprintln!("{panic}");
            std::process::abort();
        }));
        let kept =
            [self.null.as_fd(), streams.stdout.as_fd(), streams.stderr.as_fd(), streams.channel.as_fd()];
        // SAFETY: this function never returns, so nothing that the parent owned is dropped or used again.
        if unsafe { descriptors::keep_only(&[&kept[..], &[streams.gate_out.as_fd()]].concat()) }.is_err() {
            exit(1);
        }
        // SAFETY: `keep_only` has put the channel at 3 and the gate's socket at 4.
        let (mut channel, gate_out) = unsafe { (Channel::open(), OwnedFd::from_raw_fd(4)) };
        let Err(error) = self.work(role, &mut channel, gate_out);
        match error.downcast_ref() {
            Some(Unloadable(reason)) => channel.send(&RunReport::encode_unloadable(reason)),
            None => channel.report(&CompileReport::Unavailable(format!("{error:#}"))),
        }
        exit(1)
    }

    fn work(&mut self, role: WorkerRole, channel: &mut Channel, gate_out: OwnedFd) -> Result<Infallible> {
        nix::sys::prctl::set_pdeathsig(Signal::SIGKILL)?;
        ensure!(getppid() == self.parent, "the workers' parent has gone");
        SigSet::empty().thread_set_mask()?;
        let target = match role {
            WorkerRole::Emulator { target, vlen } => {
                return qemu::emulate(target, vlen, self.budget(qemu::QEMU_BYTES), gate_out);
            }
            WorkerRole::Converter => {
                let folder = self.converter.as_deref().context("the converter is not installed")?;
                return converter::become_converter(
                    folder,
                    self.budget(converter::CONVERTER_BYTES),
                    gate_out,
                    channel,
                );
            }
            WorkerRole::Clang => {
                drop(gate_out);
                memory::exit_when_exhausted()?;
                let frontends = self.frontends.as_ref().context("clang is not prepared")?;
                return frontends.serve(self.budget(memory::mapped_bytes()?), channel);
            }
            WorkerRole::Compiler(target) => Some(target),
            WorkerRole::Inspector | WorkerRole::Interpreter => None,
        };
        drop(gate_out);
        let asking = Rc::new(RefCell::new(channel.try_clone()?));
        let asking_clang = asking.clone();
        self.compiler.environment.translation =
            Some(Box::new(move || clang::ask(&mut asking_clang.borrow_mut())));
        self.compiler.environment.converter =
            Some(Box::new(move |conversion| converter::ask(&mut asking.borrow_mut(), conversion)));
        let mut backend = target.map(|target| self.runtimes.backend(target, &self.limits)).transpose()?;
        memory::exit_when_exhausted()?;
        mlirplay_sandbox::confine_compiler(&self.budget(memory::mapped_bytes()?))?;

        let (mut kind, mut payload) = channel.receive()?;
        if Order::decode(kind, &payload) == Ok(Order::WarmUp) {
            match target.zip(backend.as_mut()) {
                Some((target, backend)) => self.warm_up(target, backend.as_mut(), channel),
                None => {
                    _ = (0..).find(|&step| !channel.is_idle() || !self.compiler.warm_up_interpreter(step))
                }
            }
            (kind, payload) = channel.receive()?;
        }
        match (Order::decode(kind, &payload)?, backend) {
            (Order::Inspect(request), _) => {
                channel.report(&CompileReport::Inspected(self.compiler.inspect(&request)));
            }
            (Order::Disassemble(bytecode), _) => match self.compiler.disassemble(bytecode) {
                Ok(disassembly) => channel.report(&CompileReport::Disassembled(disassembly)),
                Err(failure) => refuse(failure, channel),
            },
            (Order::Interpret(job), _) => {
                let notes = RefCell::new(&mut *channel);
                let send = |note| notes.borrow_mut().note(note);
                let interpretation = self.compiler.interpret(&job, &self.limits, &send);
                channel.report(&CompileReport::Interpreted(interpretation));
            }
            (Order::Compile(job), Some(mut backend)) => {
                let built = self.build(&job, backend.as_mut(), &mut |note| channel.note(note));
                self.compiler.environment.hang_up();
                flush_output();
                match built {
                    Ok((code, entry)) => {
                        channel.report(&CompileReport::Code((&code).into()));
                        channel.report(&CompileReport::Compiled(entry.into()));
                        if !code.is_empty() {
                            backend.run(&code)?;
                        }
                    }
                    Err(failure) => refuse(failure, channel),
                }
            }
            (Order::Code(code), Some(backend)) => {
                self.compiler.environment.hang_up();
                backend.run(code)?;
            }
            (Order::WarmUp | Order::Translate(_), _) | (_, None) => {
                bail!("the order does not suit this worker")
            }
        }
        channel.linger()
    }

    /// `own_bytes` is what the worker maps before it has a job, which does not count against the job.
    fn budget(&self, own_bytes: u64) -> Budget {
        Budget {
            address_space_bytes: own_bytes.saturating_add(self.limits.memory_bytes),
            stack_bytes: STACK_BYTES,
            file_bytes: self.limits.file_bytes,
            processor_time: self.limits.compile_time.saturating_add(self.limits.run_time).saturating_mul(2),
        }
    }

    /// Takes the page faults of a first job, in short steps so that a real one need not wait.
    fn warm_up(&mut self, target: Target, backend: &mut dyn Backend, channel: &Channel) {
        let job = CompileJob::plain(REHEARSAL, target);
        if channel.is_idle()
            && let Ok((code, _)) = self.build(&job, backend, &mut drop)
            && channel.is_idle()
        {
            backend.rehearse(&code);
        }
        let mut step = 0;
        while channel.is_idle() && self.compiler.warm_up(target, step) {
            step += 1;
        }
    }

    fn build(
        &mut self,
        job: &CompileJob,
        backend: &mut dyn Backend,
        note: &mut dyn FnMut(CompileNote),
    ) -> Result<(Vec<u8>, CompiledEntry), Failure> {
        let compiled = self.compiler.compile(job, note)?;
        if compiled.object.len() as u64 > self.limits.file_bytes {
            // As the kernel would end a worker that wrote the object to a file.
            raise(Signal::SIGXFSZ).ok();
        }
        if loaded_bytes(&compiled.object) > self.limits.memory_bytes {
            note(CompileNote::Activity("making room for the program's globals".into()));
            exit(EXIT_OUT_OF_MEMORY);
        }
        note(CompileNote::Activity("linking".into()));
        let start = Instant::now();
        let link =
            || if compiled.object.is_empty() { Ok(Vec::new()) } else { backend.link(&compiled.object) };
        let code = memory::exit_if_exhausted(link)
            .map_err(|error| error.explain(job.target, &compiled.externals))?;
        let mut timings = compiled.timings;
        timings.link_ns = start.elapsed().as_nanos() as u64;
        let Compiled { signature, pipeline, operations, bound, .. } = compiled;
        Ok((code, CompiledEntry { signature, pipeline, timings, operations, bound }))
    }
}

fn refuse(Failure { status, diagnostics }: Failure, channel: &mut Channel) {
    diagnostics.into_iter().for_each(|diagnostic| channel.note(CompileNote::Diagnostic(diagnostic)));
    channel.report(&CompileReport::Refused(status));
}
