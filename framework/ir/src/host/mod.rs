//! The plugin boundary: the table that plugins call, and the calls into their hooks.
//!
//! All of the host's `unsafe` is in this module. No slot panics: each checks its handles, and on a
//! bad one marks the plugin as broken and answers with nothing.
#![allow(unsafe_code)]

/// Defines slots that take a context, which the body sees as a `&Context`.
macro_rules! slots {
    ($(fn $name:ident($cx:ident $(, $argument:ident: $type:ty)*) $(-> $result:ty)? $body:block)*) => {$(
        pub(super) unsafe extern "C" fn $name(
            raw: *mut phiral_sdk::abi::Context,
            $($argument: $type),*
        ) $(-> $result)? {
            // SAFETY: plugins pass back only a context that the host gave their running hook.
            let $cx = unsafe { &*raw.cast::<$crate::Context<'_>>() };
            $body
        }
    )*};
}

pub(crate) mod access;
pub(crate) mod activity;
mod edit;
pub(crate) mod hooks;
mod read;
mod register;
mod services;
mod source;
mod stamps;
mod symbols;
pub(crate) mod term_store;

use phiral_sdk::Attr;
use phiral_sdk::abi::{HostTable, RawTerm, Slice};

pub use register::EntryPoint;

use crate::interner;

/// Lends `items` to a plugin, which may keep them until its next edit.
#[inline]
fn lend<T>(items: &[T]) -> Slice<'static, T> {
    // SAFETY: only the lifetime changes; the table's contract bounds it, and the sdk enforces that.
    unsafe { std::mem::transmute::<Slice<'_, T>, Slice<'static, T>>(Slice::new(items)) }
}

extern "C" fn intern(term: &RawTerm<'_>) -> Attr {
    interner::intern(term)
}

extern "C" fn term(handle: Attr) -> &'static RawTerm<'static> {
    term_store::TERMS.get(handle)
}

macro_rules! table {
    ($($module:ident: $($slot:ident)*;)*) => {
        HostTable { size: size_of::<HostTable>(), intern, term, terms: &term_store::TERMS, $($($slot: $module::$slot,)*)* }
    };
}

/// The table that every plugin gets.
pub static HOST_TABLE: HostTable = table! {
    register: register_pass register_analysis register_dialect register_format
        register_attachment fail_registration;
    read: top op_name traits declared_traits is_erased operands results block_refs regions attrs
        span block_of next_op previous_op precedes first_op last_op arguments block_label region_of
        next_block previous_block entry_block owner type_of origin label first_use next_use
        first_block_use next_block_use op_parts storage;
    edit: create_op move_op erase_op set_operand set_operands push_operand set_block_ref
        set_block_refs push_block_ref set_attr set_span create_block move_block erase_block
        add_argument remove_argument set_block_label constant placeholder set_type set_label
        replace_uses watch_changes take_changes set_number create_op_of_form set_form;
    services: fold undefined drop_debug_use phi_name attr_role describe_type has_dialect interface
        cfg_version reverse_postorder dominators loops analysis
        is_interrupted option setting report count note wants_mentions mention output output_hex;
    symbols: symbol definition declare fresh_symbol symbols_used_by placement record_survey surveyed
        module_stamp symbol_op definition_stamp;
    source: position read_fragment source_text;
};
