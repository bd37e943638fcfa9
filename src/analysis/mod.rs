//! What takes more than one rule's worth of work to know.

pub mod budget;
pub mod context_size;
pub mod history;
pub mod loading;
pub mod overlap;
pub mod pai_score;
pub mod rubric;
pub mod upkeep;
