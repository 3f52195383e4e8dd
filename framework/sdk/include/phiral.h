/* phiral's plugin interface for C. cbindgen writes it from phiral-sdk: do not edit.
 *
 * Handles are 32-bit, and 0 means "none". A slice that the host returns lives until the next edit,
 * and must not be passed to one. The table and the records only ever grow at their end. */

#ifndef PHIRAL_H
#define PHIRAL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef uint32_t PhiralOp;
typedef uint32_t PhiralValue;
typedef uint32_t PhiralBlock;
typedef uint32_t PhiralRegion;
typedef struct PhiralContext PhiralContext;
typedef struct PhiralRegistrar PhiralRegistrar;
typedef const struct PhiralRawTerm *PhiralTermPage;
struct PhiralSyntax;

typedef struct PhiralText {
  const char *data;
  size_t length;
} PhiralText;

#define PHIRAL_TEXT(literal) ((PhiralText){(literal), sizeof(literal) - 1})

// The terms of one page. A handle's quotient by this is its page, and the remainder its place.
#define PHIRAL_TERM_PAGE_LENGTH (1 << 12)

// Enough pages for every handle.
#define PHIRAL_TERM_PAGE_COUNT (1 << 20)

// The most words that one value may have.
#define PHIRAL_MOST_WORDS (1 << 16)

// How a dialect's hook ended.
enum PhiralOutcome
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // That name has no syntax of its own.
  PhiralOutcome_NoSyntax,
  // It has read or printed everything.
  PhiralOutcome_Done,
  // Reading: it has reported an error. Printing: its syntax cannot express this one.
  PhiralOutcome_Failed,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum PhiralOutcome PhiralOutcome;
#else
typedef uint32_t PhiralOutcome;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What a name belongs to.
enum PhiralSort
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // An op.
  PhiralSort_Op,
  // A type.
  PhiralSort_Type,
  // An attribute.
  PhiralSort_Attribute,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum PhiralSort PhiralSort;
#else
typedef uint32_t PhiralSort;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What the text of a region leaves out.
enum PhiralRegionStyle
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // The label of an entry block that needs none.
  PhiralRegionStyle_AnyBlocks,
  // Likewise, and `{}` is one empty block.
  PhiralRegionStyle_OneBlock,
  // Likewise, and the last op.
  PhiralRegionStyle_WithoutTerminator,
  // All but its first op, which stands between the braces without the names of its results.
  PhiralRegionStyle_FirstOp,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum PhiralRegionStyle PhiralRegionStyle;
#else
typedef uint32_t PhiralRegionStyle;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// How far a [`Word`] or a [`Cell`] can be relied on.
enum PhiralQuality
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint8_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // Every use sees the same bits.
  PhiralQuality_Defined,
  // Each loose bit may be anything, whatever the others are, and anew at each use.
  PhiralQuality_Undef,
  // Another execution could have made it poison.
  PhiralQuality_MaybePoison,
  // Poison.
  PhiralQuality_Poison,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum PhiralQuality PhiralQuality;
#else
typedef uint8_t PhiralQuality;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

enum PhiralStopKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  PhiralStopKind_Undefined,
  PhiralStopKind_Unsupported,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum PhiralStopKind PhiralStopKind;
#else
typedef uint32_t PhiralStopKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Where an [`Object`] lives.
enum PhiralStorage
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint8_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // A variable or a function of the module.
  PhiralStorage_Global,
  // A buffer that validation made up.
  PhiralStorage_Input,
  // Until its function returns.
  PhiralStorage_Stack,
  // Until it is freed.
  PhiralStorage_Heap,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum PhiralStorage PhiralStorage;
#else
typedef uint8_t PhiralStorage;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What the bits of a [`Scalar`] stand for.
enum PhiralScalarKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint8_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // An integer.
  PhiralScalarKind_Integer,
  // A floating-point number.
  PhiralScalarKind_Float,
  // A pointer.
  PhiralScalarKind_Pointer,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum PhiralScalarKind PhiralScalarKind;
#else
typedef uint8_t PhiralScalarKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What a function may do.
typedef struct PhiralConduct PhiralConduct;

// A plugin's own pointer, handed back to each of its hooks.
typedef const void *PhiralData;

// Borrowed items. `data` may be null when `length` is 0.
typedef struct PhiralTextSlice {
  const PhiralText *data;
  size_t length;
} PhiralTextSlice;

// What a pass runs on.
typedef uint32_t PhiralPassKind;
#define PHIRAL_PASS_FUNCTIONS 0
// Functions, callees first.
#define PHIRAL_PASS_CALL_GRAPH 1
// Functions, other isolated ops, and the ops directly in a module.
#define PHIRAL_PASS_CONTAINERS 2
#define PHIRAL_PASS_MODULE 3
// The module without the bodies of its functions.
#define PHIRAL_PASS_SYMBOLS 4

typedef struct PhiralPassRecord {
  size_t size;
  PhiralData data;
  PhiralText name;
  PhiralText summary;
  // If not empty, the pass sees only functions of this dialect.
  PhiralText dialect;
  // The keys that `name<key=value>` may give.
  struct PhiralTextSlice options;
  // Runs once on the whole module, with no function.
  bool on_module;
  void (*run)(PhiralData, PhiralContext*, PhiralOp function);
  // What else a pipeline may call it.
  struct PhiralTextSlice other_names;
  // What it runs on, unless `on_module` is set.
  PhiralPassKind kind;
  // Also runs on functions that ask not to be optimized, and past the limit of a bisection.
  bool is_required;
  // Zero. It keeps a later field out of what would be padding.
  uint8_t reserved[3];
  // Reads the whole module before the pass runs on its functions, and calls `record_survey`.
  void (*survey)(PhiralData, PhiralContext*);
  // The format of the files that it surveys.
  PhiralText surveyed_format;
} PhiralPassRecord;

typedef struct PhiralAnalysisRecord {
  size_t size;
  PhiralData data;
  PhiralText name;
  PhiralText summary;
  // If not empty, the analysis sees only functions of this dialect.
  PhiralText dialect;
  // Gives its result to `output`.
  void (*run)(PhiralData, PhiralContext*, PhiralOp function);
  // Explains a result through `note`.
  void (*describe)(PhiralData, PhiralContext*, PhiralOp function, PhiralText);
} PhiralAnalysisRecord;

