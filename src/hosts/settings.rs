//! A host's settings. One of the wrong type is named under Not Verified, and the rest still count.

use std::path::Path;

use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::base::phrase::code;
use crate::model::layout::{Switch, SwitchTarget, Unverified, Visibility};

#[derive(Deserialize)]
#[serde(untagged)]
pub(super) enum Setting<T> {
    Given(Option<T>),
    WrongType(IgnoredAny),
}

impl<T> Default for Setting<T> {
    fn default() -> Self {
        Self::Given(None)
    }
}

/// One file of settings.
pub(super) struct SettingsReader<'a> {
    pub path: &'a Path,
    pub unverified: &'a mut Vec<Unverified>,
}

impl SettingsReader<'_> {
    /// The value, if it is given as `wanted`, such as "a number".
    pub fn take<T>(&mut self, setting: Setting<T>, key: &str, wanted: &str) -> Option<T> {
        match setting {
            Setting::Given(value) => value,
            Setting::WrongType(_) => {
                let why = format!("{} is not {wanted}, so it is left out of account", code(key));
                self.unverified.push(Unverified::file(self.path, why));
                None
            }
        }
    }

    /// The switches for a list of skills that are turned off.
    pub fn disabled(
        &mut self,
        setting: Setting<Vec<String>>,
        key: &str,
        target: fn(String) -> SwitchTarget,
    ) -> Vec<Switch> {
        let names = self.take(setting, key, "a list of names").unwrap_or_default();
        let switch =
            |name| Switch { target: target(name), visibility: Visibility::Off, source: self.path.to_owned() };
        names.into_iter().map(switch).collect()
    }
}
