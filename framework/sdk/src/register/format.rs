//! File formats: how a file splits into entities, and how one entity parses and prints.

use super::Plugin;
use super::entry::{plain_trampoline, to_data, trampoline};
use crate::abi::{FormatRecord, Registrar, Slice, host};
use crate::{Ir, Name, Op, Part, Piece};

/// One entity to parse.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Source<'text> {
    /// Its text, which need not be UTF-8. Spans count from its start.
    pub text: &'text [u8],
    /// Its [`Piece::kind`].
    pub kind: u32,
    /// Only the top-level ops and their attributes are wanted, and [`Ir::symbol`] finds nothing.
    /// If the piece has a body, errors are left for the full parse to report.
    pub outline: bool,
}

/// A file format, such as `.ll`.
#[derive(Clone, Copy)]
#[must_use]
pub struct Format {
    name: &'static str,
    style_of: &'static str,
    split: fn(&[u8], u32) -> Piece,
    parse: fn(&mut Ir, Source<'_>),
    print: fn(&Ir, &[Op], u32, &mut Vec<u8>),
    detect: fn(&[u8]) -> u32,
    separator: fn(Name, Name) -> &'static str,
    part: fn(u32) -> Part,
}

impl Format {
    /// A format whose word for `-x` and `--emit`, and whose extension, is `name`.
    ///
    /// - `split(rest, previous_kind)` measures the entity at the start of `rest`; the kind before
    ///   the first is 0. It never fails, and looks no further than the end of the next entity:
    ///   after an edit, the host splits again only from shortly before it.
    /// - `parse` appends the entity's ops to [`Ir::top`], and reports what is wrong.
    /// - `print(ir, ops, kind, out)` appends the text of top-level ops, ending in a newline.
    ///   `kind` is 0 unless they are one entity that this format read.
    pub const fn new(
        name: &'static str,
        split: fn(&[u8], u32) -> Piece,
        parse: fn(&mut Ir, Source<'_>),
        print: fn(&Ir, &[Op], u32, &mut Vec<u8>),
    ) -> Self {
        Self {
            name,
            style_of: "",
            split,
            parse,
            print,
            detect: |_| 0,
            separator: |_, _| "",
            part: |_| Part::WHOLE,
        }
    }

    /// Scores how much a text without a known extension looks like this format, from 0 (not at
    /// all) to 100. The highest score wins.
    pub const fn detect(self, detect: fn(&[u8]) -> u32) -> Self {
        Self { detect, ..self }
    }

    /// Says that this prints the files of `format` in another style. The two then share their
    /// kinds and their [framing](crate::Traits::FRAMING), and no text is taken to be in this one.
    pub const fn style_of(self, format: &'static str) -> Self {
        Self { style_of: format, ..self }
    }

    /// What goes between two entities, given the names of the ops on either side.
    pub const fn separator(self, separator: fn(Name, Name) -> &'static str) -> Self {
        Self { separator, ..self }
    }

    /// Says which kinds of entity begin or end a container, a symbol table of one block whose
    /// contents are the entities between the two. `parse` gets both texts in one, and makes of them
    /// the op with its block empty. `print` asks [`Ir::placement`] which part of it is wanted.
    pub const fn containers(self, part: fn(u32) -> Part) -> Self {
        Self { part, ..self }
    }

    /// What [`register!`](crate::register) submits.
    #[doc(hidden)]
    pub const fn into_plugin(self) -> Plugin {
        Plugin::Format(self)
    }

    pub(super) fn register(&'static self, registrar: *mut Registrar) {
        let record = FormatRecord {
            size: size_of::<FormatRecord<'_>>(),
            data: to_data(self),
            name: Slice::of_str(self.name),
            detect: Some(detect),
            split: Some(split),
            parse: Some(parse),
            print: Some(print),
            separator: Some(separator),
            style_of: Slice::of_str(self.style_of),
            part: Some(part),
        };
        host!(register_format(registrar, &record));
    }
}

plain_trampoline! {
    fn detect(format: Format, text: Slice<'_, u8>) -> u32, or 0, { (format.detect)(text.get()) }
}

plain_trampoline! {
    fn split(format: Format, rest: Slice<'_, u8>, previous: u32) -> Piece,
    or Piece { length: 0, kind: 0, has_body: false },
    { (format.split)(rest.get(), previous) }
}

plain_trampoline! {
    fn part(format: Format, kind: u32) -> Part, or Part::WHOLE, { (format.part)(kind) }
}

plain_trampoline! {
    fn separator(format: Format, above: Name, below: Name) -> Slice<'static, u8>, or Slice::of_str(""), {
        Slice::of_str((format.separator)(above, below))
    }
}

trampoline! {
    fn parse(format: Format, ir, text: Slice<'_, u8>, kind: u32, outline: bool) {
        (format.parse)(ir, Source { text: text.get(), kind, outline });
    }
}

trampoline! {
    fn print(format: Format, ir, ops: Slice<'_, Op>, kind: u32) {
        thread_local!(static SPARE: std::cell::Cell<Vec<u8>> = const { std::cell::Cell::new(Vec::new()) });
        let mut out = SPARE.take();
        (format.print)(ir, ops.get(), kind, &mut out);
        ir.output(&out);
        out.clear();
        SPARE.set(out);
    }
}
