//! Where in the playground the user is, and its address.

use mlirplay_model::request::View;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Place {
    /// The latest draft, or else the opening example.
    Home,
    /// Its address is that of `Home`, since it means nothing in another browser.
    Draft(String),
    Example(String),
    Link(String),
    Embed(String),
    /// A lesson, or the contents.
    Lessons(Option<String>),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tab {
    #[default]
    Results,
    Convention,
    Lowering,
    Output,
}

impl Place {
    /// `fragment` is without its `#`.
    pub fn parse(path: &str, fragment: &str) -> (Self, Tab) {
        let parts = || fragment.split('&');
        let segments: Vec<_> = path.split('/').filter(|segment| !segment.is_empty()).collect();
        let place = match segments[..] {
            ["s", id] => Self::Link(id.to_owned()),
            ["embed", id] => Self::Embed(id.to_owned()),
            ["lessons"] => Self::Lessons(None),
            ["lessons", slug] => Self::Lessons(Some(slug.to_owned())),
            _ => match parts().find_map(|part| part.strip_prefix("example=")) {
                Some(slug) => Self::Example(slug.to_owned()),
                None => Self::Home,
            },
        };
        let tab = Tab::ALL.into_iter().find(|tab| parts().any(|part| part == tab.name()));
        (place, tab.unwrap_or_default())
    }

    pub fn address(&self, tab: Tab) -> String {
        let (path, example) = match self {
            Self::Home | Self::Draft(_) => ("/".to_owned(), None),
            Self::Example(slug) => ("/".to_owned(), Some(format!("example={slug}"))),
            Self::Link(id) => (format!("/s/{id}"), None),
            Self::Embed(id) => (format!("/embed/{id}"), None),
            Self::Lessons(None) => ("/lessons".to_owned(), None),
            Self::Lessons(Some(slug)) => (format!("/lessons/{slug}"), None),
        };
        let tab = (tab != Tab::default()).then(|| tab.name().to_owned());
        let fragment = example.into_iter().chain(tab).collect::<Vec<_>>().join("&");
        if fragment.is_empty() { path } else { format!("{path}#{fragment}") }
    }
}

impl Tab {
    pub const ALL: [Self; 4] = [Self::Results, Self::Convention, Self::Lowering, Self::Output];

    /// The spelling in addresses.
    pub fn name(self) -> &'static str {
        match self {
            Self::Results => "results",
            Self::Convention => "convention",
            Self::Lowering => "lowering",
            Self::Output => "output",
        }
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Results => "Results",
            Self::Convention => "Convention",
            Self::Lowering => "Lowering",
            Self::Output => "Output",
        }
    }

    /// What a run has to compute while the tab is open.
    pub fn views(self) -> &'static [View] {
        match self {
            Self::Results | Self::Output => &[],
            Self::Convention => &[View::Convention, View::Callers],
            Self::Lowering => &[View::Stages, View::LlvmIr, View::Assembly],
        }
    }

    pub fn showing(views: &[View]) -> Self {
        let shows_one = |tab: &Self| tab.views().iter().any(|view| views.contains(view));
        Self::ALL.into_iter().find(shows_one).unwrap_or_default()
    }
}
