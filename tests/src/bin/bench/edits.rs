//! From an edit to its result, for each example.

use mlirplay_api::event::Timings;
use mlirplay_api::request::RunRequest;
use mlirplay_targets::Target;
use mlirplay_tests::Server;

use crate::client::{PAUSE, TimedRun, after_a_pause, edited};
use crate::median;
use crate::stock::{Example, examples};

const ROUNDS: usize = 5;

/// Medians over the rounds, in milliseconds.
struct Row {
    /// For x86-64 and RISC-V.
    stock: [f64; 2],
    ours: [Vec<TimedRun>; Target::ALL.len()],
    new_arguments: f64,
}

pub async fn measure() {
    let server = Server::start().await;
    let examples = examples(&server).await;
    println!(
        "\n| Example (ms) | stock x86-64 | x86-64 | new arguments | stock RISC-V | RISC-V | wasm32 | AArch64 |"
    );
    println!("| --- | --- | --- | --- | --- | --- | --- | --- |");
    let mut rows = Vec::new();
    for example in &examples {
        let row = Row::measure(example, &server).await;
        let ([stock_x86, stock_riscv], [x86, riscv, wasm, arm]) =
            (row.stock, [0, 1, 2, 3].map(|at| row.ms(at)));
        let (name, reused) = (&example.name, row.new_arguments);
        println!(
            "| {name} | {stock_x86:.0} | {x86:.1} | {reused:.1} | {stock_riscv:.0} | {riscv:.1} | {wasm:.1} | {arm:.1} |"
        );
        rows.push(row);
    }
    let over_rows = |ratio: fn(&Row) -> f64| median(rows.iter().map(ratio));
    println!("\nx86-64: {:.1}x faster than stock", over_rows(|row| row.stock[0] / row.ms(0)));
    println!("RISC-V: {:.1}x faster than stock", over_rows(|row| row.stock[1] / row.ms(1)));
    println!("wasm32: {:.2} of RISC-V's time", over_rows(|row| row.ms(2) / row.ms(1)));
    println!("AArch64: {:.2} of RISC-V's time", over_rows(|row| row.ms(3) / row.ms(1)));
    println!("new arguments: {:.1}x faster than stock", over_rows(|row| row.stock[0] / row.new_arguments));

    println!(
        "\n| Median (ms) | parse | lower | compile | link | the rest |\n| --- | --- | --- | --- | --- | --- |"
    );
    for (at, target) in Target::ALL.into_iter().enumerate() {
        let runs = || rows.iter().flat_map(|row| &row.ours[at]);
        let [parse, lower, compile, link] =
            [0, 1, 2, 3].map(|phase| median(runs().map(|run| phases(run.timings)[phase])));
        let rest = median(runs().map(|run| run.ms - phases(run.timings).iter().sum::<f64>()));
        println!("| {} | {parse:.1} | {lower:.1} | {compile:.1} | {link:.1} | {rest:.1} |", target.label);
    }
}

fn phases(timings: Timings) -> [f64; 4] {
    [timings.parse_ns, timings.lower_ns, timings.compile_ns, timings.link_ns].map(|ns| ns as f64 / 1e6)
}

impl Row {
    async fn measure(example: &Example, server: &Server) -> Self {
        let (mut stock, mut ours, mut new_arguments) =
            ([const { Vec::new() }; 2], [const { Vec::new() }; Target::ALL.len()], Vec::new());
        for _ in 0..ROUNDS {
            for (at, target) in Target::ALL.into_iter().enumerate() {
                if let Some(times) = stock.get_mut(at) {
                    tokio::time::sleep(PAUSE).await;
                    times.push(example.stock(target));
                }
                let request = RunRequest { targets: vec![target], ..edited(&example.request) };
                ours[at].push(after_a_pause(server, &request).await);
                if target == Target::X86_64 {
                    // With none given they are made up, and so differ from the example's.
                    let run = after_a_pause(server, &RunRequest { args: None, ..request }).await;
                    assert!(run.timings.cached, "{} was compiled again", example.name);
                    new_arguments.push(run.ms);
                }
            }
        }
        Self { stock: stock.map(median), ours, new_arguments: median(new_arguments) }
    }

    fn ms(&self, target: usize) -> f64 {
        median(self.ours[target].iter().map(|run| run.ms))
    }
}
