//! The fields of each specialized metadata node, such as `!DILocation`, and what each may hold.

use std::sync::LazyLock;

use phiral_sdk::Name;
use rustc_hash::FxHashMap;

/// What a field may hold.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Content {
    /// An unsigned integer of this many bits.
    Unsigned(u32),
    /// A signed integer of this many bits.
    Signed(u32),
    AnyInteger,
    Boolean,
    Text,
    NonEmptyText,
    /// Any metadata, or `null`.
    Node,
    NonNullNode,
    /// An integer of 64 bits, or any metadata.
    UnsignedOrNode,
    SignedOrNode,
    /// Like `SignedOrNode`, but at least -1.
    Count,
    /// An enumerator with this prefix, or an integer of this many bits.
    Dwarf(&'static str, u32),
    /// One of these words, or its index.
    OneOf(&'static [&'static str]),
    /// Integers and these words after the prefix, joined by `|`.
    Flags(&'static str, &'static [&'static str]),
    /// `{a, b}`.
    List,
}

pub(crate) struct Schema {
    /// The head of such a node's term: `ll.DILocation`.
    pub(crate) head: Name,
    /// The required ones come first.
    names: Vec<Name>,
    contents: Vec<Content>,
    required: usize,
}

/// By head, and by the token that begins such a node in the text.
static SCHEMAS: LazyLock<[FxHashMap<Name, Schema>; 2]> = LazyLock::new(|| {
    ["ll.", "!"].map(|prefix| {
        let entry = |&(kind, required, optional): &Kind| {
            let fields = required.iter().chain(optional);
            let (names, contents) =
                fields.map(|&(name, content)| (Name::new(name), content)).unzip();
            let head = Name::new(format!("ll.{kind}"));
            (
                Name::new(format!("{prefix}{kind}")),
                Schema { head, names, contents, required: required.len() },
            )
        };
        KINDS.iter().map(entry).collect()
    })
});

impl Schema {
    #[inline]
    pub(crate) fn of_head(head: Name) -> Option<&'static Self> {
        SCHEMAS[0].get(&head)
    }

    /// The schema of the node that is written `token(field: value, ...)`.
    #[inline]
    pub(crate) fn of_token(token: Name) -> Option<&'static Self> {
        SCHEMAS[1].get(&token)
    }

    /// The position of the field called `name`, and its content.
    #[inline]
    pub(crate) fn field(&self, name: Name) -> Option<(usize, &Content)> {
        let index = self.names.iter().position(|&known| known == name)?;
        Some((index, &self.contents[index]))
    }

    /// A required field that is not among `present`, which has a bit for each position.
    #[inline]
    pub(crate) fn missing(&self, present: u64) -> Option<Name> {
        self.names[..self.required].get(present.trailing_ones() as usize).copied()
    }
}

use Content::*;

