//! Runs a future for as long as its key stays the same.

use futures_util::future::abortable;
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

/// Runs `task` whenever `key` changes, and drops the one before.
#[hook]
pub fn use_task<Key, Task>(key: Key, task: Task)
where
    Key: PartialEq + 'static,
    Task: Future<Output = ()> + 'static,
{
    use_effect_with(key, |_| {
        let (task, handle) = abortable(task);
        spawn_local(async {
            let _ = task.await;
        });
        move || handle.abort()
    });
}
