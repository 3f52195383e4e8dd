//! The names of values and blocks. A value is visible in its region and those nested in it; a
//! block only in its region. Both may be used before they are defined.

use std::collections::hash_map::Entry;
use std::hash::{Hash, Hasher};
use std::ops::Range;

use phiral_sdk::{Block, Label, Span, Subject, Type, Value, name};
use rustc_hash::FxHashMap;

use super::Reader;
use crate::print::spell;
use crate::spelling::{decimal, decode_label, without_spacing};

/// A name with its sigil. Nearly all are short, and those compare as one word.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Key<'a> {
    Short(u64),
    Long(&'a [u8]),
}

impl Hash for Key<'_> {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            Self::Short(word) => word.hash(state),
            Self::Long(text) => text.hash(state),
        }
    }
}

impl<'a> Key<'a> {
    /// That of the first `length` bytes of `text`. No name has a zero byte.
    #[inline]
    fn new(text: &'a [u8], length: usize) -> Self {
        match text.first_chunk() {
            _ if !(1..=8).contains(&length) => Self::Long(&text[..length]),
            Some(&bytes) => Self::Short(u64::from_le_bytes(bytes) & u64::MAX >> (64 - 8 * length)),
            None => {
                Self::Short(text[..length].iter().rfold(0, |word, &it| word << 8 | u64::from(it)))
            }
        }
    }
}

#[derive(Default)]
pub(super) struct Names<'a> {
    /// Ranges of `values`: one name can stand for several results.
    visible: FxHashMap<Key<'a>, Range<usize>>,
    values: Vec<Value>,
    /// Each definition, with the one that it hides.
    history: Vec<(Key<'a>, Option<Range<usize>>)>,
    /// The values before this position may be hidden.
    floor: usize,
    awaited: FxHashMap<(&'a [u8], usize), (Value, Span)>,
    /// A span marks a block that is not defined yet.
    blocks: FxHashMap<Key<'a>, (Block, Option<Span>)>,
}

impl Names<'_> {
    pub(super) fn with_capacity(values: usize) -> Self {
        let visible = FxHashMap::with_capacity_and_hasher(values, Default::default());
        let (history, values) = (Vec::with_capacity(values), Vec::with_capacity(values));
        Self { visible, history, values, ..Self::default() }
    }
}

/// What the end of a region restores.
pub(super) struct Outer<'a> {
    history: usize,
    values: usize,
    floor: usize,
    blocks: FxHashMap<Key<'a>, (Block, Option<Span>)>,
}