// A set of facts about an op.
typedef uint64_t PhiralTraits;
// Function passes run on it, if its first region has blocks.
#define PHIRAL_TRAITS_FUNCTION ((UINT64_C(1) << 7) | (UINT64_C(1) << 6))
// Ends its block. The blocks it refers to are the block's successors.
#define PHIRAL_TRAITS_TERMINATOR UINT64_C(1)
// Stands at the top of its block; operand `i` arrives from block reference `i`.
#define PHIRAL_TRAITS_PHI (UINT64_C(1) << 1)
// Pure, and safe to run where it did not run before: it cannot trap.
#define PHIRAL_TRAITS_SPECULATABLE (((UINT64_C(1) << 4) | (UINT64_C(1) << 3)) | (UINT64_C(1) << 2))
// Removable, and its results depend on its operands and attributes alone.
#define PHIRAL_TRAITS_PURE ((UINT64_C(1) << 3) | (UINT64_C(1) << 2))
// May be erased when no result is used.
#define PHIRAL_TRAITS_REMOVABLE (UINT64_C(1) << 2)
// Its two operands may be swapped.
#define PHIRAL_TRAITS_COMMUTATIVE (UINT64_C(1) << 5)
// Its regions use no value from outside.
#define PHIRAL_TRAITS_ISOLATED (UINT64_C(1) << 6)
// Holds functions and other symbols, as a module does.
#define PHIRAL_TRAITS_SYMBOL_TABLE (UINT64_C(1) << 8)
// In its regions a use need not follow its definition.
#define PHIRAL_TRAITS_GRAPH_REGIONS (UINT64_C(1) << 9)
// The blocks of its regions need no terminator.
#define PHIRAL_TRAITS_NO_TERMINATOR (UINT64_C(1) << 10)
// Only describes values to a debugger: its uses keep nothing alive and need no dominance.
#define PHIRAL_TRAITS_DEBUG (UINT64_C(1) << 11)
// Its traits depend on the instance, so the dialect's `traits` hook adds to them.
#define PHIRAL_TRAITS_DYNAMIC (UINT64_C(1) << 12)
// Records the order of a use list, so it is erased before any pass runs.
#define PHIRAL_TRAITS_USE_ORDER (UINT64_C(1) << 13)
// The symbol it defines may be defined again; the last definition counts.
#define PHIRAL_TRAITS_REDEFINABLE (UINT64_C(1) << 14)
// A function that passes skip, such as LLVM's `optnone`.
#define PHIRAL_TRAITS_NO_OPTIMIZE (UINT64_C(1) << 15)
// No loaded dialect knows it.
#define PHIRAL_TRAITS_UNREGISTERED (UINT64_C(1) << 16)
// Belongs to one file format's framing, such as an MLIR alias. Other formats never see it.
#define PHIRAL_TRAITS_FRAMING (UINT64_C(1) << 17)
// A terminator whose operands are all of its successors' arguments, in order, after any
// operands of its own.
#define PHIRAL_TRAITS_FORWARDS_OPERANDS (UINT64_C(1) << 18)
// Its dialect's rules for it read only the op, its values' types, the arguments of its blocks,
// the module, and which op holds it. After a function pass, the dialect checks it again only
// if one of those changed.
#define PHIRAL_TRAITS_SELF_CONTAINED (UINT64_C(1) << 19)
// It has no effect but those of the ops in its regions, and it ends if they do.
#define PHIRAL_TRAITS_RECURSIVE_EFFECTS (UINT64_C(1) << 20)
// Some of its operands need not dominate it, so its dialect checks that the others do.
#define PHIRAL_TRAITS_OWN_DOMINANCE (UINT64_C(1) << 21)

// How many operands, results, regions or block references an op may have.
typedef struct PhiralArity {
  // The lowest count.
  uint32_t least;
  // The highest count.
  uint32_t most;
} PhiralArity;

typedef struct PhiralOpRecord {
  PhiralText name;
  PhiralText summary;
  PhiralTraits traits;
  struct PhiralArity operands;
  struct PhiralArity results;
  struct PhiralArity regions;
  struct PhiralArity blocks;
  struct PhiralTextSlice required_attributes;
} PhiralOpRecord;

// Borrowed items. `data` may be null when `length` is 0.
typedef struct PhiralOpRecordSlice {
  const struct PhiralOpRecord *data;
  size_t length;
} PhiralOpRecordSlice;

// A table of C functions under a well-known name.
typedef struct PhiralInterfaceRecord {
  PhiralText name;
  const void *table;
} PhiralInterfaceRecord;

// Borrowed items. `data` may be null when `length` is 0.
typedef struct PhiralInterfaceRecordSlice {
  const struct PhiralInterfaceRecord *data;
  size_t length;
} PhiralInterfaceRecordSlice;

// Borrowed items. `data` may be null when `length` is 0.
typedef struct PhiralOpSlice {
  const PhiralOp *data;
  size_t length;
} PhiralOpSlice;

// Constant data on an op, in a type or in a pooled constant.
typedef uint32_t PhiralAttr;

// The type of a value: a name such as `ll.ptr`, with parameters.
typedef PhiralAttr PhiralType;

// One place that reads a value, or that refers to a block.
typedef struct PhiralUse {
  // The reader.
  PhiralOp op;
  // Which of its operands, or of its block references.
  uint32_t index;
} PhiralUse;

typedef struct PhiralDialectRecord {
  size_t size;
  PhiralData data;
  PhiralText name;
  PhiralText summary;
  struct PhiralOpRecordSlice ops;
  // Accepts ops that `ops` does not list; they get `DYNAMIC` as their only trait.
  bool open;
  // The name of its phi op, or empty if it merges values in block arguments.
  PhiralText phi;
  struct PhiralTextSlice hint_attributes;
  struct PhiralTextSlice location_attributes;
  struct PhiralInterfaceRecordSlice interfaces;
  // Checks all of an entity's ops of this dialect, once structure and dominance are sound.
  void (*verify)(PhiralData, PhiralContext*, struct PhiralOpSlice);
  PhiralTraits (*traits)(PhiralData, PhiralContext*, PhiralOp);
  PhiralValue (*fold)(PhiralData, PhiralContext*, PhiralOp);
  PhiralValue (*undefined)(PhiralData, PhiralContext*, PhiralType, PhiralBlock);
  void (*drop_debug_use)(PhiralData, PhiralContext*, struct PhiralUse);
  // Gives the dialect's own spelling of a type to `output`.
  void (*describe_type)(PhiralData, PhiralContext*, PhiralType);
  // Its reference page, in Markdown.
  PhiralText (*reference)(PhiralData);
  // The size of each of `ops`.
  size_t op_size;
} PhiralDialectRecord;

