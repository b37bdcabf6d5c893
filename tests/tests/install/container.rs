//! The server takes the settings of the image, the compose file and the manifests. No test starts a container engine.

use std::fs;

use mlirplay_tests::{Server, mlirplay, root};

use crate::output_of;

#[test]
fn they_name_only_settings_that_the_server_has() {
    const OF_COMPOSE: [&str; 2] = ["MLIRPLAY_PUBLISH", "MLIRPLAY_MEMORY"];
    let help = output_of(mlirplay().args(["serve", "--help"]));
    for file in ["Containerfile", "compose.yaml", "deploy/kubernetes.yaml"] {
        let text = fs::read_to_string(root().join(file)).unwrap();
        let words = text.split(|it: char| !it.is_alphanumeric() && it != '_');
        let variables: Vec<_> =
            words.filter(|it| it.starts_with("MLIRPLAY_") && !OF_COMPOSE.contains(it)).collect();
        assert!(!variables.is_empty(), "{file}");
        for variable in variables {
            assert!(help.contains(&format!("[env: {variable}=")), "{variable} in {file}");
        }
    }
}

#[tokio::test]
async fn a_server_with_the_manifests_arguments_answers_to_the_hosts_in_its_environment() {
    let manifests = fs::read_to_string(root().join("deploy/kubernetes.yaml")).unwrap();
    let arguments = manifests.split_once("args: [serve, ").unwrap().1.split_once(']').unwrap().0;
    let flags: Vec<_> = arguments.split(", ").map(|it| it.trim_matches('"')).collect();
    // As people write them in `.env` or a ConfigMap.
    let environment = [
        ("MLIRPLAY_ALLOW_HOST", "Play.example.org, 192.0.2.7,"),
        ("MLIRPLAY_ALLOW_ORIGIN", ""),
        ("MLIRPLAY_TRUSTED_PROXY", " "),
    ];
    let server = Server::launch(&flags, &environment).await;
    for (route, host, status) in [
        ("/", "play.example.org", 200),
        ("/", "192.0.2.7:8080", 200),
        ("/", "other.example.org", 403),
        // A probe comes under the pod's address.
        ("/healthz", "192.0.2.8:8080", 200),
    ] {
        assert_eq!(server.get(route).header("host", host).send().await.unwrap().status(), status, "{host}");
    }
}

#[test]
fn a_wildcard_is_refused_since_it_would_match_nothing() {
    let mut serve = mlirplay();
    let output =
        serve.args(["serve", "--listen", "127.0.0.1:0"]).env("MLIRPLAY_ALLOW_HOST", "*.example.org").output();
    assert!(String::from_utf8_lossy(&output.unwrap().stderr).contains("no wildcards"));
}
