//! What a plugin registers. Each record starts with its size and only grows at its end.
//!
//! The host copies text at once. `data`, the hooks and interface tables must live for good, and
//! hooks may run on several threads at a time.
#![allow(missing_docs)]

use std::ffi::c_void;

use super::{Context, Slice};
use crate::{Arity, Block, Name, Op, Piece, Traits, Type, Use, Value};

/// A plugin's own pointer, handed back to each of its hooks.
pub type Data = *const c_void;

#[repr(C)]
pub struct PassRecord<'a> {
    pub size: usize,
    pub data: Data,
    pub name: Slice<'a, u8>,
    pub summary: Slice<'a, u8>,
    /// If not empty, the pass sees only functions of this dialect.
    pub dialect: Slice<'a, u8>,
    /// The keys that `name<key=value>` may give.
    pub options: Slice<'a, Slice<'a, u8>>,
    /// Runs once on the whole module, with no function.
    pub on_module: bool,
    pub run: Option<unsafe extern "C" fn(Data, *mut Context, function: Op)>,
}

#[repr(C)]
pub struct AnalysisRecord<'a> {
    pub size: usize,
    pub data: Data,
    pub name: Slice<'a, u8>,
    pub summary: Slice<'a, u8>,
    /// If not empty, the analysis sees only functions of this dialect.
    pub dialect: Slice<'a, u8>,
    /// Gives its result to `output`.
    pub run: Option<unsafe extern "C" fn(Data, *mut Context, function: Op)>,
    /// Explains a result through `note`.
    pub describe: Option<unsafe extern "C" fn(Data, *mut Context, function: Op, Slice<'_, u8>)>,
}

#[repr(C)]
pub struct OpRecord<'a> {
    pub name: Slice<'a, u8>,
    pub summary: Slice<'a, u8>,
    pub traits: Traits,
    pub operands: Arity,
    pub results: Arity,
    pub regions: Arity,
    pub blocks: Arity,
    pub required_attributes: Slice<'a, Slice<'a, u8>>,
}

/// A table of C functions that a dialect offers under a well-known name.
#[repr(C)]
pub struct InterfaceRecord<'a> {
    pub name: Slice<'a, u8>,
    pub table: *const c_void,
}

#[repr(C)]
pub struct DialectRecord<'a> {
    pub size: usize,
    pub data: Data,
    pub name: Slice<'a, u8>,
    pub summary: Slice<'a, u8>,
    pub ops: Slice<'a, OpRecord<'a>>,
    /// Accepts ops that `ops` does not list; they get `DYNAMIC` as their only trait.
    pub open: bool,
    /// The name of its phi op, or empty if it merges values in block arguments.
    pub phi: Slice<'a, u8>,
    pub hint_attributes: Slice<'a, Slice<'a, u8>>,
    pub location_attributes: Slice<'a, Slice<'a, u8>>,
    pub interfaces: Slice<'a, InterfaceRecord<'a>>,
    /// Checks all of an entity's ops of this dialect, once structure and dominance are sound.
    pub verify: Option<unsafe extern "C" fn(Data, *mut Context, Slice<'_, Op>)>,
    pub traits: Option<unsafe extern "C" fn(Data, *mut Context, Op) -> Traits>,
    pub fold: Option<unsafe extern "C" fn(Data, *mut Context, Op) -> Value>,
    pub undefined: Option<unsafe extern "C" fn(Data, *mut Context, Type, Block) -> Value>,
    pub drop_debug_use: Option<unsafe extern "C" fn(Data, *mut Context, Use)>,
    /// Gives the dialect's own spelling of a type to `output`.
    pub describe_type: Option<unsafe extern "C" fn(Data, *mut Context, Type)>,
    /// Its reference page, in Markdown.
    pub reference: Option<unsafe extern "C" fn(Data) -> Slice<'static, u8>>,
}

#[repr(C)]
pub struct FormatRecord<'a> {
    pub size: usize,
    pub data: Data,
    /// Its word for `-x` and `--emit`, and its files' extension.
    pub name: Slice<'a, u8>,
    pub detect: Option<unsafe extern "C" fn(Data, text: Slice<'_, u8>) -> u32>,
    pub split: Option<unsafe extern "C" fn(Data, rest: Slice<'_, u8>, previous: u32) -> Piece>,
    pub parse: Option<
        unsafe extern "C" fn(Data, *mut Context, text: Slice<'_, u8>, kind: u32, outline: bool),
    >,
    /// Gives the text to `output`.
    pub print: Option<unsafe extern "C" fn(Data, *mut Context, Slice<'_, Op>, kind: u32)>,
    pub separator: Option<unsafe extern "C" fn(Data, Name, Name) -> Slice<'static, u8>>,
    /// If not empty, the format whose files this one prints in another style.
    pub style_of: Slice<'a, u8>,
}