// The extent of one entity: a stretch of text that parses on its own, into any number of
// top-level ops. An entity is the unit of caching and of parallel work, so a function is one,
// and a run of small definitions shares one.
typedef struct PhiralPiece {
  // Its length in bytes, at least 1. Blank space and comments belong to a neighbour.
  size_t length;
  // The format's own number for this sort of entity, handed back to its hooks.
  uint32_t kind;
  // If set, the entity is parsed twice: as an outline, for the symbols that it defines, and
  // then in full with the module's symbols in view. If not, the outline is all there is.
  bool has_body;
} PhiralPiece;

// An interned string of bytes. Handles differ between runs, so sort and print by the text.
typedef PhiralAttr PhiralName;

// Which part of an op's text is meant. A *container* is a symbol table whose contents a format
// cuts into entities of their own, so that only its beginning and its end are left to it.
typedef uint32_t PhiralPart;
// Whole ops.
#define PHIRAL_PART_WHOLE 0
// A container, up to its contents.
#define PHIRAL_PART_BEGIN 1
// A container, from after its contents.
#define PHIRAL_PART_END 2

typedef struct PhiralFormatRecord {
  size_t size;
  PhiralData data;
  // Its word for `-x` and `--emit`, and its files' extension.
  PhiralText name;
  uint32_t (*detect)(PhiralData, PhiralText text);
  struct PhiralPiece (*split)(PhiralData, PhiralText rest, uint32_t previous);
  void (*parse)(PhiralData, PhiralContext*, PhiralText text, uint32_t kind, bool outline);
  // Gives the text to `output`.
  void (*print)(PhiralData, PhiralContext*, struct PhiralOpSlice, uint32_t kind);
  PhiralText (*separator)(PhiralData, PhiralName, PhiralName);
  // If not empty, the format whose files this one prints in another style.
  PhiralText style_of;
  // Whether the entities of a kind begin or end a container.
  PhiralPart (*part)(PhiralData, uint32_t kind);
} PhiralFormatRecord;

typedef uint32_t PhiralTermKind;
#define PHIRAL_TERM_UNIT 0
// `number` is 0 or 1.
#define PHIRAL_TERM_BOOL 1
#define PHIRAL_TERM_INT 2
// `text` holds more than eight bytes of two's complement, least significant first.
#define PHIRAL_TERM_BIG_INT 3
#define PHIRAL_TERM_STRING 4
// `head` is the sigil. `number` is -1 if `text` is the name.
#define PHIRAL_TERM_SYMBOL 5
#define PHIRAL_TERM_TYPE 6
#define PHIRAL_TERM_LIST 7
// `children` alternates names and values.
#define PHIRAL_TERM_DICT 8
#define PHIRAL_TERM_NODE 9
// `children` alternates names and values.
#define PHIRAL_TERM_RECORD 10

// Borrowed items. `data` may be null when `length` is 0.
typedef struct PhiralAttrSlice {
  const PhiralAttr *data;
  size_t length;
} PhiralAttrSlice;

// A name, symbol, type or attribute. The fields that its kind does not use are zero or empty.
typedef struct PhiralRawTerm {
  PhiralTermKind kind;
  PhiralName head;
  int64_t number;
  PhiralText text;
  struct PhiralAttrSlice children;
} PhiralRawTerm;

// Where the host keeps its terms, so that the sdk reads one without a call. The `term` slot
// gives the same.
typedef struct PhiralTermDirectory {
  PhiralTermPage pages[PHIRAL_TERM_PAGE_COUNT];
} PhiralTermDirectory;

typedef PhiralContext *PhiralCx;

// Borrowed items. `data` may be null when `length` is 0.
typedef struct PhiralValueSlice {
  const PhiralValue *data;
  size_t length;
} PhiralValueSlice;

// Borrowed items. `data` may be null when `length` is 0.
typedef struct PhiralBlockSlice {
  const PhiralBlock *data;
  size_t length;
} PhiralBlockSlice;

// Borrowed items. `data` may be null when `length` is 0.
typedef struct PhiralRegionSlice {
  const PhiralRegion *data;
  size_t length;
} PhiralRegionSlice;

// An attribute with its name.
typedef struct PhiralField {
  // The key.
  PhiralName name;
  // The attribute.
  PhiralAttr value;
} PhiralField;

// Borrowed items. `data` may be null when `length` is 0.
typedef struct PhiralFieldSlice {
  const struct PhiralField *data;
  size_t length;
} PhiralFieldSlice;

// A range of bytes, counted from the start of the entity that was parsed.
typedef struct PhiralSpan {
  // The first byte.
  uint32_t start;
  // One past the last byte.
  uint32_t end;
} PhiralSpan;

// The label of a value or block: `text` if that is not empty, else `number` unless that is -1.
typedef struct PhiralRawLabel {
  PhiralText text;
  int64_t number;
} PhiralRawLabel;

typedef uint32_t PhiralTag;
#define PHIRAL_TAG_NONE 0
#define PHIRAL_TAG_OP 1
#define PHIRAL_TAG_BLOCK 2
#define PHIRAL_TAG_VALUE 3
// An attribute or a symbol.
#define PHIRAL_TAG_TERM 4

// A tagged handle: where a value comes from, or what a mention or note is about.
typedef struct PhiralTagged {
  PhiralTag tag;
  uint32_t handle;
} PhiralTagged;

// Borrowed items. `data` may be null when `length` is 0.
typedef struct PhiralTypeSlice {
  const PhiralType *data;
  size_t length;
} PhiralTypeSlice;

// A new op. It goes before `before` if that is set, else at the end of `block` if that is set.
typedef struct PhiralRawOp {
  PhiralName name;
  uint32_t regions;
  struct PhiralValueSlice operands;
  struct PhiralTypeSlice result_types;
  struct PhiralFieldSlice attributes;
  struct PhiralBlockSlice blocks;
  struct PhiralSpan span;
  // If set, the new op takes its span and its location attributes from this one.
  PhiralOp origin;
  PhiralBlock block;
  PhiralOp before;
} PhiralRawOp;

