//! The metadata that is attached to instructions, functions and globals.

use phiral_sdk::{Attr, Field, Name, NameMap, name};

use super::ranges::check_ranges;
use super::{Check, Site, Verifier, is_one_of, role_key};
use crate::aliasing::{is_node, operands};
use crate::prelude::*;
use crate::{DataLayout, FloatKind};

/// The kinds of attachment that have rules, beyond holding a node.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Tbaa,
    Scopes,
    AccessGroups,
    Range,
    AddressSpaces,
    NonNull,
    NoFree,
    Align,
    Dereferenceable,
    InvariantGroup,
    Captures,
    FpMath,
    Profile,
    MemoryProfile,
    CallStack,
    CalleeTypes,
    AllocationToken,
    Annotation,
    Relaxations,
}

static KINDS: NameMap<Kind> = NameMap::new(&[
    ("!tbaa", Kind::Tbaa),
    ("!alias.scope", Kind::Scopes),
    ("!noalias", Kind::Scopes),
    ("!llvm.access.group", Kind::AccessGroups),
    ("!range", Kind::Range),
    ("!noalias.addrspace", Kind::AddressSpaces),
    ("!nonnull", Kind::NonNull),
    ("!nofree", Kind::NoFree),
    ("!align", Kind::Align),
    ("!dereferenceable", Kind::Dereferenceable),
    ("!dereferenceable_or_null", Kind::Dereferenceable),
    ("!invariant.group", Kind::InvariantGroup),
    ("!captures", Kind::Captures),
    ("!fpmath", Kind::FpMath),
    ("!prof", Kind::Profile),
    ("!memprof", Kind::MemoryProfile),
    ("!callsite", Kind::CallStack),
    ("!callee_type", Kind::CalleeTypes),
    ("!alloc_token", Kind::AllocationToken),
    ("!annotation", Kind::Annotation),
    ("!mmra", Kind::Relaxations),
]);

const CAPTURES: &str = "address address_is_null provenance read_provenance";

pub(super) fn has_rules(attachment: Name) -> bool {
    KINDS.get(attachment).is_some()
}

/// Whether a node that suits this attachment on one op may not suit it on another.
pub(super) fn depends_on_op(attachment: Name) -> bool {
    matches!(KINDS.get(attachment), Some(Kind::Profile | Kind::Range))
}

fn are_strings(items: &[Attr]) -> bool {
    items.iter().all(|item| item.as_bytes().is_some())
}

fn only_constant(items: &[Attr]) -> Option<Constant> {
    if let [item] = *items { Constant::from_attr(item) } else { None }
}

