//! [`AsmParser`]: reads one op, type or attribute by the rule of a dialect file.
//!
//! What is read is only noted, so that an optional group can be taken back, and goes to the host at
//! the end. A region is the exception: the host reads it at once, and there is no way back past it.

mod finish;
mod signature;
mod steps;

use std::fmt::Display;

use smallvec::SmallVec;

use super::{ReadRequest, tokens};
use crate::declaration::{Declared, Linked, Role, RustSyntax, Sort};
use crate::{Attr, Field, Ir, Span, Type};

/// Something that the text has given for one part.
#[derive(Clone, Copy)]
enum Given {
    /// The name of an operand, an argument or a successor.
    Name(Span),
    /// The location of the argument before it.
    Location(Attr),
    /// A type, an attribute, or an item of either.
    Term(Attr),
    /// An attribute that is not declared.
    Extra(Field),
}

/// Stands for a part in a note that belongs to none: to the next region, or to the dictionary.
const NO_PART: usize = usize::MAX;

/// What the text lacks at some place.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Wanted {
    Token(&'static str),
    Noun(&'static str),
}

/// Reads what follows the name of an op, a type or an attribute, and collects its parts by their
/// names in the declaration. A name that is not declared is a panic.
///
/// A method that returns `None` has taken no text. Pass the `None` on, and the error says what was
/// expected there.
pub struct AsmParser<'a> {
    ir: &'a Ir,
    ask: &'a dyn Fn(ReadRequest) -> Option<Attr>,
    linked: &'a Linked,
    rust_syntax: &'static [RustSyntax],
    text: &'a [u8],
    start: usize,
    /// The end of the last token.
    end: usize,
    /// The start of the next one.
    at: usize,
    given: SmallVec<[(usize, Given); 16]>,
    /// The part of each region that the host has read, in the order of the op.
    regions: SmallVec<[usize; 2]>,
    /// Whether an error is reported.
    has_failed: bool,
    farthest: usize,
    wanted: SmallVec<[Wanted; 4]>,
}

/// Reads what follows the name at `offset`, and returns where it ends.
pub(super) fn read(
    ir: &Ir,
    ask: &dyn Fn(ReadRequest) -> Option<Attr>,
    declared: &Declared,
    text: &[u8],
    offset: usize,
) -> Option<usize> {
    let mut parser = AsmParser {
        ir,
        ask,
        linked: declared.linked(),
        rust_syntax: declared.rust_syntax,
        text,
        start: offset,
        end: offset,
        at: tokens::blank(text, offset),
        given: SmallVec::new(),
        regions: SmallVec::new(),
        has_failed: false,
        farthest: 0,
        wanted: SmallVec::new(),
    };
    let matched = parser.steps(declared.declaration.definition.syntax?);
    if parser.has_failed {
        return None;
    } else if matched.is_none() || parser.stops_short() {
        return parser.report_wanted();
    }
    parser.finish().map(|()| parser.end)
}

