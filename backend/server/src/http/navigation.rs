//! What a browser gets for an address that is not quite one of the page's: a redirect, or a page that says so.

use axum::extract::Request;
use axum::http::{Method, StatusCode, Uri, header};
use axum::middleware::Next;
use axum::response::{Html, IntoResponse, Redirect, Response};
use mlirplay_api::reply::Refusal;

fn segments(uri: &Uri) -> Vec<&str> {
    uri.path().split('/').filter(|segment| !segment.is_empty()).collect()
}

/// Leads to the page's route that the address would be without its trailing or doubled slashes.
pub fn redirect(uri: &Uri) -> Option<Redirect> {
    let segments = segments(uri);
    // With any other first segment, such as `\example.org`, the redirect could leave this site.
    let is_page = matches!(segments[..], [] | ["lessons"] | ["lessons" | "s" | "embed", _]);
    let path = format!("/{}", segments.join("/"));
    let query = uri.query().map(|query| format!("?{query}")).unwrap_or_default();
    (is_page && path != uri.path()).then(|| Redirect::permanent(&(path + &query)))
}

/// Turns a refusal into HTML if a browser is about to show it. The API's stay JSON.
pub async fn show_refusals(request: Request, next: Next) -> Response {
    let accepted = request.headers().get(header::ACCEPT).and_then(|types| types.to_str().ok());
    let is_navigation = request.method() == Method::GET
        && accepted.is_some_and(|types| types.contains("text/html"))
        && segments(request.uri()).first() != Some(&"api");
    let mut response = next.run(request).await;
    let Some(refusal) = response.extensions_mut().remove::<Refusal>().filter(|_| is_navigation) else {
        return response;
    };
    let (mut head, _) = response.into_parts();
    head.headers.remove(header::CONTENT_TYPE);
    head.headers.remove(header::CONTENT_LENGTH);
    let page = page(head.status, &refusal.message);
    (head, Html(page)).into_response()
}

/// It loads no other file, since the server may refuse those too.
fn page(status: StatusCode, message: &str) -> String {
    let title = status.canonical_reason().unwrap_or("Refused");
    let mut sentence = message.replace('&', "&amp;").replace('<', "&lt;");
    if let Some(first) = sentence.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    format!(
        r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>{title} · mlirplay</title>
<h1>{title}</h1>
<p>{sentence}.</p>
<p>Go to <a href="/">the playground</a> or <a href="/lessons">the lessons</a>.</p>
</html>
"#
    )
}
