//! Requests that bring files of arrays.

use mlirplay_api::snippet::Outcome;
use mlirplay_targets::Target;
use mlirplay_tests::arrays::{npy, npz, safetensors};
use mlirplay_tests::{Events, Server, http_client, refusal, request};
use reqwest::RequestBuilder;
use reqwest::multipart::{Form, Part};

use crate::RUN;

const LAST: &str = "func.func @last(%t: tensor<?xf32>) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %size = tensor.dim %t, %c0 : tensor<?xf32>
  %at = arith.subi %size, %c1 : index
  %last = tensor.extract %t[%at] : tensor<?xf32>
  return %last : f32
}";

fn with_file(server: &Server, name: &str, bytes: Vec<u8>) -> RequestBuilder {
    let json = serde_json::to_string(&request(LAST, Target::X86_64, &[&format!("@{name}")])).unwrap();
    let form = Form::new().text("request", json).part("file", Part::bytes(bytes).file_name(name.to_owned()));
    http_client().post(format!("{}{RUN}", server.url)).multipart(form)
}

#[tokio::test]
async fn a_file_may_be_larger_than_a_request_and_is_not_sent_back() {
    let server = Server::with_flags(&["--max-request", "1MiB"]).await;
    let numbers: Vec<_> = (0..3_000_000).map(|number| number as f32).collect();
    let response = with_file(&server, "w.safetensors", safetensors(&[("t", &numbers)])).send().await.unwrap();
    let outcome = Outcome::of(0, &Events::of(response).await.rest().await).unwrap();
    assert_eq!(outcome.results[0].elements, ["2999999"]);
    assert_eq!((outcome.arguments[0].elements.len(), outcome.arguments[0].cut), (1024, true));
}

#[tokio::test]
async fn a_file_past_the_limit_or_of_another_kind_is_refused() {
    let server = Server::with_flags(&["--max-request", "64KiB", "--max-arguments", "1MiB"]).await;
    let zeros = vec![0.0; 1 << 19];
    for (name, bytes, status, cause) in [
        ("x.npy", npy(&zeros), 413, "--max-arguments"),
        ("x.npz", npz(&[("t", &zeros)]), 400, "--max-arguments"),
        ("x.csv", b"1,2".to_vec(), 400, "x.csv is no .npy"),
    ] {
        let message = refusal(with_file(&server, name, bytes), status).await;
        assert!(message.contains(cause), "{message}");
    }
}
