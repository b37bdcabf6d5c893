//! The sections of the tab, and the links that jump to them.

use yew::prelude::*;

pub struct Heading {
    id: &'static str,
    link: &'static str,
    title: &'static str,
    hint: &'static str,
}

pub const LEVELS: Heading = Heading {
    id: "levels",
    link: "Signature",
    title: "One signature at every level",
    hint: "Select a value to follow it",
};
pub const ROUTES: Heading = Heading {
    id: "routes",
    link: "Registers",
    title: "Where each piece travels",
    hint: "As LLVM assigns it",
};
pub const BYTES: Heading =
    Heading { id: "bytes", link: "Bytes", title: "The bytes of this run", hint: "With each field's offset" };
pub const BUFFERS: Heading =
    Heading { id: "buffers", link: "Buffers", title: "Buffers", hint: "Select a cell to see its address" };
pub const OWNERSHIP: Heading =
    Heading { id: "ownership", link: "Ownership", title: "Who owns what", hint: "As observed in this call" };
pub const DECLARATIONS: Heading = Heading {
    id: "declarations",
    link: "Declarations",
    title: "What your caller declares",
    hint: "Held against the real function",
};
pub const CALLS: Heading =
    Heading { id: "calls", link: "Calls", title: "What your caller passed", hint: "In its first calls" };
pub const CALLERS: Heading =
    Heading { id: "callers", link: "Callers", title: "Call it yourself", hint: "With these arguments" };

pub struct Section {
    heading: &'static Heading,
    content: Html,
}

impl Section {
    pub fn new(heading: &'static Heading, content: Html) -> Self {
        Self { heading, content }
    }

    fn link(&self) -> Html {
        let id = self.heading.id;
        let jump = move |_| {
            if let Some(section) = gloo::utils::document().get_element_by_id(id) {
                section.scroll_into_view();
            }
        };
        html!(<button class="quiet" onclick={jump}>{self.heading.link}</button>)
    }

    fn html(self) -> Html {
        let &Heading { id, title, hint, .. } = self.heading;
        html!(<section key={id} {id} data-testid={id}><h2>{title}<span class="faint">{hint}</span></h2>{self.content}</section>)
    }
}

/// On a wide screen the first two groups stand side by side.
pub fn arrange(groups: [Vec<Section>; 3]) -> Html {
    let links: Html = groups.iter().flatten().map(Section::link).collect();
    let group = |sections: Vec<Section>| html!(<div>{for sections.into_iter().map(Section::html)}</div>);
    html! {
        <>
            <nav class="outline" aria-label="Sections">{links}</nav>
            <div class="sections">{for groups.map(group)}</div>
        </>
    }
}