type Entry = (&'static str, Content);
/// A node's name, its required fields and its optional ones.
type Kind = (&'static str, &'static [Entry], &'static [Entry]);

const U32: Content = Unsigned(32);
const LANGUAGE: Content = Dwarf("DW_LANG_", 16);
const TAG: Entry = ("tag", Dwarf("DW_TAG_", 16));
const NAME: Entry = ("name", Text);
const FILE: Entry = ("file", Node);
const LINE: Entry = ("line", U32);
const COLUMN: Entry = ("column", Unsigned(16));
const SCOPE: Entry = ("scope", Node);
const LOCAL_SCOPE: Entry = ("scope", NonNullNode);
const TYPE: Entry = ("type", Node);
const BASE_TYPE: Entry = ("baseType", Node);
const SIZE: Entry = ("size", UnsignedOrNode);
const OFFSET: Entry = ("offset", UnsignedOrNode);
const ALIGN: Entry = ("align", U32);
const ENCODING: Entry = ("encoding", Dwarf("DW_ATE_", 8));
const ANNOTATIONS: Entry = ("annotations", Node);
const DECLARATION: Entry = ("declaration", Node);
const TEMPLATE: Entry = ("templateParams", Node);
const LINKAGE_NAME: Entry = ("linkageName", Text);
const IS_LOCAL: Entry = ("isLocal", Boolean);
const IS_DEFINITION: Entry = ("isDefinition", Boolean);
const INHABITANTS: Entry = ("num_extra_inhabitants", U32);
const LOWER: Entry = ("lowerBound", SignedOrNode);
const UPPER: Entry = ("upperBound", SignedOrNode);
const STRIDE: Entry = ("stride", SignedOrNode);
const MACRO_TYPE: Entry = ("type", Dwarf("DW_MACINFO_", 8));

#[rustfmt::skip]
const FLAGS: Entry = ("flags", Flags("DIFlag", &[
    "Zero", "Private", "Protected", "Public", "FwdDecl", "AppleBlock", "ReservedBit4", "Virtual",
    "Artificial", "Explicit", "Prototyped", "ObjcClassComplete", "ObjectPointer", "Vector",
    "StaticMember", "LValueReference", "RValueReference", "ExportSymbols", "SingleInheritance",
    "MultipleInheritance", "VirtualInheritance", "IntroducedVirtual", "BitField", "NoReturn",
    "TypePassByValue", "TypePassByReference", "EnumClass", "Thunk", "NonTrivial", "BigEndian",
    "LittleEndian", "AllCallsDescribed", "IndirectVirtualBase", "NameIsSimplified",
]));

#[rustfmt::skip]
const SUBPROGRAM_FLAGS: Entry = ("spFlags", Flags("DISPFlag", &[
    "Zero", "Virtual", "PureVirtual", "LocalToUnit", "Definition", "Optimized", "Pure", "Elemental",
    "Recursive", "MainSubprogram", "Deleted", "ObjCDirect",
]));

#[rustfmt::skip]
const KINDS: &[Kind] = &[
    ("DILocation", &[LOCAL_SCOPE], &[
        LINE, COLUMN, ("inlinedAt", Node), ("atomGroup", Unsigned(64)),
        ("atomRank", Unsigned(8)), ("isImplicitCode", Boolean),
    ]),
    ("DILocalVariable", &[LOCAL_SCOPE], &[
        NAME, ("arg", Unsigned(16)), FILE, LINE, TYPE, FLAGS, ALIGN, ANNOTATIONS,
    ]),
    ("DILexicalBlock", &[LOCAL_SCOPE], &[FILE, LINE, COLUMN]),
    ("DILexicalBlockFile", &[LOCAL_SCOPE, ("discriminator", U32)], &[FILE]),
    ("DIAssignID", &[], &[]),
    ("GenericDINode", &[TAG], &[("header", Text), ("operands", List)]),
    ("DISubrange", &[], &[("count", Count), LOWER, UPPER, STRIDE]),
    ("DIGenericSubrange", &[], &[("count", SignedOrNode), LOWER, UPPER, STRIDE]),
    ("DISubrangeType", &[], &[
        NAME, FILE, LINE, SCOPE, BASE_TYPE, SIZE, ALIGN, FLAGS, LOWER, UPPER, STRIDE,
        ("bias", SignedOrNode),
    ]),
    ("DIEnumerator", &[NAME, ("value", AnyInteger)], &[("isUnsigned", Boolean)]),
    ("DIBasicType", &[], &[
        TAG, NAME, SIZE, ALIGN, ("dataSize", U32), ENCODING, INHABITANTS, FLAGS,
    ]),
    ("DIFixedPointType", &[], &[
        TAG, NAME, SIZE, ALIGN, ENCODING, FLAGS,
        ("kind", OneOf(&["Binary", "Decimal", "Rational"])), ("factor", Signed(32)),
        ("numerator", AnyInteger), ("denominator", AnyInteger),
    ]),
    ("DIStringType", &[], &[
        TAG, NAME, ("stringLength", Node), ("stringLengthExpression", Node),
        ("stringLocationExpression", Node), SIZE, ALIGN, ENCODING,
    ]),
    ("DIDerivedType", &[TAG, BASE_TYPE], &[
        NAME, FILE, LINE, SCOPE, SIZE, ALIGN, OFFSET, FLAGS, ("extraData", Node),
        ("dwarfAddressSpace", U32), ANNOTATIONS, ("ptrAuthKey", Unsigned(3)),
        ("ptrAuthIsAddressDiscriminated", Boolean), ("ptrAuthExtraDiscriminator", Unsigned(16)),
        ("ptrAuthIsaPointer", Boolean), ("ptrAuthAuthenticatesNullValues", Boolean),
    ]),
    ("DICompositeType", &[TAG], &[
        NAME, FILE, LINE, SCOPE, BASE_TYPE, SIZE, ALIGN, OFFSET, FLAGS, ("elements", Node),
        ("runtimeLang", LANGUAGE), ("enumKind", Dwarf("DW_APPLE_ENUM_KIND_", 32)),
        ("vtableHolder", Node), TEMPLATE, ("identifier", Text), ("discriminator", Node),
        ("dataLocation", Node), ("associated", Node), ("allocated", Node),
        ("rank", SignedOrNode), ANNOTATIONS, INHABITANTS, ("specification", Node),
        ("bitStride", Node),
    ]),
    ("DISubroutineType", &[("types", Node)], &[FLAGS, ("cc", Dwarf("DW_CC_", 8))]),
    ("DIFile", &[("filename", Text), ("directory", Text)], &[
        ("checksumkind", OneOf(&["CSK_MD5", "CSK_SHA1", "CSK_SHA256"])), ("checksum", Text),
        ("source", Text),
    ]),
    ("DICompileUnit", &[("file", NonNullNode)], &[
        ("language", LANGUAGE), ("sourceLanguageName", Dwarf("DW_LNAME_", 32)),
        ("sourceLanguageVersion", U32), ("producer", Text), ("isOptimized", Boolean),
        ("flags", Text), ("runtimeVersion", U32), ("splitDebugFilename", Text),
        ("emissionKind", OneOf(&["NoDebug", "FullDebug", "LineTablesOnly", "DebugDirectivesOnly"])),
        ("enums", Node), ("retainedTypes", Node), ("globals", Node), ("imports", Node),
        ("macros", Node), ("dwoId", Unsigned(64)), ("splitDebugInlining", Boolean),
        ("debugInfoForProfiling", Boolean),
        ("nameTableKind", OneOf(&["Default", "GNU", "None", "Apple"])),
        ("rangesBaseAddress", Boolean), ("sysroot", Text), ("sdk", Text),
    ]),
    ("DISubprogram", &[], &[
        NAME, SCOPE, LINKAGE_NAME, FILE, LINE, TYPE, ("scopeLine", U32), FLAGS,
        SUBPROGRAM_FLAGS, ("unit", Node), ("retainedNodes", Node), IS_LOCAL, IS_DEFINITION,
        ("containingType", Node), ("virtuality", Dwarf("DW_VIRTUALITY_", 2)),
        ("virtualIndex", U32), ("thisAdjustment", Signed(32)), ("isOptimized", Boolean),
        TEMPLATE, DECLARATION, ("thrownTypes", Node), ANNOTATIONS, ("targetFuncName", Text),
        ("keyInstructions", Boolean),
    ]),
    ("DICommonBlock", &[SCOPE], &[DECLARATION, NAME, FILE, LINE]),
    ("DINamespace", &[SCOPE], &[NAME, ("exportSymbols", Boolean)]),
    ("DIMacro", &[MACRO_TYPE, NAME], &[LINE, ("value", Text)]),
    ("DIMacroFile", &[FILE], &[MACRO_TYPE, LINE, ("nodes", Node)]),
    ("DIModule", &[SCOPE, NAME], &[
        ("configMacros", Text), ("includePath", Text), ("apinotes", Text), FILE, LINE,
        ("isDecl", Boolean),
    ]),
    ("DITemplateTypeParameter", &[TYPE], &[NAME, ("defaulted", Boolean)]),
    ("DITemplateValueParameter", &[("value", Node)], &[
        TAG, NAME, TYPE, ("defaulted", Boolean),
    ]),
    ("DIGlobalVariable", &[], &[
        ("name", NonEmptyText), SCOPE, LINKAGE_NAME, FILE, LINE, TYPE, IS_LOCAL, IS_DEFINITION,
        TEMPLATE, DECLARATION, ALIGN, ANNOTATIONS,
    ]),
    ("DIGlobalVariableExpression", &[("var", Node), ("expr", Node)], &[]),
    ("DILabel", &[LOCAL_SCOPE, NAME, FILE, LINE], &[
        COLUMN, ("isArtificial", Boolean), ("coroSuspendIdx", U32),
    ]),
    ("DIObjCProperty", &[], &[
        NAME, FILE, LINE, ("setter", Text), ("getter", Text), ("attributes", U32), TYPE,
    ]),
    ("DIImportedEntity", &[TAG, SCOPE], &[
        ("entity", Node), FILE, LINE, NAME, ("elements", Node),
    ]),
];

impl std::fmt::Display for Content {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Unsigned(_) | Signed(_) | AnyInteger => f.write_str("a number"),
            Boolean => f.write_str("`true` or `false`"),
            Text => f.write_str("a string"),
            NonEmptyText => f.write_str("a string that is not empty"),
            Node => f.write_str("metadata, such as `!1`"),
            NonNullNode => f.write_str("metadata other than `null`"),
            UnsignedOrNode | SignedOrNode | Count => f.write_str("a number or metadata"),
            Dwarf(prefix, _) => write!(f, "one `{prefix}` name or a number"),
            OneOf(words) => write!(f, "one of {}", words.join(", ")),
            Flags(prefix, _) => write!(f, "`{prefix}` names that LLVM knows, or numbers"),
            List => f.write_str("a list in braces"),
        }
    }
}
