//! The open document as a snippet file, with only as much of its header as is still true.

use mlirplay_api::request::RunRequest;
use mlirplay_api::snippet::Snippet;

use super::Origin;
use super::fields::State;

/// How many lines of a program are looked for, to tell an edit from a replacement.
const SAMPLED_LINES: usize = 16;
/// A shorter line, such as a lone brace, is in any program.
const SHORTEST_SAMPLED: usize = 12;

impl State {
    /// Whether `request` is the call that was opened, on whichever targets.
    pub fn is_as_opened(&self, request: &RunRequest) -> bool {
        let opened = &self.document.snippet.request;
        request.source == opened.source
            && *opened == RunRequest { targets: opened.targets.clone(), ..request.clone() }
    }

    /// Whether a link's recording or a file's expectations speak of the latest run.
    pub fn has_verdict(&self) -> bool {
        let opened = &self.document.snippet;
        let applies = match &self.document.origin {
            // A target that was ticked since has no recording, and is left out.
            Origin::Link(_) => self.is_as_opened(&self.run.request),
            Origin::File | Origin::Draft => {
                !opened.expected.is_empty() && *self.run.request == opened.request
            }
            Origin::BuiltIn => false,
        };
        // After an edit it would seem to speak of the new program.
        applies && self.is_as_opened(&self.request)
    }

    /// Whether the title and the description that came with the document are still about its program.
    pub fn keeps_title(&self) -> bool {
        let (opened, source) = (&self.document.snippet.request.source, &self.request.source);
        let is_own = matches!(self.document.origin, Origin::File | Origin::Draft);
        opened == source || is_own && is_edit_of(opened, source)
    }

    /// The document's title, description and expectations, around an empty request.
    pub(super) fn header(&self) -> Snippet {
        let (opened, mut header) = (&self.document.snippet, Snippet::new(RunRequest::new("")));
        if self.keeps_title() {
            (header.title, header.description) = (opened.title.clone(), opened.description.clone());
            header.tolerance = opened.tolerance;
        }
        if *self.request == opened.request {
            header.expected.clone_from(&opened.expected);
        }
        header
    }

    /// It expects the results on show, if they are those of this very request. A file's own expectations may say
    /// more than results can, so they stay while they hold.
    pub fn snippet(&self) -> Snippet {
        let mut snippet = Snippet { request: (*self.request).clone(), ..self.header() };
        if self.run_is_current() && self.run.is_complete() {
            let outcomes = self.run.outcomes();
            if snippet.expected.is_empty()
                || outcomes.iter().any(|outcome| !snippet.check(outcome).is_empty())
            {
                snippet.expect(&outcomes);
            }
        }
        snippet
    }
}

/// Whether at least a third of a sample of the old lines are still there.
fn is_edit_of(old: &str, new: &str) -> bool {
    let lines: Vec<_> = old.lines().map(str::trim).filter(|line| line.len() >= SHORTEST_SAMPLED).collect();
    let sample = lines.iter().step_by(lines.len() / SAMPLED_LINES + 1);
    sample.clone().filter(|line| new.contains(*line)).count() * 3 >= sample.count()
}
