//! `./dev bench`: measures the playground and the stock tools in turns, in one run. See `docs/performance.md`.

mod callers;
mod client;
mod edits;
mod footprint;
mod interpreter;
mod kernels;
mod scaling;
mod stock;
mod tables;
mod throughput;

use std::process::ExitCode;

const NAMES: [&str; 10] = [
    "edits",
    "callers",
    "throughput",
    "interpreter",
    "kernels",
    "tables",
    "page",
    "idle",
    "values",
    "scaling",
];

#[tokio::main(flavor = "current_thread")]
async fn main() -> ExitCode {
    let asked: Vec<String> = std::env::args().skip(1).collect();
    if let Some(unknown) = asked.iter().find(|name| !NAMES.contains(&name.as_str())) {
        eprintln!("there is no benchmark named {unknown}; they are {}", NAMES.join(", "));
        return ExitCode::from(2);
    }
    for name in NAMES.into_iter().filter(|name| asked.is_empty() || asked.iter().any(|asked| asked == name)) {
        println!("\n## {name}\n");
        match name {
            "edits" => edits::measure().await,
            "callers" => callers::measure().await,
            "throughput" => throughput::measure().await,
            "interpreter" => interpreter::measure().await,
            "kernels" => kernels::measure().await,
            "tables" => tables::measure().await,
            "page" => footprint::page().await,
            "idle" => footprint::idle().await,
            "values" => footprint::values().await,
            _ => scaling::measure().await,
        }
    }
    ExitCode::SUCCESS
}

fn median(numbers: impl IntoIterator<Item = f64>) -> f64 {
    let mut numbers: Vec<f64> = numbers.into_iter().collect();
    numbers.sort_by(f64::total_cmp);
    numbers[numbers.len() / 2]
}
