//! `score`: not built yet.

use crate::pipeline::Audit;

pub fn build<'a>(_: &'a Audit, _: &[&'a crate::model::Entry]) -> anyhow::Result<super::Report<'a>> {
    anyhow::bail!("`score` is not built yet")
}
