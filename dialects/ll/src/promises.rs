//! What function attributes say of a call.

use std::num::NonZeroU64;

use phiral_sdk::{Attr, Field, Ir, Op, Symbol, memo};

use crate::reach::Reach;
use crate::{Attribute, AttributeSet, CallOp, keys};

bitflags::bitflags! {
    /// The keywords that bear on what a call may do.
    #[derive(Clone, Copy, Default)]
    pub(crate) struct Keywords: u16 {
        const NO_UNWIND = 1;
        const WILL_RETURN = 1 << 1;
        const SPECULATABLE = 1 << 2;
        const NO_FREE = 1 << 3;
        const NO_SYNC = 1 << 4;
        /// Two such calls are not one: they depend on the state around them.
        const UNIQUE = 1 << 5;
        const RETURNS_TWICE = 1 << 6;
        const BUILTIN = 1 << 7;
        const NO_BUILTIN = 1 << 8;
        /// A sanitizer watches the function.
        const SANITIZED = 1 << 9;
    }
}

/// The default promises nothing.
#[derive(Clone, Copy, Default)]
pub(crate) struct Promises {
    pub(crate) reach: Reach,
    pub(crate) keywords: Keywords,
    pub(crate) allocates: bool,
}

impl Promises {
    /// What the attributes of `call` and of its callee say, and its bundles.
    pub(crate) fn of_call(ir: &Ir, call: CallOp) -> Self {
        memo!(CALLS: (NonZeroU64, Option<Symbol>, [Option<Attr>; 2]) => Promises);
        let find = || {
            let (callee, mut promises) = (call.callee_summary(ir), Self::default());
            promises
                .add(ir, AttributeSet::of(callee.and_then(|it| it.field(&keys::FUNCTION_ATTRS))));
            promises.reach = promises.reach.with_bundles(ir, call);
            promises.add(ir, call.function_attrs(ir));
            promises
        };
        let fields = ir.attrs(call.into());
        let stamp = ir.module_stamp().filter(|_| Field::find(fields, &keys::BUNDLES).is_none());
        stamp.map_or_else(find, |stamp| {
            let written =
                [&keys::FUNCTION_TYPE, &keys::FUNCTION_ATTRS].map(|key| Field::find(fields, key));
            CALLS.get_or((stamp, call.callee_symbol(ir), written), find)
        })
    }

    /// What the attributes of the definition `function` say.
    pub(crate) fn of_function(ir: &Ir, function: Op) -> Self {
        let mut promises = Self::default();
        promises.add(ir, AttributeSet::of(ir.attr(function, &keys::FUNCTION_ATTRS)));
        promises
    }

    pub(crate) fn add(&mut self, ir: &Ir, attributes: AttributeSet) {
        memo!(LISTS: usize => Listed);
        let mut reach = None;
        for list in attributes.lists(ir).filter(|list| !list.is_empty()) {
            let listed = LISTS.get_or(list.address(), || Listed::of(list));
            reach = listed.reach.or(reach);
            self.keywords |= listed.keywords;
            self.allocates = listed.allocates.unwrap_or(self.allocates);
        }
        self.reach = self.reach.within(reach.unwrap_or_default());
    }

    pub(crate) fn has(self, keywords: Keywords) -> bool {
        self.keywords.contains(keywords)
    }
}

/// What one list says, without its groups. A later one overrides what is optional.
#[derive(Clone, Copy, Default)]
struct Listed {
    reach: Option<Reach>,
    keywords: Keywords,
    allocates: Option<bool>,
}

impl Listed {
    fn of(list: AttributeSet) -> Self {
        let mut listed = Self { reach: Reach::listed(list), ..Self::default() };
        for attribute in list.items() {
            let Attribute::Keyword(keyword, params) = attribute else { continue };
            listed.keywords |= match keyword.as_bytes() {
                b"nounwind" => Keywords::NO_UNWIND,
                b"willreturn" => Keywords::WILL_RETURN,
                b"speculatable" => Keywords::SPECULATABLE,
                b"nofree" => Keywords::NO_FREE,
                b"nosync" => Keywords::NO_SYNC,
                b"nomerge" | b"strictfp" => Keywords::UNIQUE,
                b"returns_twice" => Keywords::RETURNS_TWICE,
                b"builtin" => Keywords::BUILTIN,
                b"nobuiltin" => Keywords::NO_BUILTIN,
                b"allockind" => {
                    let kinds = params.iter().filter_map(|kinds| kinds.as_str());
                    listed.allocates =
                        Some(kinds.flat_map(|it| it.split(',')).any(|it| it == "alloc"));
                    continue;
                }
                other if other.starts_with(b"sanitize_") => Keywords::SANITIZED,
                _ => continue,
            };
        }
        listed
    }
}
