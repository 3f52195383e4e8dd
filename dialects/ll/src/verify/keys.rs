//! The form of each attribute of an op, whichever op it is on.

use std::hash::BuildHasher;

use phiral_sdk::{Attr, AttrKind, Field, NameMap};
use rustc_hash::FxBuildHasher;

use super::{Check, Site, Verifier, choice, is_one_of, quoted};
use crate::{Constant, Flags, Opcode, TypeExt, TypeKind, keys};

/// Each has one slot, which it shares with others.
pub(super) struct CheckedFields([Option<CheckedField>; 256]);

impl Default for CheckedFields {
    fn default() -> Self {
        Self([None; _])
    }
}

/// An attribute of the right form, and what is left to check of each op that has it.
#[derive(Clone, Copy)]
struct CheckedField {
    field: Field,
    flag: Flags,
    is_ruled_attachment: bool,
}

enum Form {
    Align,
    Type,
    String,
    Word(&'static str),
    Indices,
    List,
    Space,
    Constant,
    Comdat,
    Unchecked,
}

const ORDERINGS: &str = "unordered monotonic acquire release acq_rel seq_cst";
const LINKAGES: &str = "private internal available_externally linkonce weak common appending \
    extern_weak linkonce_odr weak_odr external";

static FORMS: NameMap<&Form> = NameMap::new(&[
    ("align", &Form::Align),
    ("element_type", &Form::Type),
    ("function_type", &Form::Type),
    ("predicate", &Form::Unchecked),
    ("indices", &Form::Indices),
    ("ordering", &Form::Word(ORDERINGS)),
    ("failure_ordering", &Form::Word(ORDERINGS)),
    ("syncscope", &Form::String),
    ("tail", &Form::Word("tail musttail notail")),
    ("function_attrs", &Form::List),
    ("result_attrs", &Form::List),
    ("param_attrs", &Form::List),
    ("bundles", &Form::List),
    ("attachments", &Form::List),
    ("sanitizers", &Form::List),
    ("linkage", &Form::Word(LINKAGES)),
    ("visibility", &Form::Word("default hidden protected")),
    ("dll_storage", &Form::Word("dllimport dllexport")),
    ("unnamed_addr", &Form::Word("unnamed_addr local_unnamed_addr")),
    ("code_model", &Form::Word("tiny small kernel medium large")),
    ("addrspace", &Form::Space),
    ("section", &Form::String),
    ("partition", &Form::String),
    ("gc", &Form::String),
    ("comdat", &Form::Comdat),
    ("prefix", &Form::Constant),
    ("prologue", &Form::Constant),
    ("personality", &Form::Constant),
]);

pub(super) fn check_align(align: Attr) -> Check {
    let bytes = align.as_int().unwrap_or_default() as u64;
    ensure!(bytes.is_power_of_two(), "the alignment {align:?} is not a power of two");
    ensure!(bytes <= 1 << 32, "the alignment {bytes} is past the limit of 2^32");
    Ok(())
}

impl Verifier<'_> {
    /// Checks the attributes and gathers the flags. True if an attachment has rules of its own.
    #[inline(always)]
    pub(super) fn check_keys(&mut self, site: &mut Site<'_>) -> Check<bool> {
        let mut has_ruled_attachment = false;
        for &field in site.attrs {
            let slot = FxBuildHasher.hash_one(field) as usize % self.passed.fields.0.len();
            let checked = match self.passed.fields.0[slot] {
                Some(checked) if checked.field == field => checked,
                // These seldom come twice.
                _ if field.name == keys::DBG.get() => {
                    self.check_node(field.value)?;
                    continue;
                }
                _ if field.name == keys::SYM_NAME.get() || field.name == keys::VALUE.get() => {
                    continue;
                }
                _ => {
                    let checked = self.check_field(field)?;
                    *self.passed.fields.0[slot].insert(checked)
                }
            };
            site.flags |= checked.flag;
            has_ruled_attachment |= checked.is_ruled_attachment;
        }
        if !site.flags.is_empty() {
            self.check_flags(site)?;
        }
        Ok(has_ruled_attachment)
    }

    #[inline(never)]
    fn check_field(&mut self, field: Field) -> Check<CheckedField> {
        let mut checked = CheckedField { field, flag: Flags::NONE, is_ruled_attachment: false };
        if let Some(form) = FORMS.get(field.name) {
            self.check_form(form, field)?;
        } else if let Some(flag) = Flags::of_attribute(field.name) {
            checked.flag = flag;
        } else if keys::attachment_kind(field.name).is_some() {
            self.check_node(field.value)?;
            checked.is_ruled_attachment = super::attachments::has_rules(field.name);
        }
        Ok(checked)
    }

    fn check_flags(&self, site: &Site<'_>) -> Check {
        let (opcode, allowed) = (site.opcode, Flags::allowed_on(site.opcode));
        if !allowed.contains(site.flags) {
            let is_refused = |flag: Flags| !allowed.contains(flag);
            let refused =
                site.attrs.iter().find(|it| Flags::of_attribute(it.name).is_some_and(is_refused));
            fail!("`{opcode}` cannot be `{}`", refused.map_or("", |field| field.name.as_str()));
        }
        if !(site.flags & Flags::FAST).is_empty()
            && matches!(site.opcode, Opcode::Phi | Opcode::Select | Opcode::Call)
        {
            let ty = quoted(site.result);
            ensure!(self.holds_floats(site.result), "fast-math flags need floats, not {ty}");
        }
        Ok(())
    }

    /// Whether `ty` is floats alone: one, a vector, or arrays or a struct of those.
    pub(super) fn holds_floats(&self, mut ty: phiral_sdk::Type) -> bool {
        if let TypeKind::Struct { fields, .. } = ty.kind() {
            let first = fields.get(0).filter(|first| first.scalar().is_float());
            return first.is_some_and(|first| fields.iter().all(|field| field == first));
        }
        while let TypeKind::Array { element, .. } = ty.kind() {
            ty = element;
        }
        ty.scalar().is_float()
    }

    fn check_form(&mut self, form: &Form, Field { name, value }: Field) -> Check {
        let is_index = |index: &Attr| index.as_int().is_some_and(|i| u32::try_from(i).is_ok());
        match (form, value.kind()) {
            (Form::Align, _) => check_align(value),
            (Form::Type, AttrKind::Type(ty)) => self.check_type(ty),
            (Form::Unchecked, _)
            | (Form::List, AttrKind::List(_))
            | (Form::String, AttrKind::String(_))
            | (Form::Space, AttrKind::Int(0..0x100_0000)) => Ok(()),
            (Form::Space, _) => fail!("an address space must be below 2^24"),
            (Form::Indices, AttrKind::List(items)) if items.iter().all(is_index) => Ok(()),
            (Form::Word(words), _) => {
                let is_known = is_one_of(value.as_str().unwrap_or_default(), words);
                ensure!(is_known, "`{name}` must be {}", choice(words));
                Ok(())
            }
            (Form::Comdat, AttrKind::Symbol(comdat)) => {
                self.lookup(comdat, "a comdat", |opcode| opcode == Opcode::Comdat).map(drop)
            }
            (Form::Constant, _) if let Some(constant) = Constant::from_attr(value) => {
                self.check_constant(constant)
            }
            _ => fail!("`{name}` cannot be {value:?}"),
        }
    }
}
