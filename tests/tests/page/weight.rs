//! What the page costs to load.

use mlirplay_tests::first_load;

use crate::patient_server;

#[tokio::test]
async fn a_first_visit_loads_at_most_600_kb_in_either_encoding() {
    let files = first_load::files(&patient_server().await).await;
    assert!(files.iter().any(|file| file.path.ends_with(".wasm")));
    let totals = first_load::totals(&files);
    assert!(totals.iter().all(|&bytes| bytes <= 600_000), "{totals:?}");
}
