//! Reads a dialect file into the [`Definition`]s that the sdk works by.
//!
//! `source` finds the rules and the declarations, and `declarations` parses those. `scope` gathers
//! the parts of one op or term, `constraints`, `rules` and `recipes` resolve the names in it, and
//! `proof` shows that its syntax loses nothing. For a build script, `rust` writes the result out.

mod clauses;
mod constraints;
mod declarations;
mod enums;
mod lookahead;
mod proof;
mod recipes;
mod rules;
pub(crate) mod rust;
mod scope;
mod source;
mod tokens;

use std::ops::Range;

use phiral_schema::{Definition, Enum, Overloads, Recipe, Sort};

use declarations::{Declaration, Kind};
use scope::Scope;
use source::Source;
use tokens::Word;

/// What is wrong with a dialect file.
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Mistake {
    /// Where, in bytes.
    pub range: Range<usize>,
    /// The cause.
    pub message: String,
}

type Outcome<T> = Result<T, Mistake>;

fn refuse<T>(range: &Range<usize>, message: impl Into<String>) -> Outcome<T> {
    Err(Mistake { range: range.clone(), message: message.into() })
}

impl Mistake {
    /// `path:line:column: error: message`, then the line of `text` with the place marked.
    pub(crate) fn render(&self, path: &str, text: &str) -> String {
        let start = text[..self.range.start].rfind('\n').map_or(0, |at| at + 1);
        let line = text[start..].lines().next().unwrap_or_default();
        let before = text[start..self.range.start].chars().count();
        let width = text[self.range.clone()].lines().next().unwrap_or_default().chars().count();
        let number = text[..start].matches('\n').count() + 1;
        let marks = format!("{}{}", " ".repeat(before), "^".repeat(width.max(1)));
        format!("{path}:{number}:{}: error: {}\n{line}\n{marks}", before + 1, self.message)
    }
}

/// A dialect file that has no mistake. What it holds lives for good.
pub struct DialectFile {
    /// The prefix of its ops.
    pub name: &'static str,
    /// Where that stands in the file.
    pub range: Range<usize>,
    /// What it is for.
    pub summary: &'static str,
    /// Its ops, types and attributes, in the order of the file.
    pub entries: Vec<Entry>,
    enums: Vec<(&'static Enum, &'static str)>,
    /// The name and the documentation of each class, with the names of its parts.
    classes: Vec<(String, String, Vec<String>)>,
    /// The name of each `syntax`, with the paths that read and print it.
    rust_syntax: Vec<[String; 3]>,
}

/// One op, type or attribute of a [`DialectFile`].
pub struct Entry {
    /// What is declared.
    pub definition: &'static Definition,
    /// Where its name stands in the file.
    pub range: Range<usize>,
    /// Its classes, and theirs.
    classes: Vec<String>,
    /// Paths of Rust functions, each after the name of the op or class whose view it takes.
    verify: Vec<(String, String)>,
    fold: Vec<(String, String)>,
}

/// A file's rules, and its declarations as they are written.
struct File<'a> {
    source: Source<'a>,
    declarations: Vec<Declaration<'a>>,
    enums: Vec<&'static Enum>,
    /// The positions of the recipes among `declarations`, sorted by name.
    recipe_order: Vec<usize>,
    /// In that order.
    recipes: &'static [Recipe],
    /// Whether Rust will supply the functions that the file names.
    is_compiled: bool,
}

impl<'a> File<'a> {
    fn find(&self, kind: Kind, name: &str) -> Option<&Declaration<'a>> {
        self.declarations.iter().find(|it| it.kind == kind && it.name.text == name)
    }

    fn all(&self, kind: Kind) -> impl Iterator<Item = &Declaration<'a>> {
        self.declarations.iter().filter(move |it| it.kind == kind)
    }

    fn overloads(&self, name: &Word<'_>) -> Outcome<Overloads> {
        let name_at = |at: &usize| self.declarations[*at].name.text;
        let first = self.recipe_order.partition_point(|it| name_at(it) < name.text);
        let end = self.recipe_order.partition_point(|it| name_at(it) <= name.text);
        match u16::try_from(end) {
            Ok(end) if first < end.into() => Ok((first as u16, end)),
            Ok(_) => refuse(&name.range, format!("there is no recipe `{}`", name.text)),
            Err(_) => refuse(&name.range, format!("a file has at most {} recipes", u16::MAX)),
        }
    }

    fn recipes_in(&self, (first, end): Overloads) -> impl Iterator<Item = &Declaration<'a>> {
        self.recipe_order[first.into()..end.into()].iter().map(|&at| &self.declarations[at])
    }

    fn full_name(&self, name: &str) -> &'static str {
        format!("{}.{name}", self.source.dialect).leak()
    }
}

