//! Tests of scores.
