//! The forum post.

use mlirplay_frontend::markdown::post;
use mlirplay_model::snippet::{Recording, Share};
use mlirplay_model::target::Target;
use wasm_bindgen_test::wasm_bindgen_test;

use crate::{floats, opened, receive, success};

const EXPECTED: &str = "````mlir
// ``` is only text
````

Call:

```text
@f(%x = [7, 8])
```

**On x86-64, RISC-V and wasm32:**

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
    for target in Target::ALL {
        receive(&mut state, target, success(vec![floats(&[2, 2], 1..5)], vec![floats(&[2], [0, 8])]));
    }
    let recorded = Recording { toolchain: "MLIR 22".to_owned(), outcomes: state.run.outcomes() };
    let mut share = Share { request: (*state.request).clone(), recorded };
    share.request.source = "// ``` is only text\n".to_owned();
    assert_eq!(post(&share, state.function(), "http://localhost/s/id"), EXPECTED);
}
