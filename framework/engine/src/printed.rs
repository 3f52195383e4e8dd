//! [`Printed`]: one unit's text in the output.

use phiral_ir::{Finding, Output};
use phiral_sdk::Name;

use crate::entity::EntitySource;

#[derive(Default)]
pub(crate) struct Printed {
    /// For a container, as it is with nothing in it.
    pub(crate) text: Text,
    /// For a container, what stands before its contents and after them.
    pub(crate) frame: [Text; 2],
    /// The names of the first and the last op, which decide what goes around the text.
    pub(crate) ends: Option<(Name, Name)>,
    pub(crate) findings: Vec<Finding>,
}

pub(crate) enum Text {
    Own(Output),
    /// The entity's own text without the blanks around it, then a newline. Most of a compiler's
    /// output prints as it was read, and would otherwise be in memory twice.
    AsRead(EntitySource),
}

impl Default for Text {
    fn default() -> Self {
        Self::Own(Output::default())
    }
}

impl Text {
    /// Its bytes, or else the output that has yet to encode some of them.
    pub(crate) fn parts(&self) -> Result<[&[u8]; 2], &Output> {
        match self {
            Self::Own(text) => Ok([text.as_plain().ok_or(text)?, b""]),
            Self::AsRead(source) => Ok([source.text().trim_ascii(), b"\n"]),
        }
    }

    pub(crate) fn shared(text: Output, source: Option<&EntitySource>) -> Self {
        let line = text.as_plain().and_then(|text| text.strip_suffix(b"\n"));
        let is_same = |it: &&EntitySource| line == Some(it.text().trim_ascii());
        source.filter(is_same).cloned().map_or(Self::Own(text), Self::AsRead)
    }
}
