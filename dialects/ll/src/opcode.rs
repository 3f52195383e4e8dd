//! Every op of the dialect, with the layout of its operands, blocks and attributes.

use phiral_sdk::declaration::{Count, Definition, Part, RegionShape, Role, Sort};
use phiral_sdk::{Ir, Name, NameMap, Op, OpDef, StaticName, Traits};

/// One named part. There is one of it, unless a [`Count`] says otherwise.
macro_rules! part {
    ($name:ident, $role:expr $(, $count:ident)?) => {
        Part { $(count: Count::$count,)? ..Part::new(stringify!($name), $role) }
    };
}

/// Each row reads: `Variant keyword: (operands) -> (results), (blocks), [attributes] {region}, traits;`.
macro_rules! opcodes {
    ($(
        $(#[doc = $doc:literal])+
        $variant:ident $keyword:literal:
        ($($operand:ident $(: $operands:ident)?),*) -> ($($result:ident $(: $results:ident)?)?),
        ($($block:ident $(: $blocks:ident)?),*),
        [$($attribute:ident),*] $({ $region:ident })? $(, $trait:ident)*;
    )*) => {
        /// The ops of the dialect. Each is called `ll.` and its [`keyword`](Self::keyword).
        ///
        /// Operands stand in the order that LLVM writes them, and a `void` instruction has no
        /// result. [`keys`](crate::keys) describes the attributes. Any instruction may also have
        /// [`Flags`](crate::Flags), and an attribute `!kind` for each metadata attachment.
        #[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Debug)]
        #[non_exhaustive]
        pub enum Opcode {
            $($(#[doc = $doc])+ $variant,)*
        }

        impl Opcode {
            /// All of them.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// The op's name without `ll.`: for an instruction, LLVM's keyword.
            #[inline]
            pub const fn keyword(self) -> &'static str {
                const KEYWORDS: &[&str] = &[$($keyword),*];
                KEYWORDS[self as usize]
            }

            /// The opcode of that keyword.
            pub fn from_keyword(keyword: impl AsRef<[u8]>) -> Option<Self> {
                Self::from_bytes(keyword.as_ref())
            }

            #[allow(non_upper_case_globals)]
            fn from_bytes(keyword: &[u8]) -> Option<Self> {
                $(const $variant: &[u8] = $keyword.as_bytes();)*
                match keyword {
                    $($variant => Some(Self::$variant),)*
                    _ => None,
                }
            }
        }

        static NAMES: [StaticName; Opcode::ALL.len()] =
            [$(StaticName::new(concat!("ll.", $keyword))),*];
        static BY_NAME: NameMap<Opcode> =
            NameMap::new(&[$((concat!("ll.", $keyword), Opcode::$variant)),*]);

        pub(crate) const DEFINITIONS: &[OpDef] = &[$(
            OpDef::of(const { &Definition {
                parts: &[
                    $(part!($operand, Role::Operand $(, $operands)?),)*
                    $(part!($result, Role::Result $(, $results)?),)?
                    $(part!($block, Role::Successor(None) $(, $blocks)?),)*
                    $(part!($attribute, Role::Attribute),)*
                    $(part!($region, Role::Region(RegionShape::ANY)),)?
                ],
                traits: Opcode::$variant.rule_traits()$(.with(Traits::$trait))*,
                ..Definition::new(Sort::Op, concat!("ll.", $keyword), concat!($($doc),+))
            } })
        ),*];
    };
}

opcodes! {
    /// Returns from the function, with its operand if it has one.
    Ret "ret": (value: Optional) -> (), (), [], TERMINATOR;
    /// Jumps to its one block, or by its operand to the first (true) or second (false).
    Br "br": (condition: Optional) -> (), (target, if_false: Optional), [], TERMINATOR;
    /// Jumps by an integer. Operands: it, then each case's constant. Blocks: the default, then
    /// each case's.
    Switch "switch": (value, cases: Any) -> (), (default, targets: Any), [], TERMINATOR;
    /// Jumps to the address in its operand, which is that of one of its blocks.
    IndirectBr "indirectbr": (address) -> (), (targets: Any), [], TERMINATOR;
    /// A `call` that may unwind. Blocks: the normal one, then the one to unwind to.
    Invoke "invoke": (callee, arguments: Any) -> (result: Optional), (normal, unwind),
        [function_type], TERMINATOR;
    /// A `call` that may jump. Blocks: the default, then the indirect ones.
    CallBr "callbr": (callee, arguments: Any) -> (result: Optional), (default, indirect: Any),
        [function_type], TERMINATOR;
    /// Goes on unwinding with the exception in its operand.
    Resume "resume": (exception) -> (), (), [], TERMINATOR;
    /// Picks a handler. Operand: the parent pad or `none`. Blocks: the handlers, then, if it has
    /// `unwinds`, the one to unwind to.
    CatchSwitch "catchswitch": (parent) -> (result), (targets: AtLeastOne), [], TERMINATOR;
    /// Leaves the `catchpad` in its operand for its block.
    CatchRet "catchret": (pad) -> (), (target), [], TERMINATOR;
    /// Leaves the `cleanuppad` in its operand, unwinding to its block or else to the caller.
    CleanupRet "cleanupret": (pad) -> (), (unwind: Optional), [], TERMINATOR;
    /// Is never reached.
    Unreachable "unreachable": () -> (), (), [], TERMINATOR;

    /// Adds integers.
    Add "add": (lhs, rhs) -> (result), (), [], SPECULATABLE, COMMUTATIVE;
    /// Subtracts integers.
    Sub "sub": (lhs, rhs) -> (result), (), [], SPECULATABLE;
    /// Multiplies integers.
    Mul "mul": (lhs, rhs) -> (result), (), [], SPECULATABLE, COMMUTATIVE;
    /// Divides unsigned integers.
    UDiv "udiv": (lhs, rhs) -> (result), (), [], PURE, DYNAMIC;
    /// Divides signed integers.
    SDiv "sdiv": (lhs, rhs) -> (result), (), [], PURE, DYNAMIC;
    /// The remainder of an unsigned division.
    URem "urem": (lhs, rhs) -> (result), (), [], PURE, DYNAMIC;
    /// The remainder of a signed division.
    SRem "srem": (lhs, rhs) -> (result), (), [], PURE, DYNAMIC;
    /// Shifts left.
    Shl "shl": (lhs, rhs) -> (result), (), [], SPECULATABLE;
    /// Shifts right, filling with zeros.
    LShr "lshr": (lhs, rhs) -> (result), (), [], SPECULATABLE;
    /// Shifts right, filling with the sign.
    AShr "ashr": (lhs, rhs) -> (result), (), [], SPECULATABLE;
    /// Bitwise and.
    And "and": (lhs, rhs) -> (result), (), [], SPECULATABLE, COMMUTATIVE;
    /// Bitwise or.
    Or "or": (lhs, rhs) -> (result), (), [], SPECULATABLE, COMMUTATIVE;
    /// Bitwise exclusive or.
    Xor "xor": (lhs, rhs) -> (result), (), [], SPECULATABLE, COMMUTATIVE;
    /// Adds floats.
    FAdd "fadd": (lhs, rhs) -> (result), (), [], SPECULATABLE, COMMUTATIVE;
    /// Subtracts floats.
    FSub "fsub": (lhs, rhs) -> (result), (), [], SPECULATABLE;
    /// Multiplies floats.
    FMul "fmul": (lhs, rhs) -> (result), (), [], SPECULATABLE, COMMUTATIVE;
    /// Divides floats.
    FDiv "fdiv": (lhs, rhs) -> (result), (), [], SPECULATABLE;
    /// The remainder of a division of floats.
    FRem "frem": (lhs, rhs) -> (result), (), [], SPECULATABLE;
    /// Flips the sign of a float.
    FNeg "fneg": (input) -> (result), (), [], SPECULATABLE;

    /// Drops the high bits of an integer.
    Trunc "trunc": (input) -> (result), (), [], SPECULATABLE;
    /// Widens an integer with zeros.
    ZExt "zext": (input) -> (result), (), [], SPECULATABLE;
    /// Widens an integer with its sign.
    SExt "sext": (input) -> (result), (), [], SPECULATABLE;
    /// Rounds a float to a narrower format.
    FPTrunc "fptrunc": (input) -> (result), (), [], SPECULATABLE;
    /// Widens a float.
    FPExt "fpext": (input) -> (result), (), [], SPECULATABLE;
    /// Converts a float to an unsigned integer.
    FPToUI "fptoui": (input) -> (result), (), [], SPECULATABLE;
    /// Converts a float to a signed integer.
    FPToSI "fptosi": (input) -> (result), (), [], SPECULATABLE;
    /// Converts an unsigned integer to a float.
    UIToFP "uitofp": (input) -> (result), (), [], SPECULATABLE;
    /// Converts a signed integer to a float.
    SIToFP "sitofp": (input) -> (result), (), [], SPECULATABLE;
    /// Converts a pointer to an integer.
    PtrToInt "ptrtoint": (input) -> (result), (), [], SPECULATABLE;
    /// The address in a pointer, without its provenance.
    PtrToAddr "ptrtoaddr": (input) -> (result), (), [], SPECULATABLE;
    /// Converts an integer to a pointer.
    IntToPtr "inttoptr": (input) -> (result), (), [], SPECULATABLE;
    /// Reads the same bits as another type.
    BitCast "bitcast": (input) -> (result), (), [], SPECULATABLE;
    /// Moves a pointer to another address space.
    AddrSpaceCast "addrspacecast": (input) -> (result), (), [], SPECULATABLE;

    /// Reserves stack memory for one `element_type`, or for as many as its operand says. It may
    /// have `align`, `inalloca` and `swifterror`.
    Alloca "alloca": (count: Optional) -> (result), (), [element_type], REMOVABLE;
    /// Reads through a pointer. It may have `align`, `volatile`, `ordering` and `syncscope`.
    Load "load": (pointer) -> (result), (), [], DYNAMIC;
    /// Writes its first operand through its second, with the attributes of a `load`.
    Store "store": (value, pointer) -> (), (), [];
    /// Orders memory accesses. It may have `syncscope`.
    Fence "fence": () -> (), (), [ordering];
    /// Compares and exchanges. Operands: pointer, expected, new. It may have `weak`, `align`,
    /// `volatile` and `syncscope`.
    CmpXchg "cmpxchg": (pointer, expected, new) -> (result), (), [ordering, failure_ordering];
    /// Updates memory atomically. Operands: pointer, value. It may have `align`, `volatile` and
    /// `syncscope`.
    AtomicRmw "atomicrmw": (pointer, value) -> (result), (), [operation, ordering];
    /// Computes an address. Operands: the base, then the indices into `element_type`.
    GetElementPtr "getelementptr": (base, indices: Any) -> (result), (),
        [element_type], SPECULATABLE;

    /// Compares integers or pointers.
    ICmp "icmp": (lhs, rhs) -> (result), (), [predicate], SPECULATABLE, DYNAMIC;
    /// Compares floats.
    FCmp "fcmp": (lhs, rhs) -> (result), (), [predicate], SPECULATABLE, DYNAMIC;
    /// The operand that belongs to the block that control came from.
    Phi "phi": (values: Any) -> (result), (incoming: Any), [], PHI, PURE;
    /// Chooses a value.
    Select "select": (condition, if_true, if_false) -> (result), (), [], SPECULATABLE;
    /// Turns poison or undef into some fixed value.
    Freeze "freeze": (input) -> (result), (), [], SPECULATABLE;
    /// Calls a function. Operands: the callee, the arguments, then those of the `bundles`. It may
    /// have `tail`, `cc`, `result_attrs`, `param_attrs`, `function_attrs` and `forwards_varargs`.
    Call "call": (callee, arguments: Any) -> (result: Optional), (), [function_type], DYNAMIC;
    /// Takes the next variadic argument from the list that its operand points to.
    VaArg "va_arg": (list) -> (result), (), [];
    /// Reads a lane.
    ExtractElement "extractelement": (vector, index) -> (result), (), [], SPECULATABLE;
    /// Replaces a lane.
    InsertElement "insertelement": (vector, element, index) -> (result), (), [], SPECULATABLE;
    /// Picks lanes. Operands: two vectors, then the mask, which is a constant.
    ShuffleVector "shufflevector": (first, second, mask) -> (result), (), [], SPECULATABLE;
    /// Reads a member of an aggregate.
    ExtractValue "extractvalue": (aggregate) -> (result), (), [indices], SPECULATABLE;
    /// Replaces a member.
    InsertValue "insertvalue": (aggregate, member) -> (result), (), [indices], SPECULATABLE;
    /// Receives an exception. Each operand is a clause: a `filter` if it is an array, else a
    /// `catch`. It may have `cleanup`.
    LandingPad "landingpad": (clauses: Any) -> (result), (), [];
    /// Starts a handler. Operands: its `catchswitch`, then the arguments.
    CatchPad "catchpad": (parent, arguments: Any) -> (result), (), [];
    /// Starts a cleanup. Operands: the parent pad or `none`, then the arguments.
    CleanupPad "cleanuppad": (parent, arguments: Any) -> (result), (), [];

    /// Gives a variable's value: its operand, or with `arg_list` all of them. A location that is
    /// a node, such as `!{}`, is a `metadata` constant. The record's `DILocation` is its `!dbg`.
    DbgValue "dbg_value": (values: Any) -> (), (), [variable, expression], DEBUG;
    /// Gives a variable's address, laid out as `dbg_value` is.
    DbgDeclare "dbg_declare": (values: Any) -> (), (), [variable, expression], DEBUG;
    /// Gives a variable's value for its whole life, laid out as `dbg_value` is.
    DbgDeclareValue "dbg_declare_value": (values: Any) -> (), (), [variable, expression], DEBUG;
    /// A `dbg_value` that is tied to a store. One more operand, the last, is the address.
    DbgAssign "dbg_assign": (values: Any, address) -> (), (),
        [variable, expression, assign_id, address_expression], DEBUG;
    /// Marks a source label, which is its `variable`.
    DbgLabel "dbg_label": () -> (), (), [variable], DEBUG;
    /// Orders the uses of its operand or its block; it then stands before the function's last
    /// terminator. At the top of a module it orders those of the constant in its `value`.
    UseListOrder "uselistorder": (used: Optional) -> (), (block: Optional),
        [indices], USE_ORDER, DEBUG;

    /// Orders the uses of a block, whose `blockaddress` is its `value`.
    UseListOrderBb "uselistorder_bb": () -> (), (), [value, indices], USE_ORDER;
    /// A function. The arguments of its entry block are its parameters; a `declaration` has an
    /// empty region.
    Func "func": () -> (), (), [sym_name, function_type] { body }, FUNCTION, DYNAMIC;
    /// A global variable. Unless it is a declaration, its `value` is its initializer.
    Global "global": () -> (), (), [sym_name, element_type];
    /// Another name for the address in its `value`, whose address space it has.
    Alias "alias": () -> (), (), [sym_name, element_type, value];
    /// A function that the resolver in its `value` picks at load time.
    IFunc "ifunc": () -> (), (), [sym_name, element_type, value];
    /// A comdat, `$c`. Its `value` is the selection kind, such as `"any"`.
    Comdat "comdat": () -> (), (), [sym_name, value];
    /// A named struct, `%T`. Its `value` is its body, a literal struct type, unless it is opaque.
    Type "type": () -> (), (), [sym_name];
    /// An attribute group, `#0`, with its `function_attrs`.
    Attributes "attributes": () -> (), (), [sym_name, function_attrs], REDEFINABLE;
    /// A metadata node, `!12`. Its `value` is a tuple or a specialized node. It may be `distinct`.
    Metadata "metadata": () -> (), (), [sym_name, value];
    /// Named metadata, `!name`. Its `value` is a list of nodes.
    NamedMetadata "named_metadata": () -> (), (), [sym_name, value], REDEFINABLE;
    /// The data layout, which is the string in its `value`.
    DataLayout "datalayout": () -> (), (), [sym_name, value], REDEFINABLE;
    /// The target triple, which is the string in its `value`.
    Triple "triple": () -> (), (), [sym_name, value], REDEFINABLE;
    /// The name of the source file, which is the string in its `value`.
    SourceFilename "source_filename": () -> (), (), [sym_name, value], REDEFINABLE;
    /// A line of module-level assembly, which is the string in its `value`.
    ModuleAsm "module_asm": () -> (), (), [value];
    /// An entry of a ThinLTO summary, `^0`. Its `value` nests as its parentheses do.
    Summary "summary": () -> (), (), [sym_name, value], REDEFINABLE;
}

impl Opcode {
    /// The opcode of `op`; none if it belongs to another dialect.
    #[inline]
    pub fn of(ir: &Ir, op: Op) -> Option<Self> {
        BY_NAME.get(ir.op_name(op))
    }

    /// The opcode whose op is called `name`.
    #[inline]
    pub fn from_name(name: Name) -> Option<Self> {
        BY_NAME.get(name)
    }

    /// The op's full name, such as `ll.add`.
    #[inline]
    pub fn name(self) -> Name {
        NAMES[self as usize].get()
    }

    #[inline]
    const fn is_between(self, first: Self, last: Self) -> bool {
        first as u8 <= self as u8 && self as u8 <= last as u8
    }

    /// Calls, returns and the handling of exceptions have rules that look at other ops. The rules of
    /// other ops depend on an `alloca`, so the verifier must always see that.
    const fn rule_traits(self) -> Traits {
        let is_self_contained = matches!(self, Self::Br | Self::Switch | Self::Func)
            || self.is_between(Self::Unreachable, Self::Freeze) && !matches!(self, Self::Alloca)
            || self.is_between(Self::VaArg, Self::InsertValue)
            || self.is_between(Self::DbgValue, Self::DbgLabel);
        if is_self_contained { Traits::SELF_CONTAINED } else { Traits::NONE }
    }

    /// Whether it ends a block.
    #[inline]
    pub fn is_terminator(self) -> bool {
        self.is_between(Self::Ret, Self::Unreachable)
    }

    /// Whether it is arithmetic or logic on two operands of its result's type.
    #[inline]
    pub fn is_binary(self) -> bool {
        self.is_between(Self::Add, Self::FRem)
    }

    /// Whether it is such an op on integers.
    #[inline]
    pub fn is_int_binary(self) -> bool {
        self.is_between(Self::Add, Self::Xor)
    }

    /// Whether it is an integer division or remainder, which can trap.
    #[inline]
    pub fn is_division(self) -> bool {
        self.is_between(Self::UDiv, Self::SRem)
    }

    /// Whether it is `shl`, `lshr` or `ashr`.
    #[inline]
    pub fn is_shift(self) -> bool {
        self.is_between(Self::Shl, Self::AShr)
    }

    /// Whether it converts its operand to another type.
    #[inline]
    pub fn is_cast(self) -> bool {
        self.is_between(Self::Trunc, Self::AddrSpaceCast)
    }

    /// Whether it is `call`, `invoke` or `callbr`.
    #[inline]
    pub fn is_call(self) -> bool {
        matches!(self, Self::Call | Self::Invoke | Self::CallBr)
    }

    /// Whether it must come first in its block, after the phis, and be reached only by unwinding.
    #[inline]
    pub fn is_pad(self) -> bool {
        self == Self::CatchSwitch || self.is_between(Self::LandingPad, Self::CleanupPad)
    }

    /// Whether it is a debug record.
    #[inline]
    pub fn is_debug_record(self) -> bool {
        self.is_between(Self::DbgValue, Self::DbgLabel)
    }

    /// Whether it stands only at the top of a module.
    #[inline]
    pub(crate) fn is_top_level(self) -> bool {
        self >= Self::UseListOrderBb
    }
}

impl From<Opcode> for Name {
    #[inline]
    fn from(opcode: Opcode) -> Self {
        opcode.name()
    }
}

impl std::fmt::Display for Opcode {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(self.keyword())
    }
}