// One block of a tree that is listed parents first. A root has no parent.
typedef struct PhiralTreeNode {
  PhiralBlock block;
  PhiralBlock parent;
} PhiralTreeNode;

// Borrowed items. `data` may be null when `length` is 0.
typedef struct PhiralTreeNodeSlice {
  const struct PhiralTreeNode *data;
  size_t length;
} PhiralTreeNodeSlice;

// One loop of a forest that is listed parents first.
typedef struct PhiralRawLoop {
  // The position of the enclosing loop plus one, or 0.
  uint32_t parent;
  // Its range of `RawLoops::blocks`: the header, its other own blocks, then its inner loops'.
  uint32_t start;
  uint32_t end;
} PhiralRawLoop;

// Borrowed items. `data` may be null when `length` is 0.
typedef struct PhiralRawLoopSlice {
  const struct PhiralRawLoop *data;
  size_t length;
} PhiralRawLoopSlice;

typedef struct PhiralRawLoops {
  struct PhiralRawLoopSlice loops;
  struct PhiralBlockSlice blocks;
} PhiralRawLoops;

// The name of something in a module: `@f`, or in another space `%T`, `#0` or `!12`. One in a
// nested symbol table has the names of the tables before its own, as in `@outer::@inner::@f`.
typedef PhiralAttr PhiralSymbol;

// An op of another entity, to be read through `context`, which is null if there is none.
typedef struct PhiralRawDefinition {
  PhiralContext *context;
  PhiralOp op;
} PhiralRawDefinition;

typedef uint32_t PhiralLevel;
#define PHIRAL_LEVEL_ERROR 0
#define PHIRAL_LEVEL_WARNING 1
#define PHIRAL_LEVEL_REMARK 2
// The plugin itself is broken, as after a panic. The host names it.
#define PHIRAL_LEVEL_FAILURE 3
// More about the message before it. The span is not used.
#define PHIRAL_LEVEL_NOTE 4
// A note about another place that has to do with the message before it.
#define PHIRAL_LEVEL_RELATED 5
// Where the message before it belongs in the program's own source, as `file:line:column`.
#define PHIRAL_LEVEL_SOURCE_PLACE 6

// What nearly every walk over ops reads of each.
typedef struct PhiralRawOpParts {
  PhiralName name;
  PhiralBlock block;
  struct PhiralValueSlice operands;
  struct PhiralValueSlice results;
  struct PhiralFieldSlice attributes;
} PhiralRawOpParts;

// An interface for one op, type or dialect, from its owner or from anyone else.
typedef struct PhiralAttachmentRecord {
  size_t size;
  // The full name of the op or type, or the name of the dialect. It need not be loaded.
  PhiralText subject;
  struct PhiralInterfaceRecord interface;
} PhiralAttachmentRecord;

// Borrowed items. `data` may be null when `length` is 0.
typedef struct PhiralSymbolSlice {
  const PhiralSymbol *data;
  size_t length;
} PhiralSymbolSlice;

// Where the ops stand that a format is asked to print.
typedef struct PhiralPlacement {
  // How many containers are around them.
  uint32_t depth;
  // What is wanted of them.
  PhiralPart part;
} PhiralPlacement;

// A place in a file. Both numbers count from 1, and are 0 if it is not known.
typedef struct PhiralRawPosition {
  PhiralName file;
  uint32_t line;
  uint32_t column;
} PhiralRawPosition;

