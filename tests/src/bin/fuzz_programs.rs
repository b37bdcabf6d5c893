//! `./dev fuzz programs` and `contractions`: hold the interpreter and the compiler against each other on random programs.
//!
//! It runs for `$FUZZ_SECONDS`, from the seed `$FUZZ_SEED` on, and saves each failure in a folder of that name in `target/fuzz`.

use std::process::ExitCode;
use std::time::{Duration, Instant, SystemTime};
use std::{env, fs};

use mlirplay_tests::random::{Finding, try_contraction, try_seed};
use mlirplay_tests::{Server, root};

#[tokio::main(flavor = "current_thread")]
async fn main() -> ExitCode {
    let setting = |name| env::var(name).ok().map(|text| text.parse::<u64>().expect("it is a whole number"));
    let first =
        setting("FUZZ_SEED").unwrap_or_else(|| SystemTime::UNIX_EPOCH.elapsed().unwrap().as_secs() * 1000);
    let deadline = Instant::now() + Duration::from_secs(setting("FUZZ_SECONDS").unwrap_or(60));
    let kind = env::args().nth(1).expect("the kind of program is named");
    let (server, folder) =
        (Server::with_flags(&["--compile-timeout", "60s"]).await, root().join("target/fuzz").join(&kind));
    fs::create_dir_all(&folder).unwrap();
    let (mut tried, mut rounded, mut failed) = (0, 0, 0);
    for seed in (first..).take_while(|_| Instant::now() < deadline) {
        tried += 1;
        let finding = if kind == "contractions" {
            try_contraction(&server, seed).await
        } else {
            try_seed(&server, seed).await
        };
        match finding {
            Finding::Agrees { up_to_rounding } => rounded += u64::from(up_to_rounding),
            Finding::Fails(snippet) => {
                let file = folder.join(format!("{seed}.mlir"));
                fs::write(&file, snippet).unwrap();
                println!("{}", file.display());
                failed += 1;
            }
        }
    }
    println!(
        "{tried} programs from seed {first}, each on every target: {failed} failed, {rounded} differ by rounding only"
    );
    ExitCode::from(u8::from(failed > 0))
}
