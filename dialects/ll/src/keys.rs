//! The names of the ops' attributes, as in `ir.attr(op, &keys::ALIGN)`.
//!
//! An attribute is absent where LLVM's text leaves it out. A *mark* is a unit attribute, a *word*
//! is a string that holds LLVM's keyword, and a *constant* is a
//! [`Constant::as_attr`](crate::Constant::as_attr). Unsigned numbers are held by their 64 bits.
//!
//! An instruction's attachment `!kind !12` is the attribute called `!kind`, whose value is
//! [`Metadata`](crate::Metadata). [`Flags`](crate::Flags) are marks called as their keywords are.

pub use phiral_sdk::SYM_NAME;
use phiral_sdk::{Name, StaticName};

macro_rules! keys {
    ($($(#[$doc:meta])* $key:ident = $text:literal;)*) => {$(
        $(#[$doc])*
        pub static $key: StaticName = StaticName::new($text);
    )*};
}

keys! {
    /// An alignment in bytes. Without one, an access has that of its type.
    ALIGN = "align";
    /// The type that an `alloca`, a global, an alias or an ifunc holds, or that a
    /// `getelementptr` indexes.
    ELEMENT_TYPE = "element_type";
    /// The word that says what a comparison asks.
    PREDICATE = "predicate";
    /// A list of integers.
    INDICES = "indices";
    /// Marks a memory access.
    VOLATILE = "volatile";
    /// A word such as `seq_cst`. A load or store is atomic if it has one.
    ORDERING = "ordering";
    /// The ordering of a `cmpxchg` that fails.
    FAILURE_ORDERING = "failure_ordering";
    /// The string in `syncscope("...")`.
    SYNCSCOPE = "syncscope";
    /// Marks a `cmpxchg`.
    WEAK = "weak";
    /// The word that says what an `atomicrmw` does.
    OPERATION = "operation";
    /// Marks an `alloca`.
    INALLOCA = "inalloca";
    /// Marks an `alloca`.
    SWIFTERROR = "swifterror";
    /// Marks a `landingpad`.
    CLEANUP = "cleanup";
    /// Marks a `catchswitch` whose last block is the one to unwind to.
    UNWINDS = "unwinds";

    /// The type of a function, or the whole type at which a call sees its callee. Where that
    /// takes `metadata` and the text passes a local, as in `metadata i32 %x`, the operand is `%x`.
    FUNCTION_TYPE = "function_type";
    /// The word `tail`, `musttail` or `notail`.
    TAIL = "tail";
    /// Marks a `musttail` call whose arguments end in `...`.
    FORWARDS_VARARGS = "forwards_varargs";
    /// A calling convention other than C's: a word such as `fastcc`, or the integer in `cc 10`
    /// if it has no word.
    CC = "cc";
    /// The [`AttributeSet`](crate::AttributeSet) of a function or a call itself, or of a group.
    FUNCTION_ATTRS = "function_attrs";
    /// The `AttributeSet` of a result.
    RESULT_ATTRS = "result_attrs";
    /// A list with the `AttributeSet` of each parameter or argument. It may stop short.
    PARAM_ATTRS = "param_attrs";
    /// A call's operand bundles: a list of `[tag, number of operands]` lists.
    BUNDLES = "bundles";

    /// An instruction's or a debug record's `DILocation`.
    DBG = "!dbg";
    /// A debug record's `DILocalVariable` or `DILabel`.
    VARIABLE = "variable";
    /// A debug record's `DIExpression`.
    EXPRESSION = "expression";
    /// Marks a debug record whose values form a `DIArgList`.
    ARG_LIST = "arg_list";
    /// The `DIAssignID` of a `dbg_assign`.
    ASSIGN_ID = "assign_id";
    /// The `DIExpression` for the address of a `dbg_assign`.
    ADDRESS_EXPRESSION = "address_expression";

    /// What a top-level op defines its symbol as; see its [`Opcode`](crate::Opcode). It is a
    /// constant for a global, an alias, an ifunc and a use-list order.
    VALUE = "value";
    /// Marks a function that has no body.
    DECLARATION = "declaration";
    /// A word such as `internal`; absent for `external`.
    LINKAGE = "linkage";
    /// Marks a global value.
    DSO_LOCAL = "dso_local";
    /// The word `hidden` or `protected`.
    VISIBILITY = "visibility";
    /// The word `dllimport` or `dllexport`.
    DLL_STORAGE = "dll_storage";
    /// A mark, or the word for the model, such as `initialexec`.
    THREAD_LOCAL = "thread_local";
    /// The word `unnamed_addr` or `local_unnamed_addr`.
    UNNAMED_ADDR = "unnamed_addr";
    /// The address space of a global or a function. Without one a global is in 0, and a function
    /// in the data layout's program space. A call's is in the type of its callee.
    ADDRSPACE = "addrspace";
    /// Marks a global that is never written.
    CONSTANT = "constant";
    /// Marks a global.
    EXTERNALLY_INITIALIZED = "externally_initialized";
    /// A string.
    SECTION = "section";
    /// A string.
    PARTITION = "partition";
    /// A string.
    CODE_MODEL = "code_model";
    /// A global's list of words such as `no_sanitize_address`.
    SANITIZERS = "sanitizers";
    /// The comdat's symbol, even where the text leaves its name out.
    COMDAT = "comdat";
    /// The string that names a function's collector.
    GC = "gc";
    /// A function's constant.
    PREFIX = "prefix";
    /// A function's constant.
    PROLOGUE = "prologue";
    /// A function's constant.
    PERSONALITY = "personality";
    /// The metadata of a global or a function, where a kind may repeat: a list of
    /// `["!kind", node]` lists.
    ATTACHMENTS = "attachments";
    /// Marks a metadata node.
    DISTINCT = "distinct";
}

/// The kind of metadata that the attribute `name` attaches, if it is an attachment.
#[inline]
pub fn attachment_kind(name: Name) -> Option<&'static [u8]> {
    name.as_bytes().strip_prefix(b"!")
}
