//! Where in the playground the user is, and its address.

use mlirplay_api::view::View;
use mlirplay_targets::Target;
use strum::{IntoStaticStr, VariantArray};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Place {
    /// The latest draft, or else the opening example.
    Home,
    /// Its address is that of `Home`, since it means nothing in another browser.
    Draft(String),
    Example(String),
    Link(String),
    Embed(String),
    /// A snippet file in the address itself, percent-encoded. It is how an embed hands over its edits.
    Inline(String),
    /// A lesson, or the contents.
    Lessons(Option<String>),
}

/// What an address says is on show of the run.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Fragment {
    pub tab: Tab,
    /// That of the Convention and Lowering tabs.
    pub target: Option<Target>,
    /// The step that the Lowering tab has selected.
    pub step: Option<String>,
    /// The share that is pinned beside a link's own.
    pub pinned: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum Tab {
    #[default]
    Results,
    Convention,
    Lowering,
    Output,
    Values,
    Compare,
}

impl Place {
    /// `fragment` is without its `#`.
    pub fn parse(path: &str, fragment: &str) -> (Self, Fragment) {
        let parts = || fragment.split('&');
        let value = |key| parts().find_map(|part| part.strip_prefix(key)).map(str::to_owned);
        let segments: Vec<_> = path.split('/').filter(|segment| !segment.is_empty()).collect();
        let place = match segments[..] {
            ["s", id] => Self::Link(id.to_owned()),
            ["embed", id] => Self::Embed(id.to_owned()),
            ["lessons"] => Self::Lessons(None),
            ["lessons", slug] => Self::Lessons(Some(slug.to_owned())),
            _ => value("example=")
                .map(Self::Example)
                .or(value("snippet=").map(Self::Inline))
                .unwrap_or(Self::Home),
        };
        let tab = Tab::ALL.into_iter().find(|tab| parts().any(|part| part == tab.name())).unwrap_or_default();
        let target =
            Target::ALL.into_iter().find(|target| value("target=").as_deref() == Some(target.name()));
        (place, Fragment { tab, target, step: value("step="), pinned: value("pinned=") })
    }

    pub fn address(&self, Fragment { tab, target, step, pinned }: &Fragment) -> String {
        let (mut address, document) = match self {
            Self::Home | Self::Draft(_) => ("/".to_owned(), None),
            Self::Example(slug) => ("/".to_owned(), Some(slug.as_str())),
            Self::Inline(encoded) => ("/".to_owned(), Some(encoded.as_str())),
            Self::Link(id) => (format!("/s/{id}"), None),
            Self::Embed(id) => (format!("/embed/{id}"), None),
            Self::Lessons(None) => ("/lessons".to_owned(), None),
            Self::Lessons(Some(slug)) => (format!("/lessons/{slug}"), None),
        };
        let parts = [
            (if matches!(self, Self::Inline(_)) { "snippet=" } else { "example=" }, document),
            ("", (*tab != Tab::default()).then(|| tab.name())),
            ("target=", target.map(Target::name)),
            ("step=", step.as_deref()),
            ("pinned=", pinned.as_deref()),
        ];
        let mut separator = "#";
        for (key, value) in parts {
            if let Some(value) = value {
                address.extend([std::mem::replace(&mut separator, "&"), key, value]);
            }
        }
        address
    }
}

impl Tab {
    pub const ALL: [Self; Self::VARIANTS.len()] = *Self::VARIANTS.first_chunk().unwrap();

    /// The spelling in addresses.
    pub fn name(self) -> &'static str {
        self.into()
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Results => "Results",
            Self::Convention => "Convention",
            Self::Lowering => "Lowering",
            Self::Output => "Output",
            Self::Values => "Values",
            Self::Compare => "Compare",
        }
    }

    /// What the tab shows. A run that starts while it is open brings them along.
    pub fn views(self) -> &'static [View] {
        match self {
            Self::Results | Self::Output | Self::Values | Self::Compare => &[],
            Self::Convention => &[View::Convention, View::Callers],
            Self::Lowering => &[View::Stages, View::LlvmIr, View::Assembly],
        }
    }

    pub fn showing(views: &[View]) -> Self {
        let shows_one = |tab: &Self| match tab {
            Self::Values => views.contains(&View::Values),
            Self::Lowering if views.contains(&View::StageResults) => true,
            _ => tab.views().iter().any(|view| views.contains(view)),
        };
        Self::ALL.into_iter().find(shows_one).unwrap_or_default()
    }
}
