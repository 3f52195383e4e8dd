//! Attributes of functions, calls, results and parameters, and calling conventions.

use phiral_sdk::{Attr, Name, Type};
use smallvec::SmallVec;

use super::tokens::string;
use super::{Read, Reader};
use crate::text::convention;
use crate::text::escape::unquote;
use crate::text::syntax::{Children, Node, Parts, Rule};
use crate::{Attribute, Constant, keys, symbols};

type Items = SmallVec<[Attr; 8]>;

const ALLOCATION_KINDS: [&[u8]; 6] =
    [b"alloc", b"realloc", b"free", b"uninitialized", b"zeroed", b"aligned"];

/// The attribute sets of the parameters or arguments that have been read so far.
#[derive(Default)]
pub(super) struct ParamSets(Items);

impl ParamSets {
    #[inline]
    pub(super) fn set(&mut self, index: usize, set: Attr) {
        self.0.resize(index, cached!(Attr, Attr::list(&[])));
        self.0.push(set);
    }
}

impl Reader<'_> {
    /// The list for a `value_attributes` or a `function_attributes`.
    #[inline]
    pub(super) fn attributes(&mut self, node: Node<'_>) -> Read<Attr> {
        self.remembered(node.text().trim_ascii_end(), |reader| {
            let items: Read<Items> = node.children().map(|item| reader.attribute(item)).collect();
            Ok(Attr::list(&items?))
        })
    }

    #[inline]
    pub(super) fn set_param_attributes(&mut self, sets: &ParamSets) {
        if !sets.0.is_empty() {
            self.set(&keys::PARAM_ATTRS, Attr::list(&sets.0));
        }
    }

    /// Takes the convention and the result's attributes that begin a header or a call.
    #[inline]
    pub(super) fn convention_and_result(&mut self, parts: &mut Children<'_>) -> Read {
        use Rule::{named_convention, numbered_convention, vector_length_convention};
        if let Some(named_convention | numbered_convention | vector_length_convention) =
            parts.next_rule()
            && let Some(convention) = self.convention(parts.part())?
        {
            self.set(&keys::CC, convention);
        }
        if let Some(node) = parts.next_if(Rule::value_attributes) {
            let set = self.attributes(node)?;
            self.set(&keys::RESULT_ATTRS, set);
        }
        Ok(())
    }

    /// None for C's.
    fn convention(&mut self, node: Node<'_>) -> Read<Option<Attr>> {
        let number = node.first().map(|number| self.count(number, 32)).transpose()?;
        Ok(match (node.rule(), number) {
            (Rule::named_convention, _) => {
                (node.text() != b"ccc").then(|| self.caches.word(node.text()))
            }
            (Rule::numbered_convention, Some(0)) => None,
            (Rule::numbered_convention, Some(number @ ..=convention::HIGHEST)) => {
                Some(convention::name(number).map_or(Attr::int(number as i64), Attr::string))
            }
            (Rule::vector_length_convention, None) => Some("riscv_vls_cc(128)".into()),
            (Rule::vector_length_convention, Some(bits @ 32..=65536)) if bits.is_power_of_two() => {
                Some(Attr::string(format!("riscv_vls_cc({bits})")))
            }
            _ => return self.fail(node, "there is no such calling convention"),
        })
    }

    pub(super) fn attribute(&mut self, node: Node<'_>) -> Read<Attr> {
        let mut parts = node.children();
        let (keyword, params) = match node.rule() {
            Rule::value_keyword | Rule::function_keyword => {
                return Ok(self.caches.word(node.text()));
            }
            Rule::group_id => return Ok(self.symbol(symbols::group_space(), node)?.into()),
            Rule::string_attribute => {
                let key = unquote(parts.part().text());
                return Ok(Attribute::string(key, unquote(parts.next().map_or(&[], Node::text))));
            }
            Rule::align_attribute => ("align", one(self.alignment(parts.part())?)),
            Rule::number_attribute => (parts.part().as_str(), self.numbers(node)?),
            Rule::type_attribute => (parts.part().as_str(), one(self.type_attr(&mut parts)?)),
            Rule::range_attribute => ("range", self.range(node)?),
            Rule::initializes_attribute => {
                let bounds: Read<Items> = parts.map(|bound| self.integer_attr(bound)).collect();
                ("initializes", bounds?.chunks(2).map(Attr::list).collect())
            }
            Rule::captures_attribute => ("captures", self.qualified_words(parts)),
            Rule::memory_attribute => ("memory", self.memory(node)?),
            Rule::class_attribute if parts.next_rule() == Some(Rule::count) => {
                ("nofpclass", one(self.count_attr(parts.part(), 10)?))
            }
            Rule::class_attribute => ("nofpclass", self.qualified_words(parts)),
            Rule::unwind_table_attribute => ("uwtable", self.qualified_words(parts)),
            _ => {
                let kinds = unquote(parts.part().text());
                if !kinds.split(|&byte| byte == b',').all(|kind| ALLOCATION_KINDS.contains(&kind)) {
                    let known = "alloc, realloc, free, uninitialized, zeroed and aligned";
                    return self.fail(node, format_args!("the kinds of allocation are {known}"));
                }
                ("allockind", one(string(node)))
            }
        };
        Ok(Attribute::keyword(Name::new(keyword), &params))
    }

    fn numbers(&mut self, node: Node<'_>) -> Read<Items> {
        let mut parts = node.children();
        let (keyword, first, second) = (parts.part().as_str(), parts.part(), parts.next());
        match (keyword, second) {
            ("allocsize" | "vscale_range", _) => [first]
                .into_iter()
                .chain(second)
                .map(|number| self.count_attr(number, 32))
                .collect(),
            (_, Some(second)) => self.fail(second, format_args!("`{keyword}` takes one number")),
            ("alignstack", _) => self.alignment(first).map(one),
            _ if self.count(first, 64)? == 0 => {
                self.fail(first, format_args!("`{keyword}` needs at least one byte"))
            }
            _ => self.count_attr(first, 64).map(one),
        }
    }

    fn range(&mut self, node: Node<'_>) -> Read<Items> {
        let mut parts = node.children();
        let ty = self.ty(&mut parts)?;
        let Some(width) = Type::int_width(ty) else {
            return self.fail(node, "a range needs an integer type");
        };
        let mut items = one(ty.into());
        for bound in parts {
            let value = self.big_integer(bound)?;
            if value.bits() > width.into() {
                return self.fail(bound, format_args!("this does not fit `i{width}`"));
            }
            items.push(Constant::big_int(ty, &value).content);
        }
        if items[1] == items[2] && items[1] != Attr::int(0) {
            return self.fail(node, "only the empty range may end where it starts, which is at 0");
        }
        Ok(items)
    }

    fn memory(&mut self, node: Node<'_>) -> Read<Items> {
        let effects = self.qualified_words(node.children());
        if !effects.is_sorted_by_key(|effect| !effect.items().is_empty()) {
            return self.fail(node, "the access without a location must come first");
        }
        Ok(effects)
    }

    /// Each word, or for `place: word` the list of both.
    fn qualified_words(&mut self, mut parts: Children<'_>) -> Items {
        let mut items = Items::new();
        while let Some(node) = parts.next() {
            let word = self.caches.word(node.text());
            items.push(match node.rule() {
                Rule::returned_captures | Rule::memory_location => {
                    Attr::list(&[word, self.caches.word(parts.part().text())])
                }
                _ => word,
            });
        }
        items
    }
}

fn one(item: Attr) -> Items {
    Items::from_slice(&[item])
}
