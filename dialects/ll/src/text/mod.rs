//! LLVM's textual IR, whose syntax `ll.pest` defines.
//!
//! Invariant: LLVM sees the same module in the printed text as in the text that was read, and text
//! that LLVM printed comes back as it was.

mod convention;
pub(crate) mod dwarf;
mod entity;
mod escape;
mod float;
mod print;
mod read;
pub(crate) mod schema;
mod slots;
mod split;
mod syntax;
#[cfg(test)]
mod tests;

use phiral_sdk::{Format, StaticName};

pub(crate) use print::part as spell_part;
use syntax::{Matcher, Rule};

/// The `.ll` format, for an executable or a library to register.
pub const FORMAT: Format = Format::new("ll", split::split, read::entity, print::entity)
    .detect(detect)
    .separator(print::separator);

/// The attribute in which a `source_filename` keeps the name from the `; ModuleID` comment.
static MODULE_ID: StaticName = StaticName::new("module_id");
const MODULE_ID_COMMENT: &[u8] = b"; ModuleID = ";
/// Where the comment after a label starts.
const COMMENT_COLUMN: usize = 50;

fn detect(text: &[u8]) -> u32 {
    let mut matcher = Matcher::new(text);
    let start = matcher.end_of(Rule::_s, 0).unwrap_or(0);
    if matcher.end_of(Rule::item, start).is_some() {
        90
    } else if text.trim_ascii_start().starts_with(b";") {
        70
    } else if matcher.end_of(Rule::item_start, start).is_some() {
        // An MLIR file may begin with `module` or `!name =` too.
        if matches!(text[start], b'm' | b'!') { 10 } else { 60 }
    } else {
        1
    }
}
