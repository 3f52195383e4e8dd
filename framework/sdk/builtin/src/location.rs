//! `loc(..)`: where in some source an op came from.

use std::collections::HashSet;

use phiral_abi::{Attr, Name, Symbol, name};

use crate::parameters;

/// What a location says. The locations inside it are attributes, for [`Location::of`] again.
#[derive(Clone, PartialEq, Eq, Debug)]
pub enum Location {
    /// `unknown`.
    Unknown,
    /// `"f.c":1:2`, or `"f.c":1:2 to 3:4`.
    File {
        /// The file's name.
        file: Name,
        /// A line and a column.
        start: (u32, u32),
        /// The same as `start`, unless it is a range.
        end: (u32, u32),
    },
    /// `"name"`, or `"name"(place)`.
    Named(Name, Option<Attr>),
    /// `callsite(callee at caller)`.
    CallSite {
        /// The place inside the function that was called.
        callee: Attr,
        /// The place of the call.
        caller: Attr,
    },
    /// `fused[a, b]`, or `fused<metadata>[a, b]`.
    Fused(Option<Attr>, Vec<Attr>),
    /// `#loc3`. A file has very many of these and defines them last, so they are not resolved.
    Alias(Symbol),
}

impl Location {
    /// What `attr` says, if it is a location.
    pub fn of(attr: Attr) -> Option<Self> {
        let number = |number: Attr| u32::try_from(number.as_int()?).ok();
        Some(match *parameters(attr, name!("builtin.location"))? {
            [] => Self::Unknown,
            [only] => match only.as_symbol() {
                Some(alias) => Self::Alias(alias),
                None => Self::Named(only.as_name()?, None),
            },
            [first, second] => match (first.as_name(), Self::is(first)) {
                (Some(name), _) => Self::Named(name, Some(second)),
                (None, true) => Self::CallSite { callee: first, caller: second },
                (None, false) => Self::Fused(first.items().first().copied(), second.items().into()),
            },
            [file, line, column, end_line, end_column] => Self::File {
                file: file.as_name()?,
                start: (number(line)?, number(column)?),
                end: (number(end_line)?, number(end_column)?),
            },
            _ => return None,
        })
    }

    /// Whether `attr` is a location.
    #[inline]
    pub fn is(attr: Attr) -> bool {
        attr.head() == Some(name!("builtin.location"))
    }

    /// The attribute. As in MLIR, a fused location drops what is unknown or repeated.
    pub fn attr(&self) -> Attr {
        match *self {
            Self::Unknown => node(&[]),
            Self::File { file, start, end } => {
                let [a, b, c, d] = [start.0, start.1, end.0, end.1].map(|n| Attr::int(n.into()));
                node(&[file.into(), a, b, c, d])
            }
            Self::Named(name, Some(place)) if place != node(&[]) => node(&[name.into(), place]),
            Self::Named(name, _) => node(&[name.into()]),
            Self::CallSite { callee, caller } => node(&[callee, caller]),
            Self::Fused(metadata, ref places) => fuse(metadata, places),
            Self::Alias(alias) => node(&[alias.into()]),
        }
    }
}

fn node(parts: &[Attr]) -> Attr {
    Attr::node(name!("builtin.location"), parts)
}

fn fuse(metadata: Option<Attr>, places: &[Attr]) -> Attr {
    let (mut kept, mut seen) = (Vec::new(), HashSet::new());
    for &place in places {
        match Location::of(place) {
            Some(Location::Unknown) => {}
            Some(Location::Fused(inner, parts)) if inner == metadata => kept.extend(parts),
            _ => kept.push(place),
        }
    }
    kept.retain(|&place| seen.insert(place));
    match (metadata, &kept[..]) {
        (None, []) => node(&[]),
        (None, &[only]) => only,
        (Some(_), []) => node(&[Attr::list(metadata.as_slice()), Attr::list(&[node(&[])])]),
        _ => node(&[Attr::list(metadata.as_slice()), Attr::list(&kept)]),
    }
}
