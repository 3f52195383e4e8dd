//! Matches the steps of a rule.

use smallvec::SmallVec;

use super::{AsmParser, Given, Wanted};
use crate::builtin::{BuiltinAttr, DYNAMIC};
use crate::declaration::{Bindings, Constraint, Enum, Kind, Literal, Role, Spelling, Step};
use crate::syntax::{ReadRequest, VISIBILITIES, tokens};
use crate::{Attr, Name, Span, Type};

impl AsmParser<'_> {
    pub(super) fn steps(&mut self, steps: &[Step]) -> Option<()> {
        steps.iter().try_for_each(|step| self.step(step))
    }

    /// Whether `steps` match. `None` after an error.
    #[inline]
    fn try_steps(&mut self, steps: &[Step]) -> Option<bool> {
        let matches = self.attempt(|parser| parser.steps(steps)).is_some();
        (!self.has_failed).then_some(matches)
    }

    #[inline]
    fn step(&mut self, step: &Step) -> Option<()> {
        match *step {
            Step::Token(token) => self.expect(token)?,
            Step::Space(_) => {}
            Step::Choice(all) => {
                for one in all {
                    if self.try_steps(one)? {
                        return Some(());
                    }
                }
                return None;
            }
            Step::Optional(inner) => _ = self.try_steps(inner)?,
            Step::Repeat(inner) => loop {
                let before = self.at;
                if !self.try_steps(inner)? || self.at == before {
                    break;
                }
            },
            Step::Ahead(wanted, inner) => {
                let mut found = false;
                self.attempt(|parser| {
                    found = parser.steps(inner).is_some();
                    None::<()>
                });
                (found == wanted && !self.has_failed).then_some(())?;
            }
            Step::Value(part) => {
                let is_operand =
                    self.linked.definition.parts[usize::from(part)].role == Role::Operand;
                let name = if is_operand { self.operand()? } else { self.argument_name()? };
                self.given.push((part.into(), Given::Name(name)));
            }
            Step::Argument(part) => {
                self.typed_argument(part.into())?;
                self.argument_location(part.into())?;
            }
            Step::Type(part) => {
                let ty = self.ty()?;
                self.given.push((part.into(), Given::Term(ty.into())));
            }
            Step::ResultTypes(part) => {
                let types = self.result_types()?;
                self.given.extend(types.iter().map(|&ty| (part.into(), Given::Term(ty.into()))));
            }
            Step::Attribute(part, spelling) => {
                let value = self.spelled(part.into(), spelling)?;
                self.given.push((part.into(), Given::Term(value)));
            }
            Step::Flag(index, keyword) => {
                self.expect(keyword)?;
                let value = match self.linked.definition.parts[usize::from(index)].default {
                    Some(Literal::Bool(usual)) => Attr::bool(!usual),
                    _ => Attr::unit(),
                };
                self.given.push((index.into(), Given::Term(value)));
            }
            Step::Region(part, _) => self.read_region(part.into())?,
            Step::Successor(part) => self.read_successor(part.into())?,
            Step::Dictionary => self.attributes()?,
            Step::Signature => self.signature()?,
            Step::Rust(index, _) => (self.rust_syntax[usize::from(index)].read)(self)?,
        }
        Some(())
    }

    #[inline]
    fn operand(&mut self) -> Option<Span> {
        if self.is_at_next_statement() { self.expected("a value") } else { self.value() }
    }

    fn argument_name(&mut self) -> Option<Span> {
        self.token(tokens::name(self.text, self.at, b'%'), "the name of an argument")
    }

    pub(super) fn typed_argument(&mut self, part: usize) -> Option<Type> {
        let name = self.argument_name()?;
        self.expect(":")?;
        let ty = self.ty()?;
        self.given.extend([(part, Given::Name(name)), (part, Given::Term(ty.into()))]);
        Some(ty)
    }

    pub(super) fn argument_location(&mut self, part: usize) -> Option<()> {
        if let Some(end) = tokens::location(self.text, self.at) {
            let location = self.host_attribute(Some(end), "a location")?;
            self.given.push((part, Given::Location(location)));
        }
        Some(())
    }

    pub(super) fn read_successor(&mut self, part: usize) -> Option<()> {
        let end = tokens::name(self.text, self.at, b'^').filter(|_| !self.is_at_next_statement());
        let name = self.token(end, "a block")?;
        self.given.push((part, Given::Name(name)));
        Some(())
    }

    fn spelled(&mut self, part: usize, spelling: Spelling) -> Option<Attr> {
        let (text, at) = (self.text, self.at);
        let constraint = &self.linked.definition.parts[part].constraint;
        match spelling {
            Spelling::Plain | Spelling::Typed | Spelling::String if self.is_at_next_statement() => {
                self.expected("an attribute")
            }
            Spelling::Plain if constraint.is(Kind::Bool) => {
                self.one_of([("true", 1), ("false", 0)]).map(|truth| Attr::bool(truth == 1))
            }
            Spelling::Plain => self.attribute(),
            Spelling::Typed => self.typed_attribute(),
            Spelling::Type => self.ty().map(Attr::from),
            Spelling::Integer => self.typed_integer(constraint),
            Spelling::String => self.host_attribute(tokens::string(text, at), "a string"),
            Spelling::Word => self.keyword().map(Attr::string),
            Spelling::Visibility => {
                let position = self.one_of(VISIBILITIES.into_iter().zip(0..))?;
                Some(Attr::string(VISIBILITIES[position as usize]))
            }
            Spelling::Symbol => self.host_attribute(tokens::symbol(text, at), "a symbol"),
            Spelling::SymbolName => {
                let symbol = self.host_attribute(tokens::symbol(text, at), "a symbol")?;
                match symbol.as_symbol().filter(|symbol| symbol.table().is_none()) {
                    Some(symbol) => Some(Attr::string(symbol.text())),
                    None => self.error((at..self.end).into(), "expected a name without `::`"),
                }
            }
            Spelling::Case => {
                let cases = constraint.as_enum()?;
                Some(crate::declaration::views::case(cases, self.cases(cases)?))
            }
            Spelling::Stripped(_) if self.peek("#") => self.attribute(),
            Spelling::Stripped(name) => {
                let Some(end) = tokens::group(text, at).filter(|_| self.peek("<")) else {
                    return self.want(Wanted::Token("<"));
                };
                let span = self.take_to(end);
                self.request(ReadRequest::Stripped(span, Name::new(name)))
            }
            Spelling::Array(_) if self.peek("array") => self.attribute(),
            Spelling::Array(width) => {
                let numbers = self.list("[", "]", |parser| parser.narrow_integer(width))?;
                Some(Attr::int_array(width, &numbers))
            }
            Spelling::Mixed(operands) => self.mixed(operands.into()),
        }
    }

    fn one_of(&mut self, cases: impl IntoIterator<Item = (&'static str, i64)>) -> Option<i64> {
        cases.into_iter().find(|case| self.eat(case.0)).map(|case| case.1)
    }

    /// MLIR takes the keyword of a case in quotes too.
    fn case(&mut self, cases: &Enum) -> Option<i64> {
        if let Some(end) =
            tokens::string(self.text, self.at).filter(|_| !self.is_at_next_statement())
            && let quoted = &self.text[self.at + 1..end - 1]
            && let Some(case) = cases.cases.iter().find(|case| case.0.as_bytes() == quoted)
        {
            self.take_to(end);
            return Some(case.1);
        }
        self.one_of(cases.cases.iter().copied())
    }

    fn cases(&mut self, cases: &Enum) -> Option<i64> {
        let (mut number, separator) = (self.case(cases)?, cases.separator.trim());
        while cases.is_flags()
            && let Some(more) =
                self.attempt(|it| it.expect(separator).and_then(|()| it.case(cases)))
        {
            number |= more;
        }
        Some(number)
    }

    /// An integer that fits `width` bits, signed or not.
    fn narrow_integer(&mut self, width: u32) -> Option<i64> {
        let (start, number) = (self.at, self.integer()?);
        if width >= 64 || (-1 << width.saturating_sub(1)..1i128 << width).contains(&number.into()) {
            return Some(number);
        }
        self.error((start..self.end).into(), format_args!("the number does not fit {width} bits"))
    }

    fn typed_integer(&mut self, constraint: &Constraint) -> Option<Attr> {
        let bindings = Bindings::new(self.linked);
        let ty = constraint.find(&|one| match *one {
            Constraint::IntegerOf(ty) => bindings.build(ty)?.as_type(),
            _ => None,
        });
        match ty {
            Some(ty) => {
                let width = ty.params().first().and_then(|it| it.as_int()).unwrap_or(64);
                Some(Attr::integer(self.narrow_integer(width as u32)?, ty))
            }
            None => self.any_integer().map(|(number, _)| number),
        }
    }

    fn mixed(&mut self, operands: usize) -> Option<Attr> {
        let mut entries = SmallVec::<[i64; 8]>::new();
        while entries.is_empty() || self.eat(",") {
            let start = self.at;
            if let Some(name) = self.value() {
                self.given.push((operands, Given::Name(name)));
                entries.push(DYNAMIC);
                continue;
            }
            match self.integer() {
                Some(DYNAMIC) => {
                    let span = (start..self.end).into();
                    return self.error(span, "this number stands for a dynamic entry");
                }
                Some(number) => entries.push(number),
                None if entries.is_empty() && !self.has_failed => break,
                None => return None,
            }
        }
        Some(Attr::int_array(64, &entries))
    }
}
