//! Turns away the requests that the guard does not admit, and answers those from other origins.

use axum::Extension;
use axum::extract::Request;
use axum::http::{HeaderValue, Method, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use mlirplay_api::reply::CLIENT_HEADER;

use super::app::{AppState, HEALTH_ROUTE};
use super::endpoints::Endpoints;
use super::refusal::Refused;

pub async fn guard(
    app: AppState,
    Extension(endpoints): Extension<Endpoints>,
    request: Request,
    next: Next,
) -> Response {
    let mut response = match app.guard.check(request.headers(), endpoints.local) {
        // Load balancers probe under any name, and learn nothing from it.
        Err(_) if request.uri().path() == HEALTH_ROUTE => next.run(request).await,
        Err(message) => Refused::new(StatusCode::FORBIDDEN, message).into_response(),
        Ok(None) => next.run(request).await,
        Ok(Some(origin)) => across_origins(origin, request, next).await,
    };
    for (name, value) in [
        (header::CONTENT_SECURITY_POLICY, "default-src 'none'; frame-ancestors 'none'"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        // Whoever knows a link can open it.
        (header::REFERRER_POLICY, "same-origin"),
        (header::CACHE_CONTROL, "no-store"),
    ] {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}

async fn across_origins(origin: HeaderValue, request: Request, next: Next) -> Response {
    let response = if request.method() == Method::OPTIONS {
        let allowed = format!("content-type, {CLIENT_HEADER}");
        (StatusCode::NO_CONTENT, [(header::ACCESS_CONTROL_ALLOW_HEADERS, allowed)]).into_response()
    } else {
        next.run(request).await
    };
    let exposed = (header::ACCESS_CONTROL_EXPOSE_HEADERS, header::RETRY_AFTER.into());
    ([(header::ACCESS_CONTROL_ALLOW_ORIGIN, origin), exposed], response).into_response()
}
