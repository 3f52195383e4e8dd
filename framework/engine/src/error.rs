//! Errors that are not about a place in the text.

use std::fmt;

/// A plugin that cannot be loaded, or a name that means nothing. It says what and why.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Error(pub(crate) String);

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Error {}

/// "; did you mean `x`?" if one of `known` is close to `wanted`.
pub(crate) fn suggestion<'a>(
    wanted: &str,
    known: impl IntoIterator<Item = &'a str>,
) -> Option<String> {
    let distance =
        |name: &'a str| (strsim::damerau_levenshtein(&wanted.to_lowercase(), name), name);
    let is_close = |&(distance, name): &(usize, &str)| {
        distance <= wanted.len().div_ceil(3) || name.starts_with(wanted) || wanted.ends_with(name)
    };
    let (_, nearest) = known.into_iter().map(distance).filter(is_close).min()?;
    Some(format!("; did you mean `{nearest}`?"))
}
