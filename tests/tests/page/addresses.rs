//! Addresses that are mistyped, or that a mail program has changed.

use mlirplay_api::reply::ShareLink;
use mlirplay_api::request::RunRequest;
use mlirplay_tests::browser::{Browser, EDITOR};
use mlirplay_tests::http_client;

use crate::{SCALE, patient_server};

#[tokio::test]
async fn a_stray_slash_opens_the_page_and_an_unknown_address_leads_back_to_it() {
    let server = patient_server().await;
    let shared = http_client().post(format!("{}/api/v1/snippets", server.url)).json(&RunRequest::new(SCALE));
    let ShareLink { id } = shared.send().await.unwrap().json().await.unwrap();
    let browser = Browser::open(&format!("{}/lessons/views/", server.url)).await;
    browser.sees("h1", "Offsets, strides and views").await;
    for path in [format!("/s/{id}/"), format!("/embed/{id}/"), format!("//s//{id}")] {
        browser.go_to(&format!("{}{path}", server.url)).await;
        browser.sees(EDITOR, "@scale").await;
    }

    browser.go_to(&format!("{}/lessons/unknown", server.url)).await;
    browser.sees("[role=alert]", "There is no lesson named unknown.").await;
    browser.go_to(&format!("{}/lesson/views", server.url)).await;
    browser.sees("p", "No page or route has this address.").await;
    browser.click_on("a", "the lessons").await;
    browser.sees(".course-contents", "Offsets, strides and views").await;
}
