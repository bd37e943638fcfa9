//! Names that are made of the same words, as a name and its successor often are.

/// A shorter word that opens a longer one is the same word only from this length.
const SHORTEST_ROOT: usize = 3;

/// The one candidate that has the name's words in any order: in another form, or with one more or one fewer.
pub fn reworded<T>(name: &str, candidates: impl Iterator<Item = (T, impl AsRef<str>)>) -> Option<T> {
    let own = words(name);
    let mut ranked: Vec<_> = candidates
        .filter_map(|(found, other)| Some((distance(&own, &words(other.as_ref()))?, found)))
        .collect();
    ranked.sort_by_key(|(distance, _)| std::cmp::Reverse(*distance));
    let (best, found) = ranked.pop()?;
    ranked.last().is_none_or(|(second, _)| *second > best).then_some(found)
}

fn words(name: &str) -> Vec<&str> {
    name.split(['-', '_', ':', '/']).filter(|word| !word.is_empty()).take(16).collect()
}

/// How many words only one of them has, if that is few enough.
fn distance(one: &[&str], other: &[&str]) -> Option<usize> {
    let (fewer, more) = if one.len() <= other.len() { (one, other) } else { (other, one) };
    let extra = more.len() - fewer.len();
    // With a word more, another form of a word is one change too many: `mode` is not `model`.
    let is_alike = if extra == 0 { is_same_word } else { is_same_noun };
    let is_shared = |word: &&str| more.iter().any(|other| is_alike(word, other));
    (fewer.len() > 1 && extra < 2 && fewer.iter().all(is_shared)).then_some(extra)
}

fn is_same_noun(one: &str, other: &str) -> bool {
    one.trim_end_matches('s').eq_ignore_ascii_case(other.trim_end_matches('s'))
}

/// `plan` and `planning`, `docs` and `documentation`.
fn is_same_word(one: &str, other: &str) -> bool {
    let opens = |short: &str, long: &str| {
        let root = short.trim_end_matches(['s', 'e']);
        root.len() >= SHORTEST_ROOT
            && long.get(..root.len()).is_some_and(|start| start.eq_ignore_ascii_case(root))
    };
    one.eq_ignore_ascii_case(other) || opens(one, other) || opens(other, one)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pick<'a>(name: &str, candidates: &[&'a str]) -> Option<&'a str> {
        reworded(name, candidates.iter().map(|other| (*other, other)))
    }

    #[test]
    fn the_closest_rewording_wins_and_a_tie_gives_none() {
        assert_eq!(
            pick("sort-seed", &["seed-sorting", "sort-seed-trays", "sort-beds"]),
            Some("seed-sorting")
        );
        assert_eq!(pick("old-seed-sorter", &["seed-sorter", "sorter"]), Some("seed-sorter"));
        assert_eq!(pick("seed-sorter", &["north-seed-sorter", "south-seed-sorter"]), None);
        assert_eq!(pick("seed-mode", &["seed-model-picker"]), None);
        assert_eq!(pick("sorter", &["seed-sorter"]), None);
    }
}
