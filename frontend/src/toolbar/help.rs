//! The Help menu: the forms of an argument, and the keys.

use yew::prelude::*;

const ARGUMENTS: [(&str, &str); 8] = [
    ("Scalars", "3  -1.5e3  0x10  true  (3,4)"),
    ("Lists, also NumPy's", "[[1, 2], [3, 4]]"),
    ("MLIR and IREE", "dense<[1, 2]>  2xf32=1 2"),
    ("Fills", "0  iota  random(1)"),
    ("A view", "view([1,2,3], offset=1, sizes=[2])"),
    ("Pasted rows", "tabs or commas"),
    ("Dropped files", ".npy  .csv"),
    ("A caller in their place", ".c  .cpp"),
];

const KEYS: [(&str, &str); 13] = [
    ("Run", "Ctrl+Enter"),
    ("Stop", "Ctrl+."),
    ("Undo, also of a fix", "Ctrl+Z"),
    ("Switch tabs", "Ctrl+Shift+1 to 6"),
    ("Step, under Values", "← and →, with Shift out of a loop"),
    ("The line's other iterations", "↑ and ↓"),
    ("Complete", "Ctrl+Space"),
    ("Go to definition", "F12 or Ctrl+click"),
    ("Next diagnostic", "F8"),
    ("Toggle comment", "Ctrl+/"),
    ("Format", "Shift+Alt+F"),
    ("Find and replace", "Ctrl+F"),
    ("Leave the editor", "Escape, then Tab"),
];

#[component]
pub fn Help() -> Html {
    let row = |(what, how): (&str, &str)| html!(<><dt>{ what }</dt><dd><code>{ how }</code></dd></>);
    html! {
        <div class="help">
            <h3>{ "Arguments" }</h3>
            <dl>{ for ARGUMENTS.map(row) }</dl>
            <h3>{ "Keys (on a Mac, Cmd for Ctrl)" }</h3>
            <dl>{ for KEYS.map(row) }</dl>
        </div>
    }
}