fn keep(text: &str) -> &'static str {
    text.to_owned().leak()
}

fn keep_one<T>(value: T) -> &'static T {
    Box::leak(Box::new(value))
}

impl DialectFile {
    /// Reads a file to load it. Syntax that needs Rust is left out.
    pub fn read(text: &str) -> Result<Self, Vec<Mistake>> {
        Self::read_for(text, false)
    }

    pub(crate) fn read_for(text: &str, is_compiled: bool) -> Result<Self, Vec<Mistake>> {
        // Spaces keep the offsets.
        let text =
            text.strip_prefix('\u{feff}').map_or(text.to_owned(), |rest| format!("   {rest}"));
        let text =
            text.split("\r\n").map(|it| it.replace('\r', "\n")).collect::<Vec<_>>().join("\r\n");
        let source = Source::read(&text).map_err(|mistake| vec![mistake])?;
        let declarations =
            all(source.declarations.iter().map(|raw| Declaration::parse(&text, raw)))?;
        all(declarations.iter().enumerate().map(|(at, one)| one.is_first(&declarations[..at])))?;
        let mut recipe_order: Vec<usize> =
            (0..declarations.len()).filter(|&at| declarations[at].kind == Kind::Recipe).collect();
        recipe_order.sort_by_key(|&at| declarations[at].name.text);
        let mut file = File {
            source,
            declarations,
            enums: Vec::new(),
            recipe_order,
            recipes: &[],
            is_compiled,
        };
        file.enums = all(file.all(Kind::Enum).map(|declared| enums::resolve(&file, declared)))?;
        let ordered = file.recipe_order.iter().map(|&at| &file.declarations[at]);
        file.recipes = all(ordered.map(|declared| recipes::resolve(&file, declared)))?.leak();

        let entries = all(file.declarations.iter().filter_map(|declared| {
            let sort = match declared.kind {
                Kind::Op => Sort::Op,
                Kind::Type => Sort::Type,
                Kind::Attribute => Sort::Attribute,
                Kind::Enum if declared.storage.is_none() => Sort::Attribute,
                _ => return None,
            };
            Some(Scope::resolve(&file, declared, sort))
        }))?;
        let class = |class| {
            let chain = scope::lineage(&file, class)?;
            let parts = chain.iter().flat_map(|it| &it.parts).map(|it| it.name.text.to_owned());
            Ok((class.name.text.to_owned(), class.documentation.clone(), parts.collect()))
        };
        let rust_syntax = |it: &Declaration<'_>| {
            [it.name.text, it.paths[0].text, it.paths[1].text].map(str::to_owned)
        };
        let documentation = file.all(Kind::Enum).map(|it| keep(&it.documentation));
        Ok(Self {
            name: keep(file.source.dialect),
            range: file.source.header.clone(),
            summary: keep(&file.source.summary),
            entries,
            enums: file.enums.iter().copied().zip(documentation).collect(),
            classes: all(file.all(Kind::Class).map(class))?,
            rust_syntax: file.all(Kind::Syntax).map(rust_syntax).collect(),
        })
    }
}

/// All of the values, or else the first mistake at each place.
fn all<T>(outcomes: impl Iterator<Item = Outcome<T>>) -> Result<Vec<T>, Vec<Mistake>> {
    let (mut values, mut mistakes) = (Vec::new(), Vec::<Mistake>::new());
    for outcome in outcomes {
        match outcome {
            Ok(value) => values.push(value),
            Err(mistake) if mistakes.iter().any(|earlier| earlier.range == mistake.range) => {}
            Err(mistake) => mistakes.push(mistake),
        }
    }
    if mistakes.is_empty() { Ok(values) } else { Err(mistakes) }
}
