//! The metadata that is attached to instructions, functions and globals.

use phiral_sdk::{Attr, Field, Name, NameMap, Type, name};

use super::{Check, Site, Verifier, quoted, role_key};
use crate::Metadata;
use crate::prelude::*;

fn integer(term: Attr) -> Option<Constant> {
    Constant::from_attr(term).filter(|constant| constant.as_big_int().is_some())
}

/// The kinds of attachment that have rules, beyond holding a node.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Range,
    NonNull,
    Align,
    Dereferenceable,
    InvariantGroup,
    FpMath,
    CallProfile,
    Profile,
    Annotation,
    Scopes,
}

static KINDS: NameMap<Kind> = NameMap::new(&[
    ("!range", Kind::Range),
    ("!nonnull", Kind::NonNull),
    ("!align", Kind::Align),
    ("!dereferenceable", Kind::Dereferenceable),
    ("!dereferenceable_or_null", Kind::Dereferenceable),
    ("!invariant.group", Kind::InvariantGroup),
    ("!fpmath", Kind::FpMath),
    ("!memprof", Kind::CallProfile),
    ("!callsite", Kind::CallProfile),
    ("!prof", Kind::Profile),
    ("!annotation", Kind::Annotation),
    ("!alias.scope", Kind::Scopes),
    ("!noalias", Kind::Scopes),
]);

pub(super) fn has_rules(attachment: Name) -> bool {
    KINDS.get(attachment).is_some()
}

impl Verifier<'_> {
    #[inline(never)]
    pub(super) fn check_attachments(&mut self, site: &Site<'_>) -> Check {
        for &Field { name, value } in site.attrs {
            if let Some(kind) = KINDS.get(name) {
                self.check_attachment(site, kind, name, value)?;
            }
        }
        Ok(())
    }

    fn check_attachment(&mut self, site: &Site<'_>, kind: Kind, name: Name, node: Attr) -> Check {
        let (opcode, ty) = (site.opcode, site.result);
        let loads_pointer = opcode == Opcode::Load && ty.is_pointer();
        let (applies, place) = match kind {
            Kind::Range => (opcode == Opcode::Load || opcode.is_call(), "a load or a call"),
            Kind::NonNull | Kind::Align => (loads_pointer, "a load of a pointer"),
            Kind::Dereferenceable => (
                loads_pointer || opcode == Opcode::IntToPtr,
                "a load of a pointer, or an `inttoptr`",
            ),
            Kind::InvariantGroup => {
                (matches!(opcode, Opcode::Load | Opcode::Store), "a load or a store")
            }
            Kind::FpMath => (self.holds_floats(ty), "an instruction that gives floats"),
            Kind::CallProfile => (opcode.is_call(), "a call"),
            Kind::Profile => return self.check_branch_weights(site, node),
            Kind::Annotation | Kind::Scopes => (true, ""),
        };
        ensure!(applies, "`{name}` belongs on {place}");
        if kind == Kind::Range {
            let is_new = self.seen_pairs.insert((node, ty.into()));
            return if is_new { check_ranges(self.tuple(node), ty.scalar()) } else { Ok(()) };
        }
        if !self.seen_pairs.insert(role_key(name, node)) {
            return Ok(());
        }
        let items = self.tuple(node);
        let number = || items.first().and_then(|&item| integer(item)).filter(|_| items.len() == 1);
        let number = || number().filter(|number| number.ty == types::i64())?.as_u64();
        let is_node = |&item: &Attr| {
            matches!(Metadata::of(item), Metadata::Reference(_) | Metadata::Tuple(_))
        };
        let (holds, contents) = match kind {
            Kind::NonNull => (items.is_empty(), "nothing"),
            Kind::Align => {
                (number().is_some_and(u64::is_power_of_two), "one `i64`, a power of two")
            }
            Kind::Dereferenceable => (number().is_some(), "one `i64`"),
            Kind::Annotation | Kind::CallProfile => (!items.is_empty(), "at least one operand"),
            Kind::Scopes => (items.iter().all(is_node), "scopes, which are nodes"),
            _ => return Ok(()),
        };
        ensure!(holds, "`{name}` must hold {contents}");
        Ok(())
    }

    fn check_branch_weights(&self, site: &Site<'_>, node: Attr) -> Check {
        let [kind, rest @ ..] = self.tuple(node) else { fail!("`!prof` cannot be empty") };
        let wanted = match site.opcode {
            _ if kind.as_bytes() != Some(b"branch_weights") => return Ok(()),
            Opcode::Br | Opcode::Switch | Opcode::IndirectBr => self.ir.block_refs(site.op).len(),
            Opcode::Select => 2,
            _ => return Ok(()),
        };
        let given = rest.iter().filter(|weight| weight.as_bytes().is_none()).count();
        ensure!(
            given == wanted,
            "this `{}` needs {wanted} branch weights, not {given}",
            site.opcode
        );
        Ok(())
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
            if kind == name!("!associated") {
                let is_pointer =
                    |item: Attr| Constant::from_attr(item).is_some_and(|c| c.ty.is_pointer());
                let fits = matches!(*self.tuple(node), [item] if is_pointer(item));
                ensure!(fits, "`!associated` must hold one pointer");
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
            let is_named =
                matches!(self.tuple(profile), [name, _, ..] if name.as_bytes().is_some());
            ensure!(is_named, "a function's `!prof` must hold a name and a count");
        }
        Ok(())
    }
}

fn check_ranges(bounds: &[Attr], ty: Type) -> Check {
    let (pairs, rest) = bounds.as_chunks();
    ensure!(!pairs.is_empty() && rest.is_empty(), "`!range` must hold pairs of bounds");
    for &[low, high] in pairs {
        let fits = [low, high].into_iter().all(|bound| integer(bound).is_some_and(|c| c.ty == ty));
        ensure!(fits, "the bounds of this `!range` must be integers of {}", quoted(ty));
        ensure!(low != high, "a `!range` cannot be empty or full");
    }
    Ok(())
}
