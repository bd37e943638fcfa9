//! `validate`: not built yet.

use crate::pipeline::Audit;

pub fn build<'a>(_: &'a Audit, _: &[&'a crate::model::Entry]) -> anyhow::Result<super::Report<'a>> {
    anyhow::bail!("`validate` is not built yet")
}
