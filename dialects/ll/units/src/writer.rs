//! The text of a unit. Symbols are in the order of their names, and types, attribute groups and
//! metadata are numbered as they are met, so nothing shows of the rest of the module.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::hash::Hash;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::contents::{Contents, Role};
use crate::headers::Appearance;
use crate::module::Module;
use crate::symbol::{Id, Kind};
use crate::tokens::{bare, number, references};
use crate::{PROMOTED, debug_info};

/// What all units share.
pub(crate) struct Whole<'a> {
    module: &'a Module<'a>,
    names: &'a [String],
    is_shared: Vec<bool>,
    is_for_library: bool,
    /// The debug information that some variable points to.
    attached: FxHashSet<u32>,
}

impl<'a> Whole<'a> {
    pub(crate) fn new(module: &'a Module<'a>, names: &'a [String], units: &[Contents]) -> Self {
        let mut is_shared = vec![false; module.symbols.len()];
        for (&id, role) in units.iter().flat_map(|unit| &unit.roles) {
            is_shared[id] |= matches!(role, Role::Import | Role::Declaration);
        }
        Self {
            module,
            names,
            is_shared,
            is_for_library: module.has_flag("PIC Level") && !module.has_flag("PIE Level"),
            attached: debug_info::attached(module, 0..module.symbols.len()),
        }
    }

    pub(crate) fn write(&self, unit: &Contents, is_anchor: bool) -> String {
        let module = self.module;
        let mut writer = Writer {
            whole: self,
            unit,
            out: String::new(),
            types: Numbering::default(),
            attributes: Numbering::default(),
            metadata: Numbering::default(),
        };
        writer.symbols();
        writer.attributes_and_metadata(is_anchor);
        let rest = std::mem::take(&mut writer.out);
        for line in module.preamble.iter().chain(module.assembly.iter().filter(|_| is_anchor)) {
            writer.out.extend([line, "\n"]);
        }
        // A type must be complete before an instruction needs its size.
        while let Some((number, name)) = writer.types.next_to_define() {
            let _ = write!(writer.out, "%.type{number} = ");
            writer.line(module.types[name]);
        }
        writer.out + &rest
    }
}

/// Numbers things as they are met, and hands each out once to be defined.
#[derive(Default)]
struct Numbering<T> {
    numbers: FxHashMap<T, usize>,
    met: Vec<T>,
    defined: usize,
}

impl<T: Copy + Eq + Hash> Numbering<T> {
    fn of(&mut self, thing: T) -> usize {
        *self.numbers.entry(thing).or_insert_with(|| {
            self.met.push(thing);
            self.met.len() - 1
        })
    }

    fn next_to_define(&mut self) -> Option<(usize, T)> {
        let thing = *self.met.get(self.defined)?;
        self.defined += 1;
        Some((self.defined - 1, thing))
    }
}

struct Writer<'a> {
    whole: &'a Whole<'a>,
    unit: &'a Contents,
    out: String,
    types: Numbering<&'a str>,
    attributes: Numbering<u32>,
    metadata: Numbering<u32>,
}

impl Writer<'_> {
    fn symbols(&mut self) {
        let &Whole { module, names, is_for_library, .. } = self.whole;
        let mut symbols: Vec<_> = self.unit.roles.iter().map(|(&id, &role)| (id, role)).collect();
        symbols.sort_unstable_by_key(|&(id, role)| {
            let symbol = &module.symbols[id];
            // Programs walk a section as a table, in the order of the source.
            let is_ordered =
                role == Role::Own && symbol.kind == Kind::Variable && symbol.has_section;
            // LLVM reads the address of a numbered block only before that block's function.
            (symbol.kind == Kind::Function, is_ordered.then_some(id), &names[id])
        });
        let emitted = symbols.iter().filter(|(_, role)| matches!(role, Role::Own | Role::Copy));
        let comdats: BTreeSet<_> =
            emitted.filter_map(|&(id, _)| module.symbols[id].comdat).collect();
        for line in comdats.into_iter().filter_map(|name| module.comdats.get(name)) {
            self.out.extend([line, "\n"]);
        }
        for (id, role) in symbols {
            let symbol = &module.symbols[id];
            if !symbol.is_defined {
                self.line(symbol.text);
                continue;
            }
            let appearance =
                Appearance { role, is_shared: self.whole.is_shared[id], is_for_library };
            self.line(&appearance.first_line(symbol));
            if role != Role::Declaration && symbol.kind == Kind::Function {
                self.line(symbol.body);
            }
        }
    }

    fn attributes_and_metadata(&mut self, is_anchor: bool) {
        let Whole { module, attached, .. } = self.whole;
        while let Some((number, group)) = self.attributes.next_to_define() {
            let _ = write!(self.out, "attributes #{number} = ");
            self.line(module.attributes.get(&group).unwrap_or(&"{ }"));
        }
        for line in &module.named_metadata {
            self.line(line);
        }
        let own = self.unit.roles.iter().filter(|&(_, &role)| role == Role::Own);
        let own = debug_info::attached(module, own.map(|(&id, _)| id));
        let has_variable = |node| own.contains(&node) || is_anchor && !attached.contains(&node);
        while let Some((number, node)) = self.metadata.next_to_define() {
            let _ = write!(self.out, "!{number} = ");
            let node = module.metadata.get(&node).unwrap_or(&"!{}");
            self.line(&debug_info::for_unit(module, node, is_anchor, has_variable));
        }
    }

    /// Writes `text` with the unit's own names and numbers.
    fn line(&mut self, text: &str) {
        let module = self.whole.module;
        let (mut references, mut copied) = (references(text), 0);
        while let Some(at) = references.next() {
            let reference = &text[at.clone()];
            let (sigil, numbered) = (reference.as_bytes()[0], number(reference));
            if sigil == b'%' && numbered.is_some() {
                continue;
            }
            self.out.push_str(&text[copied..at.start]);
            copied = at.end;
            let _ = match (sigil, numbered) {
                (b'@', _) => self.symbol(module.id(bare(reference))),
                (b'#', Some(group)) => write!(self.out, "#{}", self.attributes.of(group)),
                (b'!', Some(node)) => write!(self.out, "!{}", self.metadata.of(node)),
                // An offset in the source, which only the front end can read.
                (b'!', None) if reference == "!srcloc" && self.out.ends_with(", ") => {
                    self.out.truncate(self.out.len() - 2);
                    copied = references.next().map_or(copied, |node| node.end);
                    Ok(())
                }
                _ => match module.types.get_key_value(reference) {
                    Some((name, _)) => write!(self.out, "%.type{}", self.types.of(name)),
                    None => self.out.write_str(reference),
                },
            };
        }
        self.out.extend([&text[copied..], "\n"]);
    }

    fn symbol(&mut self, id: Option<Id>) -> std::fmt::Result {
        // Metadata alone does not keep a symbol.
        let Some(id) = id.filter(|id| self.unit.roles.contains_key(id)) else {
            return self.out.write_str("null");
        };
        let is_promoted = self.whole.is_shared[id] && self.whole.module.symbols[id].is_local();
        write!(self.out, "@\"{}{}\"", self.whole.names[id], if is_promoted { PROMOTED } else { "" })
    }
}
