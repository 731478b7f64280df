//! Matching the names that people type.

use crate::base::error::Error;

/// The name in lower case, without separators: `addRipple` and `ADD_RIPPLE` both become `addripple`.
fn plain(name: &str) -> impl Iterator<Item = char> {
    name.chars().filter(|it| !matches!(it, '_' | '-')).map(|letter| letter.to_ascii_lowercase())
}

pub(crate) fn same_name(a: &str, b: &str) -> bool {
    a == b || plain(a).eq(plain(b))
}

/// The error for a `name` that is not in `known`. It suggests the likely spelling, if there is one.
/// `what` is the kind of thing that was named, such as "key".
pub(crate) fn unknown<'a>(
    what: &str,
    name: &str,
    known: impl IntoIterator<Item = &'a str>,
) -> Error {
    unknown_among(what, name, &Vec::from_iter(known))
}

fn unknown_among(what: &str, name: &str, known: &[&str]) -> Error {
    const MOST_LISTED: usize = 30;
    const MOST_LETTERS_SHOWN: usize = 80;

    let name: String = name.chars().take(MOST_LETTERS_SHOWN).collect();
    let hint = if let Some(likely) = likely_meant(&name, known) {
        format!("; did you mean `{likely}`?")
    } else if (1..=MOST_LISTED).contains(&known.len()) {
        format!("; expected one of: {}", known.join(", "))
    } else {
        String::new()
    };
    invalid!("unknown {what} `{}`{hint}", name.escape_debug())
}

/// The known name that is a few typos away from `name`, or else the first that starts with `name`.
fn likely_meant<'a>(name: &str, known: &[&'a str]) -> Option<&'a str> {
    const SHORTEST_START: usize = 4;

    let typed: String = plain(name).collect();
    let most_typos = (typed.len() / 3).clamp(1, 3);
    let nearest = known.iter().map(|&known| (count_typos(&typed, known), known)).min();
    if let Some((typos, nearest)) = nearest
        && typos <= most_typos
    {
        return Some(nearest);
    }

    if typed.len() < SHORTEST_START {
        return None;
    }
    known.iter().copied().find(|known| plain(known).collect::<String>().starts_with(&typed))
}

fn count_typos(typed: &str, known: &str) -> usize {
    strsim::osa_distance(typed, &plain(known).collect::<String>())
}
