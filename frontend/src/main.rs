//! Starts the page.

fn main() {
    yew::Renderer::<mlirplay_frontend::App>::new().render();
}
