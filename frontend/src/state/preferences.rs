//! The choices that outlast a visit and belong to no document.

use serde::{Deserialize, Serialize};

use crate::storage;
use crate::table::Look;

const KEY: &str = "preferences.1";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Preferences {
    pub theme: Theme,
    pub run_as_you_type: bool,
    pub values_in_editor: bool,
    pub look: Look,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Theme {
    #[default]
    System,
    Light,
    Dark,
}

impl Default for Preferences {
    fn default() -> Self {
        Self {
            theme: Theme::System,
            run_as_you_type: false,
            values_in_editor: true,
            look: Look { heat_map: true, ..Look::default() },
        }
    }
}

impl Preferences {
    pub fn load() -> Self {
        storage::read(KEY).unwrap_or_default()
    }

    pub fn save(&self) {
        storage::write(KEY, self);
    }
}
