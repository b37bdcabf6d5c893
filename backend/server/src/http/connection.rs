//! Accepts connections, drops the ones that stall, and lets the rest finish when the server stops.

use std::net::SocketAddr;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::serve::Listener;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use socket2::SockRef;
use tokio::net::{TcpListener, TcpStream};
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use super::app::App;
use super::endpoints::Endpoints;
use super::router::router;

/// Longer than proxies keep a connection for reuse, so that they are the ones to close it.
const IDLE_TIME: Duration = Duration::from_secs(75);
/// How long a client may take nothing of what is waiting for it.
const STALL_TIME: Duration = Duration::from_secs(30);

/// Returns once `stop` is cancelled and every request begun by then has its whole reply.
pub async fn serve(mut listener: TcpListener, app: Arc<App>, stop: CancellationToken) {
    let router = router(app);
    let connections = TaskTracker::new();
    // Axum's `accept` waits out errors, such as a lack of descriptors.
    while let Some((stream, peer)) = stop.run_until_cancelled(Listener::accept(&mut listener)).await {
        connections.spawn(converse(stream, peer, router.clone(), stop.clone()));
    }
    drop(listener);
    connections.close();
    connections.wait().await;
}

/// A failure concerns only this client, who is gone by then.
async fn converse(
    stream: TcpStream,
    peer: SocketAddr,
    router: Router,
    stop: CancellationToken,
) -> Option<()> {
    // Events are small, and each must leave at once.
    stream.set_nodelay(true).ok()?;
    SockRef::from(&stream).set_tcp_user_timeout(Some(STALL_TIME)).ok()?;
    let endpoints =
        Endpoints { peer: peer.ip().to_canonical(), local: stream.local_addr().ok()?.ip().to_canonical() };
    let router = TowerToHyperService::new(router);
    let service = service_fn(move |mut request| {
        request.extensions_mut().insert(endpoints);
        router.call(request)
    });
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(IDLE_TIME);
    let mut connection = pin!(http.serve_connection(TokioIo::new(stream), service));
    if let Some(ended) = stop.run_until_cancelled(connection.as_mut()).await {
        return ended.ok();
    }
    connection.as_mut().graceful_shutdown();
    connection.await.ok()
}
