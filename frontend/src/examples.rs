//! The snippets of `www/examples`. The first load has the opening one, and of the others only their titles.

use mlirplay_api::snippet::Snippet;

use crate::split::on_demand;

/// Each `NN-slug.mlir` as its slug, title and description, in the order of their numbers.
pub const MENU: &[(&str, &str, &str)] = include!(concat!(env!("OUT_DIR"), "/menu.rs"));

on_demand! {
    fn example(position: usize) -> String {
        const FILES: &[&str] = include!(concat!(env!("OUT_DIR"), "/files.rs"));
        FILES[position].to_owned()
    }
}

pub async fn named(slug: &str) -> Result<Snippet, String> {
    let position = MENU.iter().position(|(own, ..)| *own == slug);
    let text = example(position.ok_or_else(|| format!("There is no example named {slug}."))?).await;
    Ok(parse(&text.map_err(|_| "The examples did not load. If the server was updated, reload the page.")?))
}

/// What a first visit shows.
pub fn opening() -> Snippet {
    parse(include_str!("../../www/examples/02-softmax.mlir"))
}

fn parse(text: &str) -> Snippet {
    Snippet::parse(text).expect("the tests run every example")
}
