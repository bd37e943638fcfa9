//! `inventory`: not built yet.

use crate::pipeline::Audit;

pub fn build<'a>(_: &'a Audit) -> anyhow::Result<super::Report<'a>> {
    anyhow::bail!("`inventory` is not built yet")
}
