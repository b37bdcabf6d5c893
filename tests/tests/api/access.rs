//! Other sites cannot use the server unless it is told of them.

use mlirplay_tests::{Server, http_client, refusal};
use reqwest::Method;

use crate::{RUN, addition};

#[tokio::test]
async fn a_foreign_host_or_origin_is_refused() {
    let server = Server::start().await;
    for host in
        ["elsewhere.invalid", "localhost.elsewhere.invalid", "elsewhere.invalid@localhost", "192.0.2.7"]
    {
        for route in ["/", "/metrics", "/api/v1/info"] {
            assert!(refusal(server.get(route).header("host", host), 403).await.contains("--allow-host"));
        }
    }
    let lookalike = format!("{}.elsewhere.invalid", server.url);
    for origin in ["http://elsewhere.invalid", "null", "http://127.0.0.1:1", &lookalike] {
        let message = refusal(server.post(RUN, &addition()).header("origin", origin), 403).await;
        assert!(message.contains("--allow-origin"), "{message}");
    }
}

#[tokio::test]
async fn the_servers_own_page_is_served_under_each_of_its_names() {
    let server = Server::with_flags(&["--allow-host", "Play.Example.test"]).await;
    for host in ["localhost:9000", "127.0.0.1:8080", "[::1]:8080", "play.example.test"] {
        let request =
            server.post(RUN, &addition()).header("host", host).header("origin", format!("https://{host}"));
        let response = request.send().await.unwrap();
        assert_eq!(response.status(), 200, "{host}");
        assert!(!response.headers().contains_key("access-control-allow-origin"));
    }
    assert_eq!(server.get("/healthz").header("host", "balancer.invalid").send().await.unwrap().status(), 200);
}

#[tokio::test]
async fn an_allowed_origin_may_call_the_api_from_its_pages() {
    let (server, site) =
        (Server::with_flags(&["--allow-origin", "https://course.test/"]).await, "https://course.test");
    let preflight = http_client().request(Method::OPTIONS, format!("{}{RUN}", server.url));
    let preflight = preflight.header("origin", site).send().await.unwrap();
    assert_eq!(preflight.status(), 204);
    assert!(preflight.headers()["access-control-allow-headers"].to_str().unwrap().contains("content-type"));
    let response = server.post(RUN, &addition()).header("origin", site).send().await.unwrap();
    assert_eq!(response.headers()["access-control-allow-origin"], site);
    refusal(server.post(RUN, &addition()).header("origin", "http://course.test"), 403).await;
}
