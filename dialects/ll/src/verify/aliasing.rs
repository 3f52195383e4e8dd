//! The metadata that alias analysis trusts: `!tbaa` tags, scope lists and access groups.

use phiral_sdk::{Attr, NESTING_LIMIT, memo, name};

use super::{Check, Verifier, role_key, shown};
use crate::aliasing::{is_distinct, is_node, number, operands};
use crate::{Constant, TbaaTag, TbaaType};

/// A struct with more operands than this is worth remembering.
const FEW_OPERANDS: usize = 5;

memo! {
    /// The operands of the struct types that are well formed. Many functions name the same few.
    SOUND: Attr => ()
}

fn is_string(term: &Attr) -> bool {
    term.as_bytes().is_some()
}

fn is_scalar_form(ty: TbaaType) -> bool {
    match ty.items {
        [name, parent] => is_string(name) && is_node(*parent),
        [name, parent, offset] => is_string(name) && is_node(*parent) && number(*offset) == Some(0),
        _ => false,
    }
}

impl Verifier<'_> {
    pub(super) fn check_tbaa_tag(&mut self, node: Attr) -> Check {
        let items = self.tuple(node);
        let Some(tag) = TbaaTag::from_node(self.ir, node) else {
            fail!("a `!tbaa` tag must hold a base type, an access type and an offset")
        };
        let is_path = items.len() >= 3 && is_node(items[0]);
        let flag = match (items, tag.access.is_sized()) {
            ([_, _, flag], _) if !is_path => Some(flag),
            _ if !is_path => None,
            ([_, _, _, size, rest @ ..], true) if rest.len() < 2 && number(*size).is_some() => {
                rest.first()
            }
            (_, true) => fail!("a `!tbaa` tag of a sized type needs a size, and at most a flag"),
            ([_, _, _, rest @ ..], false) if rest.len() < 2 => rest.first(),
            _ => fail!("a `!tbaa` tag has three operands, and at most a flag"),
        };
        let is_flag = flag.is_none_or(|&flag| matches!(number(flag), Some(0 | 1)));
        ensure!(is_flag, "the flag of a `!tbaa` tag must be 0 or 1");
        if !tag.access.is_sized() {
            self.check_scalar_type(tag.access)?;
        }
        self.check_access_path(tag, items.get(2).copied().filter(|_| is_path))
    }

    /// A chain of parents that is longer than the limit, and no circle, is trusted from there.
    fn check_scalar_type(&mut self, mut ty: TbaaType) -> Check {
        let mut chain = smallvec::SmallVec::<[Attr; 8]>::new();
        while chain.len() < NESTING_LIMIT && !self.passed.pairs.contains(&scalar_key(ty.node)) {
            ensure!(
                !chain.contains(&ty.node),
                "the `!tbaa` type {} is its own parent",
                shown(ty.node)
            );
            let Some(parent) = ty.parent(self.ir).filter(|_| is_scalar_form(ty)) else {
                fail!("the `!tbaa` type {} must be a scalar: a name and a parent", shown(ty.node))
            };
            chain.push(ty.node);
            if parent.is_root() {
                break;
            }
            ty = parent;
        }
        self.can_hand_on &= chain.len() < NESTING_LIMIT;
        self.passed.pairs.extend(chain.into_iter().map(scalar_key));
        Ok(())
    }

    /// The fields at the tag's offset must lead from its base type to its access type.
    fn check_access_path(&self, tag: TbaaTag, stated: Option<Attr>) -> Check {
        let width = |offset: Attr| Some(Constant::from_attr(offset)?.ty);
        let (mut ty, mut offset) = (tag.base, tag.offset);
        let mut path = smallvec::SmallVec::<[Attr; 8]>::new();
        while path.len() < NESTING_LIMIT {
            ensure!(!path.contains(&ty.node), "the `!tbaa` type {} holds itself", shown(ty.node));
            ensure!(
                !ty.is_root(),
                "the base type of this `!tbaa` tag does not hold its access type"
            );
            path.push(ty.node);
            self.check_type_form(ty, tag.access.is_sized())?;
            let own = ty.entries().next().and_then(|entry| entry.get(1));
            let agrees = own.zip(stated).is_none_or(|(&own, stated)| width(own) == width(stated));
            ensure!(agrees, "a `!tbaa` tag and its types need offsets of one width");
            let arrives = ty.is_same(self.ir, tag.access);
            let is_inside_scalar = offset != 0 && (arrives || ty.items.len() == 2);
            ensure!(!is_inside_scalar, "the offset of this `!tbaa` tag is inside a scalar");
            if arrives {
                break;
            }
            let parent = || Some((ty.parent(self.ir).filter(|_| ty.entries().len() == 0)?, offset));
            let Some(next) = ty.field_at(self.ir, offset).or_else(parent) else {
                fail!("the `!tbaa` type {} has no field at offset {offset}", shown(ty.node))
            };
            (ty, offset) = next;
        }
        Ok(())
    }

    fn check_type_form(&self, ty: TbaaType, is_sized: bool) -> Check {
        let symbol = ty.node.as_symbol().filter(|_| ty.items.len() > FEW_OPERANDS);
        let key = symbol.and_then(|symbol| crate::symbols::value(self.ir, symbol));
        let node = ty.node;
        ensure!(
            ty.is_sized() == is_sized,
            "the `!tbaa` type {} has another form than its tag",
            shown(node)
        );
        if key.is_some_and(|key| SOUND.get(&key).is_some()) {
            return Ok(());
        }
        let count = ty.items.len();
        let is_whole = if is_sized {
            count.is_multiple_of(3) && number(ty.items[1]).is_some()
        } else {
            is_string(&ty.items[0]) && (count == 2 || count % 2 == 1)
        };
        ensure!(is_whole, "the `!tbaa` type {} must hold a name, and whole fields", shown(node));
        let mut previous: Option<Constant> = None;
        for entry in ty.entries() {
            let is_field = is_node(entry[0]) && entry[1..].iter().all(|&it| number(it).is_some());
            ensure!(
                is_field,
                "a field of the `!tbaa` type {} must be a type and numbers",
                shown(node)
            );
            let offset = entry.get(1).and_then(|&offset| Constant::from_attr(offset));
            let rises = previous.zip(offset).is_none_or(|(before, after)| {
                before.ty == after.ty && before.as_u64() <= after.as_u64()
            });
            ensure!(
                rises,
                "the offsets in the `!tbaa` type {} must rise, in one width",
                shown(node)
            );
            previous = offset;
        }
        if let Some(key) = key {
            SOUND.insert(key, ());
        }
        Ok(())
    }

    pub(super) fn check_scopes(&mut self, scopes: &[Attr]) -> Check {
        for &scope in scopes {
            if !self.passed.pairs.insert(role_key(name!("scope"), scope)) {
                continue;
            }
            let is_named = |node: Attr, first: &Attr| *first == node || is_string(first);
            let domain = match self.tuple(scope) {
                [first, domain] if is_named(scope, first) => *domain,
                [first, domain, text] if is_named(scope, first) && is_string(text) => *domain,
                _ => fail!(
                    "the scope {} must hold itself or a name, a domain, and at most a string",
                    shown(scope)
                ),
            };
            let fits = match self.tuple(domain) {
                [first] => is_named(domain, first),
                [first, text] => is_named(domain, first) && is_string(text),
                _ => false,
            };
            ensure!(
                fits,
                "the domain {} must hold itself or a name, and at most a string",
                shown(domain)
            );
        }
        Ok(())
    }

    pub(super) fn check_access_groups(&self, node: Attr) -> Check {
        let is_group =
            |&node: &Attr| operands(self.ir, node) == Some(&[]) && is_distinct(self.ir, node);
        let fits = self.tuple(node).iter().all(is_group);
        ensure!(fits, "an access group must be `distinct !{{}}`");
        Ok(())
    }
}

fn scalar_key(node: Attr) -> (Attr, Attr) {
    role_key(name!("scalar"), node)
}
