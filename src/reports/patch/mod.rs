//! `patch`: not built yet.

use crate::pipeline::Audit;

pub fn build<'a>(_: &'a Audit) -> anyhow::Result<String> {
    anyhow::bail!("`patch` is not built yet")
}
