//! The forum post.

use mlirplay_api::diagnostic::{Diagnostic, Position};
use mlirplay_api::event::{EventBody, Status, Timings};
use mlirplay_frontend::markdown::post;
use mlirplay_frontend::state::{Action, Edit};
use mlirplay_targets::Target;
use wasm_bindgen_test::wasm_bindgen_test;

use crate::{TARGETS, floats, function, inspect, opened, receive, success};

const EXPECTED: &str = "````mlir
// ``` is only text
````

Call:

```text
@f(%x = [7, 8])
```

**On x86-64, RISC-V and wasm32:** ok, verified

result 0: `memref<2x2xf32>`

|  | 0 | 1 |
| --: | --: | --: |
| **0** | 1 | 2 |
| **1** | 3 | 4 |

`%x` after the call: `memref<2xf32>`

| 0 | 1 |
| --: | --: |
| 0 | 8 |

[Run it in mlirplay](http://localhost/s/id) (MLIR 22)
";

#[wasm_bindgen_test]
fn a_post_has_the_source_the_call_the_tables_and_the_link() {
    let mut state = opened();
    state.apply(Action::ReplaceAndRun(Edit::Source("// ``` is only text\n".to_owned())));
    inspect(&mut state, vec![function("f", &[2])]);
    for target in TARGETS {
        receive(&mut state, target, success(vec![floats(&[2, 2], 1..5)], vec![floats(&[2], [0, 8])]));
    }
    assert_eq!(post(&state.run, state.function(), "http://localhost/s/id", "MLIR 22"), EXPECTED);
}

const TROUBLED: &str = "```mlir
the source of f
```

Options: O0, unchecked

Call:

```text
@f(%x = iota)
```

**On x86-64:** timed out

```text
warning: it may never end
line 1: the source of f
help: Look at the loop.
```

Standard error:

```text
going round
```

**On RISC-V and wasm32:** did not finish

[Run it in mlirplay](link) (MLIR 22)
";

#[wasm_bindgen_test]
fn a_post_has_the_options_and_all_that_was_said_of_a_run_without_a_result() {
    let mut state = opened();
    for edit in [Edit::Arguments(None), Edit::OptLevel(0), Edit::Checked(false)] {
        state.apply(Action::ReplaceAndRun(edit));
    }
    let warning = Diagnostic::warning("it may never end").at(Position { line: 1, column: 5 });
    let events = [
        EventBody::Diagnostic(warning.with_help("Look at the loop.".to_owned())),
        EventBody::Stderr { text: "going round".to_owned() },
        EventBody::Done {
            status: Status::Timeout,
            timings: Timings::default(),
            verification: Default::default(),
        },
    ];
    receive(&mut state, Target::X86_64, events);
    state.apply(Action::Stop);
    let made_up = TROUBLED.replace("iota", &state.args()[0]);
    assert_eq!(post(&state.run, state.function(), "link", "MLIR 22"), made_up);
}
