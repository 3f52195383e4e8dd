//! The text of a pipeline, as opt's and mlir-opt's users write it.

use std::sync::Arc;

use phiral_sdk::Name;

use super::step::{Action, OutsideStep, Step};
use crate::error::{Error, suggestion};
use crate::registry::Registry;

/// opt's pass managers. Each pass knows what it runs on, so all but `cgscc` only group.
const MANAGERS: [&str; 6] =
    ["module", "cgscc", "function", "machine-function", "loop", "loop-mssa"];

/// What mlir-opt's users write around a whole pipeline, to mean the file.
const WHOLE_FILE: [&str; 2] = ["builtin.module", "any"];

/// A `name(` that is not closed yet.
enum Nest {
    Group,
    Cgscc { first_position: usize },
    Anchor(Option<Name>),
}

struct Parser<'a> {
    text: &'a str,
    rest: &'a str,
    registry: &'a Registry,
    open: Vec<Nest>,
    actions: Vec<Action>,
}

pub(super) fn actions(text: &str, registry: &Registry) -> Result<Vec<Action>, Error> {
    let (open, actions) = Default::default();
    let mut parser = Parser { text, rest: text.trim(), registry, open, actions };
    while !parser.rest.is_empty() {
        parser.item()?;
    }
    if parser.open.is_empty() { Ok(parser.actions) } else { Err(parser.malformed("lacks a `)`")) }
}

impl<'a> Parser<'a> {
    fn malformed(&self, problem: &str) -> Error {
        Error(format!("the pipeline `{}` {problem}", self.text))
    }

    fn eat(&mut self, mark: char) -> bool {
        self.rest.strip_prefix(mark).map(|rest| self.rest = rest.trim_start()).is_some()
    }

