//! The user's changes to the request.

use std::rc::Rc;

use mlirplay_model::target::Target;

use super::State;

#[derive(Clone, Debug)]
pub enum Edit {
    Source(String),
    Entry(String),
    Argument(usize, String),
    /// `None` goes back to made-up arguments.
    Arguments(Option<Vec<String>>),
    Target(Target, bool),
    Pipeline(Option<String>),
    /// The planner's passes, to start from. Until they are edited they displace no pipeline that the user wrote.
    PlannedPipeline(String),
    Finish(bool),
    OptLevel(u8),
    Vlen(u32),
    Checked(bool),
    BarePointers(bool),
    Repeat(u32),
}

impl State {
    pub(super) fn edit(&mut self, edit: Edit) {
        // Trying an example's options and functions is no work to keep, and would bury the user's own drafts.
        let is_written = matches!(
            edit,
            Edit::Source(_) | Edit::Argument(..) | Edit::Pipeline(Some(_)) | Edit::PlannedPipeline(_)
        );
        let mut request = (*self.request).clone();
        match edit {
            Edit::Source(source) => {
                request.source = source;
                self.revision += 1;
            }
            Edit::Entry(name) => {
                self.remember_arguments();
                request.args = self.remembered_arguments(&name);
                request.entry = Some(name);
            }
            Edit::Argument(index, text) => {
                let mut args = self.args();
                let Some(argument) = args.get_mut(index) else { return };
                *argument = text;
                request.args = Some(args);
            }
            Edit::Arguments(args) => request.args = args,
            Edit::Target(target, wanted) => {
                let runs_on =
                    |other: &Target| if *other == target { wanted } else { request.targets.contains(other) };
                request.targets = Target::ALL.into_iter().filter(runs_on).collect();
            }
            Edit::Pipeline(pipeline) => {
                request.finish &= pipeline.is_some();
                let latest = pipeline.as_deref().or(self.shelved_pipeline.as_deref());
                self.shelved_pipeline = latest.or(request.pipeline.as_deref()).map(Rc::from);
                request.pipeline = pipeline;
            }
            Edit::PlannedPipeline(passes) => request.pipeline = Some(passes),
            Edit::Finish(finish) => request.finish = finish,
            Edit::OptLevel(level) => request.opt_level = level,
            Edit::Vlen(bits) => request.vlen = bits,
            Edit::Checked(checked) => request.checked = checked,
            Edit::BarePointers(bare) => request.bare_pointers = bare,
            Edit::Repeat(calls) => request.repeat = calls,
        }
        if request != *self.request && request.validate().is_ok() {
            self.request = Rc::new(request);
            if is_written || self.is_draft() {
                self.mark_edited();
            }
        }
    }
}
