//! Dialects, and the hooks through which generic code asks about their ops.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::entry::{plain_trampoline, to_data, trampoline};
use super::op::setters;
use super::{Attachment, OpDef, Plugin, slices};
use crate::abi::{DialectRecord, OpRecord, Registrar, Slice, host};
use crate::declaration::{
    DeclarationTable, Declarations, Declared, Definition, RustSyntax, Sort, attachments, section,
};
use crate::syntax::Syntax;
use crate::{Block, Declaration, Interface, Ir, Methods, Name, Op, Traits, Type, Use, Value};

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
    rust_syntax: &'static [RustSyntax],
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
            rust_syntax: &[],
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
        #[doc(hidden)]
        rust_syntax: &'static [RustSyntax] = rust_syntax;
        /// The interfaces of its ops and types, and any number of its own. Each takes the place of
        /// what a declaration gives.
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
        /// Spells one of its types for a message. By default that is as a `.mlir` file has it.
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

    /// The dialect of a file that is loaded. It lives for good.
    #[doc(hidden)]
    pub fn loaded(
        name: &'static str,
        summary: &'static str,
        all: &[&'static Definition],
    ) -> &'static Self {
        let (ops, terms): (Vec<_>, Vec<_>) =
            all.iter().copied().partition(|it| it.sort == Sort::Op);
        let ops = Vec::from_iter(ops.into_iter().map(OpDef::of)).leak();
        let terms = Vec::from_iter(terms.into_iter().map(Declaration::of)).leak();
        Box::leak(Box::new(Self::new(name, summary, ops).terms(terms)))
    }

    /// A reference page in Markdown, made from its declarations and its grammar.
    fn reference(&self) -> String {
        let mut page = format!("# The `{}` dialect\n\n{}.\n", self.name, self.summary);
        page.extend(self.terms.iter().map(|term| section(term).markdown(Traits::NONE)));
        page.extend(self.ops.iter().map(OpDef::reference));
        page
    }

    /// Attaches what its declarations give, wherever Rust has not.
    fn attach_declared(&self, declarations: &DeclarationTable, registrar: *mut Registrar) {
        let own = || self.interfaces.iter().chain(self.implemented.iter().flatten());
        for attachment in declarations.definitions().flat_map(attachments) {
            if !own().any(|it| it.covers(&attachment, self.name)) {
                attachment.register(registrar);
            }
        }
    }

    /// # Safety
    /// `registrar` must come from the host that the sdk is connected to.
    #[doc(hidden)]
    #[allow(unsafe_code)]
    pub unsafe fn register(&'static self, registrar: *mut Registrar) {
        let required: Vec<_> = self.ops.iter().map(OpDef::required).collect();
        let ops: Vec<_> = self.ops.iter().zip(&required).map(|(op, it)| op.record(it)).collect();
        // Hooks live for good, as the library that holds them does.
        let all = self.terms.iter().copied().chain(self.ops.iter().filter_map(OpDef::declaration));
        let declarations = &*Box::leak(Box::new(DeclarationTable::new(all, self.rust_syntax)));
        if let Err(cause) = declarations.check_rules() {
            return host!(fail_registration(registrar, Slice::of_str(&cause)));
        }
        let syntax = Syntax::of(declarations).map(|table| Attachment::new(self.name, table));
        let declared = &*Box::leak(Box::new(Methods::<dyn Declarations>::of(declarations)));
        let declared = Some(Attachment::new(self.name, declared));
        let interfaces = self.implemented.iter().chain([&syntax, &declared]).flatten();
        let interfaces: Vec<_> = interfaces.map(Attachment::interface_record).collect();
        let (hints, locations) = (slices(self.hint_attributes), slices(self.location_attributes));
        let record = DialectRecord {
            size: size_of::<DialectRecord<'_>>(),
            data: to_data(Box::leak(Box::new(Registered {
                dialect: self,
                declarations,
                hooked: OnceLock::new(),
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
        self.attach_declared(declarations, registrar);
    }
}

struct Registered {
    dialect: &'static Dialect,
    declarations: &'static DeclarationTable,
    hooked: OnceLock<FxHashMap<Name, Hooked>>,
    reference: OnceLock<String>,
}

type Hooked = (&'static OpDef, Option<&'static Declared>);

impl Registered {
    /// The ops that have hooks or a declaration of their own.
    fn hooked(&self) -> &FxHashMap<Name, Hooked> {
        self.hooked.get_or_init(|| {
            let with_hooks = |op: &'static OpDef| {
                let name = Name::new(op.name);
                let declared = self.declarations.get(Sort::Op, name);
                let declared = declared.filter(|it| it.says_more_than_counts());
                let is_hooked = declared.is_some() || op.verify.is_some() || op.fold.is_some();
                is_hooked.then_some((name, (op, declared)))
            };
            self.dialect.ops.iter().filter_map(with_hooks).collect()
        })
    }
}

plain_trampoline! {
    fn reference(registered: Registered) -> Slice<'static, u8>, or Slice::of_str(""), {
        Slice::of_str(registered.reference.get_or_init(|| registered.dialect.reference()))
    }
}

trampoline! {
    fn verify(registered: Registered, ir, ops: Slice<'_, Op>) {
        let hooked = registered.hooked();
        if !hooked.is_empty() {
            for &op in ops.get() {
                if let Some((def, declared)) = hooked.get(&ir.op_name(op))
                    && declared.is_none_or(|declared| declared.check_op(ir, op))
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
        let own = registered.hooked().get(&ir.op_name(op)).and_then(|(def, _)| def.fold);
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
