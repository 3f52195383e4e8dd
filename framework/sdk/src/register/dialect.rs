//! Dialects: op definitions, and the hooks through which generic code asks about them.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::entry::{plain_trampoline, to_data, trampoline};
use super::{Attachment, Plugin, slices};
use crate::abi::{DialectRecord, OpRecord, Registrar, Slice, host};
use crate::declaration::{quoted, reference_section};
use crate::syntax::Syntax;
use crate::{Arity, Block, Declaration, Interface, Ir, Name, Op, Traits, Type, Use, Value};

/// One kind of op. [`define_ops!`](crate::define_ops) writes these.
#[derive(Clone, Copy)]
#[must_use]
pub struct OpDef {
    name: &'static str,
    summary: &'static str,
    traits: Traits,
    operands: Arity,
    results: Arity,
    regions: Arity,
    blocks: Arity,
    attributes: &'static [&'static str],
    declaration: Option<&'static Declaration>,
    verify: Option<fn(&Ir, Op)>,
    fold: Option<fn(&mut Ir, Op) -> Option<Value>>,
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
            declaration: None,
            verify: None,
            fold: None,
        }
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
        declaration: &'static Declaration = Some(declaration);
        /// Its own rules, checked once counts, attributes and dominance are sound.
        verify: fn(&Ir, Op) = Some(verify);
        /// Finds a value that exists already, or a constant, to replace its only result.
        fold: fn(&mut Ir, Op) -> Option<Value> = Some(fold);
    }

    /// Its section of the dialect's reference page.
    fn reference(&self) -> String {
        if let Some(declaration) = self.declaration {
            return declaration.reference();
        }
        let count = |arity: Arity| match (arity.least, arity.most) {
            (_, 0) => Vec::new(),
            (least, most) if least == most => vec![least.to_string()],
            (least, u32::MAX) => vec![format!("{least} or more")],
            (least, most) => vec![format!("{least} to {most}")],
        };
        let traits = (self.traits != Traits::NONE).then(|| self.traits.to_string());
        reference_section(
            self.name,
            self.summary,
            [
                ("Operands", count(self.operands)),
                ("Results", count(self.results)),
                ("Attributes", quoted(self.attributes)),
                ("Regions", count(self.regions)),
                ("Successors", count(self.blocks)),
                ("Traits", Vec::from_iter(traits)),
            ],
        )
    }
}

/// A constant cannot grow a list, so [`Dialect::implements`] fills places that are set aside.
const IMPLEMENTS_PLACES: usize = 32;

/// A family of ops, types and attributes whose names share a prefix.
#[derive(Clone, Copy)]
#[must_use]
pub struct Dialect {
    name: &'static str,
    summary: &'static str,
    ops: &'static [OpDef],
    terms: &'static [Declaration],
    open: bool,
    phi: &'static str,
    hint_attributes: &'static [&'static str],
    location_attributes: &'static [&'static str],
    implemented: [Option<Attachment>; IMPLEMENTS_PLACES],
    interfaces: &'static [Attachment],
    verify: fn(&Ir, &[Op]),
    traits: fn(&Ir, Op) -> Traits,
    fold: fn(&mut Ir, Op) -> Option<Value>,
    undefined: fn(&mut Ir, Type, Block) -> Option<Value>,
    drop_debug_use: fn(&mut Ir, Use),
    describe_type: fn(Type) -> Option<String>,
}

impl Dialect {
    /// The dialect whose ops are called `name.*`.
    pub const fn new(name: &'static str, summary: &'static str, ops: &'static [OpDef]) -> Self {
        Self {
            name,
            summary,
            ops,
            terms: &[],
            open: false,
            phi: "",
            hint_attributes: &[],
            location_attributes: &[],
            implemented: [None; _],
            interfaces: &[],
            verify: |_, _| {},
            traits: |_, _| Traits::NONE,
            fold: |_, _| None,
            undefined: |_, _, _| None,
            drop_debug_use: |ir, site| ir.erase(site.op),
            describe_type: |_| None,
        }
    }

