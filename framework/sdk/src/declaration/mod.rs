//! What the sdk does with the [`Definition`] of an op, a type or an attribute, whether that comes
//! from a dialect file or from [`define_ops!`](crate::define_ops).
#![allow(missing_docs)]

mod bindings;
mod dialect_attributes;
mod form;
mod implied;
mod instance;
mod interfaces;
mod reference;
mod verify;
pub mod views;

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU32, Ordering};

pub(crate) use bindings::{Bindings, number_of};
pub use dialect_attributes::DialectAttributes;
pub(crate) use form::Form;
pub(crate) use implied::ImpliedRegion;
pub(crate) use instance::{Instance, segments_name, split};
pub(crate) use interfaces::attachments;
pub use interfaces::{Declarations, DeclaredInterfaces};
pub use phiral_schema::*;
pub(crate) use reference::{Section, section};
use rustc_hash::FxHashMap;

use crate::syntax::{AsmParser, AsmPrinter, Reader, Writer};
use crate::{Attr, Name, Type};

/// The syntax of an op of `define_ops!`: a rule of a generated parser.
#[derive(Clone, Copy)]
pub struct Hooks {
    pub read: fn(&mut Reader<'_>) -> Option<()>,
    pub write: fn(&mut Writer<'_>) -> Option<()>,
    /// The rule, as the reference shows it.
    pub show: fn() -> String,
    /// Why the rule does not fit the definition, if it does not.
    pub check: fn(&Definition) -> Result<(), String>,
}

/// A `syntax` of a dialect file.
#[derive(Clone, Copy)]
pub struct RustSyntax {
    pub read: fn(&mut AsmParser<'_>) -> Option<()>,
    pub print: fn(&mut AsmPrinter<'_>) -> Option<()>,
}

/// One declared op, type or attribute.
#[derive(Clone, Copy)]
pub struct Declaration {
    #[doc(hidden)]
    pub definition: &'static Definition,
    #[doc(hidden)]
    pub hooks: Option<Hooks>,
    #[doc(hidden)]
    pub verify_term: fn(Attr) -> Result<(), String>,
}

impl Declaration {
    #[doc(hidden)]
    pub const fn of(definition: &'static Definition) -> Self {
        Self { definition, hooks: None, verify_term: |_| Ok(()) }
    }
}

/// A declaration with what is worked out from it on first use.
pub(crate) struct Declared {
    pub(crate) declaration: Declaration,
    pub(crate) rust_syntax: &'static [RustSyntax],
    linked: OnceLock<Box<Linked>>,
}

/// Each list has an entry for each part.
pub(crate) struct Linked {
    pub(crate) definition: &'static Definition,
    /// Tells it from all others in this library.
    serial: u32,
    /// Whether it has no region and no successor.
    is_flat: bool,
    pub(crate) names: Vec<Name>,
    /// The only thing that meets its constraint, if that depends on no other part.
    fixed: Vec<Option<Attr>>,
    pub(crate) defaults: Vec<Option<Attr>>,
    /// The parts that a constraint names.
    referenced: PartSet,
    /// The parts whose types the syntax has a place for.
    pub(crate) typed: PartSet,
    /// The attributes that the syntax has a place for.
    pub(crate) spelled: PartSet,
    /// Whether its operands, and its results, have segment sizes.
    has_segments: [bool; 2],
    /// The signatures of its recipes, each once it is needed.
    recipes: Vec<OnceLock<Self>>,
}

impl Declared {
    pub(crate) fn linked(&self) -> &Linked {
        self.linked.get_or_init(|| Box::new(Linked::of(self.declaration.definition)))
    }
}

impl Linked {
    pub(crate) fn of(definition: &'static Definition) -> Self {
        static COUNT: AtomicU32 = AtomicU32::new(0);
        let parts = definition.parts;
        let mut linked = Self {
            definition,
            serial: COUNT.fetch_add(1, Ordering::Relaxed),
            is_flat: !parts
                .iter()
                .any(|it| matches!(it.role, Role::Region(_) | Role::Successor(_))),
            names: parts.iter().map(|part| Name::new(part.name)).collect(),
            fixed: vec![None; parts.len()],
            defaults: vec![None; parts.len()],
            referenced: parts.iter().fold(0, |all, part| all | part.constraint.references()),
            typed: 0,
            spelled: 0,
            has_segments: [Role::Operand, Role::Result].map(|role| definition.has_segments(role)),
            recipes: definition.recipes.iter().map(|_| OnceLock::new()).collect(),
        };
        let none = Bindings::new(&linked);
        let fixed = |part: &Part| {
            (part.constraint.references() == 0).then(|| none.build(&part.constraint))?
        };
        let fixed = parts.iter().map(fixed).collect();
        let defaults = parts.iter().map(|part| none.default_of(part)).collect();
        drop(none);
        (linked.fixed, linked.defaults) = (fixed, defaults);
        Step::walk(definition.syntax.unwrap_or_default(), &mut |step| match step {
            Step::Type(part) | Step::ResultTypes(part) => linked.typed |= 1 << part,
            Step::Attribute(part, _) | Step::Flag(part, _) => linked.spelled |= 1 << part,
            Step::Rust(_, parts) => linked.spelled |= parts,
            Step::Signature => {
                let found = SIGNATURE.iter().filter_map(|name| definition.position(name));
                found.for_each(|part| linked.spelled |= 1 << part);
            }
            _ => {}
        });
        linked
    }

    /// The property that divides its operands or its results, if it has one.
    pub(crate) fn segments(&self, role: Role) -> Option<Name> {
        self.has_segments[usize::from(role == Role::Result)].then(|| segments_name(role))
    }
}

/// The properties that a function's signature stands for.
pub(crate) const SIGNATURE: [&str; 3] = ["function_type", "arg_attrs", "res_attrs"];

/// The declarations of one dialect. Nothing is interned until one is asked for.
pub(crate) struct DeclarationTable {
    pub(crate) all: Vec<Declared>,
    positions: OnceLock<FxHashMap<(Sort, Name), usize>>,
}

impl DeclarationTable {
    pub(crate) fn new(
        all: impl Iterator<Item = Declaration>,
        rust_syntax: &'static [RustSyntax],
    ) -> Self {
        let declared = |declaration| Declared { declaration, rust_syntax, linked: OnceLock::new() };
        let mut listed = Vec::with_capacity(all.size_hint().1.unwrap_or(0));
        listed.extend(all.map(declared));
        Self { all: listed, positions: OnceLock::new() }
    }

    pub(crate) fn definitions(&self) -> impl Iterator<Item = &'static Definition> {
        self.all.iter().map(|declared| declared.declaration.definition)
    }

    /// Why rules of `define_ops!` do not fit their declarations, if any do not.
    pub(crate) fn check_rules(&self) -> Result<(), String> {
        let all = self.all.iter().map(|declared| declared.declaration);
        let causes: Vec<_> = all.filter_map(|it| (it.hooks?.check)(it.definition).err()).collect();
        if causes.is_empty() { Ok(()) } else { Err(causes.join("\n")) }
    }

    pub(crate) fn get(&self, sort: Sort, name: Name) -> Option<&Declared> {
        let positions = self.positions.get_or_init(|| {
            self.definitions().map(|it| (it.sort, Name::new(it.name))).zip(0..).collect()
        });
        Some(&self.all[*positions.get(&(sort, name))?])
    }
}

/// The parameters of a type or a node.
pub fn parameters(term: Attr) -> &'static [Attr] {
    term.as_type().map_or_else(|| term.items(), Type::params)
}
