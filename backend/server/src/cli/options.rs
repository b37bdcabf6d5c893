//! The options of a run as flags, made from their declarations.

use clap::{Arg, ArgAction, ArgMatches, Command};
use mlirplay_api::options::{Declaration, Options};

/// The flags that were given, each with its text.
pub struct OptionFlags(Vec<(&'static Declaration<Options>, String)>);

impl OptionFlags {
    pub fn followed_by(&self, later: Self) -> Self {
        Self([self.0.clone(), later.0].concat())
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.iter().any(|(option, _)| option.name == name)
    }

    /// An option without a flag keeps the value that a snippet's header gave it.
    pub fn apply(&self, options: &mut Options) -> Result<(), String> {
        self.0.iter().try_for_each(|(option, text)| (option.set)(options, text))
    }
}

fn flag(option: &Declaration<Options>) -> Arg {
    let help = option.help.trim_end_matches('.');
    let flag = Arg::new(option.name).long(option.name.replace('_', "-")).short(option.short_flag).help(help);
    match (option.value_name, (option.get)(&Options::default())) {
        (None, default) => {
            let switch = flag.action(ArgAction::Set).num_args(0..=1).require_equals(true).value_name("BOOL");
            switch
                .default_missing_value("true")
                .help(format!("{help} [default: {}]", default.unwrap_or_default()))
        }
        (Some(name), Some(default)) => flag.value_name(name).help(format!("{help} [default: {default}]")),
        // Free text, such as a pipeline of `mlir-opt` flags.
        (Some(name), None) => flag.value_name(name).allow_hyphen_values(true),
    }
}

impl clap::Args for OptionFlags {
    fn augment_args(command: Command) -> Command {
        command.args(Options::DECLARATIONS.iter().map(flag))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for OptionFlags {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let given = |option: &'static Declaration<Options>| {
            Some((option, matches.get_one::<String>(option.name)?.clone()))
        };
        Ok(Self(Options::DECLARATIONS.iter().filter_map(given).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        self.0.extend(Self::from_arg_matches(matches)?.0);
        Ok(())
    }
}
