//! What earlier releases wrote still opens. The fixtures must never be rewritten.

use std::fs;

use mlirplay_api::options::Options;
use mlirplay_api::request::RunRequest;
use mlirplay_api::snippet::Snippet;
use mlirplay_api::view::View;
use mlirplay_targets::Target;
use mlirplay_tests::browser::Browser;
use mlirplay_tests::{Server, mlirplay, root};

use crate::open;

const ID: &str = "tb4x31ea54dn4gaq3gck";

fn snippet() -> Snippet {
    Snippet::parse(&fs::read_to_string(root().join("tests/fixtures/v1/snippet.mlir")).unwrap()).unwrap()
}

#[test]
fn a_version_1_file_means_what_it_did() {
    let Snippet { request, tolerance, expected, .. } = snippet();
    let meant = RunRequest {
        files: Default::default(),
        caller: None,
        source: request.source.clone(),
        entry: Some("scale".to_owned()),
        args: Some(vec!["[[1, 2],\n [3, 4]]".to_owned(), "0.1".to_owned()]),
        targets: vec![Target::X86_64, Target::Riscv64, Target::Wasm32],
        views: vec![View::Stages, View::LlvmIr],
        options: Options {
            section: None,
            pipeline: Some("--cse".to_owned()),
            finish: true,
            opt_level: 1,
            vlen: 256,
            checked: true,
            bare_pointers: false,
            repeat: 2,
            thorough: false,
        },
    };
    assert_eq!((request, tolerance, expected.len()), (meant, Some(1e-4), 8));
    let checked =
        mlirplay().arg("check").arg(root().join("tests/fixtures/v1/snippet.mlir")).output().unwrap();
    assert!(checked.status.success(), "{}", String::from_utf8_lossy(&checked.stdout));
}

#[tokio::test]
async fn a_version_1_share_opens_reproduces_and_keeps_its_link() {
    let store = tempfile::tempdir().unwrap();
    let name = format!("{ID}.share");
    fs::copy(root().join("tests/fixtures/v1").join(&name), store.path().join(&name)).unwrap();
    let server = Server::with_flags(&["--store", store.path().to_str().unwrap()]).await;

    let share = open(&server.url, ID).await;
    assert_eq!(share.request, snippet().request);
    assert_eq!(share.recorded.outcomes.len(), 3);
    for recorded in &share.recorded.outcomes {
        let fresh =
            server.outcome(&RunRequest { targets: vec![recorded.target], ..share.request.clone() }).await;
        assert_eq!(recorded.reproduction(&fresh).differences, []);
    }
    assert_eq!(server.share(&share.request).await, ID);
}

/// It was recorded with plain loops, which round each product.
#[tokio::test]
async fn a_share_of_a_large_product_says_that_only_rounding_differs() {
    let (store, id) = (tempfile::tempdir().unwrap(), "bv5a3vm9swpb68dwvrvc");
    let name = format!("{id}.share");
    fs::copy(root().join("tests/fixtures/v1").join(&name), store.path().join(&name)).unwrap();
    let server = Server::with_flags(&["--store", store.path().to_str().unwrap()]).await;

    let link = format!("{}/s/{id}", server.url);
    let ran = mlirplay().args(["run", &link]).output().unwrap();
    assert!(String::from_utf8_lossy(&ran.stderr).contains("aarch64: only rounding differs"), "{ran:?}");
    Browser::open(&link).await.sees("[data-verdict=rounding]", "Only rounding differs").await;

    let mut share = open(&server.url, id).await;
    let (file, fresh) = (store.path().join("exact.mlir"), server.outcome(&share.request).await);
    let check = |snippet: Snippet| {
        fs::write(&file, Snippet { tolerance: Some(0.0), ..snippet }.to_string()).unwrap();
        String::from_utf8(mlirplay().arg("check").arg(&file).output().unwrap().stdout).unwrap()
    };
    assert!(check(share.snippet()).contains("only rounding differs"));
    let mut change = |factor: f32| {
        let elements = &mut share.recorded.outcomes[0].results[0].elements;
        elements.set(0, (elements.at(0).parse::<f32>().unwrap() * factor).to_string());
        share.clone()
    };
    assert!(check(change(1.00001).snippet()).contains("FAILED"));
    assert_eq!(change(1.01).recorded.reproduction(&fresh).unwrap().rounding, None);
}
