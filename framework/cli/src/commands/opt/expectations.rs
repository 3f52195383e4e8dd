//! Comments such as `expected-error @+1 {{is not defined}}`, in mlir-opt's spelling.

use std::collections::BTreeMap;
use std::ops::Range;

use phiral_engine::{Diagnostic, Severity};
use regex_lite::{Captures, Regex};

const COMMENT: &str = r"expected-(error|warning|remark|note)(-re)?\s*(?:@\s*([+-]\d+|above|below|unknown))?\s*\{\{(.*)\}\}";

struct Expectation {
    severity: String,
    text: String,
    pattern: Result<Regex, regex_lite::Error>,
    /// The line that holds the comment.
    range: Range<usize>,
    is_met: bool,
}

/// An error for each expectation in `text` that nothing meets, and for each diagnostic that
/// `needs_announcing` and is not expected. A note may be expected, and need not be.
pub(super) fn unmet(
    text: &[u8],
    diagnostics: Vec<Diagnostic>,
    needs_announcing: impl Fn(&Diagnostic) -> bool,
) -> Vec<Diagnostic> {
    let starts = text.iter().enumerate().filter(|&(_, &byte)| byte == b'\n').map(|(at, _)| at + 1);
    let starts: Vec<usize> = [0].into_iter().chain(starts).chain([text.len() + 1]).collect();
    let mut expected = expectations(text, &starts);
    let mut errors = Vec::new();
    let mut meet = |severity: Severity, range: &Range<usize>, message: &str| {
        let line = starts.partition_point(|&start| start <= range.start) - 1;
        let meets = |it: &Expectation| {
            it.severity == severity.to_string()
                && it.pattern.as_ref().is_ok_and(|re| re.is_match(message))
        };
        [Some(line), None].iter().any(|line| {
            let candidates = expected.get_mut(line).into_iter().flatten().filter(|it| meets(it));
            candidates.min_by_key(|it| it.is_met).map(|it| it.is_met = true).is_some()
        })
    };
    for found in diagnostics {
        for note in &found.notes {
            meet(Severity::Note, note.range.as_ref().unwrap_or(&found.range), &note.message);
        }
        if !meet(found.severity, &found.range, &found.message) && needs_announcing(&found) {
            errors.push(Diagnostic::error(
                found.range,
                format!("unexpected {}: {}", found.severity, found.message),
            ));
        }
    }
    for Expectation { severity, text, pattern, range, .. } in
        expected.into_values().flatten().filter(|it| !it.is_met)
    {
        errors.push(Diagnostic::error(
            range,
            match pattern {
                Ok(_) => format!("the expected {severity} `{text}` was not produced"),
                Err(cause) => format!("the pattern `{text}` is not valid: {cause}"),
            },
        ));
    }
    errors.sort_by_key(|error| error.range.start);
    errors
}

/// By the line that they are about; none for `@unknown`.
fn expectations(text: &[u8], starts: &[usize]) -> BTreeMap<Option<usize>, Vec<Expectation>> {
    let comment = Regex::new(COMMENT).expect("the pattern is valid");
    let lines: Vec<_> = starts
        .windows(2)
        .map(|pair| String::from_utf8_lossy(&text[pair[0]..pair[1] - 1]))
        .collect();
    let found: Vec<Option<Captures<'_>>> =
        lines.iter().map(|line| comment.captures(line)).collect();
    let mut by_line: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (line, parts) in
        found.iter().enumerate().filter_map(|(line, parts)| Some((line, parts.as_ref()?)))
    {
        let is_code = |&other: &usize| found[other].is_none();
        let target = match parts.get(3).map(|place| place.as_str()) {
            None => Some(Some(line)),
            Some("unknown") => None,
            Some("above") => Some((0..line).rfind(is_code)),
            Some("below") => Some((line..lines.len()).find(is_code)),
            Some(offset) => {
                Some(offset.parse().ok().and_then(|offset| line.checked_add_signed(offset)))
            }
        };
        let pattern = if parts.get(2).is_some() {
            with_embedded_patterns(&parts[4])
        } else {
            regex_lite::escape(&parts[4])
        };
        by_line.entry(target.map(|line| line.unwrap_or(usize::MAX))).or_default().push(
            Expectation {
                severity: parts[1].to_owned(),
                text: parts[4].to_owned(),
                pattern: Regex::new(&pattern),
                range: starts[line]..starts[line + 1] - 1,
                is_met: false,
            },
        );
    }
    by_line
}

/// In `expected-error-re`, what stands in inner `{{ }}` is a regular expression, and the rest text.
fn with_embedded_patterns(mut text: &str) -> String {
    let mut pattern = String::new();
    while let Some((plain, rest)) = text.split_once("{{")
        && let Some((embedded, rest)) = rest.split_once("}}")
    {
        pattern += &format!("{}(?:{embedded})", regex_lite::escape(plain));
        text = rest;
    }
    pattern + &regex_lite::escape(text)
}
