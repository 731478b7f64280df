//! Matching the names that people type.

use crate::base::error::Error;

/// Lower case, without separators: `addRipple` and `ADD_RIPPLE` are both `add_ripple`.
fn plain(name: &str) -> impl Iterator<Item = char> {
    name.chars().filter(|it| !matches!(it, '_' | '-')).map(|letter| letter.to_ascii_lowercase())
}

pub(crate) fn same_name(a: &str, b: &str) -> bool {
    a == b || plain(a).eq(plain(b))
}

/// The error for a `what` called `name` that is none of `known`, with the likely spelling.
pub(crate) fn unknown<'a>(
    what: &str,
    name: &str,
    known: impl IntoIterator<Item = &'a str>,
) -> Error {
    const MOST_LISTED: usize = 30;
    let known: Vec<&str> = known.into_iter().collect();
    let name: String = name.chars().take(80).collect();
    let typed: String = plain(&name).collect();

    let distance = |known: &str| strsim::osa_distance(&typed, &plain(known).collect::<String>());
    let nearest = known.iter().map(|known| (distance(known), known)).min();
    let near = nearest.filter(|(distance, _)| *distance <= (typed.len() / 3).clamp(1, 3));
    let is_begun = |known: &&&str| plain(known).collect::<String>().starts_with(&typed);
    let begun = known.iter().find(is_begun).filter(|_| typed.len() >= 4);
    let hint = match near.map(|(_, known)| known).or(begun) {
        Some(likely) => format!("; did you mean `{likely}`?"),
        None if (1..=MOST_LISTED).contains(&known.len()) => {
            format!("; expected one of: {}", known.join(", "))
        }
        _ => String::new(),
    };
    invalid!("unknown {what} `{}`{hint}", name.escape_debug())
}
