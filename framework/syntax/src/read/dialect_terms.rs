//! What starts with `!` or `#`: aliases, and the types and attributes of dialects.

use std::ops::Range;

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
            _ => self.loaded_term(node, name),
        };
        self.term_depth -= 1;
        term.filter(|&term| self.outline || self.is_sound(term, node.span()))
    }

    fn loaded_term(&mut self, node: Match<'_>, name: &str) -> Option<Attr> {
        let sort = if node.rule() == Rule::dialect_type { Sort::Type } else { Sort::Attribute };
        let mut rest = child(node, 0).end()..node.end();
        if name.contains('.') {
            return self.named_term(sort, Name::new(name), rest);
        }
        // `#dialect<name ..>`
        let inside = self.text[rest.start + 1..rest.end - 1].trim_ascii_end();
        let end = rest.start + 1 + inside.len();
        let inside = inside.trim_ascii_start();
        let is_word = |byte: &&u8| byte.is_ascii_alphanumeric() || b"_$.".contains(byte);
        let word = &inside[..inside.iter().take_while(is_word).count()];
        if word.is_empty() {
            return self.fail(rest, format_args!("expected a name from the dialect `{name}`"));
        }
        rest = end - inside.len() + word.len()..end;
        self.named_term(sort, Name::new([name.as_bytes(), b".", word].concat()), rest)
    }

    /// The attribute called `name`, of which only the `<..>` is written.
    pub(super) fn stripped(&mut self, span: Span, name: Name) -> Option<Attr> {
        let text = self.text_at(span);
        if let Some(&known) = self.known.get(text).filter(|known| known.head() == Some(name)) {
            return Some(known);
        } else if self.term_depth >= DEEPEST_TERM {
            return self.too_deep(span);
        }
        self.term_depth += 1;
        let term = self.named_term(Sort::Attribute, name, span.start as usize..span.end as usize);
        self.term_depth -= 1;
        let term = term.filter(|&term| self.outline || self.is_sound(term, span))?;
        if !self.wants_mentions {
            self.known.insert(text, term);
        }
        Some(term)
    }

    /// `rest` is what follows the name.
    fn named_term(&mut self, sort: Sort, name: Name, rest: Range<usize>) -> Option<Attr> {
        let build = |parameters: &[Attr]| match sort {
            Sort::Type => Type::new(name, parameters).into(),
            _ => Attr::node(name, parameters),
        };
        let syntax = self.ir.interface::<Syntax>(name.dialect());
        let (text, mut at) = (&self.text[..rest.end], rest.start);
        let mut parts = Parts::default();
        let mut answers = Answers { reader: self, parts: &mut parts };
        let outcome = syntax.map(|syntax| syntax.read(&mut answers, sort, name, text, &mut at));
        Some(match (outcome, (!rest.is_empty()).then_some(rest.clone())) {
            (Some(Outcome::Failed), _) => return None,
            (Some(Outcome::Done), _) if at < rest.end => {
                return self.fail(at..rest.end, format_args!("`{name}` should end here"));
            }
            (Some(Outcome::Done), _) => {
                self.mention_symbols(&parts);
                build(&parts.fields.iter().map(|field| field.value).collect::<Vec<_>>())
            }
            (_, None) => build(&[]),
            (_, Some(body)) => {
                self.matching_all(Rule::parameters, body.into(), |reader, list| {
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
