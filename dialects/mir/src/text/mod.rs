//! The `.mir` format: a YAML stream whose documents are an IR module and machine functions.
//!
//! A function is read in three steps. `yaml` reads its properties and finds the body; `scan` lists
//! the body's statements and learns about its registers; `build` then makes the ops.

mod build;
mod call_tables;
mod claims;
mod documents;
mod embedded;
mod mentions;
mod names;
mod phrases;
mod print;
mod registers;
mod scan;
mod values;
mod yaml;

mod grammar {
    phiral_sdk::include_grammar!("mir");
}

use phiral_sdk::{
    Field, Format, InsertPoint, Ir, Op, OpSpec, SYM_NAME, Source, Span, Subject, Symbol, Type, name,
};

use crate::block::PROPERTIES;
use crate::register::class_in;
use crate::{Function, property};
pub(crate) use print::MirSpelling;
use yaml::{Document, Reader};

/// The `.mir` file format.
pub const FORMAT: Format =
    Format::new("mir", documents::split, parse, print).detect(documents::detect);

/// What is wrong with the text, and where.
struct Fault {
    span: Span,
    message: String,
    related: Option<(Span, &'static str)>,
}

type Result<T> = std::result::Result<T, Fault>;

#[cold]
fn fault<T>(span: impl Into<Span>, message: impl ToString) -> Result<T> {
    Err(Fault { span: span.into(), message: message.to_string(), related: None })
}

#[cold]
fn defined_twice<T>(span: Span, earlier: Span, message: impl ToString) -> Result<T> {
    Err(Fault {
        span,
        message: message.to_string(),
        related: Some((earlier, "first defined here")),
    })
}

const TRUTH_VALUED: &[&str] = &[
    "isSSA",
    "noPhis",
    "noVRegs",
    "hasFakeUses",
    "legalized",
    "regBankSelected",
    "selected",
    "tracksRegLiveness",
];

fn parse(ir: &mut Ir, source: Source<'_>) {
    if let Some(at) = documents::lone_carriage_return(source.text) {
        return ir.error_at(
            at..at + 1,
            "a carriage return alone ends this line: save the file with LF or CRLF",
        );
    }
    let Some(content) = documents::content(source.text) else { return };
    let reader = Reader::new(&source.text[..content.end], content.start);
    let is_module = source.kind == documents::MODULE;
    if ir.wants_mentions() {
        mentions::globals(ir, source.text, content, if is_module { b"@$" } else { b"@" });
    }
    let read =
        if is_module { embedded::read(ir, reader) } else { read_function(ir, reader, source) };
    if let Err(Fault { span, message, related }) = read {
        ir.error_at(span, message);
        related.into_iter().for_each(|(span, note)| ir.attach_note_at(span, note));
    }
}

fn read_function(ir: &mut Ir, reader: Reader<'_>, source: Source<'_>) -> Result<()> {
    let document = reader.document(source.outline.then(|| name!("name")))?;
    let Some(entry) = document.entry(name!("name")) else {
        return fault(document.start, "a machine function needs a `name`");
    };
    let Some(name) = property::text(entry.value) else {
        return fault(entry.span, "expected the function's name");
    };
    let symbol = Field::new(&SYM_NAME, phiral_sdk::Attr::string(&name));
    let attrs = [symbol, Field::new(&PROPERTIES, document.properties())];
    let attrs = &attrs[..if source.outline { 1 } else { 2 }];
    let spec = OpSpec::new(name!("mir.function")).attrs(attrs).regions(1).span(entry.span);
    let function = ir.create_op(InsertPoint::End(ir.top()), spec);
    if source.outline {
        return Ok(());
    }
    if ir.wants_mentions() {
        ir.mention(Subject::Symbol(Symbol::new(&name)), entry.span, true);
        let rows = document.entry(name!("calledGlobals")).into_iter().flat_map(|it| &it.items);
        mentions::callees(ir, source.text, rows.map(|row| row.start as usize..row.end as usize));
    }
    check_truth_values(&document)?;
    let body = scan::body(ir, source.text, &document)?;
    claims::check(&document, &body)?;
    build::body(ir, function, source.text, &document, body)?;
    ir.view(function).into_iter().for_each(|function| call_tables::attach(ir, function));
    Ok(())
}

fn check_truth_values(document: &Document) -> Result<()> {
    let mut entries = TRUTH_VALUED.iter().filter_map(|&key| document.entry(key.into()));
    match entries.find(|entry| property::truth(entry.value).is_none()) {
        Some(entry) => fault(entry.span, format_args!("`{}` must be `true` or `false`", entry.key)),
        None => Ok(()),
    }
}

fn print(ir: &Ir, ops: &[Op], _kind: u32, out: &mut Vec<u8>) {
    for &op in ops {
        let name = ir.op_name(op);
        if let Some(function) = ir.view::<Function>(op) {
            print::function(ir, function, out);
        } else if name == name!("mir.module") {
            embedded::print(ir, op, out);
        } else if name != name!("mir.targets") {
            ir.error(op, format_args!("a .mir file has no place for `{name}`"));
        }
    }
}

/// Spells the type of a register as its definition does: `vgpr(s32)`.
pub(crate) fn describe_type(ty: Type) -> Option<String> {
    let mut text = class_in(ty)?.as_bytes().to_vec();
    if let Some(&low_level_type) = ty.params().get(1) {
        text.push(b'(');
        phrases::write(low_level_type, &mut text)?;
        text.push(b')');
    }
    String::from_utf8(text).ok()
}

fn write_integer(number: impl itoa::Integer, out: &mut Vec<u8>) {
    out.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
}

/// The value of decimal digits, if it fits.
#[inline]
fn small_number(digits: &[u8]) -> Option<u32> {
    let shift_in = |sum: u32, digit: &u8| {
        sum.checked_mul(10)?.checked_add(digit.is_ascii_digit().then(|| u32::from(digit - b'0'))?)
    };
    digits.iter().try_fold(0, shift_in).filter(|_| !digits.is_empty())
}

#[cfg(test)]
mod tests {
    use super::grammar::Rule;

    #[test]
    fn the_generated_parser_matches_what_pest_does() {
        phiral_grammar::Reference::new(include_str!("mir.pest")).check_random::<Rule>(7, 10);
    }
}
