//! The reducer and the components, in a real browser but without a server.

mod call;
mod caller;
mod drafts;
mod markdown;
mod page;
mod results;
mod runs;
mod tables;

use mlirplay_api::event::{Event, EventBody, Status, Timings};
use mlirplay_api::request::{Inspection, RunRequest};
use mlirplay_api::snippet::Snippet;
use mlirplay_api::verification::{Verification, Verified};
use mlirplay_frontend::state::{Action, Document, Fragment, Origin, Place, Preferences, State};
use mlirplay_targets::Target;
use mlirplay_values::signature::Function;
use mlirplay_values::types::{Buffer, BufferKind, Element, Scalar, Slot, Type};
use mlirplay_values::value::Value;

wasm_bindgen_test::wasm_bindgen_test_configure!(run_in_browser);

const TARGETS: [Target; 3] = [Target::X86_64, Target::Riscv64, Target::Wasm32];

/// A function of one `f32` memref, `%x`.
fn function(name: &str, shape: &[u64]) -> Function {
    let buffer = Buffer {
        kind: BufferKind::Memref,
        shape: Some(shape.iter().copied().map(Some).collect()),
        element: Element::Scalar(Scalar::F32),
        layout: None,
    };
    let slot = Slot::new("%x".to_owned(), buffer.to_string(), Type::Buffer(buffer));
    Function { name: name.to_owned(), public: true, line: 1, arguments: vec![slot], results: Vec::new() }
}

fn floats(shape: &[u64], elements: impl IntoIterator<Item = impl ToString>) -> Value {
    let ty = function("", shape).arguments.remove(0).text;
    Value::new(&*ty, shape.to_vec(), elements.into_iter().map(|it| it.to_string()).collect())
}

/// `@f` of two floats, open and running on [`TARGETS`].
fn opened() -> State {
    let request = RunRequest {
        args: Some(vec!["[7, 8]".to_owned()]),
        targets: TARGETS.into(),
        ..RunRequest::new("the source of f")
    };
    let mut state = State::new(Place::Home, Fragment::default(), Preferences::default());
    state.apply(Action::Open(Document::new(Snippet::new(request), Origin::BuiltIn)));
    inspect(&mut state, vec![function("f", &[2])]);
    state
}

fn inspect(state: &mut State, functions: Vec<Function>) {
    let inspection = Some(Inspection { functions, ..Inspection::default() });
    state.apply(Action::Inspected { revision: state.revision, inspection });
}

fn receive(state: &mut State, target: Target, bodies: impl IntoIterator<Item = EventBody>) {
    let variant = state.run.request.targets.iter().position(|&it| it == target).unwrap();
    let events = bodies.into_iter().map(|body| Event { variant, target, body }).collect();
    state.apply(Action::Received { run: state.run.id, events });
}

fn success(results: Vec<Value>, arguments: Vec<Value>) -> [EventBody; 2] {
    [
        EventBody::Result { results, arguments },
        EventBody::Done {
            status: Status::Ok,
            timings: Timings::default(),
            verification: Verification::new(Verified::Source),
        },
    ]
}
