//! Serves the page's files, which the build script embeds and compresses.

use std::path::PathBuf;

use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};

use super::refusal::Refused;

pub(super) const INDEX: &str = "index.html";
const POLICY: &str = "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self'; \
    img-src 'self' data:; font-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'";

struct Asset {
    path: &'static str,
    etag: &'static str,
    plain: &'static [u8],
    brotli: &'static [u8],
    gzip: &'static [u8],
}

static ASSETS: &[Asset] = include!(concat!(env!("OUT_DIR"), "/assets.rs"));

pub enum Page {
    Embedded,
    /// Read afresh for every request, for working on the page.
    Folder(PathBuf),
}

impl Page {
    /// Only an optimised build is sure to have one.
    pub fn is_embedded() -> bool {
        ASSETS.iter().any(|asset| asset.path == INDEX)
    }

    pub(super) async fn file(&self, path: &str, asked: &HeaderMap) -> Option<Response> {
        let response = match self {
            Self::Embedded => ASSETS.iter().find(|asset| asset.path == path)?.reply(asked),
            Self::Folder(_) if path.split('/').any(|part| part.is_empty() || part.starts_with('.')) => {
                return None;
            }
            Self::Folder(folder) => tokio::fs::read(folder.join(path)).await.ok()?.into_response(),
        };
        Some(([(header::CONTENT_TYPE, media_type(path))], response).into_response())
    }

    pub(super) async fn document(&self, framed_by: &str, asked: &HeaderMap) -> Result<Response, Refused> {
        let missing =
            || Refused::new(StatusCode::NOT_FOUND, "this server was built without its page: run ./dev build");
        let file = self.file(INDEX, asked).await.ok_or_else(missing)?;
        let policy = format!("{POLICY}; frame-ancestors {framed_by}");
        Ok(([(header::CONTENT_SECURITY_POLICY, policy)], file).into_response())
    }
}

impl Asset {
    fn reply(&self, asked: &HeaderMap) -> Response {
        let list =
            |name| asked.get_all(name).iter().flat_map(HeaderValue::to_str).flat_map(|list| list.split(','));
        let caching =
            if is_named_by_content(self.path) { "public, max-age=31536000, immutable" } else { "no-cache" };
        let headers =
            [(header::CACHE_CONTROL, caching), (header::ETAG, self.etag), (header::VARY, "accept-encoding")];
        if list(header::IF_NONE_MATCH).any(|etag| etag.trim() == self.etag) {
            return (StatusCode::NOT_MODIFIED, headers).into_response();
        }
        let worthwhile = |&(encoding, bytes): &(&str, &[u8])| {
            bytes.len() < self.plain.len()
                && list(header::ACCEPT_ENCODING).any(|offer| accepts(offer, encoding))
        };
        match [("br", self.brotli), ("gzip", self.gzip)].into_iter().find(worthwhile) {
            Some((encoding, bytes)) => {
                (headers, [(header::CONTENT_ENCODING, encoding)], bytes).into_response()
            }
            None => (headers, self.plain).into_response(),
        }
    }
}

/// `offer` is one item of `Accept-Encoding`, such as `gzip;q=0.5`.
fn accepts(offer: &str, encoding: &str) -> bool {
    let (name, weight) = offer.split_once(';').unwrap_or((offer, ""));
    name.trim().eq_ignore_ascii_case(encoding) && weight.trim().trim_start_matches("q=").parse() != Ok(0.0)
}

/// Before the extension, esbuild puts a hash in base 32, and the other tools one in hexadecimal. A hash in a
/// folder's name does not count, since it need not change with the file.
fn is_named_by_content(path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or(path);
    let hash = name.rsplit_once('-').and_then(|(_, rest)| rest.split('.').next());
    hash.is_some_and(|hash| match hash.len() {
        8 => hash.bytes().all(|byte| matches!(byte, b'A'..=b'Z' | b'2'..=b'7')),
        length => length > 8 && hash.bytes().all(|byte| byte.is_ascii_hexdigit()),
    })
}

fn media_type(path: &str) -> &'static str {
    match path.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("js") => "text/javascript; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("json") => "application/json",
        Some("wasm") => "application/wasm",
        Some("svg") => "image/svg+xml",
        Some("png") => "image/png",
        Some("woff2") => "font/woff2",
        _ => "text/plain; charset=utf-8",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_hash_in_a_files_own_name_makes_it_immutable() {
        assert!(is_named_by_content("assets/page_bg-3fa9c0d1e2b4a586.wasm"));
        assert!(is_named_by_content("assets/chunk-CUSG4PTV.js"));
        assert!(!is_named_by_content("snippets/frontend-3fa9c0d1e2b4a586/editor.js"));
        assert!(!is_named_by_content("assets/lessons/result-pointers.json"));
    }

    #[test]
    fn an_encoding_of_weight_zero_is_refused() {
        assert_eq!(
            [" br", "BR;q=0.5", "br; q=0", "brr"].map(|offer| accepts(offer, "br")),
            [true, true, false, false]
        );
    }
}
