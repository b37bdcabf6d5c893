//! What a caller in C or C++ adds to a run, from an edit of both texts to the result.

use mlirplay_api::caller::{CallerLanguage, CallerSource};
use mlirplay_api::request::RunRequest;
use mlirplay_targets::{Capability, Target};
use mlirplay_tests::{Server, read_snippet, root};

use crate::client::{after_a_pause, edited};
use crate::median;

const ROUNDS: usize = 9;

pub async fn measure() {
    let server = Server::start().await;
    let example = read_snippet(root().join("www/examples/21-c-caller.mlir")).request;
    let c = example.caller.clone().expect("the example has a caller");
    let streams =
        format!("#include <iostream>\nextern \"C\" {{\n{}", c.source.replace("int main", "}\nint main"));
    let cpp = CallerSource { language: CallerLanguage::Cpp, source: streams };
    println!(
        "| Median (ms) | no caller | C | added | C++ with `<iostream>` | the same, after an edit of the source alone |"
    );
    println!("| --- | --- | --- | --- | --- | --- |");
    for target in Target::ALL {
        let mut times = [const { Vec::new() }; 4];
        for round in 0..ROUNDS {
            let new = |it: &CallerSource| CallerSource {
                source: format!("{}\n// {round}", it.source),
                ..it.clone()
            };
            let kinds = if target.has(Capability::CppLibrary) { 4 } else { 2 };
            for (times, caller) in times.iter_mut().zip([None, Some(&c), Some(&cpp), Some(&cpp)]).take(kinds)
            {
                let request =
                    RunRequest { targets: vec![target], caller: caller.map(new), ..edited(&example) };
                times.push(after_a_pause(&server, &request).await.ms);
            }
        }
        let [alone, with_c, with_cpp, again] = times.map(|times| (!times.is_empty()).then(|| median(times)));
        let cells = [alone, with_c, with_c.zip(alone).map(|(a, b)| a - b), with_cpp, again];
        println!(
            "| {} | {} |",
            target.label,
            cells.map(|ms| ms.map_or(String::new(), |ms| format!("{ms:.0}"))).join(" | ")
        );
    }
}