impl<'a> AsmParser<'a> {
    /// The IR that is being read.
    pub fn ir(&self) -> &'a Ir {
        self.ir
    }

    /// The text from the next token on.
    pub fn rest(&self) -> &'a [u8] {
        &self.text[self.at..]
    }

    /// Takes that many bytes of the [`rest`](Self::rest), and returns their place.
    pub fn advance(&mut self, length: usize) -> Span {
        self.take_to((self.at + length).min(self.text.len()))
    }

    /// The place of the next token.
    pub fn span(&self) -> Span {
        (self.at..tokens::any(self.text, self.at)).into()
    }

    /// The text at `span`.
    pub fn text(&self, span: Span) -> &'a [u8] {
        &self.text[span.start as usize..span.end as usize]
    }

    /// Reports an error, and returns `None`.
    pub fn error<T>(&mut self, span: Span, message: impl Display) -> Option<T> {
        self.ir.error_at(span, message);
        self.has_failed = true;
        None
    }

    /// Notes that `noun`, such as "an affine expression", should come next, and returns `None`.
    pub fn expected<T>(&mut self, noun: &'static str) -> Option<T> {
        self.want(Wanted::Noun(noun))
    }

    /// Runs `read`, and takes back all that it has read if it gives `None`.
    #[inline]
    pub fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let (end, at, given, regions) = (self.end, self.at, self.given.len(), self.regions.len());
        let outcome = read(self);
        if outcome.is_none() {
            if self.regions.len() > regions && !self.has_failed {
                self.report_wanted::<()>();
            }
            (self.end, self.at) = (end, at);
            self.given.truncate(given);
        }
        outcome
    }

    /// Whether this keyword or piece of punctuation comes next.
    pub fn peek(&self, token: &str) -> bool {
        tokens::literal(self.text, self.at, token).is_some()
    }

    /// Takes this keyword or piece of punctuation.
    #[inline]
    pub fn expect(&mut self, token: &'static str) -> Option<()> {
        match tokens::literal(self.text, self.at, token) {
            Some(end) => _ = self.take_to(end),
            None => return self.want(Wanted::Token(token)),
        }
        Some(())
    }

    /// Takes this token if it comes next, and says whether it did.
    pub fn eat(&mut self, token: &'static str) -> bool {
        self.expect(token).is_some()
    }

    /// Takes any bare word.
    pub fn keyword(&mut self) -> Option<&'a str> {
        let span = self.token(tokens::word(self.text, self.at), "a keyword")?;
        str::from_utf8(self.text(span)).ok()
    }

    /// Takes an integer that fits 64 bits.
    pub fn integer(&mut self) -> Option<i64> {
        let (number, span) = self.any_integer()?;
        number.as_int().or_else(|| self.error(span, "the number does not fit 64 bits"))
    }

    /// Takes the name of a value, for [`add_operand`](Self::add_operand) or as an argument.
    #[inline]
    pub fn value(&mut self) -> Option<Span> {
        self.token(tokens::value(self.text, self.at), "a value")
    }

    /// Takes a type.
    #[inline]
    pub fn ty(&mut self) -> Option<Type> {
        let span = self.token(tokens::ty(self.text, self.at), "a type")?;
        self.request(ReadRequest::Type(span))?.as_type()
    }

    /// Takes one type, or any number in parentheses.
    pub fn result_types(&mut self) -> Option<Vec<Type>> {
        if self.peek("(") { self.list("(", ")", Self::ty) } else { Some(vec![self.ty()?]) }
    }

    /// Takes an attribute, but no `: type` after it.
    pub fn attribute(&mut self) -> Option<Attr> {
        self.host_attribute(tokens::attribute(self.text, self.at, false), "an attribute")
    }

    /// Takes an attribute, with the `: type` that it may have.
    pub fn typed_attribute(&mut self) -> Option<Attr> {
        self.host_attribute(tokens::attribute(self.text, self.at, true), "an attribute")
    }

    /// Takes an attribute that is written without its type, such as `1.0` or `dense<1>`.
    pub fn literal(&mut self, ty: Type) -> Option<Attr> {
        let span = self.token(tokens::attribute(self.text, self.at, false), "an attribute")?;
        self.request(ReadRequest::Literal(span, ty))
    }

    /// Takes `{a = 1}`, if it comes next, and returns its fields.
    pub fn dictionary(&mut self) -> Option<&'static [Field]> {
        if !self.peek("{") {
            return Some(&[]);
        }
        Some(self.host_attribute(tokens::group(self.text, self.at), "a dictionary")?.fields())
    }

    /// Takes `open`, any number of items with commas between, and `close`.
    pub fn list<T>(
        &mut self,
        open: &'static str,
        close: &'static str,
        mut item: impl FnMut(&mut Self) -> Option<T>,
    ) -> Option<Vec<T>> {
        self.attempt(|parser| {
            let mut items = Vec::new();
            parser.expect(open)?;
            while !parser.eat(close) {
                if !items.is_empty() {
                    parser.expect(",")?;
                }
                items.push(item(parser)?);
            }
            Some(items)
        })
    }

    /// Adds the value named at `name` to an operand part, or names the next argument of an
    /// argument part.
    pub fn add_operand(&mut self, part: &str, name: Span) {
        self.given.push((self.position(part), Given::Name(name)));
    }

    /// Gives the next type of an operand, result or argument part, or of a variable.
    pub fn add_type(&mut self, part: &str, ty: Type) {
        self.given.push((self.position(part), Given::Term(ty.into())));
    }

    /// Adds an argument to the entry block of the next region, besides those of its parts.
    pub fn add_argument(&mut self, name: Span, ty: Type) {
        self.given.extend([(NO_PART, Given::Name(name)), (NO_PART, Given::Term(ty.into()))]);
    }

    /// Sets a property, a parameter, or an attribute that is not declared.
    pub fn set(&mut self, name: &str, value: impl Into<Attr>) {
        self.add_field(Field::new(name, value));
    }

    /// What the text so far gives or implies for a part: an attribute, a type or a list of types.
    pub fn get(&self, part: &str) -> Option<Attr> {
        self.bindings().value(self.position(part))
    }

    /// How many values the text so far has named for a part.
    pub fn count(&self, part: &str) -> usize {
        self.names_of(self.position(part)).count()
    }

    /// Takes `{a = 1}`, if it comes next, as attributes and properties of the op.
    pub fn attributes(&mut self) -> Option<()> {
        if self.peek("{") {
            let span = self.token(tokens::group(self.text, self.at), "a dictionary")?;
            let fields = self.request(ReadRequest::OpDictionary(span))?.fields();
            fields.iter().for_each(|&field| self.add_field(field));
        }
        Some(())
    }

    /// Takes the next region of a part.
    pub fn region(&mut self, part: &str) -> Option<()> {
        self.read_region(self.position(part))
    }

    /// Takes the next successor of a part.
    pub fn successor(&mut self, part: &str) -> Option<()> {
        self.read_successor(self.position(part))
    }

    fn position(&self, part: &str) -> usize {
        let definition = self.linked.definition;
        let found = definition.position(part);
        found.unwrap_or_else(|| panic!("`{}` declares no `{part}`", definition.name))
    }

    /// As [`set`](Self::set), for a field of a dictionary.
    pub fn add_field(&mut self, field: Field) {
        let mut properties = self.linked.definition.parts_of(Role::Property);
        match properties.find(|&(index, _)| self.linked.names[index] == field.name) {
            Some((index, _)) => self.given.push((index, Given::Term(field.value))),
            None => self.given.push((NO_PART, Given::Extra(field))),
        }
    }

    #[inline]
    fn take_to(&mut self, end: usize) -> Span {
        let span = (self.at..end).into();
        (self.end, self.at) = (end, tokens::blank(self.text, end));
        span
    }

    #[inline]
    fn token(&mut self, end: Option<usize>, noun: &'static str) -> Option<Span> {
        match end {
            Some(end) => Some(self.take_to(end)),
            None => self.expected(noun),
        }
    }

    #[inline]
    fn request(&mut self, request: ReadRequest) -> Option<Attr> {
        let answer = (!self.has_failed).then(|| (self.ask)(request)).flatten();
        self.has_failed |= answer.is_none();
        answer
    }

    fn host_attribute(&mut self, end: Option<usize>, noun: &'static str) -> Option<Attr> {
        let span = self.token(end, noun)?;
        self.request(ReadRequest::Attribute(span))
    }

    fn any_integer(&mut self) -> Option<(Attr, Span)> {
        let end = tokens::integer(self.text, self.at);
        let end = end.filter(|_| end == tokens::number(self.text, self.at));
        let span = self.token(end, "an integer")?;
        match str::from_utf8(self.text(span)).ok()?.parse() {
            Ok(number) => Some((Attr::int(number), span)),
            Err(_) => Some((self.request(ReadRequest::Attribute(span))?, span)),
        }
    }

    /// Whether the next token starts a line, and with it the next op or block.
    #[inline]
    fn is_at_next_statement(&self) -> bool {
        self.text[self.end..self.at].contains(&b'\n')
            && tokens::starts_statement(self.text, self.at)
    }

    #[inline]
    fn want<T>(&mut self, wanted: Wanted) -> Option<T> {
        if self.at > self.farthest {
            self.farthest = self.at;
            self.wanted.clear();
        }
        if self.at == self.farthest {
            self.wanted.push(wanted);
        }
        None
    }

    /// Whether a last optional group has begun on the op's own line, and then failed.
    fn stops_short(&self) -> bool {
        let is_op = self.linked.definition.sort == Sort::Op;
        self.farthest > self.at && !(is_op && self.text[self.end..self.at].contains(&b'\n'))
    }

    #[cold]
    fn report_wanted<T>(&mut self) -> Option<T> {
        let mut names: Vec<String> = Vec::new();
        for wanted in &self.wanted {
            let name = match wanted {
                Wanted::Token(token) => format!("`{token}`"),
                Wanted::Noun(noun) => (*noun).to_owned(),
            };
            if !names.contains(&name) {
                names.push(name);
            }
        }
        let wanted = match names.pop() {
            Some(last) if names.is_empty() => last,
            Some(last) => format!("{} or {last}", names.join(", ")),
            None => "something else".to_owned(),
        };
        self.at = self.at.max(self.farthest);
        let span = self.span();
        match String::from_utf8_lossy(self.text(span)) {
            found if found.is_empty() => {
                self.error(span, format_args!("expected {wanted}, found the end of the text"))
            }
            found => self.error(span, format_args!("expected {wanted}, found `{found:.40}`")),
        }
    }
}
