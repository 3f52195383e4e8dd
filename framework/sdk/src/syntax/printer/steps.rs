//! Lays out the parts by the steps of a rule. A step fails where the text would not read back.

use smallvec::SmallVec;

use super::{AsmPrinter, Cursor, Token};
use crate::builtin::{BuiltinAttr, DYNAMIC};
use crate::declaration::{
    Clause, Count, ImpliedRegion, Literal, Part, Role, Spelling, Step, number_of,
};
use crate::syntax::{RegionStyle, VISIBILITIES, WriteRequest, tokens};
use crate::{Attr, AttrKind, Block, Region, Symbol, Traits, Type};

/// The cursor of a part that Rust answers for.
const DONE: Cursor = Cursor { items: u32::MAX, types: u32::MAX };

fn take<T: Copy>(items: &[T], count: &mut u32) -> Option<T> {
    items.get(*count as usize).copied().inspect(|_| *count += 1)
}

impl AsmPrinter<'_> {
    fn part(&self, index: usize) -> &'static Part {
        &self.linked.definition.parts[index]
    }

    /// Counts as printed what reading would bring back. None if it would bring another region.
    pub(super) fn leave_out_implied(&mut self) -> Option<()> {
        for clause in self.linked.definition.clauses {
            match *clause {
                Clause::Cached(attribute) => _ = self.answer_for(attribute),
                Clause::Implied(region, ..) => {
                    let implied = ImpliedRegion::of(self.linked, self.ir, self.op)?.ok()?;
                    implied.is_there(self.ir).then_some(())?;
                    self.cursors[usize::from(region)] = DONE;
                }
                _ => {}
            }
        }
        Some(())
    }

    pub(super) fn steps(&mut self, steps: &[Step]) -> Option<()> {
        steps.iter().try_for_each(|step| self.step(step))
    }

    /// Prints `steps` if they fit and, with `must_hold`, hold something.
    fn attempt(&mut self, steps: &[Step], must_hold: bool) -> bool {
        let (length, progress) = (self.tokens.len(), self.progress);
        let (cursors, answered) = (SmallVec::from_slice(&self.cursors), self.answered.len());
        let is_kept =
            self.steps(steps).is_some() && (self.progress.held > progress.held || !must_hold);
        if !is_kept {
            self.tokens.truncate(length);
            self.answered.truncate(answered);
            (self.cursors, self.progress) = (cursors, progress);
        }
        is_kept
    }

    #[inline]
    fn step(&mut self, step: &Step) -> Option<()> {
        match *step {
            Step::Token(token) => _ = self.push(Token::Literal(token)),
            Step::Space(space) => _ = self.push(Token::Space(space)),
            Step::Choice(all) => {
                let mut any = |must_hold| all.iter().any(|one| self.attempt(one, must_hold));
                (any(true) || any(false)).then_some(())?;
            }
            Step::Optional(inner) => _ = self.attempt(inner, true),
            Step::Repeat(inner) => while self.attempt(inner, true) {},
            Step::Ahead(..) => {}
            Step::Value(part) | Step::Argument(part) => {
                let index = usize::from(part);
                let value = take(self.instance.values[index], &mut self.cursors[index].items)?;
                self.progress.held += 1;
                match (step, self.part(index).role) {
                    (Step::Argument(_), _) => self.argument(value),
                    (_, Role::Argument(_)) => self.argument_name(value),
                    _ => self.value(value),
                };
            }
            Step::Type(part) => {
                let ty = self.next_type(part.into())?;
                self.term(ty);
            }
            Step::ResultTypes(part) => {
                let most = if self.part(part.into()).count.is_many() { usize::MAX } else { 1 };
                let each = std::iter::from_fn(|| self.next_type(part.into()));
                let types: SmallVec<[Type; 4]> = each.take(most).collect();
                self.result_types(&types);
            }
            Step::Attribute(part, spelling) => {
                let value = self.next_attribute(part.into())?;
                self.spell(part.into(), value, spelling)?;
            }
            Step::Flag(part, keyword) => {
                let is_set =
                    match (self.part(part.into()).default, self.next_attribute(part.into())?) {
                        (Some(Literal::Bool(usual)), value) => value.as_bool() == Some(!usual),
                        (_, value) => value.kind() == AttrKind::Unit,
                    };
                is_set.then(|| self.push(Token::Literal(keyword)))?;
            }
            Step::Region(part, is_full) => self.next_region(part.into(), is_full)?,
            Step::Successor(part) => {
                let index = usize::from(part);
                let block = take(self.successors(index), &mut self.cursors[index].items)?;
                self.progress.held += 1;
                self.successor(block);
            }
            Step::Dictionary => _ = self.attributes(&[]),
            Step::Signature => self.signature()?,
            Step::Rust(index, parts) => {
                let before = self.tokens.len();
                (self.rust_syntax[usize::from(index)].print)(self)?;
                let mut is_new = parts == 0;
                for (index, cursor) in self.cursors.iter_mut().enumerate() {
                    if parts & 1 << index != 0 {
                        is_new |= std::mem::replace(cursor, DONE).items != DONE.items;
                    }
                }
                self.progress.held += u32::from(is_new && self.tokens.len() > before);
            }
        }
        Some(())
    }

    fn next_type(&mut self, index: usize) -> Option<Type> {
        let (part, bindings) = (self.part(index), &self.instance.bindings);
        let cursor = &mut self.cursors[index].types;
        let ty = match part.role {
            Role::Variable if !part.count.is_many() => {
                let value = bindings.get(index).or(self.linked.defaults[index])?;
                let is_new = std::mem::replace(cursor, 1) == 0;
                self.progress.held +=
                    u32::from(is_new && self.linked.defaults[index] != Some(value));
                return value.as_type();
            }
            Role::Variable => take(bindings.get(index)?.items(), cursor)?.as_type()?,
            _ => self.ir.type_of(take(self.instance.values[index], cursor)?),
        };
        self.progress.held += 1;
        Some(ty)
    }

    fn next_attribute(&mut self, index: usize) -> Option<Attr> {
        let (value, is_many) =
            (self.instance.bindings.get(index)?, self.part(index).count.is_many());
        let cursor = &mut self.cursors[index].items;
        if is_many {
            return take(value.items(), cursor).inspect(|_| self.progress.held += 1);
        }
        let is_new = std::mem::replace(cursor, 1) == 0;
        self.progress.held += u32::from(is_new && self.linked.defaults[index] != Some(value));
        Some(value)
    }

    fn spell(&mut self, index: usize, value: Attr, spelling: Spelling) -> Option<&mut Self> {
        let constraint = &self.part(index).constraint;
        Some(match spelling {
            Spelling::Plain => {
                let is_bare = value.head().is_none() || value.value_type().is_none();
                is_bare.then(|| self.term(value))?
            }
            Spelling::Typed => self.typed_attribute(value),
            Spelling::Type => self.term(value.as_type()?),
            Spelling::Integer if matches!(value.kind(), AttrKind::BigInt(_)) => self.term(value),
            Spelling::Integer => {
                let number = value.integer_value()?;
                (self.instance.bindings.integer(constraint, number) == value)
                    .then(|| self.integer(number))?
            }
            Spelling::String => value.as_bytes().map(|_| self.term(value))?,
            Spelling::Word => {
                let is_word = |text: &&str| tokens::word(text.as_bytes(), 0) == Some(text.len());
                self.text(value.as_str().filter(is_word)?)
            }
            Spelling::Visibility => {
                self.text(value.as_str().filter(|it| VISIBILITIES.contains(it))?)
            }
            Spelling::Symbol => {
                let is_named = |it: &Symbol| it.number().is_none() && it.space().as_bytes() == b"@";
                value.as_symbol().filter(|it| is_named(&it.leaf())).map(|it| self.term(it))?
            }
            Spelling::SymbolName => self.term(Symbol::new(value.as_bytes()?)),
            Spelling::Case => {
                let cases = constraint.as_enum()?;
                let number = number_of(cases, value)?;
                match cases.cases.iter().find(|case| case.1 == number) {
                    Some(case) => self.text(case.0),
                    None => self.text(cases.keywords(number)?.join(cases.separator)),
                }
            }
            Spelling::Stripped(name) => {
                let is_it = value.head()?.as_bytes() == name.as_bytes();
                is_it.then(|| self.push(Token::Host(WriteRequest::Stripped(value))))?
            }
            Spelling::Array(width) => {
                let numbers = integers(value, width)?;
                self.text("[").token("").list(&numbers, Self::integer).token("").text("]")
            }
            Spelling::Mixed(operands) => {
                let operands = usize::from(operands);
                for (position, number) in integers(value, 64)?.into_iter().enumerate() {
                    if position > 0 {
                        self.token(",");
                    }
                    if number == DYNAMIC {
                        let cursor = &mut self.cursors[operands].items;
                        let operand = take(self.instance.values[operands], cursor)?;
                        self.value(operand);
                    } else {
                        self.integer(number);
                    }
                }
                self
            }
        })
    }

    pub(super) fn next_region(&mut self, index: usize, is_full: bool) -> Option<()> {
        let (ir, Role::Region(shape)) = (self.ir, self.part(index).role) else {
            panic!("`{}` is no region", self.part(index).name)
        };
        let region = take(self.regions(index), &mut self.cursors[index].items)?;
        let entry = ir.entry_block(region);
        let named = std::mem::take(&mut self.progress.arguments) as usize;
        let has_names = [0, entry.map_or(0, |entry| ir.arguments(entry).len())].contains(&named);
        let only = entry.filter(|&entry| ir.next_block(entry).is_none());
        let ends = |block| ir.last_op(block).is_some_and(|end| ir.has(end, Traits::TERMINATOR));
        let reads_back = !shape.is_single || only.is_some_and(|it| !shape.is_implicit || ends(it));
        (has_names && reads_back).then_some(())?;
        let style = match only {
            Some(only)
                if shape.is_implicit && !is_full && self.ends_plainly(only, shape.terminator) =>
            {
                RegionStyle::WithoutTerminator
            }
            _ if shape.is_single => RegionStyle::OneBlock,
            _ => RegionStyle::AnyBlocks,
        };
        self.progress.held += u32::from(entry.is_some() || self.part(index).count.is_many());
        self.push(Token::Host(WriteRequest::StyledRegion(region, style)));
        Some(())
    }

    /// Whether `block` ends in just what the reader would add.
    fn ends_plainly(&self, block: Block, terminator: &str) -> bool {
        let is_blank = |&region: &Region| {
            let mut blocks = self.ir.blocks(region);
            blocks.next().is_some_and(|only| {
                self.ir.first_op(only).is_none() && self.ir.arguments(only).is_empty()
            }) && blocks.next().is_none()
        };
        self.ir.last_op(block).is_some_and(|end| {
            let parts = self.ir.parts(end);
            parts.name.as_bytes() == terminator.as_bytes()
                && parts.operands.is_empty()
                && parts.attrs.is_empty()
                && self.ir.regions(end).iter().all(is_blank)
        })
    }

    /// Whether all that the text could not leave out is printed.
    pub(super) fn is_complete(&self) -> bool {
        let linked = self.linked;
        let is_printed = |(index, part): (usize, &Part)| {
            let (items, types) =
                (self.cursors[index].items as usize, self.cursors[index].types as usize);
            let (value, count) =
                (self.instance.bindings.get(index), self.instance.values[index].len());
            let is_usual = value.is_none() || value == linked.defaults[index];
            let needs_types = linked.typed & 1 << index != 0;
            let listed = || value.map_or(0, |list| list.items().len());
            match part.role {
                Role::Property if linked.spelled & 1 << index == 0 => true,
                Role::Property if part.count.is_many() => items >= listed(),
                Role::Property => items > 0 || is_usual,
                Role::Variable if part.count.is_many() => !needs_types || types >= listed(),
                Role::Variable => !needs_types || types > 0 || is_usual || part.default.is_none(),
                Role::Region(_) if part.count == Count::Optional || part.count == Count::One => {
                    items > 0
                        || self.regions(index).iter().all(|&it| self.ir.entry_block(it).is_none())
                }
                Role::Region(_) => items >= self.regions(index).len(),
                Role::Successor(_) => items >= self.successors(index).len(),
                Role::Operand if items < count => false,
                _ => !needs_types || types >= count,
            }
        };
        linked.definition.parts.iter().enumerate().all(is_printed)
            && (self.progress.has_dictionary || self.unplaced(linked.spelled).is_empty())
    }
}

fn integers(array: Attr, width: u32) -> Option<SmallVec<[i64; 8]>> {
    let (_, all) = array.as_array().filter(|(element, _)| element.int_width() == Some(width))?;
    all.iter().map(|number| number.as_int()).collect()
}
