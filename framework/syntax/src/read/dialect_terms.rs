//! What starts with `!` or `#`: aliases, and the types and attributes of dialects.

use phiral_sdk::syntax::{Outcome, Sort, Syntax};
use phiral_sdk::{Attr, AttrKind, NESTING_LIMIT, Name, Span, Subject, Symbol, Type};

use super::custom::Answers;
use super::ops::Parts;
use super::{Match, Reader, child};
use crate::grammar::Rule;
use crate::spelling::with_dotted_name;
use crate::vocabulary::*;

/// One level of nesting in another format can take several terms.
const DEEPEST_TERM: usize = 4 * NESTING_LIMIT;

impl Reader<'_> {
    pub(super) fn dialect_term(&mut self, node: Match<'_>) -> Option<Attr> {
        let (written, body) = (child(node, 0), node.find(Rule::body));
        let (is_type, name) = (node.rule() == Rule::dialect_type, &written.as_str()[1..]);
        let dialect = match name.split_once('.') {
            Some((dialect, _)) => dialect,
            None if body.is_some() => name,
            None => return self.alias_use(written),
        };
        if dialect != "phiral" && !self.require_dialect(dialect, written.span())? {
            let text = [Attr::string(with_dotted_name(self.spelling(node).as_bytes()?))];
            return Some(if is_type {
                Type::new(&SPELLED, &text).into()
            } else {
                Attr::node(&SPELLED, &text)
            });
        }
        if dialect == "builtin" {
            return self.fail(written, "builtin types and attributes are written without a prefix");
        } else if self.term_depth >= DEEPEST_TERM {
            return self.too_deep(written);
        }
        self.term_depth += 1;
        let term = match dialect {
            "phiral" => self.reserved_term(node),
            _ => self.loaded_term(node, Name::new(name)),
        };
        self.term_depth -= 1;
        term.filter(|&term| self.outline || self.is_sound(term, node.span()))
    }

    fn loaded_term(&mut self, node: Match<'_>, name: Name) -> Option<Attr> {
        let sort = if node.rule() == Rule::dialect_type { Sort::Type } else { Sort::Attribute };
        let build = |parameters: &[Attr]| match sort {
            Sort::Type => Type::new(name, parameters).into(),
            _ => Attr::node(name, parameters),
        };
        let syntax = self.ir.interface::<Syntax>(name.dialect());
        let (text, mut at) = (&self.text[..node.end()], child(node, 0).end());
        let mut parts = Parts::default();
        let mut answers = Answers { reader: self, parts: &mut parts };
        let outcome = syntax.map(|syntax| syntax.read(&mut answers, sort, name, text, &mut at));
        Some(match (outcome, node.find(Rule::body)) {
            (Some(Outcome::Failed), _) => return None,
            (Some(Outcome::Done), _) if at < node.end() => {
                return self.fail(at..node.end(), format_args!("`{name}` should end here"));
            }
            (Some(Outcome::Done), _) => {
                self.mention_symbols(&parts);
                build(&parts.fields.iter().map(|field| field.value).collect::<Vec<_>>())
            }
            (_, None) => build(&[]),
            (_, Some(body)) => {
                self.matching_all(Rule::parameters, body.span(), |reader, list| {
                    match list.first().map(Match::rule) {
                        Some(Rule::named) if sort == Sort::Type => {
                            reader.fail(list, "the parameters of a type have no names")
                        }
                        Some(Rule::named) => Some(Attr::record(name, &reader.fields(list)?)),
                        _ => Some(build(&reader.attributes(list)?)),
                    }
                })?
            }
        })
    }

    /// Whether the dialect that owns `term` accepts it.
    fn is_sound(&self, term: Attr, span: Span) -> bool {
        let head = term.as_type().map(Type::head).or_else(|| term.head());
        let syntax = head.and_then(|head| self.ir.interface::<Syntax>(head.dialect()));
        syntax.is_none_or(|syntax| {
            syntax.check(self.ir, term, self.aliases.outermost_use.unwrap_or(span))
        })
    }

    /// The spelling of any term that has no other.
    fn reserved_term(&mut self, node: Match<'_>) -> Option<Attr> {
        let parameters = match node.find(Rule::body) {
            Some(body) => self.matching_all(Rule::parameters, body.span(), |reader, list| {
                let plain = list.children().filter(|part| part.rule() != Rule::named);
                plain.map(|part| reader.attribute(part)).collect()
            })?,
            None => Vec::new(),
        };
        let term = || {
            let &[head, rest] = &parameters[..] else { return None };
            let head = head.as_name().filter(|head| head.dialect() != "builtin")?;
            Some(match (child(node, 0).text(), rest.kind()) {
                (b"!phiral.type", AttrKind::List(items)) => Type::new(head, items).into(),
                (b"#phiral.node", AttrKind::List(items)) => Attr::node(head, items),
                (b"#phiral.node", AttrKind::Dict(fields)) => Attr::record(head, fields),
                (b"#phiral.symbol", AttrKind::String(text)) => Symbol::named(head, text).into(),
                (b"#phiral.symbol", AttrKind::Int(number)) => {
                    Symbol::numbered(head, number.try_into().ok()?).into()
                }
                _ => return None,
            })
        };
        let message = "expected `!phiral.type<\"name\", [..]>`, `#phiral.node<\"name\", [..]>` \
                       or `#phiral.symbol<\"sigil\", name or number>`";
        let term = term().or_else(|| self.fail(node, message))?;
        if let (true, Some(symbol)) = (self.wants_mentions, term.as_symbol()) {
            self.ir.mention(Subject::Symbol(symbol), node, false);
        }
        Some(term)
    }
}
