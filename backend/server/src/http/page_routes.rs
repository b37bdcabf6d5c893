//! The routes that answer with the page or one of its files.

use axum::http::{HeaderMap, Method, StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};

use super::app::AppState;
use super::navigation;
use super::page::INDEX;
use super::refusal::Refused;

pub async fn index(app: AppState, asked: HeaderMap) -> Result<Response, Refused> {
    app.page.document("'none'", &asked).await
}

/// The page tells an unknown lesson itself, and lists the others.
pub async fn lesson(app: AppState, uri: Uri, asked: HeaderMap) -> Result<Response, Refused> {
    if app.page.file(&format!("assets{}.json", uri.path()), &asked).await.is_some() {
        return index(app, asked).await;
    }
    // A reply of 304 would have no body.
    let mut unconditional = asked;
    unconditional.remove(header::IF_NONE_MATCH);
    Ok((StatusCode::NOT_FOUND, index(app, unconditional).await?).into_response())
}

pub async fn embed(app: AppState, asked: HeaderMap) -> Result<Response, Refused> {
    // `*` leaves out pages that are opened from a file.
    app.page.document("* file:", &asked).await
}

pub async fn asset(app: AppState, method: Method, uri: Uri, asked: HeaderMap) -> Result<Response, Refused> {
    let file = match (method, uri.path().trim_start_matches('/')) {
        (Method::GET | Method::HEAD, INDEX) => return index(app, asked).await,
        (Method::GET | Method::HEAD, _) if let Some(redirect) = navigation::redirect(&uri) => {
            Some(redirect.into_response())
        }
        (Method::GET | Method::HEAD, path) => app.page.file(path, &asked).await,
        _ => None,
    };
    file.ok_or_else(|| Refused::new(StatusCode::NOT_FOUND, "no page or route has this address"))
}