// Every service of the host. Each slot does what the method of the same name on
// `Ir` documents.
typedef struct PhiralHostTable {
  // The size of this table in bytes. A plugin uses no slot beyond it.
  size_t size;
  void (*register_pass)(PhiralRegistrar*, const struct PhiralPassRecord*);
  void (*register_analysis)(PhiralRegistrar*, const struct PhiralAnalysisRecord*);
  void (*register_dialect)(PhiralRegistrar*, const struct PhiralDialectRecord*);
  void (*register_format)(PhiralRegistrar*, const struct PhiralFormatRecord*);
  PhiralAttr (*intern)(const struct PhiralRawTerm*);
  const struct PhiralRawTerm *(*term)(PhiralAttr);
  const struct PhiralTermDirectory *terms;
  PhiralBlock (*top)(PhiralCx);
  PhiralName (*op_name)(PhiralCx, PhiralOp);
  PhiralTraits (*traits)(PhiralCx, PhiralOp);
  PhiralTraits (*declared_traits)(PhiralCx, PhiralOp);
  bool (*is_erased)(PhiralCx, PhiralOp);
  struct PhiralValueSlice (*operands)(PhiralCx, PhiralOp);
  struct PhiralValueSlice (*results)(PhiralCx, PhiralOp);
  struct PhiralBlockSlice (*block_refs)(PhiralCx, PhiralOp);
  struct PhiralRegionSlice (*regions)(PhiralCx, PhiralOp);
  struct PhiralFieldSlice (*attrs)(PhiralCx, PhiralOp);
  struct PhiralSpan (*span)(PhiralCx, PhiralOp);
  PhiralBlock (*block_of)(PhiralCx, PhiralOp);
  PhiralOp (*next_op)(PhiralCx, PhiralOp);
  PhiralOp (*previous_op)(PhiralCx, PhiralOp);
  bool (*precedes)(PhiralCx, PhiralOp, PhiralOp);
  PhiralOp (*first_op)(PhiralCx, PhiralBlock);
  PhiralOp (*last_op)(PhiralCx, PhiralBlock);
  struct PhiralValueSlice (*arguments)(PhiralCx, PhiralBlock);
  struct PhiralRawLabel (*block_label)(PhiralCx, PhiralBlock);
  PhiralRegion (*region_of)(PhiralCx, PhiralBlock);
  PhiralBlock (*next_block)(PhiralCx, PhiralBlock);
  PhiralBlock (*previous_block)(PhiralCx, PhiralBlock);
  PhiralBlock (*entry_block)(PhiralCx, PhiralRegion);
  PhiralOp (*owner)(PhiralCx, PhiralRegion);
  PhiralType (*type_of)(PhiralCx, PhiralValue);
  // An op, a block, a term for a constant, or none for a placeholder.
  struct PhiralTagged (*origin)(PhiralCx, PhiralValue);
  struct PhiralRawLabel (*label)(PhiralCx, PhiralValue);
  struct PhiralUse (*first_use)(PhiralCx, PhiralValue);
  struct PhiralUse (*next_use)(PhiralCx, struct PhiralUse);
  struct PhiralUse (*first_block_use)(PhiralCx, PhiralBlock);
  struct PhiralUse (*next_block_use)(PhiralCx, struct PhiralUse);
  PhiralOp (*create_op)(PhiralCx, const struct PhiralRawOp*);
  // Before `before` if that is set, else to the end of the block.
  void (*move_op)(PhiralCx, PhiralOp, PhiralBlock, PhiralOp before);
  // Leaves uses of its results as they are; the verifier reports any that remain.
  void (*erase_op)(PhiralCx, PhiralOp);
  void (*set_operand)(PhiralCx, PhiralOp, uint32_t, PhiralValue);
  void (*set_operands)(PhiralCx, PhiralOp, struct PhiralValueSlice);
  void (*push_operand)(PhiralCx, PhiralOp, PhiralValue);
  void (*set_block_ref)(PhiralCx, PhiralOp, uint32_t, PhiralBlock);
  void (*set_block_refs)(PhiralCx, PhiralOp, struct PhiralBlockSlice);
  void (*push_block_ref)(PhiralCx, PhiralOp, PhiralBlock);
  // None removes the attribute.
  void (*set_attr)(PhiralCx, PhiralOp, PhiralName, PhiralAttr);
  void (*set_span)(PhiralCx, PhiralOp, struct PhiralSpan);
  PhiralBlock (*create_block)(PhiralCx);
  // Before `before` if that is set, else to the end of the region.
  void (*move_block)(PhiralCx, PhiralBlock, PhiralRegion, PhiralBlock before);
  void (*erase_block)(PhiralCx, PhiralBlock);
  PhiralValue (*add_argument)(PhiralCx, PhiralBlock, PhiralType);
  void (*remove_argument)(PhiralCx, PhiralBlock, uint32_t);
  void (*set_block_label)(PhiralCx, PhiralBlock, struct PhiralRawLabel);
  PhiralValue (*constant)(PhiralCx, PhiralType, PhiralAttr);
  PhiralValue (*placeholder)(PhiralCx, PhiralType);
  void (*set_type)(PhiralCx, PhiralValue, PhiralType);
  void (*set_label)(PhiralCx, PhiralValue, struct PhiralRawLabel);
  void (*replace_uses)(PhiralCx, PhiralValue, PhiralValue);
  void (*watch_changes)(PhiralCx, bool);
  struct PhiralOpSlice (*take_changes)(PhiralCx);
  PhiralValue (*fold)(PhiralCx, PhiralOp);
  PhiralValue (*undefined)(PhiralCx, PhiralType, PhiralBlock);
  void (*drop_debug_use)(PhiralCx, struct PhiralUse);
  PhiralName (*phi_name)(PhiralCx, PhiralBlock);
  // 0 for meaning, 1 for a hint, 2 for a location.
  uint32_t (*attr_role)(PhiralCx, PhiralOp, PhiralName);
  PhiralName (*describe_type)(PhiralCx, PhiralType);
  bool (*has_dialect)(PhiralCx, PhiralName);
  // The table that is attached to an op or a type of this name, or else to its dialect.
  const void *(*interface)(PhiralCx, PhiralName subject, PhiralName interface);
  uint64_t (*cfg_version)(PhiralCx);
  struct PhiralBlockSlice (*reverse_postorder)(PhiralCx, PhiralRegion);
  struct PhiralTreeNodeSlice (*dominators)(PhiralCx, PhiralRegion, bool post);
  struct PhiralRawLoops (*loops)(PhiralCx, PhiralRegion);
  PhiralText (*analysis)(PhiralCx, PhiralName, PhiralOp);
  PhiralAttr (*symbol)(PhiralCx, PhiralSymbol);
  struct PhiralRawDefinition (*definition)(PhiralCx, PhiralSymbol, bool transformed);
  void (*declare)(PhiralCx, PhiralAttr);
  // True once a query was cancelled: answers are empty, and the hook should return.
  bool (*is_interrupted)(PhiralCx);
  PhiralName (*option)(PhiralCx, PhiralName);
  PhiralName (*setting)(PhiralCx, PhiralName);
  void (*report)(PhiralCx, PhiralLevel, struct PhiralSpan, PhiralText);
  void (*count)(PhiralCx, PhiralText, uint64_t);
  void (*note)(PhiralCx, struct PhiralTagged, PhiralText);
  bool (*wants_mentions)(PhiralCx);
  void (*mention)(PhiralCx, struct PhiralTagged, struct PhiralSpan, bool defines);
  // Appends to the result of the running hook.
  void (*output)(PhiralCx, PhiralText);
  // `set_label` for a number, which most values that a parser reads have.
  void (*set_number)(PhiralCx, PhiralValue, uint32_t);
  // The answers of five getters in one call.
  struct PhiralRawOpParts (*op_parts)(PhiralCx, PhiralOp);
  void (*register_attachment)(PhiralRegistrar*, const struct PhiralAttachmentRecord*);
  // Gives up registering, for this reason. Nothing of the plugin is kept.
  void (*fail_registration)(PhiralRegistrar*, PhiralText);
  PhiralSymbol (*fresh_symbol)(PhiralCx, PhiralSymbol like);
  // The slice is valid until the next call.
  struct PhiralSymbolSlice (*symbols_used_by)(PhiralCx, PhiralOp);
  struct PhiralPlacement (*placement)(PhiralCx);
  // In a survey, says something of the symbol that the op defines.
  void (*record_survey)(PhiralCx, PhiralOp, PhiralName key, PhiralAttr);
  PhiralAttr (*surveyed)(PhiralCx, PhiralSymbol, PhiralName key);
  // `output` for the bytes of a string, as hexadecimal digits in upper case.
  void (*output_hex)(PhiralCx, PhiralAttr string);
  // Where a span starts in the file. Only a module pass gets an answer.
  struct PhiralRawPosition (*position)(PhiralCx, struct PhiralSpan);
  // Parses a text on its own, with undefined values left as labelled placeholders. Each error is
  // a list of its offset and its message. The context lasts as long as the asker's.
  struct PhiralRawDefinition (*read_fragment)(PhiralCx,
                                              PhiralName format,
                                              PhiralText,
                                              PhiralAttr *errors);
  // For the Rust sdk: the tables of the body, if the host keeps them in that layout. Else null.
  const void *(*storage)(PhiralCx, uint32_t layout);
  // While two contexts give the same number here, `symbol` and `setting` answer alike in both.
  // 0 says nothing.
  uint64_t (*module_stamp)(PhiralCx);
  // `create_op`, with a number that `storage` shows until an edit changes what it stands for.
  PhiralOp (*create_op_of_form)(PhiralCx, const struct PhiralRawOp*, uint32_t form);
  // For a printer: the text that spans count in, if the body is as it was read from it and the
  // host has it at hand. Else empty.
  PhiralText (*source_text)(PhiralCx);
  // Gives an op the number that `create_op_of_form` would have.
  void (*set_form)(PhiralCx, PhiralOp, uint32_t form);
  // The head of what `symbol` gives, or 0.
  PhiralName (*symbol_op)(PhiralCx, PhiralSymbol);
  // A number for the body that `definition` has given for the symbol, or 0 if it has given none.
  // On one thread, no other body has the same.
  uint64_t (*definition_stamp)(PhiralCx, PhiralSymbol);
} PhiralHostTable;