fn with_label(name: &[u8], set: impl FnOnce(Label<'_>)) {
    match decimal(&name[1..]) {
        Some(number) => set(Label::Number(number)),
        None => set(Label::Text(&decode_label(&name[1..]))),
    }
}

/// The type of a placeholder whose use does not state one.
fn unstated() -> Type {
    Type::new(name!("builtin.unstated"), &[])
}

impl<'a> Reader<'a> {
    pub(super) fn enter_scope(&mut self, may_hide: bool) -> Outer<'a> {
        let names = &mut self.names;
        let (history, values, floor) = (names.history.len(), names.values.len(), names.floor);
        if may_hide {
            names.floor = values;
        }
        Outer { history, values, floor, blocks: std::mem::take(&mut names.blocks) }
    }

    pub(super) fn leave_scope(&mut self, outer: Outer<'a>) -> Option<()> {
        self.finish_blocks()?;
        let names = &mut self.names;
        // Clearing takes time in the size of the table, however little is in it.
        if outer.history == 0 && names.visible.capacity() <= 16 * names.history.len() {
            names.history.clear();
            names.visible.clear();
        }
        for (name, hidden) in names.history.drain(outer.history..).rev() {
            match hidden {
                Some(hidden) => names.visible.insert(name, hidden),
                None => names.visible.remove(&name),
            };
        }
        names.values.truncate(outer.values);
        (names.floor, names.blocks) = (outer.floor, outer.blocks);
        Some(())
    }

    #[inline]
    fn key(&self, name: Span) -> Key<'a> {
        Key::new(&self.text[name.start as usize..], (name.end - name.start) as usize)
    }

    fn mention(&self, subject: Subject, span: Span, defines: bool) {
        if self.wants_mentions {
            self.ir.mention(subject, span, defines);
        }
    }

    fn quote(&self, span: Span) -> String {
        format!("`{}`", String::from_utf8_lossy(self.text_at(span)))
    }

    /// The value that the text at `span` names, such as `%pair#1`.
    pub(super) fn use_value(&mut self, span: Span, ty: Option<Type>) -> Option<Value> {
        let text = self.text_at(span);
        let (name, index) = match text.iter().position(|&byte| byte == b'#') {
            Some(at) => (&text[..at], decimal(&text[at + 1..]).unwrap_or(usize::MAX)),
            None => (text, 0),
        };
        let named = Span { end: span.start + name.len() as u32, ..span };
        let value = match self.names.visible.get(&self.key(named)) {
            Some(group) if index < group.len() => self.names.values[group.start + index],
            Some(_) => return self.undefined(span),
            None => {
                let stand_in = || (self.ir.placeholder(ty.unwrap_or_else(unstated)), span);
                self.names.awaited.entry((name, index)).or_insert_with(stand_in).0
            }
        };
        self.mention(Subject::Value(value), named, false);
        match (self.ir.type_of(value), ty) {
            (actual, Some(stated)) if actual == stated => {}
            (actual, Some(stated)) if actual == unstated() => self.ir.set_type(value, stated),
            (actual, Some(stated)) => self.check_type(span, actual, stated)?,
            (_, None) => {}
        }
        Some(value)
    }

    fn check_type(&self, span: Span, actual: Type, stated: Type) -> Option<()> {
        if actual == stated || stated == unstated() || self.outline {
            return Some(());
        }
        // Types that are kept as text may differ in spacing alone.
        let essence = |ty: Type| without_spacing(spell(Some(self.ir), ty.into()).as_bytes());
        if essence(actual) == essence(stated) {
            return Some(());
        }
        let [actual, stated] = [actual, stated].map(|ty| spell(Some(self.ir), ty.into()));
        let name = self.quote(span);
        self.fail(span, format_args!("{name} has type `{actual}`, but is used as `{stated}`"))
    }

    /// Gives the name at `span` to `group`. Only the first of them gets a label.
    pub(super) fn define_values(&mut self, span: Span, group: &[Value]) -> Option<()> {
        let name = self.text_at(span);
        let hidden = self.bind(span, group)?;
        if hidden.is_some_and(|hidden| hidden >= self.names.floor) {
            return self.fail(span, format_args!("{} is defined twice", self.quote(span)));
        }
        with_label(name, |label| self.ir.set_label(group[0], label));
        group.iter().for_each(|&value| self.mention(Subject::Value(value), span, true));
        Some(())
    }

    /// Makes the name at `span` stand for `group`. Returns the position of what it hides.
    pub(super) fn bind(&mut self, span: Span, group: &[Value]) -> Option<Option<usize>> {
        let (name, key, start) = (self.text_at(span), self.key(span), self.names.values.len());
        group.iter().for_each(|&value| self.names.values.push(value));
        let hidden = self.names.visible.insert(key, start..start + group.len());
        self.names.history.push((key, hidden.clone()));
        for (index, &value) in group.iter().enumerate() {
            if !self.names.awaited.is_empty()
                && let Some((stand_in, used)) = self.names.awaited.remove(&(name, index))
            {
                self.check_type(used, self.ir.type_of(value), self.ir.type_of(stand_in))?;
                self.ir.replace_uses(stand_in, value);
            }
        }
        Some(hidden.map(|hidden| hidden.start))
    }

    pub(super) fn use_block(&mut self, span: Span) -> Block {
        let key = self.key(span);
        let create = || (self.ir.create_block(), Some(span));
        let block = self.names.blocks.entry(key).or_insert_with(create).0;
        self.mention(Subject::Block(block), span, false);
        block
    }

    /// The block whose label stands at `span`. It is in no region yet.
    pub(super) fn define_block(&mut self, span: Span) -> Option<Block> {
        let (name, key) = (self.text_at(span), self.key(span));
        let block = match self.names.blocks.entry(key) {
            Entry::Vacant(entry) => entry.insert((self.ir.create_block(), None)).0,
            Entry::Occupied(mut entry) => match entry.get_mut().1.take() {
                Some(_) => entry.get().0,
                None => {
                    return self.fail(span, format_args!("{} is defined twice", self.quote(span)));
                }
            },
        };
        with_label(name, |label| self.ir.set_block_label(block, label));
        self.mention(Subject::Block(block), span, true);
        Some(block)
    }

    fn undefined<T>(&self, span: Span) -> Option<T> {
        self.fail(span, format_args!("{} is not defined", self.quote(span)))
    }

    fn report_undefined(&self, spans: impl Iterator<Item = Span>) -> Option<()> {
        let mut spans: Vec<_> = spans.collect();
        spans.sort_by_key(|span| span.start);
        spans.iter().for_each(|&span| _ = self.undefined::<()>(span));
        spans.is_empty().then_some(())
    }

    pub(super) fn finish_blocks(&self) -> Option<()> {
        self.report_undefined(self.names.blocks.values().filter_map(|&(_, awaited)| awaited))
    }

    pub(super) fn finish_values(&mut self) -> Option<()> {
        if !self.names.awaited.is_empty() && self.ir.setting("fragment").is_some() {
            for ((name, _), (value, _)) in self.names.awaited.drain() {
                self.ir.set_label(value, Label::Text(&name[1..]));
            }
        }
        self.report_undefined(self.names.awaited.values().map(|&(_, span)| span))
    }
}
