//! Applies an edit to the request.

use std::rc::Rc;

use mlirplay_targets::Target;

use super::edit::Edit;
use super::fields::State;

impl State {
    pub(super) fn edit(&mut self, edit: Edit) {
        // Trying an example's options and functions is no work to keep, and would bury the user's own drafts.
        let is_written = matches!(
            edit,
            Edit::Source(_)
                | Edit::Argument(..)
                | Edit::Pipeline(Some(_))
                | Edit::PlannedPipeline(_)
                | Edit::Caller(Some(_))
                | Edit::CallerText(_)
        );
        let mut request = (*self.request).clone();
        match edit {
            Edit::Source(source) => {
                request.source = source;
                self.revision += 1;
            }
            Edit::Section(number) => {
                request.options.section = Some(number);
                self.revision += 1;
            }
            Edit::Entry(name) => {
                // An earlier section may have a function of this name too.
                request.options.section = self.inspection.section;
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
            Edit::Caller(caller) => {
                self.make_way_for(caller.as_ref());
                request.caller = caller;
            }
            Edit::CallerText(text) => {
                let Some(caller) = &mut request.caller else { return };
                caller.source = text;
            }
            Edit::CallerLanguage(language) => {
                let Some(caller) = &mut request.caller else { return };
                caller.language = language;
            }
            Edit::Target(target, wanted) => {
                let runs_on =
                    |other: &Target| if *other == target { wanted } else { request.targets.contains(other) };
                request.targets = Target::ALL.into_iter().filter(runs_on).collect();
            }
            Edit::Pipeline(pipeline) => {
                request.options.finish &= pipeline.is_some();
                let latest = pipeline.as_deref().or(self.shelved_pipeline.as_deref());
                self.shelved_pipeline = latest.or(request.options.pipeline.as_deref()).map(Rc::from);
                request.options.pipeline = pipeline;
            }
            Edit::PlannedPipeline(passes) => request.options.pipeline = Some(passes),
            Edit::Finish(finish) => request.options.finish = finish,
            Edit::OptLevel(level) => request.options.opt_level = level,
            Edit::Vlen(bits) => request.options.vlen = bits,
            Edit::Checked(checked) => request.options.checked = checked,
            Edit::Thorough(thorough) => request.options.thorough = thorough,
            Edit::BarePointers(bare) => request.options.bare_pointers = bare,
            Edit::Repeat(calls) => request.options.repeat = calls,
        }
        if request != *self.request && request.validate().is_ok() {
            self.request = Rc::new(request);
            if is_written || self.is_draft() {
                self.mark_edited();
            }
        }
    }
}
