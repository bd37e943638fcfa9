//! `why`: not built yet.

use crate::pipeline::Audit;

pub fn build<'a>(_: &'a Audit, _: &str) -> anyhow::Result<super::Report<'a>> {
    anyhow::bail!("`why` is not built yet")
}