// Borrowed items. `data` may be null when `length` is 0.
typedef struct PhiralU32Slice {
  const uint32_t *data;
  size_t length;
} PhiralU32Slice;

// Takes the words of a method's result.
typedef struct PhiralReply {
  void *state;
  void (*give)(void *state, struct PhiralU32Slice words);
} PhiralReply;

// The start of such a table. What follows is its owner's.
typedef struct PhiralMethodTable {
  // How many methods it knows. An interface only gains methods at its end, each with a default.
  uint32_t count;
  // Runs the method at this position. False means that it has failed, and has reported why.
  bool (*call)(const struct PhiralMethodTable *table,
               PhiralContext*,
               uint32_t method,
               struct PhiralU32Slice arguments,
               const struct PhiralReply *reply);
} PhiralMethodTable;

// A way back into the host, for the length of one hook. It returns no attribute on failure.
typedef struct PhiralCallback {
  void *state;
  // The request is a `ReadRequest` or a `WriteRequest`, according to the hook.
  PhiralAttr (*call)(void *state, const void *request);
} PhiralCallback;

typedef PhiralOutcome (*PhiralReadHook)(const struct PhiralSyntax*,
                                        PhiralContext*,
                                        const struct PhiralCallback*,
                                        PhiralSort,
                                        PhiralName,
                                        PhiralText text,
                                        size_t *offset);

// The interface through which a dialect reads, prints and checks its own syntax. A dialect whose
// declarations have `syntax` clauses, or that declares types or attributes, offers it unasked.
typedef struct PhiralSyntax {
  PhiralReadHook read;
  // Prints what follows the name of the op or, if there is none, of the term.
  PhiralOutcome (*write)(const struct PhiralSyntax*,
                         PhiralContext*,
                         const struct PhiralCallback*,
                         PhiralOp,
                         PhiralAttr);
  bool (*check)(const struct PhiralSyntax*, PhiralContext*, PhiralAttr, struct PhiralSpan);
  // The dialect's own.
  const void *data;
} PhiralSyntax;

// What a dialect asks of the reader. Parts of an op are added in order.
enum PhiralReadRequest_Tag
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // Adds the value that is named here as an operand.
  PhiralReadRequest_Operand,
  // Likewise, and checks its type.
  PhiralReadRequest_TypedOperand,
  // Adds a result.
  PhiralReadRequest_Result,
  // Adds an attribute, or a parameter.
  PhiralReadRequest_Field,
  // Adds the attributes of the dictionary here.
  PhiralReadRequest_Dictionary,
  // Adds the block that is named here as a successor.
  PhiralReadRequest_Successor,
  // Adds `%name: type` to the arguments of the next region. The answer is its type.
  PhiralReadRequest_Argument,
  // Adds the region here.
  PhiralReadRequest_Region,
  // Adds a region without blocks.
  PhiralReadRequest_EmptyRegion,
  // The answer is the type here.
  PhiralReadRequest_Type,
  // The answer is the attribute here.
  PhiralReadRequest_Attribute,
  // The answer is the attribute here, which is written without this type.
  PhiralReadRequest_Literal,
  // The answer is the attribute of this name, whose `<..>` is here.
  PhiralReadRequest_Stripped,
  // The answer is the dictionary here, which holds attributes of the op.
  PhiralReadRequest_OpDictionary,
  // Adds the name here to the arguments of the next region.
  PhiralReadRequest_NamedArgument,
  // Gives the last argument a location.
  PhiralReadRequest_ArgumentLocation,
  // Adds the region that starts at this offset. If there is a name, an op of that name ends a
  // block that has no terminator. The answer is no attribute, but the offset of the end.
  PhiralReadRequest_RegionAt,
  // Moves the last region to this position.
  PhiralReadRequest_MoveRegion,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum PhiralReadRequest_Tag PhiralReadRequest_Tag;
#else
typedef uint32_t PhiralReadRequest_Tag;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

typedef struct PhiralReadRequest_PhiralTypedOperand_Body {
  struct PhiralSpan _0;
  PhiralType _1;
} PhiralReadRequest_PhiralTypedOperand_Body;

typedef struct PhiralReadRequest_PhiralLiteral_Body {
  struct PhiralSpan _0;
  PhiralType _1;
} PhiralReadRequest_PhiralLiteral_Body;

typedef struct PhiralReadRequest_PhiralStripped_Body {
  struct PhiralSpan _0;
  PhiralName _1;
} PhiralReadRequest_PhiralStripped_Body;

typedef struct PhiralReadRequest_PhiralNamedArgument_Body {
  struct PhiralSpan _0;
  PhiralType _1;
} PhiralReadRequest_PhiralNamedArgument_Body;

typedef struct PhiralReadRequest_PhiralRegionAt_Body {
  uint32_t _0;
  PhiralRegionStyle _1;
  PhiralName _2;
} PhiralReadRequest_PhiralRegionAt_Body;

