use super::*;

fn printed(text: &str) -> Progress {
    Progress::Printed(Snapshot { listing: Listing { text: text.into(), source_lines: vec![1] }, op_count: 1 })
}

fn started(pass: &str, internal: bool) -> Progress {
    let stock = (!internal).then(|| pass.to_owned());
    Progress::Started(Step { pass: pass.into(), reason: String::new(), internal, stock, schedule_line: None })
}

fn finished() -> Progress {
    Progress::Finished { difference: None, time_ns: 1 }
}

fn step(pass: &str, internal: bool, after: &str) -> Vec<Progress> {
    vec![started(pass, internal), printed(after), finished()]
}

fn events(steps: &[Vec<Progress>]) -> (Pipeline, Vec<Stage>) {
    let opening = vec![printed("input"), Progress::Parsed { difference: None }];
    let mut trace = Trace::default();
    let all = [opening, steps.concat(), vec![Progress::Ended]].concat();
    let mut events = all.into_iter().flat_map(|progress| trace.add(progress));
    let Some(EventBody::Pipeline(pipeline)) = events.next() else { panic!("the pipeline comes first") };
    let stage = |event| if let EventBody::Stage(stage) = event { stage } else { panic!("{event:?}") };
    (pipeline, events.map(stage).collect())
}

#[test]
fn the_command_starts_after_the_last_internal_step_that_changed_something() {
    let steps = [step("a", false, "1"), step("b", true, "2"), step("c", false, "3"), step("d", true, "3")];
    let command = events(&steps).0.command;
    assert!(command.contains("'builtin.module(c)'") && command.ends_with("after b.\n2\nEOF\n"), "{command}");
}

#[test]
fn with_no_stock_pass_left_the_command_offers_the_stock_pipeline() {
    let command = events(&[step("a", false, "1"), step("b", true, "2")]).0.command;
    assert!(
        command.contains("'builtin.module()'") && command.contains("// builtin.module(a)\n"),
        "{command}"
    );
}

#[test]
fn only_the_innermost_unfinished_step_has_failed() {
    let (pipeline, stages) = events(&[step("a", false, "1"), vec![started("b", true), started("c", false)]]);
    let listed: Vec<_> = stages.iter().map(|it| (&*it.pass, &*it.ir, it.changed, it.failed)).collect();
    assert_eq!(listed, [("a", "1", true, false), ("c", "1", false, true)]);
    assert_eq!(pipeline.text, "builtin.module(a,c)");
}

#[test]
fn stages_that_were_too_large_are_in_the_pipeline_but_not_in_the_command() {
    let unprinted =
        vec![started("b", true), finished(), started("c", false), finished(), started("d", false)];
    let (pipeline, stages) = events(&[step("a", false, "1"), unprinted]);
    assert_eq!((stages.len(), &*pipeline.text), (1, "builtin.module(a,c,d)"));
    assert!(pipeline.command.contains("'builtin.module(a)'") && pipeline.command.contains("too large"));
}