    /// What stands between `open`, if that comes next, and the `close` that matches it.
    fn enclosed(&mut self, open: char, close: char) -> Result<Option<&'a str>, Error> {
        let Some(inside) = self.rest.strip_prefix(open) else { return Ok(None) };
        let end = outside_brackets(inside, (open, close)).find(|&(_, mark)| mark == close);
        let (end, _) = end.ok_or_else(|| self.malformed(&format!("lacks a `{close}`")))?;
        self.rest = inside[end + 1..].trim_start();
        Ok(Some(&inside[..end]))
    }

    /// Reads a `name(`, or a pass and all up to the next.
    fn item(&mut self) -> Result<(), Error> {
        let length = self.rest.find([',', '(', ')', '<', '{']).unwrap_or(self.rest.len());
        let name = self.rest[..length].trim();
        self.rest = &self.rest[length..];
        if let Some(pass) = self.registry.outside_passes.get(name) {
            let lacking = self.malformed(&format!("needs `(..)` after `{name}`"));
            let argument = self.enclosed('(', ')')?.ok_or(lacking)?.to_owned();
            let (position, name, pass) = (self.actions.len(), name.to_owned(), Arc::clone(pass));
            self.actions.push(Action::Outside(OutsideStep { position, name, argument, pass }));
        } else {
            let options = self.options()?;
            if self.eat('(') {
                self.open.push(self.nest(name)?);
                return Ok(());
            } else if !name.is_empty() && name != "verify" {
                self.actions.push(Action::Pass(self.step(name, &options)?));
            }
        }
        while self.eat(')') {
            self.open.pop().ok_or_else(|| self.malformed("has a `)` too many"))?;
        }
        if self.rest.is_empty() || self.eat(',') {
            return Ok(());
        }
        Err(self.malformed(&format!("needs a `,` before `{}`", self.rest)))
    }

    /// Each `key=value` or `flag` of `<a;b>` or of `{a b}`.
    fn options(&mut self) -> Result<Vec<&'a str>, Error> {
        let mut options = Vec::new();
        if let Some(list) = self.enclosed('<', '>')? {
            options.extend(list.split(';'));
        } else if let Some(list) = self.enclosed('{', '}')? {
            let blanks = outside_brackets(list, ('{', '}')).filter(|(_, it)| it.is_whitespace());
            let mut start = 0;
            for end in blanks.map(|(at, _)| at).chain([list.len()]) {
                options.push(&list[std::mem::replace(&mut start, end)..end]);
            }
        }
        Ok(options.into_iter().map(str::trim).filter(|option| !option.is_empty()).collect())
    }

    fn nest(&self, name: &str) -> Result<Nest, Error> {
        let catalog = &self.registry.catalog;
        let anchor = Name::new(name);
        match name {
            "cgscc" => Ok(Nest::Cgscc { first_position: self.actions.len() }),
            _ if MANAGERS.contains(&name) => Ok(Nest::Group),
            _ if self.open.is_empty() && WHOLE_FILE.contains(&name) => Ok(Nest::Group),
            "any" => Ok(Nest::Anchor(None)),
            _ if name.contains('.') => match catalog.dialect(anchor.dialect().as_bytes()) {
                Some(dialect) if catalog.op(anchor).is_none() => {
                    let advice = suggestion(name, dialect.ops.iter().map(|op| op.name.as_str()));
                    let advice = advice.unwrap_or_default();
                    Err(self.malformed(&format!("is anchored on `{name}`, which is no op{advice}")))
                }
                _ => Ok(Nest::Anchor(Some(anchor))),
            },
            _ => {
                let outside = self.registry.outside_passes.keys().map(String::as_str);
                let advice = suggestion(name, outside.chain(MANAGERS)).unwrap_or_default();
                Err(self.malformed(&format!("has `{name}(`, which cannot hold passes{advice}")))
            }
        }
    }

    fn step(&self, name: &str, options: &[&str]) -> Result<Step, Error> {
        let catalog = &self.registry.catalog;
        let Some(pass) = catalog.pass(name) else {
            let known = catalog.passes.values().flat_map(|pass| pass.names());
            let advice = suggestion(name, known.chain(["verify"]));
            let advice = advice
                .as_deref()
                .unwrap_or("; `phiral list` shows the passes, and --load-pass-plugin adds more");
            return Err(Error(format!("unknown pass `{name}`{advice}")));
        };
        let option = |option: &&str| {
            let (key, value) = option.split_once('=').unwrap_or((option, ""));
            match (key.trim(), pass.options.as_slice()) {
                (key, known) if known.iter().any(|it| it == key) => {
                    Ok((Name::new(key), Name::new(unwrapped(value.trim()))))
                }
                (key, []) => {
                    Err(Error(format!("the pass `{name}` has no options, but is given `{key}`")))
                }
                (key, known) => Err(Error(format!(
                    "the pass `{name}` has no option `{key}`; it has {}",
                    known.join(", ")
                ))),
            }
        };
        let (mut anchors, mut cgscc) = (Vec::new(), None);
        for nest in &self.open {
            match *nest {
                Nest::Group => {}
                Nest::Cgscc { first_position } => cgscc = cgscc.or(Some(first_position)),
                Nest::Anchor(anchor) => anchors.push(anchor),
            }
        }
        let options = options.iter().map(option).collect::<Result<_, _>>()?;
        let (position, pass) = (self.actions.len(), pass.clone());
        Ok(Step { position, pass, options, anchors, cgscc, surveys: false })
    }
}

/// The characters of `text`, with their offsets, that are in no quotes and no inner brackets.
fn outside_brackets(
    text: &str,
    (open, close): (char, char),
) -> impl Iterator<Item = (usize, char)> {
    let (mut depth, mut quote) = (0_usize, None);
    text.char_indices().filter(move |&(_, mark)| {
        match quote {
            Some(opening) => quote = (mark != opening).then_some(opening),
            None if mark == '"' || mark == '\'' => quote = Some(mark),
            None if mark == open => depth += 1,
            None if mark == close && depth > 0 => depth -= 1,
            None => return depth == 0,
        }
        false
    })
}

/// An option's value without the quotes or braces that protect it.
fn unwrapped(value: &str) -> &str {
    let inside = |(open, close): (char, char)| value.strip_prefix(open)?.strip_suffix(close);
    [('"', '"'), ('\'', '\''), ('{', '}')].into_iter().find_map(inside).unwrap_or(value)
}
