//! How components reach the state.

use std::ops::Deref;
use std::rc::Rc;

use yew::prelude::*;

use super::fields::State;
use super::reducer::Action;

struct Root(Rc<State>);

impl Reducible for Root {
    type Action = Action;

    fn reduce(self: Rc<Self>, action: Action) -> Rc<Self> {
        let mut state = State::clone(&self.0);
        state.apply(action);
        Rc::new(Self(Rc::new(state)))
    }
}

/// The state as it was at one render, and the way to change it.
#[derive(Clone)]
pub struct Store {
    state: Rc<State>,
    dispatcher: UseReducerDispatcher<Root>,
}

impl Store {
    pub fn dispatch(&self, action: Action) {
        self.dispatcher.dispatch(action);
    }

    pub fn run_and_reveal(&self) {
        self.dispatch(Action::Run);
        self.dispatch(Action::Reveal);
    }

    /// A callback that dispatches what `action` makes of its input.
    pub fn act<T>(&self, action: impl Fn(T) -> Action + 'static) -> Callback<T> {
        let dispatcher = self.dispatcher.clone();
        Callback::from(move |input| dispatcher.dispatch(action(input)))
    }

    /// A callback that is handed the store with its input.
    pub fn with<T>(&self, handle: impl Fn(&Self, T) + 'static) -> Callback<T> {
        let store = self.clone();
        Callback::from(move |input| handle(&store, input))
    }
}

impl Deref for Store {
    type Target = State;

    fn deref(&self) -> &State {
        &self.state
    }
}

impl PartialEq for Store {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.state, &other.state)
    }
}

/// For the root component, which provides it as a context.
#[hook]
pub fn use_new_store(initial: impl FnOnce() -> State) -> Store {
    let root = use_reducer(|| Root(Rc::new(initial())));
    Store { state: root.0.clone(), dispatcher: root.dispatcher() }
}

#[hook]
pub fn use_store() -> Store {
    use_context().expect("the root component provides the store")
}
