//! What inline and module assembly may depend on, which LLVM itself does not know.

use crate::symbol::Symbol;
use crate::tokens::words;

/// Directives that leave nothing behind for later assembly to see.
const SELF_CONTAINED: [&str; 8] =
    [".byte", ".short", ".word", ".long", ".quad", ".inst", ".align", ".p2align"];

/// Assembly as the assembler sees it.
pub(crate) struct Assembly(String);

impl Assembly {
    /// All the inline assembly of a function, if it has any.
    pub(crate) fn inside(function: &Symbol<'_>) -> Option<Self> {
        memchr::memmem::find(function.body.as_bytes(), b" asm ")?;
        Self::of_lines(function.body.lines())
    }

    /// The first string after `asm` on each line, if there is any.
    pub(crate) fn of_lines<'a>(lines: impl Iterator<Item = &'a str>) -> Option<Self> {
        let string = |line: &'a str| {
            words(line).skip_while(|&word| word != "asm").find_map(|word| word.split('"').nth(1))
        };
        let strings: Vec<_> = lines.filter_map(string).collect();
        let text = strings.join("\n").replace("\\0A", "\n").replace("\\09", " ");
        (!strings.is_empty()).then(|| Self(text.replace("\\22", "\"")))
    }

    /// Every word that could be a symbol's name.
    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        let is_outside = |it: char| !it.is_ascii_alphanumeric() && !"_.$".contains(it);
        self.0.split(is_outside).map(|word| word.trim_start_matches('$'))
    }

    pub(crate) fn reads_a_file(&self) -> bool {
        self.names()
            .any(|word| [".incbin", ".include"].iter().any(|it| word.eq_ignore_ascii_case(it)))
    }

    /// Whether it may define a label, a macro or a mode that other assembly relies on.
    pub(crate) fn has_lasting_effect(&self) -> bool {
        self.0.split(['\n', ';']).any(|statement| {
            let is_numbered_label = |word: &&str| {
                word.strip_suffix(':').is_some_and(|label| label.parse::<u32>().is_ok())
            };
            let mut words = statement.split_whitespace().skip_while(is_numbered_label);
            let first = words.next().unwrap_or_default();
            first.contains([':', '='])
                || first.starts_with('.') && !SELF_CONTAINED.contains(&first)
                || words.next().is_some_and(|second| second.starts_with([':', '=']))
        })
    }
}
