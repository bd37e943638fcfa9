//! Not built yet.

pub fn gather(_: &mut crate::model::Collection) {}
