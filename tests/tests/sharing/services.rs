//! An S3 service and nginx on loopback.

use std::env;
use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::Write;
use std::net::TcpListener;
use std::process::{Command, Stdio};
use std::time::Duration;

use mlirplay_tests::{Process, eventually, free_port, http_client, mlirplay, root};
use serde_json::json;
use tempfile::TempDir;

pub const KEYS: [(&str, &str); 2] =
    [("MLIRPLAY_S3_ACCESS_KEY_ID", "test-access-key"), ("MLIRPLAY_S3_SECRET_ACCESS_KEY", "test-secret-key")];
const STORE: &str = "s3://links/shared";

/// A master that has just been elected gives volume servers this long to join, and holds writes meanwhile.
const NEW_MASTERS_PAUSE: Duration = Duration::from_secs(10);

pub struct Service {
    pub url: String,
    process: Process,
    folder: TempDir,
}

impl Service {
    fn start(command: &mut Command, folder: TempDir, port: u16) -> Self {
        let log = File::create(folder.path().join("log")).unwrap();
        let process =
            Process::spawn(command.current_dir(&folder).stdout(log.try_clone().unwrap()).stderr(log));
        Self { url: format!("http://127.0.0.1:{port}"), process, folder }
    }

    async fn until(&mut self, what: &str, ready: impl AsyncFn(&Self) -> bool) {
        let attempt = async || {
            let ended = self.process.exit_status().is_some();
            assert!(!ended, "{}", fs::read_to_string(self.folder.path().join("log")).unwrap());
            ready(self).await.then_some(())
        };
        eventually(what, attempt).await;
    }

    /// The flags that name this S3 service as the store.
    pub fn store_flags(&self) -> [&str; 4] {
        ["--store", STORE, "--s3-endpoint", &self.url]
    }

    /// With the bucket made. `./dev` names moto's folder where there is no micromamba to install SeaweedFS.
    pub async fn s3() -> Self {
        match env::var_os("MLIRPLAY_TEST_MOTO") {
            Some(moto) => Self::moto(&moto).await,
            None => Self::seaweedfs().await,
        }
    }

    async fn moto(installed: &OsStr) -> Self {
        // One thread, since its conditional writes take no lock.
        const SERVER: &str = "import sys
from moto.moto_server.werkzeug_app import create_backend_app
create_backend_app('s3').run('127.0.0.1', int(sys.argv[1]), threaded=False)";
        let (port, mut python) = (free_port(), Command::new("python3"));
        python.args(["-c", SERVER, &port.to_string()]).env("PYTHONPATH", installed);
        let mut service = Self::start(&mut python, TempDir::new().unwrap(), port);
        let make_bucket = async |it: &Self| {
            let reply = http_client().put(format!("{}/links", it.url)).send().await;
            reply.is_ok_and(|reply| reply.status().is_success())
        };
        service.until("the bucket to be made", make_bucket).await;
        service
    }

    async fn seaweedfs() -> Self {
        let folder = TempDir::new().unwrap();
        let credentials = [json!({"accessKey": KEYS[0].1, "secretKey": KEYS[1].1})];
        let identity =
            json!({"name": "mlirplay", "credentials": credentials, "actions": ["Read", "Write", "List"]});
        fs::write(folder.path().join("s3.json"), json!({"identities": [identity]}).to_string()).unwrap();

        let mut weed = Command::new("weed");
        weed.args(["server", "-ip=127.0.0.1", "-dir=.", "-s3", "-s3.config=s3.json", "-s3.port.iceberg=0"]);
        weed.args(["-master.telemetry=false", "-master.volumeSizeLimitMB=16", "-volume.max=32"]);
        weed.args(["-volume.minFreeSpace=16MiB", "-filer.localSocket=filer.sock", "-s3.localSocket=s3.sock"]);
        // Held all at once, so that they differ.
        let listeners = [(); 8].map(|()| TcpListener::bind("127.0.0.1:0").unwrap());
        let ports = listeners.map(|listener| listener.local_addr().unwrap().port());
        for (part, ports) in ["master", "volume", "filer", "s3"].into_iter().zip(ports.chunks(2)) {
            weed.args([format!("-{part}.port={}", ports[0]), format!("-{part}.port.grpc={}", ports[1])]);
        }
        let mut service = Self::start(&mut weed, folder, ports[6]);
        service.until("S3 to listen", async |it| http_client().get(&it.url).send().await.is_ok()).await;

        let mut shell = Command::new("weed");
        shell.args(["shell", &format!("-master=127.0.0.1:{}.{}", ports[0], ports[1])]);
        shell.arg(format!("-filer=127.0.0.1:{}.{}", ports[4], ports[5])).current_dir(&service.folder);
        let mut shell =
            shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        shell.stdin.take().unwrap().write_all(b"s3.bucket.create -name links\n").unwrap();
        assert!(shell.wait().unwrap().success());

        let writable = async |it: &Self| {
            let doctor = mlirplay().arg("doctor").args(it.store_flags()).envs(KEYS).output().unwrap();
            String::from_utf8_lossy(&doctor.stdout).contains("is writable")
        };
        service.until("the bucket to take writes", writable).await;
        // The first write can slip in before the master's pause, which the next would then sit out.
        tokio::time::sleep(NEW_MASTERS_PAUSE).await;
        service.until("the bucket to take writes again", writable).await;
        service
    }

    /// Runs the configuration that the manual gives, in front of two servers.
    pub async fn nginx(servers: [&str; 2]) -> Self {
        let (folder, port) = (TempDir::new().unwrap(), free_port());
        let manual = fs::read_to_string(root().join("docs/deployment.md")).unwrap();
        let mut site = manual.split("```nginx").nth(1).unwrap().split("```").next().unwrap().to_owned();
        let [first, second] = servers.map(|url| url.trim_start_matches("http://"));
        let listen = format!("listen 127.0.0.1:{port}");
        for (example, actual) in
            [("10.0.0.11:8080", first), ("10.0.0.12:8080", second), ("listen 80", &listen)]
        {
            assert!(site.contains(example), "the manual no longer has `{example}`");
            site = site.replace(example, actual);
        }
        let buffers =
            ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map(|it| format!("{it}_temp_path {it};"));
        let configuration = format!(
            "daemon off; master_process off; pid pid; events {{}} http {{ access_log off; {} {site} }}",
            buffers.concat()
        );
        fs::write(folder.path().join("nginx.conf"), configuration).unwrap();

        let mut nginx = Command::new("nginx");
        nginx.args(["-e", "stderr", "-c", "nginx.conf", "-p"]).arg(folder.path());
        let mut service = Self::start(&mut nginx, folder, port);
        service.until("nginx to listen", async |it| http_client().get(&it.url).send().await.is_ok()).await;
        service
    }
}
