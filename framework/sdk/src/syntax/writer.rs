//! [`Writer`]: lists the tokens of one op, type or attribute, and spaces them.

use super::{Sort, WriteRequest};
use crate::abi::Slice;
use crate::declaration::Definition;
use crate::{Attr, Block, Field, Ir, Op, Region, Value};

#[derive(Clone, Copy)]
pub(super) enum Token {
    Word(&'static str),
    /// No space comes here.
    Glue,
    Term(Attr),
    Value(Value),
    Block(Block),
    Argument(Value),
    Region(Region),
    /// The attributes that are not declared.
    Dictionary(Attr),
}

/// Takes what follows the name of an op, type or attribute, and puts in the spaces.
///
/// Nothing is printed until the function that drives it returns `Some`; after `None` the generic
/// form is. That is also so for an op with attributes that are neither declared nor written.
pub struct Writer<'a> {
    pub(super) ir: &'a Ir,
    pub(super) definition: &'static Definition,
    pub(super) op: Op,
    pub(super) term: Attr,
    pub(super) tokens: Vec<Token>,
}

impl<'a> Writer<'a> {
    pub(super) fn new(ir: &'a Ir, definition: &'static Definition, op: Op, term: Attr) -> Self {
        Self { ir, definition, op, term, tokens: Vec::new() }
    }

    /// The IR that is being printed.
    pub fn ir(&self) -> &'a Ir {
        self.ir
    }

    #[doc(hidden)]
    pub fn subject(&self) -> (Op, Attr) {
        (self.op, self.term)
    }

    fn push(&mut self, token: Token) -> &mut Self {
        self.tokens.push(token);
        self
    }

    /// A keyword or a piece of punctuation.
    pub fn word(&mut self, word: &'static str) -> &mut Self {
        self.push(Token::Word(word))
    }

    /// Leaves out the space that would come here.
    pub fn glue(&mut self) -> &mut Self {
        self.push(Token::Glue)
    }

    /// A type, a symbol or any other attribute.
    pub fn term(&mut self, term: impl Into<Attr>) -> &mut Self {
        self.push(Token::Term(term.into()))
    }

    /// The name of a value.
    pub fn value(&mut self, value: Value) -> &mut Self {
        self.push(Token::Value(value))
    }

    /// The name of a block.
    pub fn successor(&mut self, block: Block) -> &mut Self {
        self.push(Token::Block(block))
    }

    /// `%name: type`. Write all of the arguments of the next region's entry block, or none.
    pub fn argument(&mut self, argument: Value) -> &mut Self {
        self.push(Token::Argument(argument))
    }

    /// A region, with its braces.
    pub fn region(&mut self, region: Region) -> &mut Self {
        self.push(Token::Region(region))
    }

    /// The attributes that are not declared, if there are any.
    pub fn dictionary(&mut self) -> &mut Self {
        self.tokens.extend(self.undeclared().map(Token::Dictionary));
        self
    }

    /// Writes each of `items` with `write`, and commas between them.
    pub fn list<T: Copy>(
        &mut self,
        items: &[T],
        mut write: impl FnMut(&mut Self, T) -> &mut Self,
    ) -> &mut Self {
        for (index, &item) in items.iter().enumerate() {
            write(if index > 0 { self.word(",") } else { self }, item);
        }
        self
    }

    /// The host itself prints or drops the attributes whose names start with `builtin.`.
    pub(super) fn undeclared(&self) -> Option<Attr> {
        let is_undeclared = |field: &Field| {
            field.name.dialect() != "builtin"
                && self.definition.attributes().all(|part| part.name != field.name.as_str())
        };
        let fields = self.ir.attrs(self.op.some()?).iter().copied().filter(is_undeclared);
        Some(fields.collect::<Vec<_>>()).filter(|all| !all.is_empty()).map(|all| Attr::dict(&all))
    }

    pub(super) fn finish(self, ask: &dyn Fn(WriteRequest<'_>)) -> Option<()> {
        let has_dictionary = self.tokens.iter().any(|token| matches!(token, Token::Dictionary(_)));
        if !has_dictionary && self.undeclared().is_some() {
            return None;
        }
        let is_op = self.definition.sort == Sort::Op;
        let mut previous = if is_op { Token::Word("") } else { Token::Glue };
        for token in self.tokens {
            if is_spaced(previous, token) {
                ask(WriteRequest::Text(Slice::of_str(" ")));
            }
            previous = token;
            ask(match token {
                Token::Glue => continue,
                Token::Word(word) => WriteRequest::Text(Slice::of_str(word)),
                Token::Term(term) | Token::Dictionary(term) => WriteRequest::Term(term),
                Token::Value(value) => WriteRequest::Value(value),
                Token::Block(block) => WriteRequest::Block(block),
                Token::Argument(argument) => WriteRequest::Argument(argument),
                Token::Region(region) => WriteRequest::Region(region),
            });
        }
        Some(())
    }
}

fn is_spaced(left: Token, right: Token) -> bool {
    match (left, right) {
        (Token::Glue | Token::Word("(" | "[" | "<"), _)
        | (_, Token::Glue | Token::Word("," | ")" | "]" | ">"))
        | (Token::Value(_) | Token::Block(_), Token::Word("(" | "[")) => false,
        (Token::Term(term), Token::Word("(")) => term.as_symbol().is_none(),
        (Token::Word(word), Token::Word("(" | "<")) => !word.ends_with(char::is_alphanumeric),
        _ => true,
    }
}
