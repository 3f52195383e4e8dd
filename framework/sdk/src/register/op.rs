//! [`OpDef`]: what a dialect registers for one kind of op.

use crate::abi::{OpRecord, Slice};
use crate::declaration::{Definition, Hooks, Section, section};
use crate::{Arity, Declaration, Ir, Op, Traits, Value};

/// One kind of op. [`define_ops!`](crate::define_ops) writes these.
#[derive(Clone, Copy)]
#[must_use]
pub struct OpDef {
    pub(super) name: &'static str,
    summary: &'static str,
    traits: Traits,
    operands: Arity,
    results: Arity,
    regions: Arity,
    blocks: Arity,
    attributes: &'static [&'static str],
    definition: Option<&'static Definition>,
    hooks: Option<Hooks>,
    pub(super) verify: Option<fn(&Ir, Op)>,
    pub(super) fold: Option<fn(&mut Ir, Op) -> Option<Value>>,
}

/// Defines `const` methods that each set the field of their name.
macro_rules! setters {
    ($($(#[$doc:meta])* $field:ident: $type:ty = $value:expr;)*) => {$(
        $(#[$doc])*
        pub const fn $field(self, $field: $type) -> Self {
            Self { $field: $value, ..self }
        }
    )*};
}
pub(super) use setters;

impl OpDef {
    /// An op with nothing in it. `name` is the full one, such as `ll.add`.
    pub const fn new(name: &'static str, summary: &'static str) -> Self {
        let none = Arity::exactly(0);
        Self {
            name,
            summary,
            traits: Traits::NONE,
            operands: none,
            results: none,
            regions: none,
            blocks: none,
            attributes: &[],
            definition: None,
            hooks: None,
            verify: None,
            fold: None,
        }
    }

    /// The op that `definition` describes.
    #[doc(hidden)]
    pub const fn of(definition: &'static Definition) -> Self {
        let [operands, results, regions, blocks] = definition.arities();
        let named = Self::new(definition.name, definition.summary).traits(definition.traits);
        Self { operands, results, regions, blocks, definition: Some(definition), ..named }
    }

    setters! {
        /// What holds of every such op.
        traits: Traits = traits;
        /// How many operands it has.
        operands: Arity = operands;
        /// How many results it has.
        results: Arity = results;
        /// How many regions it has.
        regions: Arity = regions;
        /// How many successors, or incoming blocks, it has.
        blocks: Arity = blocks;
        /// The attributes that it must have.
        attributes: &'static [&'static str] = attributes;
        #[doc(hidden)]
        hooks: Option<Hooks> = hooks;
        /// Its own rules, checked once counts, attributes and dominance are sound.
        verify: fn(&Ir, Op) = Some(verify);
        /// Finds a value that exists already, or a constant, to replace its only result.
        fold: fn(&mut Ir, Op) -> Option<Value> = Some(fold);
    }

    pub(super) fn declaration(&self) -> Option<Declaration> {
        Some(Declaration { hooks: self.hooks, ..Declaration::of(self.definition?) })
    }

    /// The names of the attributes that it must have.
    pub(super) fn required(&self) -> Vec<Slice<'static, u8>> {
        let declared = self.definition.into_iter().flat_map(Definition::attributes);
        let declared = declared.filter(|part| part.is_required()).map(|part| part.name);
        self.attributes.iter().copied().chain(declared).map(Slice::of_str).collect()
    }

    pub(super) fn record<'a>(&self, required: &'a [Slice<'a, u8>]) -> OpRecord<'a> {
        OpRecord {
            name: Slice::of_str(self.name),
            summary: Slice::of_str(self.summary.trim()),
            traits: self.traits,
            operands: self.operands,
            results: self.results,
            regions: self.regions,
            blocks: self.blocks,
            required_attributes: Slice::new(required),
        }
    }

    /// Its section of the dialect's reference page.
    pub(super) fn reference(&self) -> String {
        if let Some(declaration) = self.declaration() {
            return section(&declaration).markdown(self.traits);
        }
        let count = |arity: Arity| match (arity.least, arity.most) {
            (_, 0) => Vec::new(),
            (least, most) if least == most => vec![least.to_string()],
            (least, u32::MAX) => vec![format!("{least} or more")],
            (least, most) => vec![format!("{least} to {most}")],
        };
        let rows = vec![
            ("Operands", count(self.operands)),
            ("Results", count(self.results)),
            ("Attributes", self.attributes.iter().map(|name| format!("`{name}`")).collect()),
            ("Regions", count(self.regions)),
            ("Successors", count(self.blocks)),
        ];
        Section { name: self.name.to_owned(), summary: self.summary, rows }.markdown(self.traits)
    }
}
