//! Numbers the cases of an enum or a set of flags.

use phiral_schema::Enum;

use super::declarations::Declaration;
use super::source::unescape;
use super::{File, Outcome, keep, keep_one, refuse};

pub(super) fn resolve(file: &File<'_>, declared: &Declaration<'_>) -> Outcome<&'static Enum> {
    let (attribute, width) = match &declared.storage {
        None => (file.full_name(declared.name.text), 64),
        Some(storage) => match storage.text.strip_prefix('i').and_then(|it| it.parse().ok()) {
            Some(width @ 2..=64) => ("", width),
            _ => return refuse(&storage.range, "an enum is kept in one of `i2` to `i64`"),
        },
    };
    let mut separator = if declared.is_flags { ", " } else { "" };
    for (keyword, arguments) in &declared.clauses {
        match (keyword.text, &arguments[..]) {
            ("separator", [quoted]) if declared.is_flags && quoted.text.starts_with('"') => {
                separator = keep(&unescape(quoted)?);
                if !matches!(separator.trim(), "," | "|") {
                    return refuse(
                        &quoted.range,
                        "flags are parted by `,` or `|`, with any spaces",
                    );
                }
            }
            _ => {
                return refuse(&keyword.range, "only flags take a clause here: `separator(\",\")`");
            }
        }
    }
    let (mut cases, mut next) = (Vec::<(&str, i64)>::new(), i64::from(declared.is_flags));
    for (name, number) in &declared.cases {
        let number = number.unwrap_or(next);
        if let Some((other, _)) = cases.iter().find(|case| case.0 == name.text || case.1 == number)
        {
            return refuse(
                &name.range,
                format!("`{}` repeats the name or the number of `{other}`", name.text),
            );
        } else if name.text.contains([':', '.']) {
            return refuse(&name.range, "the name of a case is of letters, digits and `_`");
        } else if !matches!(number >> (width - 1), 0 | -1) {
            return refuse(&name.range, format!("its number, {number}, does not fit `i{width}`"));
        }
        cases.push((keep(name.text), number));
        match declared.is_flags {
            true if number.count_ones() == 1 => next = number << 1,
            true => {}
            false => next = number.wrapping_add(1),
        }
    }
    let name = keep(declared.name.text);
    Ok(keep_one(Enum { name, attribute, width, separator, cases: cases.leak() }))
}
