//! Buckets that are missing or withhold a permission, played by a small S3 on loopback.
//!
//! It answers as Amazon's reference for `GetObject` says. SeaweedFS does not hide a missing key.

use std::collections::HashMap;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};

use mlirplay_tests::{Server, mlirplay, refusal};

use crate::services::KEYS;
use crate::{SNIPPETS, assert_whole, successor};

const UNKNOWN_ID: &str = "00000000000000000000";

#[derive(Clone, Copy, PartialEq)]
enum Bucket {
    /// Without `s3:ListBucket`.
    Unlistable,
    /// Without `s3:GetObject` too.
    WriteOnly,
    WrongKeys,
    Missing,
}

impl Bucket {
    /// Returns the flags that name it as the store.
    fn start(self) -> [String; 4] {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let endpoint = format!("http://{}", listener.local_addr().unwrap());
        std::thread::spawn(move || {
            let mut objects = HashMap::new();
            // A client that hangs up early concerns nobody else.
            listener.incoming().flatten().for_each(|stream| _ = self.answer(stream, &mut objects));
        });
        ["--store", "s3://links/a", "--s3-endpoint", &endpoint].map(str::to_owned)
    }

    fn answer(self, mut stream: TcpStream, objects: &mut HashMap<String, Vec<u8>>) -> io::Result<()> {
        let mut reader = BufReader::new(&stream);
        let head: Vec<_> =
            (&mut reader).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
        let header = |name: &str| head.iter().find_map(|line| line.strip_prefix(name)?.strip_prefix(": "));
        let mut body = vec![0; header("content-length").map_or(0, |length| length.parse().unwrap())];
        reader.read_exact(&mut body)?;
        let mut words = head.iter().flat_map(|line| line.split(' '));
        let (method, path) = words.next().zip(words.next()).ok_or(io::ErrorKind::UnexpectedEof)?;

        let error = |status, code: &str| (status, format!("<Error><Code>{code}</Code></Error>").into_bytes());
        let (status, body) = match (self, method, objects.get(path)) {
            (Self::Missing, ..) => error(404, "NoSuchBucket"),
            (Self::WrongKeys, ..) => error(403, "InvalidAccessKeyId"),
            (_, "PUT", Some(_)) if header("if-none-match").is_some() => error(412, "PreconditionFailed"),
            (_, "PUT", _) => {
                objects.insert(path.to_owned(), body);
                (200, Vec::new())
            }
            // `DeleteObjects`, with one key.
            (_, "POST", _) => {
                let body = String::from_utf8(body).unwrap();
                let key = body.split("<Key>").nth(1).unwrap().split('<').next().unwrap();
                objects.remove(&format!("/links/{key}"));
                (
                    200,
                    format!("<DeleteResult><Deleted><Key>{key}</Key></Deleted></DeleteResult>").into_bytes(),
                )
            }
            (Self::Unlistable, "GET", Some(object)) => (200, object.clone()),
            _ => error(403, "AccessDenied"),
        };
        let length = body.len();
        write!(
            stream,
            "HTTP/1.1 {status} \r\nconnection: close\r\netag: \"1\"\r\ncontent-length: {length}\r\n\r\n"
        )?;
        stream.write_all(&body)
    }
}

async fn serve(flags: &[String; 4]) -> Server {
    Server::launch(&flags.each_ref().map(String::as_str), &KEYS).await
}

/// All that the command prints.
fn command(words: &[&str], flags: &[String]) -> String {
    let output = mlirplay().args(words).args(flags).envs(KEYS).output().unwrap();
    String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
}

#[tokio::test]
async fn a_bucket_that_may_not_be_listed_keeps_shares() {
    let flags = Bucket::Unlistable.start();
    let server = serve(&flags).await;
    let id = server.share(&successor(1)).await;
    assert_eq!(server.share(&successor(1)).await, id);
    assert_whole(&server.url, &id, 1).await;
    assert!(command(&["delete", &id], &flags).contains("deleted"));
    assert!(command(&["delete", &id], &flags).contains("holds no snippet"));
    refusal(server.get(&format!("{SNIPPETS}/{id}")), 404).await;
    let findings = command(&["doctor"], &flags);
    assert!(findings.contains("is writable, but cannot be listed"), "{findings}");
}

#[tokio::test]
async fn a_bucket_that_is_missing_or_unreadable_is_not_taken_for_an_unknown_link() {
    for (bucket, cause) in [
        (Bucket::Missing, "NoSuchBucket"),
        (Bucket::WrongKeys, "InvalidAccessKeyId"),
        (Bucket::WriteOnly, "AccessDenied"),
    ] {
        let flags = bucket.start();
        let server = serve(&flags).await;
        refusal(server.post(SNIPPETS, &successor(1)), 503).await;
        refusal(server.get(&format!("{SNIPPETS}/{UNKNOWN_ID}")), 503).await;
        assert!(server.log().contains(cause));
        assert!(command(&["delete", UNKNOWN_ID], &flags).contains(cause));
        assert!(command(&["doctor"], &flags).contains(cause));
    }
}
