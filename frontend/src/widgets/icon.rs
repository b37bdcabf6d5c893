//! The page's icons, as strokes on a grid of 16.

use yew::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Icon {
    Check,
    Chevron,
    Close,
    Copy,
    Download,
    Enlarge,
    Error,
    External,
    First,
    Format,
    Grid,
    Last,
    Link,
    Next,
    Note,
    Pencil,
    Play,
    Plus,
    Previous,
    Reset,
    Search,
    Shrink,
    Stop,
    Trash,
    Upload,
    Warning,
}

impl Icon {
    pub fn html(self) -> Html {
        let solid = matches!(self, Self::Play | Self::Stop).then_some("solid");
        html!(
            <svg class={classes!("icon", solid)} viewBox="0 0 16 16" aria-hidden="true">
                <path d={self.path()} />
            </svg>
        )
    }

    fn path(self) -> &'static str {
        match self {
            Self::Check => "M3 8.5l3.2 3.2L13 4.8",
            Self::Chevron => "M4.5 6.5L8 10l3.5-3.5",
            Self::Close => "M4 4l8 8M12 4l-8 8",
            Self::Copy => "M5.5 5.5h8v8h-8zM2.5 10.5v-8h8",
            Self::Download => "M8 2.5v8M4.8 7.5L8 10.7l3.2-3.2M3 13.5h10",
            Self::Enlarge => "M9.5 2.5h4v4M13.5 2.5l-4 4M6.5 13.5h-4v-4M2.5 13.5l4-4",
            Self::Error => "M8 2a6 6 0 100 12A6 6 0 008 2zM6 6l4 4M10 6l-4 4",
            Self::External => "M9.5 2.5h4v4M13.5 2.5l-6 6M11.5 9.5v4h-9v-9h4",
            Self::First => "M4 4v8M11.5 4l-4 4 4 4",
            Self::Format => "M2.5 3.5h11M6 6.5h7.5M6 9.5h5M2.5 12.5h11",
            Self::Grid => "M2.5 2.5h11v11h-11zM2.5 8h11M8 2.5v11",
            Self::Last => "M12 4v8M4.5 4l4 4-4 4",
            Self::Link => "M6.5 9.5l3-3M7 4.5l1-1a3.2 3.2 0 014.5 4.5l-1 1M9 11.5l-1 1A3.2 3.2 0 013.5 8l1-1",
            Self::Next => "M6 4l4 4-4 4",
            Self::Note => "M8 2a6 6 0 100 12A6 6 0 008 2zM8 7.5V11M8 5.2v.1",
            Self::Pencil => "M3 13l.5-3L11 2.5 13.5 5 6 12.5z",
            Self::Play => "M5 3.5v9l7.5-4.5z",
            Self::Plus => "M8 3v10M3 8h10",
            Self::Previous => "M10 4L6 8l4 4",
            Self::Reset => "M3 8a5 5 0 105-5 5 5 0 00-4 2M3.5 2.5v3h3",
            Self::Search => "M7 2.5a4.5 4.5 0 100 9 4.5 4.5 0 000-9zM10.5 10.5l3 3",
            Self::Shrink => "M13.5 6.5h-4v-4M13.5 2.5l-4 4M2.5 9.5h4v4M2.5 13.5l4-4",
            Self::Stop => "M4.5 4.5h7v7h-7z",
            Self::Trash => "M3 4.5h10M6.5 4.5v-2h3v2M4.5 4.5l.5 9h6l.5-9",
            Self::Upload => "M8 10.7v-8M4.8 5.7L8 2.5l3.2 3.2M3 13.5h10",
            Self::Warning => "M8 2.5l6 10.5H2zM8 6.5v3M8 11.2v.1",
        }
    }
}
