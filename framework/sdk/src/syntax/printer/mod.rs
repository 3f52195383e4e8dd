//! [`AsmPrinter`]: prints one op, type or attribute by the rule of a dialect file.
//!
//! It lists tokens, so that an optional group can be taken back. They go to the host only once all
//! parts have found a place; else the host prints the generic form.

mod output;
mod replay;
mod signature;
mod steps;

use std::borrow::Cow;
use std::cell::Cell;

pub(super) use replay::print;
use smallvec::{SmallVec, smallvec};

use super::{RegionStyle, WriteRequest};
use crate::declaration::{Declared, Instance, Linked, RegionShape, Role, RustSyntax, split};
use crate::{Attr, Block, Field, Ir, Name, Op, Region, Type, Value};

enum Token {
    /// A keyword or a piece of punctuation.
    Literal(&'static str),
    /// Text that is spaced as a value is.
    Text(Cow<'static, str>),
    Number(i64),
    Space(&'static str),
    /// What the host prints, spaced as a value is.
    Host(WriteRequest<'static>),
    /// What the host prints with its own spacing.
    Attached(WriteRequest<'static>),
}

/// How much of one part is printed.
#[derive(Clone, Copy, Default)]
struct Cursor {
    items: u32,
    types: u32,
}

/// Takes what follows the name of an op, a type or an attribute, and puts in the spaces as the
/// rule around it does. A name that is not declared is a panic.
///
/// If the function that drives it returns `None`, the group around it is left out, or else the
/// generic form is printed.
pub struct AsmPrinter<'a> {
    ir: &'a Ir,
    linked: &'a Linked,
    rust_syntax: &'static [RustSyntax],
    op: Op,
    term: Attr,
    instance: Instance<'a>,
    tokens: SmallVec<[Token; 16]>,
    cursors: SmallVec<[Cursor; 12]>,
    /// The attributes that are not declared, and that Rust has printed.
    answered: Vec<Name>,
    progress: Progress,
    /// Whether Rust has asked for the IR, where it can see more than the parts.
    has_lent_ir: Cell<bool>,
}

#[derive(Clone, Copy, Default)]
struct Progress {
    /// How many things are printed that the text could not have left out.
    held: u32,
    /// How many arguments of the next region are named.
    arguments: u32,
    has_dictionary: bool,
}

/// Prints what follows the name of `op` or, if there is none, of `term`. Returns whether only
/// its parts have had a say.
fn lay_out(
    ir: &Ir,
    ask: &dyn Fn(WriteRequest<'_>),
    declared: &Declared,
    op: Op,
    term: Attr,
) -> Option<bool> {
    let linked = declared.linked();
    let mut printer = AsmPrinter {
        ir,
        linked,
        rust_syntax: declared.rust_syntax,
        op,
        term,
        instance: match op.some() {
            Some(op) => Instance::of_op(linked, ir, op),
            None => Instance::of_term(linked, term),
        },
        tokens: SmallVec::new(),
        cursors: smallvec![Cursor::default(); linked.names.len()],
        answered: Vec::new(),
        progress: Progress::default(),
        has_lent_ir: Cell::new(false),
    };
    printer.bind_arguments()?;
    printer.leave_out_implied()?;
    printer.steps(linked.definition.syntax?)?;
    printer.is_complete().then(|| output::send(&printer.tokens, op.some().is_some(), ask))?;
    Some(!printer.has_lent_ir.get())
}

impl<'a> AsmPrinter<'a> {
    /// The IR that is being printed.
    pub fn ir(&self) -> &'a Ir {
        self.has_lent_ir.set(true);
        self.ir
    }

    /// The op that is being printed.
    pub fn op(&self) -> Op {
        self.op
    }

    /// The type or attribute that is being printed.
    pub fn subject(&self) -> Attr {
        self.term
    }

    /// The values of an operand, result or argument part.
    pub fn values(&self, part: &str) -> &'a [Value] {
        self.instance.values[self.position(part)]
    }

    /// A property, a parameter or a variable, or the type of a single value.
    pub fn get(&self, part: &str) -> Option<Attr> {
        self.instance.bindings.get(self.position(part))
    }

    fn push(&mut self, token: Token) -> &mut Self {
        self.tokens.push(token);
        self
    }

    /// A keyword or a piece of punctuation, or blank space, as a literal in a rule is.
    pub fn token(&mut self, token: &'static str) -> &mut Self {
        self.push(if token.trim().is_empty() { Token::Space(token) } else { Token::Literal(token) })
    }

    /// Any text, spaced as a value is.
    pub fn text(&mut self, text: impl Into<Cow<'static, str>>) -> &mut Self {
        self.push(Token::Text(text.into()))
    }

    /// An integer.
    pub fn integer(&mut self, number: i64) -> &mut Self {
        self.push(Token::Number(number))
    }

    /// The name of a value that is defined elsewhere.
    pub fn value(&mut self, value: Value) -> &mut Self {
        self.push(Token::Host(WriteRequest::Value(value)))
    }

    /// The name of an argument of the next region. Name all of its arguments, or none.
    pub fn argument_name(&mut self, argument: Value) -> &mut Self {
        self.progress.arguments += 1;
        self.push(Token::Host(WriteRequest::ArgumentName(argument)))
    }

    /// Likewise, as `%name: type`.
    pub fn argument(&mut self, argument: Value) -> &mut Self {
        self.progress.arguments += 1;
        self.push(Token::Host(WriteRequest::Argument(argument)))
    }

    /// A type or an attribute, as it stands in a list.
    pub fn term(&mut self, term: impl Into<Attr>) -> &mut Self {
        self.push(Token::Host(WriteRequest::Term(term.into())))
    }

    /// An attribute, as it stands in a dictionary.
    pub fn typed_attribute(&mut self, value: Attr) -> &mut Self {
        self.push(Token::Host(WriteRequest::TypedTerm(value)))
    }

    /// An attribute without its `: type`.
    pub fn literal(&mut self, value: Attr) -> &mut Self {
        self.push(Token::Host(WriteRequest::Literal(value)))
    }

    /// One type, or any number in parentheses.
    pub fn result_types(&mut self, types: &[Type]) -> &mut Self {
        match types {
            &[only] if only.as_function().is_none() => self.term(only),
            _ => self.token("(").list(types, Self::term).token(")"),
        }
    }

    /// The name of a block.
    pub fn successor(&mut self, block: Block) -> &mut Self {
        self.push(Token::Host(WriteRequest::Block(block)))
    }

    /// Prints each of `items` with `print`, and commas between them.
    pub fn list<T: Copy>(
        &mut self,
        items: &[T],
        mut print: impl FnMut(&mut Self, T) -> &mut Self,
    ) -> &mut Self {
        for (index, &item) in items.iter().enumerate() {
            print(if index > 0 { self.token(",") } else { self }, item);
        }
        self
    }

    /// The next region of a part. None if there is none, or if it would not read back.
    pub fn region(&mut self, part: &str) -> Option<&mut Self> {
        self.next_region(self.position(part), false).map(|()| self)
    }

    /// Likewise, and with its terminator even if that is implicit.
    pub fn full_region(&mut self, part: &str) -> Option<&mut Self> {
        self.next_region(self.position(part), true).map(|()| self)
    }

    /// Just the first op of the next region, as `{ op }`. A [`Completion`](super::Completion) must
    /// bring the rest back.
    pub fn first_op(&mut self, part: &str) -> Option<&mut Self> {
        self.region(part)?;
        if let Some(Token::Host(WriteRequest::StyledRegion(_, style))) = self.tokens.last_mut() {
            *style = RegionStyle::FirstOp;
        }
        Some(self)
    }

    /// `{a = 1}`: the attributes that are not declared, the properties that the syntax does not
    /// answer for, and the properties named in `also`, unless they are at their defaults.
    pub fn attributes(&mut self, also: &[&str]) -> &mut Self {
        let also = also.iter().fold(0, |all, name| all | 1 << self.position(name));
        self.dictionary(self.unplaced(self.linked.spelled & !also))
    }

    /// Likewise, with these fields in place of properties, whatever their defaults are.
    pub fn attributes_with(&mut self, also: &[Field]) -> &mut Self {
        let mut fields = self.unplaced(self.linked.spelled);
        fields.extend_from_slice(also);
        self.dictionary(fields)
    }

    fn dictionary(&mut self, mut fields: SmallVec<[Field; 4]>) -> &mut Self {
        if !fields.is_empty() {
            self.progress.held += u32::from(!self.progress.has_dictionary);
            self.progress.has_dictionary = true;
            fields.sort_by_key(|field| field.name.as_bytes());
            self.term(Attr::dict(&fields));
        }
        self
    }

    /// Keeps an attribute that is not declared out of the dictionary, since this syntax spells it.
    pub fn answer_for(&mut self, attribute: &str) -> &mut Self {
        self.answered.push(Name::new(attribute));
        self
    }

    fn position(&self, part: &str) -> usize {
        let definition = self.linked.definition;
        let found = definition.position(part);
        found.unwrap_or_else(|| panic!("`{}` declares no `{part}`", definition.name))
    }

    /// The attributes that only a dictionary can hold, given the properties that have a place.
    /// The host itself prints or drops those whose names start with `builtin.`.
    fn unplaced(&self, placed: u64) -> SmallVec<[Field; 4]> {
        let linked = self.linked;
        let is_unplaced = |field: &Field| {
            let mut properties = linked.definition.parts_of(Role::Property);
            match properties.find(|&(index, _)| linked.names[index] == field.name) {
                Some((at, _)) => placed & 1 << at == 0 && linked.defaults[at] != Some(field.value),
                None => {
                    !field.name.as_bytes().starts_with(b"builtin.")
                        && !self.answered.contains(&field.name)
                        && [Role::Operand, Role::Result]
                            .iter()
                            .all(|&role| linked.segments(role) != Some(field.name))
                }
            }
        };
        let all = self.op.some().map_or(&[][..], |op| self.ir.attrs(op));
        all.iter().copied().filter(is_unplaced).collect()
    }

    fn regions(&self, part: usize) -> &'a [Region] {
        self.share(part, self.ir.regions(self.op), Role::Region(RegionShape::ANY))
    }

    fn successors(&self, part: usize) -> &'a [Block] {
        self.share(part, self.ir.block_refs(self.op), Role::Successor(None))
    }

    fn share<T>(&self, part: usize, all: &'a [T], role: Role) -> &'a [T] {
        let mut ranges = split(self.linked.definition, role, all.len(), |_, _| None);
        ranges.find(|&(index, _)| index == part).map_or(&[], |(_, range)| &all[range])
    }

    /// None unless the op has the counts that its declaration gives.
    fn bind_arguments(&mut self) -> Option<()> {
        let (ir, definition) = (self.ir, self.linked.definition);
        let Some(op) = self.op.some() else {
            let parts = definition.parts_of(Role::Property);
            let count = crate::declaration::parameters(self.term).len();
            let is_open = parts.clone().any(|(_, part)| part.count.is_many());
            return (is_open || count == parts.count()).then_some(());
        };
        let [.., regions, successors] = definition.arities();
        let fits =
            |arity: crate::Arity, count| (arity.least..=arity.most).contains(&(count as u32));
        let is_sound = self.instance.is_whole(Role::Operand, ir.operands(op).len())
            && self.instance.is_whole(Role::Result, ir.results(op).len())
            && fits(regions, ir.regions(op).len())
            && fits(successors, ir.block_refs(op).len());
        is_sound.then_some(())?;
        for (index, part) in definition.parts_of(Role::Region(RegionShape::ANY)) {
            if let Role::Region(RegionShape { lists_arguments: true, .. }) = part.role
                && let Some(entry) = self.regions(index).first().and_then(|&it| ir.entry_block(it))
            {
                let role = Role::Argument(index as u8);
                self.instance.add(ir, role, ir.arguments(entry)).then_some(())?;
            }
        }
        Some(())
    }
}