typedef struct PhiralReadRequest {
  PhiralReadRequest_Tag tag;
  union {
    struct {
      struct PhiralSpan operand;
    };
    PhiralReadRequest_PhiralTypedOperand_Body typed_operand;
    struct {
      PhiralType result;
    };
    struct {
      struct PhiralField field;
    };
    struct {
      struct PhiralSpan dictionary;
    };
    struct {
      struct PhiralSpan successor;
    };
    struct {
      struct PhiralSpan argument;
    };
    struct {
      struct PhiralSpan region;
    };
    struct {
      struct PhiralSpan type;
    };
    struct {
      struct PhiralSpan attribute;
    };
    PhiralReadRequest_PhiralLiteral_Body literal;
    PhiralReadRequest_PhiralStripped_Body stripped;
    struct {
      struct PhiralSpan op_dictionary;
    };
    PhiralReadRequest_PhiralNamedArgument_Body named_argument;
    struct {
      PhiralAttr argument_location;
    };
    PhiralReadRequest_PhiralRegionAt_Body region_at;
    struct {
      uint32_t move_region;
    };
  };
} PhiralReadRequest;

// What a dialect asks the printer to append.
enum PhiralWriteRequest_Tag
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // These bytes.
  PhiralWriteRequest_Text,
  // A type or an attribute.
  PhiralWriteRequest_Term,
  // The name of a value.
  PhiralWriteRequest_Value,
  // The name of a block.
  PhiralWriteRequest_Block,
  // `%name: type`, for an argument of the next region.
  PhiralWriteRequest_Argument,
  // A region, with its braces.
  PhiralWriteRequest_Region,
  // An attribute with its type, even if that is the default.
  PhiralWriteRequest_TypedTerm,
  // An attribute without its type.
  PhiralWriteRequest_Literal,
  // An attribute of a dialect, without its name.
  PhiralWriteRequest_Stripped,
  // The name of an argument of the next region.
  PhiralWriteRequest_ArgumentName,
  // The location of that argument, if it has one.
  PhiralWriteRequest_ArgumentLocation,
  // A region, with its braces.
  PhiralWriteRequest_StyledRegion,
  // A line break, and the op's indentation.
  PhiralWriteRequest_NewLine,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum PhiralWriteRequest_Tag PhiralWriteRequest_Tag;
#else
typedef uint32_t PhiralWriteRequest_Tag;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

typedef struct PhiralWriteRequest_PhiralStyledRegion_Body {
  PhiralRegion _0;
  PhiralRegionStyle _1;
} PhiralWriteRequest_PhiralStyledRegion_Body;

typedef struct PhiralWriteRequest {
  PhiralWriteRequest_Tag tag;
  union {
    struct {
      PhiralText text;
    };
    struct {
      PhiralAttr term;
    };
    struct {
      PhiralValue value;
    };
    struct {
      PhiralBlock block;
    };
    struct {
      PhiralValue argument;
    };
    struct {
      PhiralRegion region;
    };
    struct {
      PhiralAttr typed_term;
    };
    struct {
      PhiralAttr literal;
    };
    struct {
      PhiralAttr stripped;
    };
    struct {
      PhiralValue argument_name;
    };
    PhiralWriteRequest_PhiralStyledRegion_Body styled_region;
  };
} PhiralWriteRequest;

// An allocation. A pointer may only reach the one that it was derived from.
typedef uint32_t PhiralObject;

// Up to 64 bits of a scalar. A wider scalar takes several words, the least significant first.
typedef struct PhiralWord {
  // The bits in this execution. Those above the scalar's width are zero.
  uint64_t bits;
  // The bits that could differ in another execution.
  uint64_t loose;
  // What a pointer was derived from.
  PhiralObject object;
  // How far it can be relied on.
  PhiralQuality quality;
} PhiralWord;

// Borrowed items. `data` may be null when `length` is 0.
typedef struct PhiralWordSlice {
  const struct PhiralWord *data;
  size_t length;
} PhiralWordSlice;

// Borrowed items that may be changed. `data` is never null.
typedef struct PhiralWordSliceMut {
  struct PhiralWord *data;
  size_t length;
} PhiralWordSliceMut;

// The values of one step. [`Step`] explains the fields.
typedef struct PhiralRawStep {
  struct PhiralWordSlice operands;
  struct PhiralU32Slice operand_ends;
  struct PhiralWordSliceMut results;
  bool is_resumed;
  struct PhiralWordSlice resumed;
  struct PhiralWordSlice surplus;
  uint64_t *counter;
  uint64_t filler;
} PhiralRawStep;

// What the machine knows of an [`Object`].
typedef struct PhiralExtent {
  // Which one it is.
  PhiralObject object;
  // Whether it may be accessed now.
  bool alive;
  // Its first address.
  uint64_t base;
  // Its size in bytes.
  uint64_t size;
} PhiralExtent;

// One indivisible part of a value. The machine makes up inputs by it, and prints by it.
typedef struct PhiralScalar {
  // Its width.
  uint32_t bits;
  // What the bits stand for.
  PhiralScalarKind kind;
  // Whether its most significant byte comes first in memory.
  bool big_endian;
} PhiralScalar;

// One byte of memory.
typedef struct PhiralCell {
  // The bits in this execution.
  uint8_t bits;
  // The bits that could differ in another execution.
  uint8_t loose;
  // The bits that are poison.
  uint8_t poison;
  // How far the other bits can be relied on; never [`Quality::Poison`].
  PhiralQuality quality;
  // What the pointer that it is a part of was derived from.
  PhiralObject object;
} PhiralCell;

// Borrowed items that may be changed. `data` is never null.
typedef struct PhiralCellSliceMut {
  struct PhiralCell *data;
  size_t length;
} PhiralCellSliceMut;

// Borrowed items. `data` may be null when `length` is 0.
typedef struct PhiralCellSlice {
  const struct PhiralCell *data;
  size_t length;
} PhiralCellSlice;

// What a function may do to memory that is not its own, as its attributes promise.
typedef struct PhiralEffects {
  // It may read some.
  bool reads;
  // It may read every variable of the module.
  bool reads_globals;
  // It may write some, or do anything else that can be seen.
  bool writes;
  // It may return.
  bool returns;
} PhiralEffects;

