//! Keeps other sites from using the server through a visitor's browser, and works out who a client is.

use std::net::{IpAddr, Ipv4Addr};

use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderValue, header};
use ipnet::IpNet;
use mlirplay_api::reply::CLIENT_HEADER;
use reqwest::Url;

use crate::admission::Client;

/// Stands for every client whose address a proxy withholds or garbles. Taking the proxy's own could make them
/// loopback, which has no rate limit.
const UNKNOWN_CLIENT: IpAddr = IpAddr::V4(Ipv4Addr::UNSPECIFIED);

/// Each list has `None` for a blank entry, as in a variable that is set to nothing or ends in a comma.
#[derive(clap::Args)]
#[command(next_help_heading = "Access")]
pub struct Guard {
    /// A name under which the server is reached, besides localhost and its own address
    #[arg(long = "allow-host", env = "MLIRPLAY_ALLOW_HOST", value_name = "NAME", value_delimiter = ',')]
    #[arg(value_parser = |text: &str| entry(text, allowed_host))]
    hosts: Vec<Option<String>>,
    /// Another site whose pages may call the API, such as https://course.example.org
    #[arg(long = "allow-origin", env = "MLIRPLAY_ALLOW_ORIGIN", value_name = "URL", value_delimiter = ',')]
    #[arg(value_parser = |text: &str| entry(text, origin))]
    origins: Vec<Option<String>>,
    /// A proxy whose X-Forwarded-For header is believed
    #[arg(long = "trusted-proxy", env = "MLIRPLAY_TRUSTED_PROXY", value_name = "ADDRESS[/BITS]")]
    #[arg(value_delimiter = ',', value_parser = |text: &str| entry(text, network))]
    proxies: Vec<Option<IpNet>>,
}

fn entry<T, E>(text: &str, parse: fn(&str) -> Result<T, E>) -> Result<Option<T>, E> {
    Some(text.trim()).filter(|text| !text.is_empty()).map(parse).transpose()
}

fn allowed_host(text: &str) -> Result<String, &'static str> {
    if text.contains('*') { Err("there are no wildcards; list each name") } else { host(text) }
}

/// Without its port, which a tunnel or a container's mapping changes.
fn host(text: &str) -> Result<String, &'static str> {
    let authority = text.parse::<Authority>().ok().filter(|_| !text.contains('@'));
    let authority = authority.ok_or("expected a name such as play.example.org, with no scheme or path")?;
    Ok(authority.host().trim_matches(['[', ']']).trim_end_matches('.').to_ascii_lowercase())
}

fn origin(text: &str) -> Result<String, &'static str> {
    let origin = Url::parse(text).ok().map(|url| url.origin()).filter(|origin| origin.is_tuple());
    Ok(origin.ok_or("expected a site such as https://course.example.org")?.ascii_serialization())
}

fn network(text: &str) -> Result<IpNet, ipnet::AddrParseError> {
    text.parse::<IpAddr>().map(IpNet::from).or_else(|_| text.parse())
}

/// One entry of `X-Forwarded-For`. Proxies add ports, brackets, quotes and zones as they see fit.
fn forwarded_address(hop: &[u8]) -> Option<IpAddr> {
    let hop = str::from_utf8(hop).ok()?.trim().trim_matches('"');
    let address = |text: &str| text.trim_matches(['[', ']']).split('%').next()?.parse().ok();
    address(hop).or_else(|| address(hop.rsplit_once(':')?.0))
}

impl Guard {
    /// A name that somebody else controls may have been pointed at this machine.
    fn knows_host(&self, authority: &str, local: IpAddr) -> bool {
        let is_own = |address: IpAddr| address.is_loopback() || address.is_unspecified() || address == local;
        host(authority).is_ok_and(|name| {
            name == "localhost" || name.parse().is_ok_and(is_own) || self.hosts.contains(&Some(name))
        })
    }

    /// The origin, if it is another site's that is allowed.
    pub(super) fn check(&self, headers: &HeaderMap, local: IpAddr) -> Result<Option<HeaderValue>, String> {
        let text = |value: &HeaderValue| String::from_utf8_lossy(value.as_bytes()).to_ascii_lowercase();
        let host = headers.get(header::HOST).map(text).unwrap_or_default();
        if !self.knows_host(&host, local) {
            return Err(format!("this server does not answer to the Host `{host}` (--allow-host)"));
        }
        let Some(value) = headers.get(header::ORIGIN) else { return Ok(None) };
        let origin = text(value);
        if self.origins.iter().flatten().any(|allowed| *allowed == origin) {
            Ok(Some(value.clone()))
        } else if origin.split_once("://").is_some_and(|(_, authority)| authority == host) {
            Ok(None)
        } else {
            Err(format!("this server takes no requests from the Origin `{origin}` (--allow-origin)"))
        }
    }

    /// Each proxy appends its own peer, so only the end of the list is known to be true.
    pub(super) fn client(&self, headers: &HeaderMap, peer: IpAddr) -> Client {
        // As bytes, since what a client wrote at the start of a list must not hide its end.
        let lists = headers.get_all("x-forwarded-for").iter().map(HeaderValue::as_bytes);
        let mut hops = lists.flat_map(|list| list.split(|&byte| byte == b',')).rev();
        let mut address = peer;
        while self.proxies.iter().flatten().any(|proxy| proxy.contains(&address))
            && let Some(hop) = hops.next()
        {
            let Some(earlier) = forwarded_address(hop) else {
                address = UNKNOWN_CLIENT;
                break;
            };
            address = earlier.to_canonical();
        }
        Client::new(
            address,
            headers.get(CLIENT_HEADER).and_then(|name| name.to_str().ok()).unwrap_or_default(),
        )
    }
}

#[test]
fn a_forwarded_address_is_read_in_every_form_and_is_never_the_proxys_by_default() {
    let proxy = IpAddr::from(Ipv4Addr::LOCALHOST);
    let guard = Guard { hosts: Vec::new(), origins: Vec::new(), proxies: vec![Some(proxy.into())] };
    for (list, expected) in [
        (&b"192.0.2.1:4711"[..], "192.0.2.1"),
        (b"192.0.2.1:4711, 127.0.0.1:80", "192.0.2.1"),
        (b"\"192.0.2.1:_port\"", "192.0.2.1"),
        (b"[::ffff:192.0.2.1]:4711", "192.0.2.1"),
        (b"2001:db8::1", "2001:db8::"),
        (b"[2001:db8::1]", "2001:db8::"),
        (b"[2001:db8::1]:4711", "2001:db8::"),
        (b"2001:db8::1:54321", "2001:db8::"),
        (b"[fe80::1%eth0]:4711", "fe80::"),
        (b"\xff, 192.0.2.1", "192.0.2.1"),
        (b"127.0.0.1, unknown", "0.0.0.0"),
        (b"", "0.0.0.0"),
    ] {
        let mut headers = HeaderMap::new();
        headers.insert("x-forwarded-for", HeaderValue::from_bytes(list).unwrap());
        assert_eq!(guard.client(&headers, proxy).address.to_string(), expected, "{}", list.escape_ascii());
    }
}
