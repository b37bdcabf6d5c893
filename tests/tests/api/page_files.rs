//! How the page's files are served: policy, compression and caching.

use std::fs;

use mlirplay_tests::{Server, refusal, root};
use reqwest::Response;

const ID: &str = "0123456789abcdefghjk";

fn header<'a>(response: &'a Response, name: &str) -> &'a str {
    response.headers().get(name).map_or("", |value| value.to_str().unwrap())
}

#[tokio::test]
async fn the_page_has_a_strict_policy_and_only_the_embed_may_be_framed() {
    let server = Server::start().await;
    let routes =
        ["/", "/index.html", "/lessons", "/lessons/any", &format!("/s/{ID}"), &format!("/embed/{ID}")];
    for route in routes {
        let response = server.get(route).send().await.unwrap();
        let policy = header(&response, "content-security-policy");
        assert!(policy.starts_with("default-src 'none'; script-src 'self' 'wasm-unsafe-eval';"), "{route}");
        assert!(!policy.contains("unsafe-inline"));
        assert_eq!(policy.contains("frame-ancestors 'none'"), !route.starts_with("/embed/"), "{route}");
        assert_eq!(header(&response, "content-type"), "text/html; charset=utf-8");
        assert_eq!(header(&response, "cache-control"), "no-cache");
    }
    let api = server.get("/api/v1/info").send().await.unwrap();
    assert!(header(&api, "content-security-policy").contains("frame-ancestors 'none'"));
    assert_eq!(header(&api, "x-content-type-options"), "nosniff");
}

#[tokio::test]
async fn a_file_named_by_its_hash_is_immutable_and_comes_in_the_best_encoding_offered() {
    let server = Server::start().await;
    let mut files = fs::read_dir(root().join("www/dist/assets")).unwrap().map(|entry| entry.unwrap().path());
    let file = files.find(|file| file.to_str().is_some_and(|path| path.contains("/page_bg-"))).unwrap();
    let route = format!("/assets/{}", file.file_name().unwrap().display());
    let plain = fs::read(&file).unwrap();
    for (offer, encoding) in [("gzip, deflate, br", "br"), ("gzip, br;q=0", "gzip"), ("identity", "")] {
        let response = server.get(&route).header("accept-encoding", offer).send().await.unwrap();
        assert_eq!(header(&response, "content-encoding"), encoding);
        assert_eq!(header(&response, "content-type"), "application/wasm");
        assert_eq!(header(&response, "vary"), "accept-encoding");
        assert!(header(&response, "cache-control").contains("immutable"));
        let bytes = response.bytes().await.unwrap();
        assert!(if encoding.is_empty() { bytes == plain } else { bytes.len() < plain.len() / 2 }, "{offer}");
    }
}

#[tokio::test]
async fn other_files_are_revalidated() {
    let server = Server::start().await;
    let first = server.get("/assets/boot.js").send().await.unwrap();
    assert_eq!(header(&first, "cache-control"), "no-cache");
    for (etag, status) in [(header(&first, "etag"), 304), ("\"other\"", 200)] {
        let again = server.get("/assets/boot.js").header("if-none-match", etag).send().await.unwrap();
        assert_eq!(again.status(), status);
    }
    refusal(server.get("/assets/missing.js"), 404).await;
}

#[tokio::test]
async fn stray_slashes_lead_to_the_pages_own_routes_and_nowhere_else() {
    let server = Server::start().await;
    let link = format!("/s/{ID}");
    for (asked, found) in [
        (format!("{link}/"), link.as_str()),
        (format!("//s//{ID}"), &link),
        (format!("/embed/{ID}/"), &format!("/embed/{ID}")),
        ("/lessons/views/".to_owned(), "/lessons/views"),
        ("/lessons/?from=mail".to_owned(), "/lessons?from=mail"),
        ("//".to_owned(), "/"),
    ] {
        let response = server.get(&asked).send().await.unwrap();
        assert_eq!(response.url().as_str(), format!("{}{found}", server.url));
        assert_eq!(response.status(), 200, "{asked}");
    }
    refusal(server.get("//localhost/"), 404).await;
}

#[tokio::test]
async fn a_browser_is_refused_in_html_except_by_the_api() {
    let server = Server::start().await;
    let navigate = |path: &str| server.get(path).header("accept", "text/html,*/*;q=0.8");
    for path in ["/nothing", "/s/", "/lessons/views/more", "/lessons/unknown", &format!("/s/{ID}.mlir")] {
        let response = navigate(path).send().await.unwrap();
        assert_eq!(response.status(), 404, "{path}");
        assert_eq!(header(&response, "content-type"), "text/html; charset=utf-8", "{path}");
        assert!(response.text().await.unwrap().starts_with("<!doctype html>"), "{path}");
    }
    for path in ["/api", "/api/v1/info/", "//api/v2/run", &format!("/api/v1/snippets/{ID}")] {
        refusal(navigate(path), 404).await;
    }
    let foreign = navigate("/").header("host", "<b>").send().await.unwrap();
    assert_eq!(foreign.status(), 403);
    assert!(foreign.text().await.unwrap().contains("the Host `&lt;b>`"));
}