// One argument of a call that the machine cannot follow.
typedef struct PhiralArgument {
  struct PhiralWordSlice words;
  // Its type.
  PhiralType ty;
  // Whether it is a pointer that the callee may read through.
  bool read;
  // Whether it is a pointer that the callee may write through.
  bool written;
} PhiralArgument;

// Borrowed items. `data` may be null when `length` is 0.
typedef struct PhiralArgumentSlice {
  const struct PhiralArgument *data;
  size_t length;
} PhiralArgumentSlice;

// Borrowed items. `data` may be null when `length` is 0.
typedef struct PhiralScalarSlice {
  const struct PhiralScalar *data;
  size_t length;
} PhiralScalarSlice;

// The [`Services`] as C functions, each of which takes the machine's data. It only grows at its end.
typedef struct PhiralServiceTable {
  size_t size;
  bool (*stop)(void*, PhiralStopKind kind, PhiralText message);
  bool (*pass)(void*, struct PhiralWordSlice words);
  bool (*print)(void*, PhiralText bytes);
  bool (*charge)(void*, uint64_t steps);
  bool (*address_of)(void*, PhiralSymbol symbol, struct PhiralWord *pointer);
  bool (*symbol_of)(void*, PhiralObject object, PhiralAttr *symbol);
  bool (*allocate)(void*,
                   PhiralStorage storage,
                   uint64_t size,
                   uint64_t align,
                   bool zeroed,
                   struct PhiralWord *pointer);
  bool (*free)(void*, struct PhiralWord pointer);
  bool (*set_alive)(void*, PhiralObject object, bool alive);
  bool (*stack_height)(void*, uint64_t *height);
  bool (*cut_stack)(void*, uint64_t height);
  bool (*extent)(void*, struct PhiralWord pointer, struct PhiralExtent *extent);
  bool (*expose)(void*, PhiralObject object);
  bool (*read)(void*,
               struct PhiralWord pointer,
               uint64_t align,
               struct PhiralScalar expected,
               struct PhiralCellSliceMut cells);
  bool (*write)(void*, struct PhiralWord pointer, uint64_t align, struct PhiralCellSlice cells);
  bool (*doubt)(void*, PhiralText reason);
  bool (*trust_no_aliasing)(void*);
  bool (*trust_unchanged)(void*, PhiralObject object);
  bool (*promise)(void*, struct PhiralEffects effects);
  bool (*observe)(void*, PhiralText name, struct PhiralArgumentSlice arguments);
  bool (*call_unknown)(void*,
                       PhiralText name,
                       struct PhiralEffects effects,
                       struct PhiralArgumentSlice arguments,
                       struct PhiralScalarSlice returns,
                       struct PhiralWordSliceMut results);
  bool (*has_weak_symbols)(void*);
  bool (*variant)(void*, struct PhiralWord*, uint32_t);
  bool (*allow)(void*, uint32_t);
} PhiralServiceTable;

// The host's machine, for the length of one step.
typedef struct PhiralMachine {
  void *data;
  const struct PhiralServiceTable *table;
} PhiralMachine;

// Where control goes after an op. The values that go with it are given to [`Step::pass`].
enum PhiralFlow_Tag
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // To the next op.
  PhiralFlow_Next,
  // To the successor at this position.
  PhiralFlow_Jump,
  // Into the op's region at this position. When that yields, the op is
  // [resumed](Step::resumed).
  PhiralFlow_Enter,
  // Out of the region, back to the op that entered it.
  PhiralFlow_Yield,
  // Into this function. When that returns, the op is [resumed](Step::resumed).
  PhiralFlow_Call,
  // Out of the function.
  PhiralFlow_Return,
  // Out of the program, with this status.
  PhiralFlow_Exit,
  // Out of the program at once, with this status: nothing that follows `main` runs.
  PhiralFlow_Abort,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum PhiralFlow_Tag PhiralFlow_Tag;
#else
typedef uint32_t PhiralFlow_Tag;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

typedef struct PhiralFlow {
  PhiralFlow_Tag tag;
  union {
    struct {
      uint32_t jump;
    };
    struct {
      uint32_t enter;
    };
    struct {
      PhiralObject call;
    };
    struct {
      int32_t exit;
    };
    struct {
      int32_t abort;
    };
  };
} PhiralFlow;

// Takes a list that a hook answers with.
typedef struct PhiralScalarSink {
  void *list;
  void (*extend)(void*, struct PhiralScalarSlice);
} PhiralScalarSink;

// A variable of the module.
typedef struct PhiralGlobal {
  // Its size in bytes.
  uint64_t size;
  // Its alignment, a power of two.
  uint64_t align;
  // Whether writing to it is undefined behaviour.
  bool constant;
  // Whether the module gives its contents: zeros, and then what its initializer writes.
  bool initialized;
} PhiralGlobal;

// Takes a list that a hook answers with.
typedef struct PhiralSymbolSink {
  void *list;
  void (*extend)(void*, struct PhiralSymbolSlice);
} PhiralSymbolSink;

// A dialect's [`Semantics`] as C functions, for `Dialect::implements`.
typedef struct PhiralSemanticsTable {
  // Returns an action, or null after a panic. Given a function, it prepares the entry.
  void *(*prepare)(PhiralContext*, PhiralOp);
  bool (*run)(PhiralContext*, void*, struct PhiralRawStep, struct PhiralMachine, struct PhiralFlow*);
  void (*release)(void*);
  bool (*scalars)(PhiralContext*, PhiralType, struct PhiralScalarSink);
  bool (*constant)(PhiralContext*,
                   PhiralType,
                   PhiralAttr,
                   struct PhiralRawStep,
                   struct PhiralMachine);
  bool (*global)(PhiralContext*, PhiralOp, struct PhiralGlobal*);
  bool (*program)(PhiralContext*, PhiralSymbol, struct PhiralSymbolSink);
} PhiralSemanticsTable;























#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Registers everything that this executable or library has submitted, and returns the size of
// the table that it needs. If the host's is smaller, it registers nothing.
//
// # Safety
// `host` must point to a table that lives for good, and `registrar` must come with it.
size_t phiral_plugin(const struct PhiralHostTable *host, PhiralRegistrar *registrar);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* PHIRAL_H */
