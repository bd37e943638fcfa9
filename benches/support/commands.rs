//! The commands that are timed.

/// `SKILL` stands for the first skill.
pub const ALL: [&str; 12] = [
    "audit",
    "lint SKILL",
    "lint",
    "hierarchy",
    "health",
    "agents",
    "inventory",
    "score",
    "validate",
    "why SKILL",
    "budget",
    "patch",
];