    setters! {
        /// Its types and attributes, from [`define_terms!`](crate::define_terms).
        terms: &'static [Declaration] = terms;
        /// The interfaces of its ops and types, and any number of its own.
        interfaces: &'static [Attachment] = interfaces;
        /// Accepts ops that it does not list. They have any counts, and dynamic traits.
        open: bool = open;
        /// The full name of its phi. Without one, values merge in block arguments.
        phi: &'static str = phi;
        /// The attributes whose role is [`Hint`](crate::Role::Hint).
        hint_attributes: &'static [&'static str] = hint_attributes;
        /// The attributes whose role is [`Location`](crate::Role::Location).
        location_attributes: &'static [&'static str] = location_attributes;
        /// Checks all of one entity's ops of this dialect, given in the written order, once
        /// counts, attributes and dominance are sound. After a pass, some that are
        /// [`SELF_CONTAINED`](Traits::SELF_CONTAINED) are left out.
        verify: fn(&Ir, &[Op]) = verify;
        /// More traits for one instance of a [`DYNAMIC`](Traits::DYNAMIC) op. The structural
        /// ones (terminator, phi, debug, function) count only in an [`OpDef`].
        traits: fn(&Ir, Op) -> Traits = traits;
        /// Folds the ops whose definition has no folder of its own.
        fold: fn(&mut Ir, Op) -> Option<Value> = fold;
        /// Answers [`Ir::undefined`].
        undefined: fn(&mut Ir, Type, Block) -> Option<Value> = undefined;
        /// Makes a debug op forget a value that is being erased. By default it is erased too.
        drop_debug_use: fn(&mut Ir, Use) = drop_debug_use;
        /// Spells one of its types for a message.
        describe_type: fn(Type) -> Option<String> = describe_type;
    }

    /// Attaches `table` to the whole dialect, as one more of its [`interfaces`](Self::interfaces).
    pub const fn implements<I: Interface>(mut self, table: &'static I) -> Self {
        let mut free = 0;
        while self.implemented[free].is_some() {
            free += 1;
            assert!(free < IMPLEMENTS_PLACES, "list so many in `Dialect::interfaces`");
        }
        self.implemented[free] = Some(Attachment::new(self.name, table));
        self
    }

    /// What [`register!`](crate::register) submits.
    #[doc(hidden)]
    pub const fn into_plugin(self) -> Plugin {
        Plugin::Dialect(self)
    }

    fn declarations(&self) -> impl Iterator<Item = &'static Declaration> {
        self.terms.iter().chain(self.ops.iter().filter_map(|op| op.declaration))
    }

    /// A reference page in Markdown, made from its declarations and its grammar.
    fn reference(&self) -> String {
        let mut page = format!("# The `{}` dialect\n\n{}.\n", self.name, self.summary);
        page.extend(self.terms.iter().map(Declaration::reference));
        page.extend(self.ops.iter().map(OpDef::reference));
        page
    }

    pub(super) fn register(&'static self, registrar: *mut Registrar) {
        let attributes: Vec<_> = self.ops.iter().map(|op| slices(op.attributes)).collect();
        let ops: Vec<_> = self.ops.iter().zip(&attributes).map(op_record).collect();
        let syntax = Syntax::of(self.declarations()).map(|table| Attachment::new(self.name, table));
        let interfaces = self.implemented.iter().chain([&syntax]).flatten();
        let interfaces: Vec<_> = interfaces.map(Attachment::interface_record).collect();
        let (hints, locations) = (slices(self.hint_attributes), slices(self.location_attributes));
        let hooked = self.ops.iter().filter(|op| {
            op.verify.is_some()
                || op.fold.is_some()
                || op.declaration.is_some_and(Declaration::constrains_types)
        });
        let hooked = hooked.map(|op| (Name::new(op.name), op)).collect();
        let record = DialectRecord {
            size: size_of::<DialectRecord<'_>>(),
            // Hooks live for good, as the library that holds them does.
            data: to_data(Box::leak(Box::new(Registered {
                dialect: self,
                hooked,
                reference: OnceLock::new(),
            }))),
            name: Slice::of_str(self.name),
            summary: Slice::of_str(self.summary),
            ops: Slice::new(&ops),
            open: self.open,
            phi: Slice::of_str(self.phi),
            hint_attributes: Slice::new(&hints),
            location_attributes: Slice::new(&locations),
            interfaces: Slice::new(&interfaces),
            verify: Some(verify),
            traits: Some(traits),
            fold: Some(fold),
            undefined: Some(undefined),
            drop_debug_use: Some(drop_debug_use),
            describe_type: Some(describe_type),
            reference: Some(reference),
            op_size: size_of::<OpRecord<'_>>(),
        };
        host!(register_dialect(registrar, &record));
        self.interfaces.iter().for_each(|attachment| attachment.register(registrar));
    }
}

fn op_record<'a>((op, attributes): (&OpDef, &'a Vec<Slice<'a, u8>>)) -> OpRecord<'a> {
    OpRecord {
        name: Slice::of_str(op.name),
        summary: Slice::of_str(op.summary.trim()),
        traits: op.traits,
        operands: op.operands,
        results: op.results,
        regions: op.regions,
        blocks: op.blocks,
        required_attributes: Slice::new(attributes),
    }
}

struct Registered {
    dialect: &'static Dialect,
    /// The ops that have hooks of their own.
    hooked: FxHashMap<Name, &'static OpDef>,
    reference: OnceLock<String>,
}

plain_trampoline! {
    fn reference(registered: Registered) -> Slice<'static, u8>, or Slice::of_str(""), {
        Slice::of_str(registered.reference.get_or_init(|| registered.dialect.reference()))
    }
}

trampoline! {
    fn verify(registered: Registered, ir, ops: Slice<'_, Op>) {
        if !registered.hooked.is_empty() {
            for &op in ops.get() {
                if let Some(def) = registered.hooked.get(&ir.op_name(op))
                    && def.declaration.is_none_or(|declared| declared.check_types(ir, op))
                    && let Some(verify) = def.verify
                {
                    verify(ir, op);
                }
            }
        }
        (registered.dialect.verify)(ir, ops.get());
    }
}

trampoline! {
    fn traits(registered: Registered, ir, op: Op) -> Traits, or Traits::NONE, {
        (registered.dialect.traits)(ir, op)
    }
}

trampoline! {
    fn fold(registered: Registered, ir, op: Op) -> Value, or Value::NONE, {
        let own = registered.hooked.get(&ir.op_name(op)).and_then(|def| def.fold);
        own.unwrap_or(registered.dialect.fold)(ir, op).unwrap_or(Value::NONE)
    }
}

trampoline! {
    fn undefined(registered: Registered, ir, ty: Type, block: Block) -> Value, or Value::NONE, {
        (registered.dialect.undefined)(ir, ty, block).unwrap_or(Value::NONE)
    }
}

trampoline! {
    fn drop_debug_use(registered: Registered, ir, site: Use) {
        (registered.dialect.drop_debug_use)(ir, site);
    }
}

trampoline! {
    fn describe_type(registered: Registered, ir, ty: Type) {
        if let Some(text) = (registered.dialect.describe_type)(ty) {
            ir.output(text.as_bytes());
        }
    }
}
