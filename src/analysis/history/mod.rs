//! Change over time.

mod fingerprint;

pub use fingerprint::fingerprints;
