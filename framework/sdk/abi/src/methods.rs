//! The table of an interface whose arguments and results are words.
#![allow(missing_docs)]

use std::ffi::c_void;

use crate::{Context, Slice};

/// Takes the words of a method's result.
#[repr(C)]
pub struct Reply {
    pub state: *mut c_void,
    pub give: unsafe extern "C" fn(state: *mut c_void, words: Slice<'_, u32>),
}

/// The start of such a table. What follows is its owner's.
#[repr(C)]
pub struct MethodTable {
    /// How many methods it knows. An interface only gains methods at its end, each with a default.
    pub count: u32,
    /// Runs the method at this position. False means that it has failed, and has reported why.
    pub call: unsafe extern "C" fn(
        table: *const MethodTable,
        *mut Context,
        method: u32,
        arguments: Slice<'_, u32>,
        reply: &Reply,
    ) -> bool,
}
