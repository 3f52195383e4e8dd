//! The host table. Slots are only ever added at the end.
//!
//! A slice that the host returns is valid until the next edit through the same context. A bad
//! handle yields none or empty, and fails the plugin when its hook returns.
#![allow(missing_docs)]

use std::ffi::c_void;

use crate::{
    AnalysisRecord, AttachmentRecord, Context, DialectRecord, FormatRecord, Level, PassRecord,
    Placement, RawDefinition, RawLabel, RawLoops, RawOp, RawOpParts, RawPosition, RawTerm,
    Registrar, Slice, Tagged, TermDirectory, TreeNode,
};
use crate::{Attr, Block, Field, Name, Op, Region, Span, Symbol, Traits, Type, Use, Value};

type Cx = *mut Context;

/// Every service of the host. Each slot does what the method of the same name on
/// `Ir` documents.
#[repr(C)]
pub struct HostTable {
    /// The size of this table in bytes. A plugin uses no slot beyond it.
    pub size: usize,

    pub register_pass: unsafe extern "C" fn(*mut Registrar, *const PassRecord<'_>),
    pub register_analysis: unsafe extern "C" fn(*mut Registrar, *const AnalysisRecord<'_>),
    pub register_dialect: unsafe extern "C" fn(*mut Registrar, *const DialectRecord<'_>),
    pub register_format: unsafe extern "C" fn(*mut Registrar, *const FormatRecord<'_>),

    pub intern: unsafe extern "C" fn(&RawTerm<'_>) -> Attr,
    pub term: unsafe extern "C" fn(Attr) -> &'static RawTerm<'static>,
    pub terms: &'static TermDirectory,

    pub top: unsafe extern "C" fn(Cx) -> Block,
    pub op_name: unsafe extern "C" fn(Cx, Op) -> Name,
    pub traits: unsafe extern "C" fn(Cx, Op) -> Traits,
    pub declared_traits: unsafe extern "C" fn(Cx, Op) -> Traits,
    pub is_erased: unsafe extern "C" fn(Cx, Op) -> bool,
    pub operands: unsafe extern "C" fn(Cx, Op) -> Slice<'static, Value>,
    pub results: unsafe extern "C" fn(Cx, Op) -> Slice<'static, Value>,
    pub block_refs: unsafe extern "C" fn(Cx, Op) -> Slice<'static, Block>,
    pub regions: unsafe extern "C" fn(Cx, Op) -> Slice<'static, Region>,
    pub attrs: unsafe extern "C" fn(Cx, Op) -> Slice<'static, Field>,
    pub span: unsafe extern "C" fn(Cx, Op) -> Span,
    pub block_of: unsafe extern "C" fn(Cx, Op) -> Block,
    pub next_op: unsafe extern "C" fn(Cx, Op) -> Op,
    pub previous_op: unsafe extern "C" fn(Cx, Op) -> Op,
    pub precedes: unsafe extern "C" fn(Cx, Op, Op) -> bool,
    pub first_op: unsafe extern "C" fn(Cx, Block) -> Op,
    pub last_op: unsafe extern "C" fn(Cx, Block) -> Op,
    pub arguments: unsafe extern "C" fn(Cx, Block) -> Slice<'static, Value>,
    pub block_label: unsafe extern "C" fn(Cx, Block) -> RawLabel<'static>,
    pub region_of: unsafe extern "C" fn(Cx, Block) -> Region,
    pub next_block: unsafe extern "C" fn(Cx, Block) -> Block,
    pub previous_block: unsafe extern "C" fn(Cx, Block) -> Block,
    pub entry_block: unsafe extern "C" fn(Cx, Region) -> Block,
    pub owner: unsafe extern "C" fn(Cx, Region) -> Op,
    pub type_of: unsafe extern "C" fn(Cx, Value) -> Type,
    /// An op, a block, a term for a constant, or none for a placeholder.
    pub origin: unsafe extern "C" fn(Cx, Value) -> Tagged,
    pub label: unsafe extern "C" fn(Cx, Value) -> RawLabel<'static>,
    pub first_use: unsafe extern "C" fn(Cx, Value) -> Use,
    pub next_use: unsafe extern "C" fn(Cx, Use) -> Use,
    pub first_block_use: unsafe extern "C" fn(Cx, Block) -> Use,
    pub next_block_use: unsafe extern "C" fn(Cx, Use) -> Use,

    pub create_op: unsafe extern "C" fn(Cx, &RawOp<'_>) -> Op,
    /// Before `before` if that is set, else to the end of the block.
    pub move_op: unsafe extern "C" fn(Cx, Op, Block, before: Op),
    /// Leaves uses of its results as they are; the verifier reports any that remain.
    pub erase_op: unsafe extern "C" fn(Cx, Op),
    pub set_operand: unsafe extern "C" fn(Cx, Op, u32, Value),
    pub set_operands: unsafe extern "C" fn(Cx, Op, Slice<'_, Value>),
    pub push_operand: unsafe extern "C" fn(Cx, Op, Value),
    pub set_block_ref: unsafe extern "C" fn(Cx, Op, u32, Block),
    pub set_block_refs: unsafe extern "C" fn(Cx, Op, Slice<'_, Block>),
    pub push_block_ref: unsafe extern "C" fn(Cx, Op, Block),
    /// None removes the attribute.
    pub set_attr: unsafe extern "C" fn(Cx, Op, Name, Attr),
    pub set_span: unsafe extern "C" fn(Cx, Op, Span),
    pub create_block: unsafe extern "C" fn(Cx) -> Block,
    /// Before `before` if that is set, else to the end of the region.
    pub move_block: unsafe extern "C" fn(Cx, Block, Region, before: Block),
    pub erase_block: unsafe extern "C" fn(Cx, Block),
    pub add_argument: unsafe extern "C" fn(Cx, Block, Type) -> Value,
    pub remove_argument: unsafe extern "C" fn(Cx, Block, u32),
    pub set_block_label: unsafe extern "C" fn(Cx, Block, RawLabel<'_>),
    pub constant: unsafe extern "C" fn(Cx, Type, Attr) -> Value,
    pub placeholder: unsafe extern "C" fn(Cx, Type) -> Value,
    pub set_type: unsafe extern "C" fn(Cx, Value, Type),
    pub set_label: unsafe extern "C" fn(Cx, Value, RawLabel<'_>),
    pub replace_uses: unsafe extern "C" fn(Cx, Value, Value),
    pub watch_changes: unsafe extern "C" fn(Cx, bool),
    pub take_changes: unsafe extern "C" fn(Cx) -> Slice<'static, Op>,

    pub fold: unsafe extern "C" fn(Cx, Op) -> Value,
    pub undefined: unsafe extern "C" fn(Cx, Type, Block) -> Value,
    pub drop_debug_use: unsafe extern "C" fn(Cx, Use),
    pub phi_name: unsafe extern "C" fn(Cx, Block) -> Name,
    /// 0 for meaning, 1 for a hint, 2 for a location.
    pub attr_role: unsafe extern "C" fn(Cx, Op, Name) -> u32,
    pub describe_type: unsafe extern "C" fn(Cx, Type) -> Name,
    pub has_dialect: unsafe extern "C" fn(Cx, Name) -> bool,
    /// The table that is attached to an op or a type of this name, or else to its dialect.
    pub interface: unsafe extern "C" fn(Cx, subject: Name, interface: Name) -> *const c_void,

    pub cfg_version: unsafe extern "C" fn(Cx) -> u64,
    pub reverse_postorder: unsafe extern "C" fn(Cx, Region) -> Slice<'static, Block>,
    pub dominators: unsafe extern "C" fn(Cx, Region, post: bool) -> Slice<'static, TreeNode>,
    pub loops: unsafe extern "C" fn(Cx, Region) -> RawLoops<'static>,
    pub analysis: unsafe extern "C" fn(Cx, Name, Op) -> Slice<'static, u8>,
    pub symbol: unsafe extern "C" fn(Cx, Symbol) -> Attr,
    pub definition: unsafe extern "C" fn(Cx, Symbol, transformed: bool) -> RawDefinition,
    pub declare: unsafe extern "C" fn(Cx, Attr),
    /// True once a query was cancelled: answers are empty, and the hook should return.
    pub is_interrupted: unsafe extern "C" fn(Cx) -> bool,

    pub option: unsafe extern "C" fn(Cx, Name) -> Name,
    pub setting: unsafe extern "C" fn(Cx, Name) -> Name,
    pub report: unsafe extern "C" fn(Cx, Level, Span, Slice<'_, u8>),
    pub count: unsafe extern "C" fn(Cx, Slice<'_, u8>, u64),
    pub note: unsafe extern "C" fn(Cx, Tagged, Slice<'_, u8>),
    pub wants_mentions: unsafe extern "C" fn(Cx) -> bool,
    pub mention: unsafe extern "C" fn(Cx, Tagged, Span, defines: bool),
    /// Appends to the result of the running hook.
    pub output: unsafe extern "C" fn(Cx, Slice<'_, u8>),

    /// `set_label` for a number, which most values that a parser reads have.
    pub set_number: unsafe extern "C" fn(Cx, Value, u32),
    /// The answers of five getters in one call.
    pub op_parts: unsafe extern "C" fn(Cx, Op) -> RawOpParts<'static>,

    pub register_attachment: unsafe extern "C" fn(*mut Registrar, *const AttachmentRecord<'_>),
    /// Gives up registering, for this reason. Nothing of the plugin is kept.
    pub fail_registration: unsafe extern "C" fn(*mut Registrar, Slice<'_, u8>),

    pub fresh_symbol: unsafe extern "C" fn(Cx, like: Symbol) -> Symbol,
    /// The slice is valid until the next call.
    pub symbols_used_by: unsafe extern "C" fn(Cx, Op) -> Slice<'static, Symbol>,
    pub placement: unsafe extern "C" fn(Cx) -> Placement,

    /// In a survey, says something of the symbol that the op defines.
    pub record_survey: unsafe extern "C" fn(Cx, Op, key: Name, Attr),
    pub surveyed: unsafe extern "C" fn(Cx, Symbol, key: Name) -> Attr,
    /// `output` for the bytes of a string, as hexadecimal digits in upper case.
    pub output_hex: unsafe extern "C" fn(Cx, string: Attr),
    /// Where a span starts in the file. Only a module pass gets an answer.
    pub position: unsafe extern "C" fn(Cx, Span) -> RawPosition,
    /// Parses a text on its own, with undefined values left as labelled placeholders. Each error is
    /// a list of its offset and its message. The context lasts as long as the asker's.
    pub read_fragment:
        unsafe extern "C" fn(Cx, format: Name, Slice<'_, u8>, errors: &mut Attr) -> RawDefinition,

    /// For the Rust sdk: the tables of the body, if the host keeps them in that layout. Else null.
    pub storage: unsafe extern "C" fn(Cx, layout: u32) -> *const c_void,
    /// While two contexts give the same number here, `symbol` and `setting` answer alike in both.
    /// 0 says nothing.
    pub module_stamp: unsafe extern "C" fn(Cx) -> u64,
    /// `create_op`, with a number that `storage` shows until an edit changes what it stands for.
    pub create_op_of_form: unsafe extern "C" fn(Cx, &RawOp<'_>, form: u32) -> Op,
    /// For a printer: the text that spans count in, if the body is as it was read from it and the
    /// host has it at hand. Else empty.
    pub source_text: unsafe extern "C" fn(Cx) -> Slice<'static, u8>,
    /// Gives an op the number that `create_op_of_form` would have.
    pub set_form: unsafe extern "C" fn(Cx, Op, form: u32),
    /// The head of what `symbol` gives, or 0.
    pub symbol_op: unsafe extern "C" fn(Cx, Symbol) -> Name,
    /// A number for the body that `definition` has given for the symbol, or 0 if it has given none.
    /// On one thread, no other body has the same.
    pub definition_stamp: unsafe extern "C" fn(Cx, Symbol) -> u64,
}
