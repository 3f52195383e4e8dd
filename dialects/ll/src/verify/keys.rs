//! The form of each attribute of an op, whichever op it is on.

use phiral_sdk::{Attr, AttrKind, Field, NameMap};

use super::{Check, Site, Verifier, choice, is_one_of, quoted};
use crate::{Constant, Flags, Opcode, TypeExt, TypeKind, keys};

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
    Location,
    Unchecked,
}

const ORDERINGS: &str = "unordered monotonic acquire release acq_rel seq_cst";
const LINKAGES: &str = "private internal available_externally linkonce weak common appending \
    extern_weak linkonce_odr weak_odr external";

static FORMS: NameMap<&Form> = NameMap::new(&[
    ("align", &Form::Align),
    ("element_type", &Form::Type),
    ("function_type", &Form::Type),
    ("!dbg", &Form::Location),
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
    /// Checks the attributes and gathers the flags. True if it has attachments besides `!dbg`.
    pub(super) fn check_keys(&mut self, site: &mut Site<'_>) -> Check<bool> {
        let mut has_attachments = false;
        for &field in site.attrs {
            if let Some(form) = FORMS.get(field.name) {
                self.check_form(form, field)?;
            } else if let Some(flag) = Flags::from_name(field.name) {
                let (opcode, flag_name) = (site.opcode, field.name);
                let is_allowed = Flags::allowed_on(opcode).contains(flag);
                ensure!(is_allowed, "`{opcode}` cannot be `{flag_name}`");
                site.flags |= flag;
            } else {
                has_attachments |= keys::attachment_kind(field.name).is_some();
            }
        }
        if !(site.flags & Flags::FAST).is_empty()
            && matches!(site.opcode, Opcode::Phi | Opcode::Select | Opcode::Call)
        {
            let ty = quoted(site.result);
            ensure!(self.holds_floats(site.result), "fast-math flags need floats, not {ty}");
        }
        Ok(has_attachments)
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
            (Form::Location, _) => self.check_node(value),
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
