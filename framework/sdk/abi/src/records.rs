//! What a plugin registers.
//!
//! A record comes with its size and only grows at its end. The host reads the fields that a record
//! lacks as zero, and skips those that it does not know, so a new field's zero must mean "as before".
//!
//! The host copies text at once. `data`, the hooks and interface tables must live for good, and
//! hooks may run on several threads at a time.
#![allow(missing_docs)]

use std::ffi::c_void;

use crate::{Block, Context, Name, Op, Slice, Traits, Type, Use, Value};

/// A plugin's own pointer, handed back to each of its hooks.
pub type Data = *const c_void;

/// How many operands, results, regions or block references an op may have.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[repr(C)]
pub struct Arity {
    /// The lowest count.
    pub least: u32,
    /// The highest count.
    pub most: u32,
}

impl Arity {
    /// Any count.
    pub const ANY: Self = Self::at_least(0);

    /// This count and no other.
    pub const fn exactly(count: u32) -> Self {
        Self { least: count, most: count }
    }

    /// This count or more.
    pub const fn at_least(least: u32) -> Self {
        Self { least, most: u32::MAX }
    }
}

/// The extent of one entity: a stretch of text that parses on its own, into any number of
/// top-level ops. An entity is the unit of caching and of parallel work, so a function is one,
/// and a run of small definitions shares one.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[repr(C)]
pub struct Piece {
    /// Its length in bytes, at least 1. Blank space and comments belong to a neighbour.
    pub length: usize,
    /// The format's own number for this sort of entity, handed back to its hooks.
    pub kind: u32,
    /// If set, the entity is parsed twice: as an outline, for the symbols that it defines, and
    /// then in full with the module's symbols in view. If not, the outline is all there is.
    pub has_body: bool,
}

/// Which part of an op's text is meant. A *container* is a symbol table whose contents a format
/// cuts into entities of their own, so that only its beginning and its end are left to it.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
#[repr(transparent)]
pub struct Part(u32);

impl Part {
    /// Whole ops.
    pub const WHOLE: Self = Self(0);
    /// A container, up to its contents.
    pub const BEGIN: Self = Self(1);
    /// A container, from after its contents.
    pub const END: Self = Self(2);
}

/// Where the ops stand that a format is asked to print.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[repr(C)]
pub struct Placement {
    /// How many containers are around them.
    pub depth: u32,
    /// What is wanted of them.
    pub part: Part,
}

/// What a pass runs on.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[repr(transparent)]
pub struct PassKind(u32);

impl PassKind {
    pub const FUNCTIONS: Self = Self(0);
    /// Functions, callees first.
    pub const CALL_GRAPH: Self = Self(1);
    /// Functions, other isolated ops, and the ops directly in a module.
    pub const CONTAINERS: Self = Self(2);
    pub const MODULE: Self = Self(3);
    /// The module without the bodies of its functions.
    pub const SYMBOLS: Self = Self(4);
}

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
    /// What else a pipeline may call it.
    pub other_names: Slice<'a, Slice<'a, u8>>,
    /// What it runs on, unless `on_module` is set.
    pub kind: PassKind,
    /// Also runs on functions that ask not to be optimized, and past the limit of a bisection.
    pub is_required: bool,
    /// Zero. It keeps a later field out of what would be padding.
    pub reserved: [u8; 3],
    /// Reads the whole module before the pass runs on its functions, and calls `record_survey`.
    pub survey: Option<unsafe extern "C" fn(Data, *mut Context)>,
    /// The format of the files that it surveys.
    pub surveyed_format: Slice<'a, u8>,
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

impl OpRecord<'_> {
    /// The size of an op's record where its dialect's does not state one.
    pub const UNSTATED_SIZE: usize =
        std::mem::offset_of!(OpRecord<'_>, required_attributes) + size_of::<Slice<'_, u8>>();
}

/// An interface for one op, type or dialect, from its owner or from anyone else.
#[repr(C)]
pub struct AttachmentRecord<'a> {
    pub size: usize,
    /// The full name of the op or type, or the name of the dialect. It need not be loaded.
    pub subject: Slice<'a, u8>,
    pub interface: InterfaceRecord<'a>,
}

/// A table of C functions under a well-known name.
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
    /// The size of each of `ops`.
    pub op_size: usize,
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
    /// Whether the entities of a kind begin or end a container.
    pub part: Option<unsafe extern "C" fn(Data, kind: u32) -> Part>,
}