impl Verifier<'_> {
    #[inline(never)]
    pub(super) fn check_attachments(&mut self, site: &Site<'_>) -> Check {
        for &Field { name, value } in site.attrs {
            let Some(kind) = KINDS.get(name) else { continue };
            if let Some(place) = self.proper_place(site, kind) {
                fail!("`{name}` belongs on {place}");
            }
            match kind {
                Kind::Profile => self.check_profile(site, value)?,
                Kind::Range if self.passed.pairs.insert((value, site.result.into())) => {
                    check_ranges(name, self.tuple(value), site.result.scalar(), false)?;
                }
                _ if self.passed.pairs.insert(role_key(name, value)) => {
                    self.check_attached_node(kind, name, value)?;
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Where `kind` belongs, if that is not on `site`.
    fn proper_place(&self, site: &Site<'_>, kind: Kind) -> Option<&'static str> {
        use Opcode::*;
        let (opcode, ty) = (site.opcode, site.result);
        let accesses = matches!(opcode, Load | Store | CmpXchg | AtomicRmw | Call);
        let loads_pointer = || opcode == Load && ty.is_pointer();
        let (applies, place) = match kind {
            Kind::Tbaa => (accesses || opcode == VaArg, "a memory access or a `call`"),
            Kind::AddressSpaces => (accesses, "a memory access or a `call`"),
            Kind::Relaxations => {
                (accesses || opcode == Fence || opcode.is_call(), "a memory access or a call")
            }
            Kind::Range => (matches!(opcode, Load | Call | Invoke), "a load or a call"),
            Kind::NonNull | Kind::Align => (loads_pointer(), "a load of a pointer"),
            Kind::NoFree => (opcode == IntToPtr && ty.is_pointer(), "an `inttoptr`"),
            Kind::Dereferenceable => (
                matches!(opcode, Load | IntToPtr) && ty.is_pointer(),
                "a load of a pointer, or an `inttoptr`",
            ),
            Kind::InvariantGroup => (matches!(opcode, Load | Store), "a load or a store"),
            Kind::Captures => {
                (opcode == Store && site.types[0].is_pointer(), "a store of a pointer")
            }
            Kind::FpMath => (self.holds_floats(ty), "an instruction that gives floats"),
            Kind::MemoryProfile | Kind::CallStack | Kind::CalleeTypes | Kind::AllocationToken => {
                (opcode.is_call(), "a call")
            }
            Kind::Profile | Kind::Annotation | Kind::Scopes | Kind::AccessGroups => (true, ""),
        };
        (!applies).then_some(place)
    }

    fn check_attached_node(&mut self, kind: Kind, name: Name, node: Attr) -> Check {
        if kind == Kind::Tbaa {
            return self.check_tbaa_tag(node);
        }
        let items = self.tuple(node);
        let number = || only_constant(items).filter(|it| it.ty == types::i64())?.as_u64();
        let each =
            |test: &dyn Fn(Attr) -> bool| !items.is_empty() && items.iter().all(|&it| test(it));
        let (holds, contents) = match kind {
            Kind::Scopes => return self.check_scopes(items),
            Kind::AccessGroups => return self.check_access_groups(node),
            Kind::AddressSpaces => return check_ranges(name, items, types::i32(), false),
            Kind::NonNull | Kind::NoFree => (items.is_empty(), "nothing"),
            Kind::Align => (
                number().is_some_and(|bytes| bytes.is_power_of_two() && bytes <= 1 << 32),
                "one `i64`, a power of two up to 2^32",
            ),
            Kind::Dereferenceable => (number().is_some(), "one `i64`"),
            Kind::FpMath => (only_constant(items).is_some_and(is_accuracy), "one positive `float`"),
            Kind::Captures => (
                each(&|item| item.as_str().is_some_and(|word| is_one_of(word, CAPTURES))),
                "the names of what is captured",
            ),
            Kind::CallStack => (self.is_call_stack(node), "at least one integer"),
            Kind::MemoryProfile => (
                each(&|item| self.is_allocation_context(item)),
                "nodes of a call stack and a string",
            ),
            Kind::CalleeTypes => {
                (items.iter().all(|&it| self.is_generalized_type(it)), "generalized type nodes")
            }
            Kind::AllocationToken => (
                matches!(items, [name, flag] if name.as_bytes().is_some()
                    && Constant::from_attr(*flag).is_some_and(|flag| flag.ty.is_int())),
                "a type's name and an integer",
            ),
            Kind::Annotation => (
                each(&|item| are_strings(operands(self.ir, item).unwrap_or(&[item]))),
                "at least one string, or tuple of strings",
            ),
            Kind::Relaxations => {
                let is_tag = |items: &[Attr]| items.len() == 2 && are_strings(items);
                let is_list =
                    || items.iter().all(|&item| is_node(item) && is_tag(self.tuple(item)));
                (is_tag(items) || is_list(), "a pair of strings, or a list of such pairs")
            }
            _ => return Ok(()),
        };
        ensure!(holds, "`{name}` must hold {contents}");
        Ok(())
    }

    fn is_generalized_type(&self, node: Attr) -> bool {
        matches!(self.tuple(node), [offset, name, ..] if crate::aliasing::number(*offset) == Some(0)
            && name.as_bytes().is_some_and(|name| name.ends_with(b".generalized")))
    }

    /// The attachments of a function or a global, each as its `!kind` and its node.
    pub(super) fn check_global_attachments(&mut self, site: &Site<'_>) -> Check<Vec<Field>> {
        let mut found = Vec::new();
        for pair in site.attr(&keys::ATTACHMENTS).map_or(&[][..], Attr::items) {
            let (&[_, node], Some(kind)) =
                (pair.items(), pair.items().first().and_then(|k| k.as_name()))
            else {
                fail!("an attachment is a list of its kind and its node")
            };
            self.check_node(node)?;
            if kind == name!("!associated") || kind == name!("!implicit.ref") {
                let own = self.ir.symbol_of(site.op);
                let is_other = |it: Constant| it.ty.is_pointer() && it.as_global() != own;
                let fits = only_constant(self.tuple(node)).is_some_and(is_other);
                ensure!(fits, "`{kind}` must hold one pointer, to another global");
            } else if kind == name!("!absolute_symbol") {
                let space = site.attr(&keys::ADDRSPACE).and_then(Attr::as_int).unwrap_or(0);
                let bits = DataLayout::of(self.ir).pointer_bits(space as u32);
                check_ranges(kind, self.tuple(node), types::int(bits), true)?;
            }
            found.push(Field::new(kind, node));
        }
        Ok(found)
    }

    pub(super) fn check_function_attachments(
        &mut self,
        site: &Site<'_>,
        is_declaration: bool,
    ) -> Check {
        let attachments = self.check_global_attachments(site)?;
        for kind in [name!("!prof"), name!("!kcfi_type")] {
            let count = attachments.iter().filter(|attachment| attachment.name == kind).count();
            ensure!(count <= 1, "a function can have only one `{kind}`");
        }
        if let Some(profile) = Field::find(&attachments, name!("!prof")) {
            ensure!(!is_declaration, "a declaration cannot have a `!prof`");
            self.check_entry_count(profile)?;
        }
        if let Some(hash) =
            Field::find(&attachments, name!("!kcfi_type")).filter(|_| !is_declaration)
        {
            let is_hash = |it: Constant| it.ty == types::i32() && it.as_i64().is_some();
            let fits = only_constant(self.tuple(hash)).is_some_and(is_hash);
            ensure!(fits, "`!kcfi_type` must hold one `i32`");
        }
        Ok(())
    }
}

fn is_accuracy(ulps: Constant) -> bool {
    let is_positive = |bits| (1..u128::from(f32::INFINITY.to_bits())).contains(&bits);
    ulps.ty == types::float(FloatKind::Float)
        && matches!(ulps.kind(), ConstantKind::Float(bits) if is_positive(bits))
}
