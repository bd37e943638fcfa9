//! Calendar dates. The only file that knows which date crate is in use.

use std::fmt;
use std::str::FromStr;
use std::time::{SystemTime, UNIX_EPOCH};

use chrono::{DateTime, Local, NaiveDate};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Date(NaiveDate);

/// Spellings that can be read in only one way.
const SPELLINGS: [&str; 11] = [
    "%Y-%m-%d",
    "%Y/%m/%d",
    "%Y.%m.%d",
    "%Y年%m月%d日",
    "%Y%m%d",
    "%B %d, %Y",
    "%B %d %Y",
    "%d %B %Y",
    "%d %B, %Y",
    "%d-%b-%Y",
    "%d.%m.%Y",
];

impl Date {
    pub fn today() -> Self {
        Self(Local::now().date_naive())
    }

    pub fn from_epoch_millis(millis: i64) -> Option<Self> {
        DateTime::from_timestamp_millis(millis).map(|time| Self(time.date_naive()))
    }

    pub fn from_system_time(time: SystemTime) -> Option<Self> {
        let millis = time.duration_since(UNIX_EPOCH).ok()?.as_millis();
        Self::from_epoch_millis(millis.try_into().ok()?)
    }

    /// Reads a date or timestamp as people type it. `03/04/2026` is ambiguous, so it is `None`.
    pub fn parse_lenient(text: &str) -> Option<Self> {
        let text = text.trim();
        let read = |format: &str| {
            let (date, rest) = NaiveDate::parse_and_remainder(text, format).ok()?;
            let is_whole = rest.is_empty() || rest.starts_with(['T', ' ']);
            let has_full_year = NaiveDate::from_ymd_opt(1900, 1, 1).is_some_and(|min| date >= min);
            (is_whole && has_full_year).then_some(Self(date))
        };
        let either_order = |separator: char| {
            let day_first = read(&format!("%d{separator}%m{separator}%Y"));
            let month_first = read(&format!("%m{separator}%d{separator}%Y"));
            match (day_first, month_first) {
                (Some(one), Some(other)) if one != other => None,
                (one, other) => one.or(other),
            }
        };
        SPELLINGS.into_iter().find_map(read).or_else(|| ['/', '-'].into_iter().find_map(either_order))
    }

    pub fn days_since(self, earlier: Self) -> i64 {
        (self.0 - earlier.0).num_days()
    }
}

impl FromStr for Date {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        NaiveDate::parse_from_str(text, "%Y-%m-%d")
            .map(Self)
            .map_err(|_| "expected a date as YYYY-MM-DD".to_owned())
    }
}

impl fmt::Display for Date {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

impl Serialize for Date {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Date {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(de::Error::custom)
    }
}

#[cfg(test)]
mod tests {
    use super::Date;

    #[test]
    fn reads_every_unambiguous_spelling() {
        let spellings = [
            "2026-02-15",
            "2026/2/15",
            "2026-02-15T10:00:00Z",
            "Feb 15, 2026",
            "15 February 2026",
            "15.02.2026",
            "15/02/2026",
            "02/15/2026",
            "2026年2月15日",
        ];
        for text in spellings {
            assert_eq!(Date::parse_lenient(text), "2026-02-15".parse().ok(), "{text}");
        }
    }

    #[test]
    fn does_not_guess() {
        for text in ["03/04/2026", "last week", "2026-13-01", "15/02/26"] {
            assert_eq!(Date::parse_lenient(text), None, "{text}");
        }
    }
}
